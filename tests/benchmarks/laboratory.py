"""How often the 95% intervals of a laboratory's answers hold the truth, at the sizes that laboratories use."""

from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

import numpy as np

import xlreg
from tests.simulated_curves import CURVES
from xlreg.cells.arrays import as_range
from xlreg.finding.selection import Selection
from xlreg.numerics import agreement
from xlreg.options import Options, Questions
from xlreg.tasks.run import fit_study

STANDARDS = np.array([1.0, 2, 5, 10, 20, 50])
DOSES = np.geomspace(0.03, 100, 8)
TIMES = np.array([0.25, 0.5, 0.75, 1, 1.5, 2, 3, 4, 6, 8, 12, 24])
SCATTERS = {"even": lambda y: 1 + 0 * y, "proportional": lambda y: 0.03 * y, "both": lambda y: np.hypot(0.5, 0.03 * y)}


def holds(lower, upper, truth):
    """A limit of #N/A is no limit."""
    return not (isinstance(lower, float) and truth < lower) and not (isinstance(upper, float) and truth > upper)


def shares(trial, sets):
    rng = np.random.default_rng(2027)
    return [f"{share:.1%}" for share in np.mean([trial(rng) for _ in range(sets)], axis=0)]


def parameters(sets=300):
    yield ["Curve", "Points", f"Each parameter and derived figure, in {sets:,} sets"]
    peak = np.log(10) / 1.8
    for name, x, truth, derived, scatter in (
        ("4PL", DOSES, [0, 100, 2, 1.1], [], 3),
        ("michaelis-menten", STANDARDS, [100, 6], [], 4),
        ("decay", TIMES[3:10], [10, 100, 0.5], [np.log(2) / 0.5], 2),
        ("two-phase decay", TIMES, [0, 60, 2, 40, 0.2], [np.log(2) / 2, np.log(2) / 0.2], 0.7),
        ("rise and fall", TIMES, [100, 0.2, 2], [peak, CURVES["rise and fall"](peak, 100, 0.2, 2), np.log(2) / 0.2], 3),
        ("broken line", np.arange(10.0), [50, 5, 5.5, -2], [], 1.5),
    ):

        def trial(rng, name=name, x=x, truth=truth, derived=derived, scatter=scatter):
            table = xlreg.fit(x, CURVES[name](x, *truth) + rng.normal(0, scatter, len(x)), curve=name).coef()
            return list(map(holds, table["Lower 95%"], table["Upper 95%"], truth + derived))

        yield [name, str(len(x)), ", ".join(shares(trial, sets))]


def samples(sets=300):
    yield ["Standards", "Scatter", "Weights", f"A low, a middle and a high sample, in {sets:,} sets"]
    line, sigmoid = lambda x: 10 * x, lambda x: CURVES["4PL"](x, 5, 300, 2, 1.1)
    for curve, x, kind, weights in (
        (None, STANDARDS, "even", None),
        (None, STANDARDS.repeat(2), "proportional", "1/x^2"),
        (None, STANDARDS.repeat(2), "both", "1/s^2"),
        ("4PL", DOSES.repeat(2), "even", None),
        ("4PL", DOSES.repeat(2), "proportional", "1/y^2"),
        ("4PL", DOSES.repeat(2), "both", "1/s^2"),
    ):
        truth = np.array([0.2, 2, 10] if curve else [1.5, 8, 40])

        def trial(rng, curve=curve, x=x, kind=kind, weights=weights, truth=truth):
            y = (sigmoid if curve else line)(np.concatenate([x, truth, truth]))
            y += SCATTERS[kind](y) * rng.normal(size=len(y))
            table = xlreg.fit(x, y[:-6], curve=curve, weights=weights).calibrate(y[-6:].reshape(2, 3).T)
            return list(map(holds, table["Lower"], table["Upper"], truth))

        yield [f"{len(x)} on a {curve or 'line'}", kind, weights or "none", ", ".join(shares(trial, sets))]


def chosen_weights(sets=400):
    """The task calibrate chooses the weights, from six standards in duplicate."""
    yield ["Scatter", "Weights", f"One reading of a low, a middle and a high sample, in {sets:,} sets"]
    x, truth = STANDARDS.repeat(2), np.array([1.5, 8, 40])
    for kind, scatter in (SCATTERS | {"both, with a large floor": lambda y: np.hypot(2, 0.03 * y)}).items():
        for weights in (None, "1/s^2"):

            def trial(rng, scatter=scatter, weights=weights):
                y = 10 * np.concatenate([x, truth])
                y += scatter(y) * rng.normal(size=len(y))
                questions = Questions(task="calibrate", calibrate=as_range(y[-3:]))
                model = fit_study(Selection(as_range(x), as_range(y[:-3]), Options(weights=weights), questions)).model
                table = xlreg.fit(x, y[:-3], weights=model.options.weights, curve=model.options.curve).calibrate(y[-3:])
                return list(map(holds, table["Lower"], table["Upper"], truth))

            yield [kind, weights or "chosen", ", ".join(shares(trial, sets))]


def replicate_weights(sets=1000):
    yield ["Replicates", "Scatter", f"Intercept and slope under 1/s^2, with six standards, in {sets:,} sets"]
    for replicates in (2, 3, 6):
        for kind, scatter in SCATTERS.items():

            def trial(rng, x=STANDARDS.repeat(replicates), scatter=scatter):  # noqa: B008
                table = xlreg.fit(x, 10 * x + scatter(10 * x) * rng.normal(size=len(x)), weights="1/s^2").coef()
                return list(map(holds, table["Lower 95%"], table["Upper 95%"], [0, 10]))

            yield [str(replicates), kind, ", ".join(shares(trial, sets))]


def two_methods(sets=2000):
    yield ["Pairs", "Deming slope", "intercept", "Passing-Bablok slope", "intercept", "Bias", "Lower limit", "Upper"]
    truths = [1, 2, 1, 2, 2, 2 - 1.959964 * 2**0.5, 2 + 1.959964 * 2**0.5]
    for n in (8, 20, 40):

        def trial(rng, n=n):
            x, y = rng.uniform(10, 50, n) + rng.normal([[0], [2]], 1, (2, n))
            found = *agreement.deming(x, y, 1, 0.95), *agreement.passing_bablok(x, y, 0.95)
            found += agreement.bland_altman(y - x, 0.95)
            return [holds(each.lower, each.upper, truth) for each, truth in zip(found, truths, strict=True)]

        yield [str(n), *shares(trial, sets)]


def potency_and_shelf_life(sets=300):
    yield ["Relative potency", "Shelf life of like batches", f"of batches that differ, in {sets:,} sets"]
    doses, lots = np.tile(DOSES, 2), ["Standard"] * 8 + ["Test"] * 8
    months, batches = np.tile([0.0, 3, 6, 9, 12], 3), [*"aaaaabbbbbccccc"]

    def trial(rng):
        y = CURVES["4PL"](doses, 0, 100, np.repeat([2, 4], 8), 1.1) + rng.normal(0, 3, 16)
        found = [holds(*xlreg.call("REG.POTENCY", doses, y, lots)[2][3:], 0.5)]
        for starts in ([100, 100, 100], [100, 100.5, 101]):
            y = np.repeat(starts, 5) - 0.25 * months + rng.normal(0, 0.4, 15)
            found.append(xlreg.call("REG.SHELFLIFE", months, y, batches, 95)[-1][-1] <= 20)
        return found

    yield shares(trial, sets)


def full_plate(rounds=7):
    """From the file to the saved report, in a process that has its imports."""
    rng, times = np.random.default_rng(0), []
    amounts = np.append(np.append(1000 / 2.0 ** np.arange(7), 0), rng.uniform(5, 1500, 184)).repeat(2)
    names = [*amounts[:16], *(f"S{well // 2}" for well in range(16, 384))]
    with TemporaryDirectory() as folder:
        for number in range(rounds):
            with np.errstate(divide="ignore"):
                readings = CURVES["4PL"](amounts, 0.05, 3, 400, 1.1) * rng.normal(1, 0.03, 384)
            lines = []
            for cells in (readings.round(3), names):
                lines += [["", *range(1, 25)], *([chr(65 + row), *cells[row::16]] for row in range(16)), []]
            path = Path(folder, f"{number}.csv")
            path.write_text("\n".join(",".join(map(str, line)) for line in lines))
            start = process_time()
            assert len(xlreg.report(path, task="calibrate").calibrations) == 184
            times.append(process_time() - start)
    yield ["A report on 384 wells, in CPU time", f"{1000 * np.median(times):.0f} ms"]
