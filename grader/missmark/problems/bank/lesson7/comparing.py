"""Getting to know the tables, and cross-validating rival models on them."""

from missmark.problems import Option, Problem, Value, choice, number
from missmark.problems.bank.lesson7.common import as_read, deviance_part, fall_part, pick_part
from missmark.problems.bank.lesson7.data import HEALTH, HEALTH_FACTORS, MOTOR


class KnowTheData(Problem):
    """Before fitting anything to the `health` table, look at what you are asked to predict. A
    Poisson count has a variance equal to its mean."""

    id = "7.c1"
    title = "Know the data first"
    skill = "competing-models"
    hints = (
        "In the summary of `visits`, `std` is the standard deviation and `50%` is the median.",
        "A variance is a squared standard deviation.",
        "For each study in the last part, name the column that you would need for it.",
    )

    @property
    def summary(self) -> list[Value]:
        visits = HEALTH.rows.visits
        return [as_read(visits.std(), 2), as_read(visits.mean(), 2)]

    @number(
        "From the two-place summary of `visits`, find the variance divided by the mean.",
        decimals=1,
        mistakes={
            "unsquared-term": lambda p: p.summary[0] / p.summary[1],
            "inverted-ratio": lambda p: 1 / p.dispersion,
        },
    )
    def dispersion(self) -> Value:
        """{summary[0]}² / {summary[1]}. With one Poisson rate for everyone it would be about 1, so
        people differ far more than that model allows. Rating factors may explain some of it."""
        deviation, mean = self.summary
        return deviation**2 / mean

    advice = {
        "unsquared-term": "The summary gives the standard deviation. The variance is its square."
    }

    @choice(
        "Which of these studies can the table support?",
        Option("factors", "Whether plan and health help to predict these people's visits"),
        Option(
            "time",
            "How well a model fitted to the early years forecasts the later ones",
            mistake="beyond-the-data",
            why="`years` is each row's exposure. Does any column say which year a row is from?",
        ),
        Option(
            "history",
            "Whether a person's visits last year help to predict this year's",
            mistake="beyond-the-data",
            why="You would have to know for certain which rows are the same person's, and when.",
        ),
        Option(
            "today",
            "How many visits an insurer's members are likely to make next year",
            mistake="beyond-the-data",
            why="Think about when these visits were made, and by whom.",
        ),
    )
    def supported(self) -> str:
        """The table has plan, health and visits, so it can test one against the others. It has no
        person identifier and no date, and medical care has changed since the experiment."""
        return "factors"


class ChooseHealthFactors(Problem):
    """Cross-validate Poisson models of `visits` in the `health` table, on its given folds. The
    **flat** model has no factors. The **GLM** has all four: `plan`, `self_rated`, `limitation` and
    `disease`. Then run whatever else you need. Every deviance here is a mean over rows."""

    id = "7.c2"
    title = "Which factors earn their place?"
    skill = "competing-models"
    hints = (
        'The flat model is `factors = []`, and the GLM is `factors = ["plan", "self_rated", '
        '"limitation", "disease"]`.',
        "Run the GLM four more times, leaving out a different factor each time. The factor that "
        "is missed most leaves the highest deviance behind.",
        "For the last part, write the two models' deviances side by side, fold by fold.",
    )

    flat = deviance_part(
        "Find the flat model's pooled out-of-fold deviance.", HEALTH, "flat", places=3, rival="glm"
    )
    glm = deviance_part("Find the GLM's.", HEALTH, "glm", places=3, rival="flat")

    @property
    def deviances(self) -> list[Value]:
        return [as_read(self.flat, 3), as_read(self.glm, 3)]

    gain = fall_part(
        "Using those two figures to three places, by what percentage does the GLM reduce the flat "
        "model's deviance?",
        "deviances",
        places=1,
    )

    @property
    def left_out(self) -> dict[str, float]:
        return {factor: HEALTH.deviance(f"without {factor}") for factor in HEALTH_FACTORS}

    @pick_part(
        "Which one factor would the GLM miss most if it were left out?",
        {factor: f"`{factor}`" for factor in HEALTH_FACTORS},
        why="Keep the other three each time, and remember that a higher deviance is worse.",
    )
    def most_missed(self) -> str:
        """The deviance is {left_out[plan]:.3f} without `plan`, {left_out[self_rated]:.3f} without
        `self_rated`, {left_out[limitation]:.3f} without `limitation` and {left_out[disease]:.3f}
        without `disease`. The highest marks the greatest loss. Notice how little `self_rated` adds
        once the other three are in."""
        return max(self.left_out, key=self.left_out.__getitem__)

    @property
    def fold_gains(self) -> list[float]:
        flat, glm = (HEALTH.fits[model].per_fold.deviance for model in ("flat", "glm"))
        return list(flat - glm)

    @choice(
        "A reviewer points out that the GLM's own deviance varies between folds by more than its "
        "pooled lead over the flat model. Is the lead believable?",
        Option("paired", "Yes: compared on the same fold, the GLM is ahead every time"),
        Option(
            "noise",
            "No: a lead smaller than the spread between folds could be chance",
            mistake="unpaired-folds",
        ),
        Option(
            "more-factors",
            "Yes: with its extra factors, the GLM should have the lower deviance",
            mistake="scoring-fitted-values",
            why="That holds only on the rows that a model was fitted to.",
        ),
        Option(
            "mixed",
            "No: compared on the same fold, the flat model is sometimes ahead",
            mistake="unpaired-folds",
            why="Check that claim, with fold 1 against fold 1, and so on.",
        ),
    )
    def believable(self) -> str:
        """Flat minus GLM, fold by fold, is {fold_gains:.3f}. Some folds are harder than others,
        but they are harder for both models, and the difference takes that out."""
        return "paired" if min(self.fold_gains) > 0 else "mixed"


class TryPostcode(Problem):
    """In the simulated `motor` table, the **GLM** has the factors `age`, `area` and `vehicle`. A
    colleague wants to add `postcode`. Cross-validate both models on the given folds, with `years`
    as the exposure."""

    id = "7.c3"
    title = "Is more detail better?"
    skill = "competing-models"
    hints = (
        'Start with `factors = ["age", "area", "vehicle"]`, then add `"postcode"` to the list.',
        "Read deviance, RMSE and MAE in both pooled rows. Do they all move the same way?",
        "A price is an expected cost. Which of those scores reward getting the mean right?",
    )

    glm = deviance_part(
        "Find the GLM's pooled out-of-fold deviance.", MOTOR, "glm", places=4, rival="flat"
    )
    with_postcode = deviance_part(
        "Find it with `postcode` added.", MOTOR, "with_postcode", places=4, rival="glm"
    )

    @property
    def maes(self) -> list[float]:
        return [MOTOR.fits[model].pooled.mae for model in ("glm", "with_postcode")]

    @choice(
        "What should be done with `postcode` in the model that sets prices?",
        Option(
            "drop", "Leave it out: it raises the deviance on policies that the fit has not seen"
        ),
        Option(
            "add",
            "Put it in: it lowers the deviance on policies that the fit has not seen",
            why="Compare your two figures again. Which way did the deviance move?",
        ),
        Option(
            "mae",
            "Put it in: it lowers the MAE on policies that the fit has not seen",
            mistake="median-score-for-a-mean",
        ),
        Option(
            "levels",
            "Leave it out: it has more levels than a GLM can be expected to make use of",
            why="It can, given real differences and enough claims. Let the held-out scores decide.",
        ),
    )
    def decision(self) -> str:
        """The deviance goes from {glm:.4f} to {with_postcode:.4f}: the extra rates have learned
        noise. MAE goes from {maes[0]:.4f} to {maes[1]:.4f}, a first sign that it is the wrong judge
        of claim counts. In this simulation, postcode has no effect at all."""
        return "drop" if self.with_postcode > self.glm else "add"
