"""Panels against pyfixest, the coverage of forecast intervals, and how often the card's lines for series speak."""

import tracemalloc

import numpy as np
import pytest

import xlreg
from tests.benchmarks.timing import RACE_HEADER, RNG, race
from tests.tasks.forecast.simulated import SEASON, covered, monthly
from xlreg.checks import card_of
from xlreg.results.glossary.diagnosis import INDEPENDENCE
from xlreg.results.glossary.forecasts import TREND_AND_SEASON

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


def coverage(trials=2_000):
    yield ["Months fitted", "Lag of y", "1 step", "12 steps", "Total of 12"]
    for months in (36, 60, 120):
        for carried in (0, 0.5, 0.8):
            shares = covered(months, carried, trials)[[0, 11, 12]]
            yield [str(months), str(carried or "none"), *(f"{share:.1%}" for share in shares)]


def problems(make, check, trials, **options):
    """The share of cards on which this line is a Problem."""
    random = np.random.default_rng(2)
    cards = (card_of(xlreg.fit(table := make(random), table[0][-1], **options).model) for _ in range(trials))
    return np.mean([check in card and card[check].result == "Problem" for card in cards])


def firms(random, shared, count=40, years=10):
    """Sorted by year, with a slope for each firm that is `shared` by its rows."""
    firm, x = np.tile(np.arange(count), years), random.normal(size=count * years)
    y = x + shared * random.normal(size=count)[firm] * (1 + x) + random.normal(size=len(x))
    return [["firm", "x", "y"], *np.c_[firm, x, y].tolist()]


def with_price(table, random):
    return [[row[0], "price" if row is table[0] else random.normal(), row[1]] for row in table]


def card_rates(trials=1_000):
    yield ["Data", "Line", "Problem"]
    for name, carried, trend, season in [
        ("48 months of noise", 0, 0, 0),
        ("48 months that wander (0.7)", 0.7, 0, 0),
        ("48 months with a trend of 0.05 a month", 0, 0.05, 0),
        ("48 months with a season of ±2", 0, 0, SEASON / 2),
    ]:

        def make(random, shape=(carried, trend, season)):
            return with_price(monthly(random, 48, *shape), random)

        yield [name, TREND_AND_SEASON.label, f"{problems(make, TREND_AND_SEASON, trials, terms='price'):.1%}"]
    for shared, name in [(0, "40 unrelated firms"), (0.7, "40 firms, each with its own line")]:
        for options in ({"terms": "x"}, {"absorb": "firm"}):
            share = problems(lambda random, shared=shared: firms(random, shared), INDEPENDENCE, trials, **options)
            yield [name + ", absorbed" * ("absorb" in options), INDEPENDENCE.label, f"{share:.1%}"]
