"""Measures of prediction error, each beside its formula.

An error is observed minus predicted. Lists of ints, Fractions, Decimals or SymPy values give
exact SymPy results; floats and numeric arrays give floats. Bad input raises ValueError.
"""

# ruff: noqa: F401
from .averages import bias, decompose, errors, mae, medae, median, mse, rmse, weighted_mean
from .classification import auc, brier_score, confusion, log_loss, roc_curve
from .cross_validation import FitWarning, cross_validate_poisson
from .folds import assign_folds, fold_sizes, pooled_loss
from .groups import by_group, error_shares, mix_change, pooled_mae, pooled_mse, pooled_rmse
from .poisson import out_of_fold_counts, poisson_deviance, poisson_rate
from .ranking import binned_rates, double_lift_table, gini, lift_table, lorenz_curve
from .reporting import report
from .tails import error_quantile, exceedance, max_error, quantile_rank

__all__ = [name for name, value in globals().items() if callable(value)]
