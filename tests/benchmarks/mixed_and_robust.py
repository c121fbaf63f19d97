"""Mixed and robust models: speed beside lme4 and robustbase, and how often their intervals cover at small sizes."""

import subprocess
from collections import Counter
from io import StringIO
from statistics import median
from time import process_time

import numpy as np

import xlreg
from tests.benchmarks.timing import RACE_HEADER, RNG, measurements, shown
from tests.needs import program
from xlreg.checks import card_of

IN_R = """library({}); d <- read.csv(file("stdin"), header = FALSE); for (j in {}) d[[j]] <- factor(d[[j]])
cat(sum(system.time(s <- coef(summary({})))[1:2]), s[, 1:2])"""


def crossed():
    subject, item, rows = RNG.integers(0, 2000, 100_000), RNG.integers(0, 40, 100_000), measurements(100_000, 4)
    rows[:, -1] += RNG.normal(0, 8, 2000)[subject] + RNG.normal(0, 4, 40)[item]
    return np.c_[subject, item, rows].round(3)


def wild():
    rows = measurements(100_000, 11)
    rows[::10, -1] += 200
    return rows


JOBS = {
    ("Mixed, 100,000 × 3, with 2,000 and 40 crossed levels", "lme4"): (
        crossed,
        {"random": "x1 + x2"},
        IN_R.format("lme4", "1:2", "lmer(V6 ~ V3 + V4 + V5 + (1 | V1) + (1 | V2), d)"),
    ),
    ("Robust, 100,000 × 10, with a tenth of the rows wild", "robustbase"): (
        wild,
        {"model": "robust"},
        IN_R.format("robustbase", "NULL", "lmrob(V11 ~ ., d)"),
    ),
}


def run(rounds=3):
    """By processor time. R is timed inside R, and stops its searches at about four digits."""
    yield RACE_HEADER
    for (job, peer), (make, options, script) in JOBS.items():
        times = []
        for _ in range(rounds):
            rows, text, start = make(), StringIO(), process_time()
            table = xlreg.fit(rows[:, :-1], rows[:, -1], **options).coef()
            own = process_time() - start
            np.savetxt(text, rows, "%.10g", ",")
            answer = subprocess.check_output([program("Rscript"), "-e", script], input=text.getvalue(), text=True)
            other, *figures = map(float, answer.split())
            np.testing.assert_allclose([*table["Coefficient"], *table["Std error"]], figures, rtol=2e-3, atol=1e-4)
            times.append((own, other))
        own, other = map(median, zip(*times, strict=True))
        yield [job, peer, shown(own), shown(other), f"{other / own:.1f}×"]


def subjects(count, each, sd, slope_sd=0.0, lost=0.0):
    """Half of the subjects are treated. Every true coefficient is zero."""
    subject, time = np.divmod(np.arange(count * each), each)
    y = RNG.normal(0, sd, count)[subject] + RNG.normal(0, slope_sd, count)[subject] * time + RNG.normal(size=len(time))
    rows = np.c_[subject, subject % 2, time, y][RNG.random(len(y)) >= lost]
    return rows, {"random": "x3 | x1" if slope_sd else "x1"}


def scattered(count, wild_share=0.0):
    rows = RNG.normal(size=(count, 3))
    rows[: int(wild_share * count), -1] += 10
    return rows, {"model": "robust"}


def two_ways(firms, years):
    firm, year = np.divmod(np.arange(firms * years), years)
    x, y = RNG.normal(size=(2, firms))[:, firm] + RNG.normal(size=(2, years))[:, year] + RNG.normal(size=(2, len(firm)))
    return np.c_[firm, year, x, y], {"cluster": "x1 + x2"}


DESIGNS = {
    "6 subjects of 4 rows": lambda: subjects(6, 4, 1),
    "10 subjects of 5 rows, 30% lost": lambda: subjects(10, 5, 0.5, lost=0.3),
    "30 subjects of 2 rows": lambda: subjects(30, 2, 2),
    "8 subjects of 5 rows, with slopes": lambda: subjects(8, 5, 1, 0.5),
    "Robust, 15 rows": lambda: scattered(15),
    "Robust, 30 rows": lambda: scattered(30),
    "Robust, 30 rows, 3 wild": lambda: scattered(30, 0.1),
    "Robust, 100 rows, 10 wild": lambda: scattered(100, 0.1),
    "10 firms and 10 years": lambda: two_ways(10, 10),
    "30 firms and 30 years": lambda: two_ways(30, 30),
}


def coverage(rounds=400):
    yield ["Design", "The 95% interval of each slope covers", "Refused", "A Problem on the card"]
    for name, make in DESIGNS.items():
        covers, counts = [], Counter()
        for _ in range(rounds):
            rows, options = make()
            try:
                model = xlreg.fit(rows[:, :-1], rows[:, -1], **options).model
            except xlreg.XlregError:
                counts["refused"] += 1
                continue
            covers.append(model.p[1:] > 0.05)
            counts["problem"] += any(each.result == "Problem" for each in card_of(model).values())
        shares = ", ".join(f"{each:.1%}" for each in np.mean(covers, axis=0))
        yield [name, shares, *(f"{counts[each] / rounds:.1%}" for each in ("refused", "problem"))]
