"""Panels against pyfixest."""

import tracemalloc

import numpy as np
import pytest

import xlreg
from tests.benchmarks.timing import RACE_HEADER, RNG, race

SLOPES = ["x1", "x2", "x3", "x4", "x5"]


def panel(rows, firms, years):
    pandas = pytest.importorskip("pandas")
    firm, year = RNG.integers(0, firms, rows), RNG.integers(0, years, rows)
    effects = RNG.normal(size=firms)[firm] + RNG.normal(size=years)[year]
    x = RNG.normal(size=(rows, 5)) + effects[:, None] / 2
    y = x @ np.arange(1, 6) + effects + RNG.normal(size=rows)
    return pandas.DataFrame({"firm": firm, "year": year, **dict(zip(SLOPES, x.T, strict=True)), "y": y})


def absorbed(frame):
    table = xlreg.fit(frame, "y", absorb="firm + year", cluster="firm").coef()
    return [table["Coefficient"], table["Std error"]]


def with_pyfixest(frame):
    fit = pytest.importorskip("pyfixest").feols(f"y ~ {'+'.join(SLOPES)} | firm + year", frame, vcov={"CRV1": "firm"})
    return [fit.coef(), fit.se()]


def run(rows=1_000_000, firms=20_000, years=30, rounds=5):
    with_pyfixest(panel(2_000, 50, 5))  # it compiles on its first call
    yield RACE_HEADER
    job = f"{rows:,} × 5, with {firms:,} firms and {years} years absorbed, clustered"
    yield from race(job, lambda: panel(rows, firms, years), absorbed, {"pyfixest": with_pyfixest}, rounds)
    frame = panel(rows, firms, years)
    tracemalloc.start()
    absorbed(frame)
    yield ["Its peak memory, beyond the data's own", "", f"{tracemalloc.get_traced_memory()[1] / 1e6:.0f} MB", "", ""]
    tracemalloc.stop()
