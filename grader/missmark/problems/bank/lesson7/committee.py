"""The final test of the motor plans, and the recommendation that follows."""

from missmark.problems import Option, Problem, Value, choice, number, written
from missmark.problems.bank.lesson7.common import as_read, percent_fall
from missmark.problems.bank.lesson7.data import FINAL_TEST, MOTOR
from missmark.problems.bank.lesson7.segments import Segment, by_ratio


class _Committee(Problem):
    """Both motor models' results in year 2."""

    givens = {"least_gain": 5, "least_claims": 100, "least_ratio": 0.8, "most_ratio": 1.25}

    repaired = property(lambda self: by_ratio(MOTOR, "glm")[-1].cross)

    def worst(self, model: str) -> Segment:
        return by_ratio(FINAL_TEST, model, int(self.least_claims))[-1]

    def lowest(self, model: str) -> Value:
        return by_ratio(FINAL_TEST, model, int(self.least_claims))[0].ratio

    def gain(self, model: str) -> Value:
        return percent_fall(*(as_read(FINAL_TEST.deviance(name), 4) for name in ("flat", model)))

    gains = property(lambda self: [self.gain("glm"), self.gain(self.repaired)])
    worsts = property(lambda self: [self.worst("glm"), self.worst(self.repaired)])
    lows = property(lambda self: [self.lowest("glm"), self.lowest(self.repaired)])
    ratios = property(lambda self: [each.ratio for each in self.worsts])


class FinalTest(_Committee):
    """The motor pricing committee fixed this criterion before year 2 was opened. Fitted to year 1
    and scored on year 2, a plan must meet both conditions:

    1. its deviance is at least {least_gain}% below the flat model's;
    2. in the three crosses, no segment with at least {least_claims} expected claims has a ratio of
       actual to expected claims above {most_ratio} or below {least_ratio}.

    Test `glm` (age, area and vehicle) and your repaired model from 7.c7. The data are simulated."""

    id = "7.c10"
    title = "The final test"
    skill = "tail-criterion"
    hints = (
        "Run the cell three times: with no factors, with the GLM's, and with your repaired list.",
        "Note the deviance each time, and the ratios in the table's top and bottom rows.",
        "For condition 1, work out (flat − model) / flat for each model.",
    )

    @number(
        "Find the highest ratio under `glm`, among the segments that are large enough.",
        decimals=2,
        mistakes={"wrong-model": lambda p: p.worst("flat").ratio},
    )
    def glm_ratio(self) -> Value:
        """{worsts[0].actual} / {worsts[0].expected}. It is city vans again, on policies that
        played no part in finding them."""
        return self.ratios[0]

    @number(
        "Find it under the repaired model.",
        decimals=2,
        mistakes={"wrong-model": lambda p: p.ratios[0]},
    )
    def repaired_ratio(self) -> Value:
        """{worsts[1].actual} / {worsts[1].expected}. Some segment has to come top of the forty,
        and this one is high by chance: the repaired model has the form that generated the data."""
        return self.ratios[1]

    @choice(
        "What is the result?",
        Option("repaired", "The repaired model passes, and `glm` fails on condition 2"),
        Option(
            "average",
            "The repaired model passes, and `glm` fails on condition 1",
            why="Work out the GLM's percentage reduction in deviance from the flat model's.",
        ),
        Option(
            "both",
            "The repaired model passes, and `glm` passes as well",
            mistake="half-the-criterion",
        ),
        Option(
            "neither",
            "The repaired model fails on condition 2, and so does `glm`",
            why="Chance alone moves ratios away from 1. What limits did the committee set?",
        ),
    )
    def result(self) -> str:
        """The deviance falls by {gains[0]:.1f}% under `glm` and {gains[1]:.1f}% under the repaired
        model, so both meet condition 1. Their highest ratios are {glm_ratio:.2f} and
        {repaired_ratio:.2f}, against a limit of {most_ratio}. Their lowest are {lows:.2f}, against
        {least_ratio}: `glm` overcharges vans outside the city as well."""
        glm_within, repaired_within = (
            self.least_ratio <= low and high <= self.most_ratio
            for low, high in zip(self.lows, (self.glm_ratio, self.repaired_ratio), strict=True)
        )
        if not repaired_within or self.gains[1] < self.least_gain:
            return "neither"
        if self.gains[0] < self.least_gain:
            return "average"
        return "both" if glm_within else "repaired"


class RecommendAPlan(_Committee):
    """The motor pricing committee meets tomorrow. One member has heard that predicting no claims
    at all has the best MedAE, and another that the GLM hardly improves on a flat rate's RMSE. You
    have your results on the simulated portfolio, from 7.c3 to 7.c5, 7.c7 and 7.c10."""

    id = "7.r1"
    title = "Which plan should we use?"
    skill = "tail-criterion"
    hints = (
        "Open with the decision: which factors should the plan have?",
        "Give two or three figures, each with its comparison and the policies it was measured on.",
        "Answer both members in a sentence each, and end with what you have not shown.",
    )

    recommendation = written(
        "In about 150 words, tell the committee which plan to adopt, and why.",
        rubric=(
            "Recommends age with the cross of area and vehicle, and supports it with a held-out "
            "figure beside a baseline, such as a year 2 deviance {gains[1]:.1f}% below flat.",
            "Answers both members: MedAE rewards zero because most policies have no claim, and "
            "RMSE is mostly chance, so deviance and lift are the better evidence.",
            "Reports that the GLM fails the limits on segments, underpricing city vans "
            "({ratios[0]:.2f} in year 2) and overcharging other vans (as low as {lows[0]:.2f}), "
            "while the repaired model passes.",
            "States a limit of the evidence, such as simulated data, frequency without severity "
            "or a single test year, and a next step.",
        ),
        model="Adopt the plan that rates on age and on area crossed with vehicle. Fitted to year 1 "
        "and tested on year 2, it cut the flat rate's deviance by {gains[1]:.1f}%, and its large "
        "segments had from {lows[1]:.2f} to {ratios[1]:.2f} times the expected claims, within our "
        "limits. The plain GLM cut deviance by {gains[0]:.1f}% but failed them at both ends: city "
        "vans had {ratios[0]:.2f} times the claims it expected, and rural vans only {lows[0]:.2f}, "
        "so they were overcharged. Postcode made held-out deviance "
        "worse, so I left it out.\n\nPredicting no claims wins on MedAE only because most "
        "policies have none, and it would collect no premium. RMSE barely moves because most of "
        "it is the luck of who claims; even so, the GLM's riskiest fifth claimed over three times "
        "as often as its safest.\n\nThis evidence is from simulated policies and one test year, "
        "and covers frequency but not the size of claims. We should model severity, refit to both "
        "years, and check the same segments every year.",
    )
