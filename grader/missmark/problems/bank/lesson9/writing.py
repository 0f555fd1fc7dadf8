"""A recommendation for the student to write."""

from random import Random
from typing import Any

from missmark.problems import Problem, Value, table, written


class AdviseOnAFraudModel(Problem):
    """A vendor's brochure says that its fraud model is "{accuracy:percent} accurate". You try it
    beside your current rules on {n:,} held-out claims, of which {frauds} are frauds. Flagging an
    honest claim costs {alarm} dollars, and passing a fraud costs {miss:,} dollars. The vendor flags
    a claim when its probability is at least 0.5, and its probabilities add up to {expected} frauds
    on these claims.

    {results}"""

    id = "9.r1"
    title = "Should we buy the fraud model?"
    skill = "threshold-by-cost"
    givens = {
        "n": 10000,
        "frauds": 200,
        "alarm": 100,
        "miss": 1900,
        "caught": [130, 80],
        "alarms": [600, 80],
        "expected": 340,
    }
    hints = (
        "How accurate would it be to flag nothing?",
        "Put a cost on each system's misses and false alarms.",
        "What threshold do the costs suggest, and can the vendor's probabilities be used with it?",
    )

    def draw(self, rng: Random) -> dict[str, Any]:
        frauds, alarm = rng.choice([200, 250, 300]), rng.choice([50, 100, 150])
        caught = round(frauds * rng.uniform(0.3, 0.45))
        return {
            "frauds": frauds,
            "alarm": alarm,
            "miss": alarm * rng.choice([9, 19, 24]),
            "caught": [caught + rng.choice([10, 15, 80, 90]), caught],
            "alarms": [rng.randrange(500, 700, 20), caught + rng.randint(-5, 5)],
            "expected": round(frauds * rng.choice([0.55, 0.65, 1.5, 1.7])),
        }

    @property
    def results(self) -> str:
        rows = {"Frauds flagged": self.caught, "Honest claims flagged": self.alarms}
        return table({"System": ["Current rules", "Vendor's model"], **rows})

    @property
    def accuracy(self) -> Value:
        return 1 - (self.frauds - self.caught[1] + self.alarms[1]) / self.n

    @property
    def baseline(self) -> Value:
        return 1 - self.frauds / self.n

    @property
    def costs(self) -> list[Value]:
        pairs = zip(self.caught, self.alarms, strict=True)
        return [(self.frauds - tp) * self.miss + fp * self.alarm for tp, fp in pairs]

    @property
    def threshold(self) -> Value:
        return self.alarm / (self.alarm + self.miss)

    @property
    def level(self) -> str:
        return "too high overall" if self.expected > self.frauds else "too low overall"

    @property
    def action(self) -> str:
        if self.costs[1] < self.costs[0]:
            return "take the vendor's model forward, since it is already the cheaper"
        return "keep the current rules for now, since they are the cheaper as things stand"

    recommendation = written(
        "In four or five sentences, advise the claims manager what these figures show and what to "
        "do next.",
        rubric=(
            "Sets aside the accuracy, since flagging nothing scores {baseline:percent}.",
            "Compares the costs: {costs[0]:,} dollars for the current rules, and {costs[1]:,} for "
            "the vendor's model.",
            "Says that the costs call for a threshold near {threshold}, but that the vendor's "
            "probabilities are {level}, and must be mended first.",
            "Recommends an action that follows ({action}), and a new test after recalibrating.",
        ),
        model="The accuracy of {accuracy:percent} tells us nothing, because flagging no claims at "
        "all would score {baseline:percent}. On our own costs, the current rules' errors come "
        "to {costs[0]:,} dollars and those of the vendor's model to {costs[1]:,}. Its threshold of "
        "0.5 doesn't suit us, since a claim is worth flagging from a probability of {threshold}, "
        "but its probabilities are {level}: they expect {expected} frauds where there were "
        "{frauds}. We should {action}. Before any contract, I would recalibrate its probabilities, "
        "lower the threshold, and compare the costs again on claims that had no part in either.",
    )
