"""Curves: how often the search finds the best fit, how often the card cries wolf, and a plate against scipy."""

import numpy as np
from scipy.optimize import curve_fit

import xlreg
from tests.benchmarks.timing import RACE_HEADER, RNG, race
from tests.simulated_curves import CURVES, has_problem, is_as_good


def search(sets=1000, typed_sets=50):
    yield ["Curve", f"By name, of {sets:,} sets", f"Typed as an equation, of {typed_sets:,}"]
    for name in CURVES:
        runs = ((sets, False), (typed_sets, True))
        yield [name, *(f"{np.mean([is_as_good(name, s, typed) for s in range(count)]):.1%}" for count, typed in runs)]


def card(sets=400):
    yield ["Curve", f"A Problem, in {sets:,} sound sets"]
    for name in CURVES:
        yield [name, f"{np.mean([has_problem(name, seed) for seed in range(sets)]):.1%}"]


def plate(curves=1000, rounds=7):
    x = np.repeat(np.geomspace(0.01, 100, 8), 2)

    def make():
        truths = RNG.uniform([0, 1.5, 0.3, 0.7], [0.2, 3, 3, 1.5], (curves, 4))
        return truths, CURVES["4PL"](x[:, None], *truths.T) + RNG.normal(0, 0.04, (len(x), curves))

    def ours(data):
        return [row[-1] for row in xlreg.call("REG.RESPONSES", x, data[1], "curve", "4PL")[1:]]

    def loop(data):
        fits = (
            curve_fit(CURVES["4PL"], x, y, start, full_output=True) for start, y in zip(data[0], data[1].T, strict=True)
        )
        return [np.sqrt(details["fvec"] @ details["fvec"] / (len(x) - 4)) for _, _, details, *_ in fits]

    yield RACE_HEADER
    yield from race(f"{curves:,} 4PL curves of 16 points", make, ours, {"curve_fit from the truth": loop}, rounds)
