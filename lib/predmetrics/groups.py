"""Pooling the scores of disjoint groups, and taking a pooled score apart.

Group g has n_g cases and the share w_g = n_g / n. Shares or total weights may stand for counts.
"""

from typing import NamedTuple

import numpy as np

from ._arithmetic import Array, Number, Values, divide, mean, result, root, totals
from ._deferred import pd
from ._inputs import read, read_pairs, require_matched, require_nonnegative, require_weights
from ._labels import read_labels


def _read_scores(name: str, scores: Values, counts: Values) -> tuple[Array, Array]:
    n, column = read(counts=counts, **{name: scores})
    require_weights("counts", n)
    require_nonnegative(name, column)
    return column, n


def pooled_mse(counts: Values, mses: Values) -> Number:
    """Σ w_g MSE_g.

    >>> pooled_mse([80, 20], [4, 36])
    52/5
    """
    scores, n = _read_scores("mses", mses, counts)
    return result(mean(scores, n))


def pooled_rmse(counts: Values, rmses: Values) -> Number:
    """√(Σ w_g RMSE_g²): square, pool, then take the root. RMSEs do not average.

    >>> pooled_rmse([50, 50], [1, 7])
    5
    """
    r, n = _read_scores("rmses", rmses, counts)
    return root(result(mean(r**2, n)))


def pooled_mae(counts: Values, maes: Values) -> Number:
    """Σ w_g MAE_g.

    >>> pooled_mae([50, 50], [1, 7])
    4
    """
    scores, n = _read_scores("maes", maes, counts)
    return result(mean(scores, n))


def error_shares(counts: Values, mses: Values) -> Values:
    """Each group's share of the squared error, n_g MSE_g / Σ n_g MSE_g.

    >>> error_shares([80, 20], [4, 36])
    [4/13, 9/13]
    """
    scores, n = _read_scores("mses", mses, counts)
    squared = n * scores
    if (squared == 0).all():
        raise ValueError("every error is zero, so there is no squared error to share out")
    return result(divide(squared, squared.sum()))


class MixChange(NamedTuple):
    mix: Number
    within: Number
    total: Number


def mix_change(
    counts_before: Values, scores_before: Values, counts_after: Values, scores_after: Values
) -> MixChange:
    """Splits the change in a pooled MSE, MAE or bias (not RMSE, which does not average).

    The mix moves first, at the old scores s; then the scores move, at the new shares w':
    mix = Σ(w' - w)s, within = Σw'(s' - s), and total = mix + within.

    >>> mix_change([90, 10], [1, 11], [50, 50], [1, 9])
    MixChange(mix=4, within=-1, total=3)
    """
    n, s, n_after, s_after = read(
        counts_before=counts_before,
        scores_before=scores_before,
        counts_after=counts_after,
        scores_after=scores_after,
    )
    require_weights("counts_before", n)
    require_weights("counts_after", n_after)
    before, remixed, after = mean(s, n), mean(s, n_after), mean(s_after, n_after)
    return MixChange(result(remixed - before), result(after - remixed), result(after - before))


def by_group(
    y_true: Values, y_pred: Values, groups: Values, *, sample_weight: Values | None = None
) -> "pd.DataFrame":
    """A row of scores for each group, with e = y - p and variances that divide by n_g.

    `case_share` is the group's share of the cases, or of the weight if there are weights.
    `error_share` is its share of the squared error, and is NaN if every error is zero.

    >>> by_group([1, 3, -4], 0, ["a", "a", "b"])  # doctest: +NORMALIZE_WHITESPACE
           n case_share bias variance mae mse     rmse error_share
    group
    a      2        2/3    2        1   2   5  sqrt(5)        5/13
    b      1        1/3   -4        0   4  16        4        8/13
    """
    y, p, w = read_pairs(y_true, y_pred, sample_weight)
    codes, labels = read_labels("groups", groups)
    require_matched(y_true=y_true, y_pred=y_pred, groups=groups, sample_weight=sample_weight)
    n = np.bincount(codes)
    weight = n.astype(y.dtype) if w is None else totals(codes, w)
    if (weight == 0).any():
        raise ValueError(f"the weights of group {labels[(weight == 0).argmax()]!r} are all zero")

    def means(values: Array) -> Array:
        return divide(totals(codes, values if w is None else w * values), weight)

    e = y - p
    biases, mses = means(e), means(e**2)
    columns = {
        "n": n,
        "case_share": result(divide(weight, weight.sum())),
        "bias": result(biases),
        "variance": result(means((e - biases[codes]) ** 2)),
        "mae": result(means(abs(e))),
        "mse": result(mses),
        "rmse": [root(result(value)) for value in mses],
        "error_share": np.nan if (mses == 0).all() else error_shares(weight, mses),
    }
    return pd.DataFrame(columns, index=pd.Index(labels, name="group", tupleize_cols=False))
