"""Choosing whom to flag by what each error costs."""

from random import Random
from typing import Any

from missmark.problems import Problem, Value, choice, formula, number, numbers, table
from missmark.problems.bank.asking import rivals, unless_right


class FourBandsOfClaims(Problem):
    """A model puts claims in four bands, and its probabilities of fraud are right. Flagging an
    honest claim costs {alarm:,} dollars, and passing a fraud costs {miss:,} dollars. A right call
    costs nothing.

    {bands}"""

    id = "9.w3"
    title = "Where to draw the line"
    skill = "threshold-by-cost"
    givens = {
        "alarm": 200,
        "miss": 1800,
        "chances": [0.02, 0.15, 0.3, 0.6],
        "claims": [700, 200, 70, 30],
    }
    hints = (
        "For one claim, passing risks the cost of a miss, and flagging risks a false alarm.",
        "Find the probability at which those two expected costs are equal.",
        "A band that is flagged pays for its honest claims. A band that is passed pays for its "
        "frauds.",
    )

    def draw(self, rng: Random) -> dict[str, Any]:
        alarm = rng.randrange(100, 450, 50)
        ranges = (1, 4), (8, 16), (26, 42), (55, 75)
        return {
            "alarm": alarm,
            "miss": alarm * rng.randint(3, 15),
            "chances": [rng.randint(*each) / 100 for each in ranges],
            "claims": [100 * rng.randint(*each) for each in ((12, 20), (4, 8), (2, 3), (1, 1))],
        }

    def acceptable(self) -> bool:
        return all(abs(chance - self.threshold) > 0.005 for chance in self.chances)

    @property
    def bands(self) -> str:
        rows = {"Probability of fraud": self.chances, "Claims": self.claims}
        return table({"Band": range(1, 5), **rows})

    def band_costs(self, threshold: Value) -> list[Value]:
        return [
            n * ((1 - p) * self.alarm if p >= threshold else p * self.miss)
            for p, n in zip(self.chances, self.claims, strict=True)
        ]

    def cost_of(self, *, flagged: bool) -> Value:
        """What the flagged bands cost at the best threshold, or what the others do."""
        bands = zip(self.at_best, self.chances, strict=True)
        return sum(cost for cost, p in bands if bool(p >= self.threshold) is flagged)

    @property
    def at_half(self) -> list[Value]:
        return self.band_costs(0.5)

    @property
    def at_best(self) -> list[Value]:
        return self.band_costs(self.threshold)

    @number("Find the expected total cost with a threshold of 0.5.", unit="dollars", decimals=0)
    def usual_cost(self) -> Value:
        """Only band 4 is flagged, and pays for its honest claims. The others pay for their frauds:
        {at_half:sum}."""
        return sum(self.at_half)

    @number(
        "Find the probability at which flagging a claim and passing it cost the same.",
        decimals=3,
        scale="share",
        mistakes={
            "costs-swapped": lambda p: 1 - p.threshold,
            "odds-as-threshold": lambda p: p.alarm / p.miss,
            "fewest-errors": lambda p: 0.5,
        },
    )
    def threshold(self) -> Value:
        """{miss}p = {alarm}(1 − p), so p = {alarm} / ({alarm} + {miss})."""
        return self.alarm / (self.alarm + self.miss)

    @number(
        "Find the expected total cost with that threshold.",
        unit="dollars",
        decimals=0,
        mistakes={
            "alarms-left-out": lambda p: p.cost_of(flagged=False),
            "misses-left-out": lambda p: unless_right(p.cost_of(flagged=True), p.least_cost),
        },
    )
    def least_cost(self) -> Value:
        """Flag each band whose probability is at least {threshold}: {at_best:sum}."""
        return sum(self.at_best)


class FourThresholdsOnAHoldout(Problem):
    """A lapse model was tried at four thresholds on {lapses:,} policies that lapsed and {stays:,}
    that stayed, which is the mix on your book. Flagging a policy that would have stayed wastes
    {alarm} dollars. Passing one that lapses loses {miss} dollars. A right call costs nothing.

    {trials}"""

    id = "9.c3"
    title = "The cheapest of four thresholds"
    skill = "threshold-by-cost"
    givens = {
        "lapses": 200,
        "stays": 1800,
        "alarm": 20,
        "miss": 150,
        "thresholds": [0.05, 0.1, 0.25, 0.5],
        "sensitivities": [0.95, 0.8, 0.55, 0.25],
        "specificities": [0.45, 0.75, 0.9, 0.98],
    }
    hints = (
        "Turn the rates into counts. Sensitivity applies to the policies that lapsed.",
        "The misses are the lapses not flagged. The false alarms are the stayers not passed.",
        "Multiply each count by its own cost, and add.",
    )

    def draw(self, rng: Random) -> dict[str, Any]:
        lapses, alarm = rng.choice([100, 200, 300]), rng.randrange(10, 45, 5)
        multiple = rng.choice([1.2, 4, 10, 32]) * rng.uniform(1, 1.2)  # one for each threshold
        return {
            "lapses": lapses,
            "stays": lapses * rng.randint(8, 10),
            "alarm": alarm,
            "miss": 5 * round(alarm * multiple / 5),
            "sensitivities": [(each + rng.randint(-2, 2)) / 100 for each in (95, 80, 55, 25)],
            "specificities": [(each + rng.randint(-1, 1)) / 100 for each in (45, 75, 90, 98)],
        }

    def acceptable(self) -> bool:
        return len(set(self.costs)) == 4

    @property
    def trials(self) -> str:
        rows = {"Sensitivity": self.sensitivities, "Specificity": self.specificities}
        return table({"Threshold": self.thresholds, **rows})

    def costed(self, miss: Value, alarm: Value) -> list[Value]:
        return [miss * fn + alarm * fp for fn, fp in zip(self.misses, self.alarms, strict=True)]

    def lowest(self, totals: list[Value]) -> Value:
        return self.thresholds[totals.index(min(totals))]

    @numbers(
        "List the numbers of false negatives at the four thresholds.",
        mistakes={"errors-swapped": lambda p: [p.stays * (1 - t) for t in p.specificities]},
    )
    def misses(self) -> Value:
        """{lapses} × (1 − sensitivity)."""
        return [self.lapses * (1 - s) for s in self.sensitivities]

    @numbers(
        "List the numbers of false positives.",
        mistakes={
            "errors-swapped": lambda p: [p.lapses * (1 - s) for s in p.sensitivities],
            "specificity-mix-up": lambda p: [p.stays * t for t in p.specificities],
        },
    )
    def alarms(self) -> Value:
        """{stays} × (1 − specificity)."""
        return [self.stays * (1 - t) for t in self.specificities]

    @numbers(
        "List the total costs.",
        unit="dollars",
        decimals=0,
        mistakes={
            "costs-swapped": lambda p: p.costed(p.alarm, p.miss),
            "alarms-left-out": lambda p: p.costed(p.miss, 0),
            "misses-left-out": lambda p: p.costed(0, p.alarm),
        },
    )
    def costs(self) -> Value:
        """At the first threshold, {misses[0]} × {miss} + {alarms[0]} × {alarm}, and so on."""
        return self.costed(self.miss, self.alarm)

    @number(
        "Give the value of the threshold that you would use.",
        mistakes={"fewest-errors": lambda p: unless_right(p.lowest(p.costed(1, 1)), p.best)},
    )
    def best(self) -> Value:
        """Take the one with the lowest of the costs {costs}."""
        return self.lowest(self.costs)


class WorthInvestigating(Problem):
    """An investigation costs {fee} dollars, whatever it finds. If the claim is a fraud, it saves
    {recovered:percent} of the amount claimed, on average. The model's probabilities are right.

    {claims}"""

    id = "9.c4"
    title = "A threshold for each claim"
    skill = "threshold-by-cost"
    givens = {"fee": 300, "recovered": 0.6, "amounts": [1250, 10000], "chances": [0.32, 0.08]}
    hints = (
        "The fee is certain. The saving comes only if the claim is a fraud.",
        "The expected saving is the probability × the share saved × the amount.",
        "Set each claim's probability beside its own break-even figure.",
    )
    advice = {
        "costs-swapped": "The fee is what must be earned back, so it goes on top of the fraction."
    }

    def draw(self, rng: Random) -> dict[str, Any]:
        fee, recovered = rng.randrange(200, 450, 25), rng.choice([0.5, 0.6, 0.75, 0.8])
        amounts = [rng.randrange(1500, 3000, 250), rng.randrange(6000, 12500, 500)]
        rng.shuffle(amounts)
        chances = [fee / (recovered * each) * rng.choice([0.7, 1.4]) for each in amounts]
        chances = [round(chance, 2) for chance in chances]
        return {"fee": fee, "recovered": recovered, "amounts": amounts, "chances": chances}

    @property
    def claims(self) -> str:
        rows = {"Amount (dollars)": self.amounts, "Probability of fraud": self.chances}
        return table({"Claim": [*"PQ"], **rows})

    @property
    def savings(self) -> list[Value]:
        return [self.recovered * amount for amount in self.amounts]

    @numbers(
        "List the probabilities of fraud at which investigating P and Q would just break even.",
        decimals=3,
        mistakes={
            "fee-on-false-alarms-only": lambda p: [p.fee / (p.fee + each) for each in p.savings],
            "costs-swapped": lambda p: [each / p.fee for each in p.savings],
            "whole-claim-saved": lambda p: [p.fee / each for each in p.amounts],
        },
    )
    def thresholds(self) -> Value:
        """A fraud would save {savings} dollars. The expected saving equals the fee at
        {fee} / {savings[0]} and {fee} / {savings[1]}."""
        return [self.fee / saving for saving in self.savings]

    @choice(
        "Which claims are worth investigating?",
        *rivals(
            {
                "PQ": "P is worth its fee, and Q is worth it as well.",
                "P": "P is worth its fee, but Q falls short of it.",
                "Q": "P falls short of its fee, but Q is worth it.",
                "none": "P falls short of its fee, and so does Q.",
            },
            why="Set each claim's probability beside its own break-even figure.",
        ),
    )
    def investigate(self) -> str:
        """The probabilities are {chances}, against {thresholds:.3f}. A large claim can be worth
        the fee at a probability where a small one is not."""
        claims = zip("PQ", self.chances, self.thresholds, strict=True)
        return "".join(name for name, chance, least in claims if chance > least) or "none"


class ARetentionOffer(Problem):
    """You can make a retention offer to a customer who may lapse. The offer costs the same whether
    or not it was needed, and it doesn't always work. It drives nobody away."""

    id = "9.d2"
    title = "A threshold when acting doesn't always work"
    skill = "threshold-by-cost"
    symbols = {
        "p": "the probability that the customer lapses without the offer",
        "L": "the loss from a lapse",
        "c": "the cost of the offer",
        "k": "the chance that the offer keeps a customer who would have lapsed",
    }
    positive = ("p", "L", "c", "k")
    hints = (
        "Without the offer, the only cost is a lapse.",
        "With it, you pay c for certain. You still lose L if the customer was going to lapse and "
        "the offer fails.",
        "Set the two expected costs equal, and solve for p.",
    )

    @formula("Write the expected cost of making no offer.")
    def passing(self) -> Value:
        """The loss L comes with probability p."""
        return self.p * self.L

    @formula(
        "Write the expected cost of making the offer.",
        mistakes={"fee-on-false-alarms-only": lambda p: (1 - p.p) * p.c + p.p * (1 - p.k) * p.L},
    )
    def flagging(self) -> Value:
        """The cost c is certain, and the chance of a lapse falls to p(1 − k)."""
        return self.c + self.p * (1 - self.k) * self.L

    @formula(
        "Write the p above which the offer is worth making.",
        mistakes={"fee-on-false-alarms-only": lambda p: p.c / (p.c + p.k * p.L)},
    )
    def threshold(self) -> Value:
        """The costs are equal when p·k·L = c. This is the lesson's a/(a + b), with a false alarm
        costing a = c, and a miss costing b = k·L − c more than an offer would have."""
        return self.c / (self.k * self.L)
