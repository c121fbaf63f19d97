"""How often the card says Problem, and whether the fits that it lets pass can be believed.

python -m tests.benchmarks.check_card real_data rates coverage
"""

import sys

import numpy as np

import xlreg
from tests.benchmarks import textbook
from tests.checks import simulated

ROWS, RUNS = (12, 30, 100, 1000), 200


def real_data():
    yield ["Data sets", "Count", "With a Problem", "Problems in all", "With only a Caution"]
    for title in "TUNING", "HELD_BACK", "MISLEADING":
        cards = [model.check()["Result"] for _, model in textbook.fitted(getattr(textbook, title))]
        problems = [card.count("Problem") for card in cards]
        cautions = sum("Caution" in card and "Problem" not in card for card in cards)
        yield [title, *map(str, (len(cards), np.count_nonzero(problems), sum(problems), cautions))]


def rates():
    yield ["Data", *(f"{n:,} rows" for n in ROWS)]
    for kind in simulated.SOUND:
        yield [f"Sound: {kind.__name__}", *(f"{simulated.false_alarms(kind, n, RUNS):.1%}" for n in ROWS)]
    for fault in simulated.FAULTS:
        yield [fault.__name__, *(f"{simulated.noticed(fault, n, RUNS // 4):.0%}" for n in ROWS)]


def coverage():
    """Each fault's strength is drawn evenly, from none to severe. The true slope is known."""
    yield ["Fault", "Rows", "With a Problem", "Covered, of those", "Covered, of the rest"]
    for n in 40, 200:
        outcomes = {fault.__name__: [_outcome(fault, n, seed) for seed in range(RUNS)] for fault in simulated.GRADED}
        outcomes["all"] = [each for found in outcomes.values() for each in found]
        for name, found in outcomes.items():
            flagged, covered = np.array(found).T
            shares = (
                f"{each.mean():.1%}" if len(each) else "" for each in (flagged, covered[flagged], covered[~flagged])
            )
            yield [name, str(n), *shares]


def _outcome(fault, n, seed):
    rng = np.random.default_rng([seed, n])
    columns, slope, options = fault(rng, n, rng.uniform())
    model = xlreg.fit(columns, "y", terms="x", **options)
    lower, upper = (side[1] for side in model.model.limits)
    return "Problem" in model.check()["Result"], lower <= slope <= upper


if __name__ == "__main__":
    for section in sys.argv[1:]:
        for row in {"real_data": real_data, "rates": rates, "coverage": coverage}[section]():
            print("|", " | ".join(row), "|", flush=True)
