"""The engine, in one process."""

import csv
import subprocess
import sys
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np
import statsmodels.api as sm
from statsmodels.regression.rolling import RollingOLS

import xlreg
from tests.benchmarks.hosts.peers import statsmodels_fit
from tests.benchmarks.hosts.reports import PEAK, XLREG, printed
from tests.benchmarks.timing import RACE_HEADER, RNG, measurements, race, shown, timed
from tests.needs import program

LEAPS = """
d <- as.matrix(read.csv(file("stdin"), header = FALSE)); x <- d[, -ncol(d)]; y <- d[, ncol(d)]
search <- function(x) summary(leaps::regsubsets(x, y, nvmax = ncol(x), really.big = TRUE))$rsq
invisible(search(x[, 1:5])); start <- Sys.time(); found <- search(x)
cat(format(c(as.numeric(Sys.time() - start, units = "secs"), found), digits = 15))
"""


def split(rows, columns):
    data = measurements(rows, columns)
    return data[:, :-1].copy(), data[:, -1].copy()


def core_tables(data):
    model = xlreg.fit(*data)
    model.anova(), model.stats(), model.residuals()
    return model.coef()["Coefficient"]


def rolling(data):
    return np.transpose(xlreg.fit(*data).rolling(50).columns[1:])


def their_rolling(data):
    fit = RollingOLS(data[1], sm.add_constant(data[0]), 50).fit()
    return np.c_[fit.params, fit.rsquared]


def subsets(data):
    xlreg.fit(data[:, :5], data[:, -1]).subsets()  # the same warm-up as leaps has
    return timed(lambda: xlreg.fit(data[:, :-1], data[:, -1]).subsets()["R-squared"])


def leaps(data):
    """Timed inside R, so that its start-up does not count."""
    text = "\n".join(",".join(map(repr, row)) for row in data.tolist())
    run = subprocess.run([program("Rscript"), "-e", LEAPS], input=text, capture_output=True, text=True, check=True)
    seconds, *r_squared = map(float, run.stdout.split())
    return seconds, r_squared


def candidates(real):
    x = RNG.normal(size=(200, 30)) + RNG.normal(size=(200, 1))
    return np.c_[x, x[:, :real] @ RNG.normal(size=real) + RNG.normal(size=200)]


def many_levels(levels, rows):
    """A number and a category. y is skewed, so that CHECK has remedies to try."""
    site, x = RNG.integers(0, levels, rows), RNG.normal(50, 10, rows).round(2)
    y = np.exp(0.02 * x + RNG.normal(0, 0.3, levels)[site] + RNG.normal(0, 0.2, len(x))).round(3)
    return {"x": x, "site": [f"Site {each}" for each in site]}, y


def untidy(rows):
    """With gaps, a column of numbers as text, and a category."""
    for row, roll in zip(rows, RNG.random(len(rows)).tolist(), strict=True):
        row[0], row[1], row[2] = (
            None if roll < 0.02 else row[0],
            f" {row[1]}",
            "north" if roll % 0.1 < 0.05 else "south",
        )
    return rows


def relative(job, base_name, make, function, base, rounds=5):
    cost, unit = (median(timed(each, make(each))[0] for _ in range(rounds)) for each in (function, base))
    return [job, base_name, shown(cost), shown(unit), f"costs {cost / unit:.1f}×"]


def run():
    yield RACE_HEADER
    peer = {"statsmodels": lambda data: statsmodels_fit(*data)[0]["b"]}
    for rows, count, rounds in [
        (25, 5, 301),
        (10_000, 5, 31),
        (100_000, 10, 11),
        (10_000, 200, 11),
        (1_000_000, 20, 5),
    ]:
        yield from race(f"Core tables, {rows:,} × {count}", partial(split, rows, count + 1), core_tables, peer, rounds)
    yield from race("ROLLING, 100,000 × 3", partial(split, 100_000, 4), rolling, {"RollingOLS": their_rolling}, 3)

    def check(data):
        return xlreg.fit(*data).check()

    def clean(rows):
        return xlreg.call("COEF", rows, "x6")[1][1] + 0

    def messy(rows):
        return clean(rows)

    def cells(function):
        rows = measurements(100_000, 6).tolist()
        return untidy(rows) if function is messy else rows

    yield relative("CHECK, 100,000 × 5", "our core tables", lambda _: split(100_000, 6), check, core_tables)
    yield relative("CHECK, 1,990 levels", "our core tables", lambda _: many_levels(1990, 19_900), check, core_tables, 1)
    yield relative("COEF on untidy cells, 100,000 × 6", "clean cells", cells, messy, clean)
    for real, words in [(0, "none matters"), (10, "10 matter")]:
        job = f"SUBSETS of 30 predictors, of which {words}"
        yield from race(job, partial(candidates, real), subsets, {"leaps": leaps}, 31, lambda each, data: each(data))


def large_category(rows=100_000, levels=900):
    """The whole report, as a process of its own, with remedies to try."""
    yield ["Report", "Time", "Peak memory"]
    x, y = many_levels(levels, rows)
    with TemporaryDirectory() as folder:
        with (path := Path(folder, "sites.csv")).open("w", newline="") as file:
            csv.writer(file).writerows([[*x, "y"], *zip(*x.values(), y, strict=True)])
        seconds, (kilobytes,) = timed(printed, sys.executable, "-c", PEAK, *XLREG, "report", path)
    yield [f"{rows:,} rows, with a category of {levels} levels", shown(seconds), f"{kilobytes / 1024:,.0f} MB"]
