"""The optimism of a winning score, and a recommendation that allows for it."""

from random import Random
from typing import Any

from missmark.problems import Problem, Value, choice, number, table, written
from missmark.problems.bank.asking import rivals

# For each verdict on a reported MSE: a study that earns it, and why.
STUDIES = {
    "chosen": (
        "She cross-validates 200 similar candidates with ten folds on a large table, and reports "
        "the lowest of their scores.",
        "Each row was hidden from the fit that predicted it, but all of them chose the winner.",
    ),
    "fitted": (
        "She fixes one flexible model in advance, fits it to every row, and reports its mean "
        "squared residual.",
        "There was no search, but the coefficients were tuned to the very rows being scored.",
    ),
    "fair": (
        "She locks away a random tenth of a large table, tries 200 candidates on the rest, and "
        "reports the winner's score on the locked rows.",
        "The locked rows had no say in the fit or in the choice, however long the search was.",
    ),
    "starved": (
        "She fixes one flexible model in advance, and reports its two-fold score on a small "
        "table. The model that she will use is fitted to every row.",
        "Each scored fit had half of a small table to learn from, and the final one has it all.",
    ),
}


class TheLuckiestOfEquals(Problem):
    """You compare {candidates} models on one validation set, and choose the one with the lowest
    score. In truth they are equally good: each has an expected MSE of {truth} on new data. By luck,
    each one's validation score is either {scores[0]} or {scores[1]}, with equal chances and
    independently of the others."""

    id = "8.c7"
    title = "The luckiest of equals"
    skill = "winners-score"
    givens = {"candidates": 4, "truth": 80, "luck": 6, "study": "fair"}
    hints = (
        "The lowest score is the unlucky value only if every one of the models is unlucky.",
        "Weight the two possible winning scores by their chances.",
        "Does being lucky on the validation set change what a model will do on new rows?",
    )
    advice = {
        "opposite-event": "The winner has the higher score only when every model has it. Check "
        "which score you gave that small chance to.",
    }

    def draw(self, rng: Random) -> dict[str, Any]:
        return {
            "candidates": rng.randint(2, 5),
            "truth": rng.randrange(40, 160, 5),
            "luck": rng.randrange(4, 14, 2),
            "study": rng.choice([*STUDIES]),
        }

    @property
    def scores(self) -> list[Value]:
        return [self.truth - self.luck, self.truth + self.luck]

    @property
    def all_unlucky(self) -> Value:
        return 2**-self.candidates

    @property
    def described(self) -> tuple[str, str]:
        return STUDIES[self.study]

    @number(
        "Find the expected validation score of the chosen model.",
        decimals=3,
        mistakes={
            "opposite-event": lambda p: p.scores[1] - 2 * p.luck * p.all_unlucky,
            "mean-for-minimum": lambda p: p.truth,
            "luck-as-certain": lambda p: p.scores[0],
        },
    )
    def winning_score(self) -> Value:
        """It is {scores[1]} only if all are unlucky, with chance (1/2)^{candidates} =
        {all_unlucky}. Otherwise it is {scores[0]}. Weight the two by their chances."""
        return self.scores[0] * (1 - self.all_unlucky) + self.scores[1] * self.all_unlucky

    @number(
        "Find the chosen model's expected MSE on new data.",
        decimals=3,
        mistakes={"winners-score-as-fair": lambda p: p.winning_score},
    )
    def new_score(self) -> Value:
        """Choosing a model doesn't change it. It is as good as the others, and no better."""
        return self.truth

    @choice(
        "A colleague runs a study of her own. {described[0]} As an estimate of her model's MSE on "
        "new data, what is her figure likely to be?",
        *rivals(
            {
                "chosen": "Too low, because the rows that were scored also picked out the model.",
                "fitted": "Too low, because the rows that were scored also set the coefficients.",
                "fair": "About right, because the rows that were scored shaped nothing in it.",
                "starved": "Too high, because the fits that were scored had far less to go on.",
            },
            why="Ask what the scored rows were used for, and how many rows the scored fits had.",
        ),
        mistakes={
            "winners-score-as-fair": lambda p: "fair" if p.study == "chosen" else None,
            "training-as-test": lambda p: "fair" if p.study == "fitted" else None,
        },
    )
    def her_figure(self) -> str:
        """{described[1]}"""
        return str(self.study)


class AdviseOnASearch(Problem):
    """A colleague tried {tried} models of claim size on the same ten folds. He wants to adopt the
    one with the lowest cross-validated MSE, and to tell the pricing committee that its MSE on new
    claims will be {scores[2]}. The shortlist below has that model and two simpler candidates. A
    random fifth of the claims was locked away before the search, and has not been used.

    {results}"""

    id = "8.r1"
    title = "Which model, and what should we promise?"
    skill = "winners-score"
    givens = {
        "tried": 60,
        "sizes": [4, 9, 31],
        "training": [118, 101, 78],
        "scores": [121, 107, 104],
        "error": 5,
    }
    hints = (
        "Which row of the table would favour the largest model whatever the truth?",
        "Add one standard error to the lowest score. Which is the simplest model within that?",
        "What did the held-out rows help to decide? Which rows have decided nothing yet?",
    )

    def draw(self, rng: Random) -> dict[str, Any]:
        lowest, error = rng.randint(80, 160), rng.randint(5, 8)
        rises = rng.choice([(error - 1, 2), (3 * error, error - 2), (4 * error, 2 * error)])
        scores = [lowest + rise for rise in (*rises, 0)]
        return {
            "tried": rng.randrange(40, 130, 10),
            "sizes": [rng.randint(3, 5), rng.randint(8, 12), rng.randint(25, 40)],
            "training": [scores[0] - 3, scores[1] - 7, lowest - rng.randint(20, 28)],
            "scores": scores,
            "error": error,
        }

    @property
    def results(self) -> str:
        return table(
            {
                "Parameters": self.sizes,
                "Training MSE": self.training,
                "Cross-validated MSE": self.scores,
                "Standard error": [self.error + 1, self.error, self.error],
            }
        )

    @property
    def limit(self) -> Value:
        return self.scores[2] + self.error

    @property
    def chosen(self) -> Value:
        pairs = zip(self.sizes, self.scores, strict=True)
        return next(size for size, score in pairs if score <= self.limit)

    recommendation = written(
        "In four or five sentences, advise the pricing manager which model to take, and what to "
        "tell the committee about its accuracy.",
        rubric=(
            "Sets aside the training MSEs, which favour the largest model whatever the truth.",
            "Finds the limit of {limit}, and recommends the model with {chosen} parameters as the "
            "simplest within it.",
            "Says that {scores[2]} is likely to be too low, being the lowest of {tried} noisy "
            "scores.",
            "Proposes to score the chosen model once on the locked fifth, and to report that.",
        ),
        model="The training MSEs are no guide, because they fall with every parameter added. The "
        "lowest cross-validated MSE is {scores[2]} with a standard error of {error}, so any model "
        "up to {limit} is about as good on this evidence. I recommend the simplest such model, "
        "which has {chosen} parameters. We should not promise {scores[2]}: it is the best of "
        "{tried} noisy scores, and owes something to luck that will not recur. Once the choice is "
        "final, we should score that model once on the locked fifth, give the committee that "
        "figure, and refit to all the claims.",
    )
