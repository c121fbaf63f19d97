"""Simulated monthly sales, and how often the intervals of their regression cover."""

import numpy as np

import xlreg

SEASON = 4 * np.sin(np.arange(12) * np.pi / 6)


def monthly(random, months, carried, trend=0.3, season=SEASON):
    """A table of dates and sales. Each month's error keeps a share of the one before, from long before the start."""
    errors = random.normal(size=months + 100)
    for month in range(1, len(errors)):
        errors[month] += carried * errors[month - 1]
    sales = 100 + trend * np.arange(months) + np.resize(season, months) + errors[100:]
    dates = (np.datetime64("2015-01") + np.arange(months)).astype("M8[D]").tolist()
    return [["date", "sales"], *map(list, zip(dates, sales.tolist(), strict=True))]


def covered(months, carried, trials, has_lag=True, seed=1):
    """The share of 95% intervals that hold the true value, at each of twelve steps, and then for their total."""
    random, hits = np.random.default_rng(seed), []
    terms = "trend(date) + month(date)" + (" + lag(sales,1)" if carried and has_lag else "")
    for _ in range(trials):
        table = monthly(random, months + 12, carried)
        ahead, truth = xlreg.fit(table[:-12], "sales", terms=terms).ahead(12), [row[1] for row in table[-12:]]
        test = xlreg.fit(table, "sales", terms=terms).validate(12)
        low, high = (test.cell(f"Difference {side} 95%", "Test rows") for side in ("lower", "upper"))
        hits.append([*(ahead["PI lower"] < truth) & (truth < ahead["PI upper"]), low < 0 < high])
    return np.mean(hits, axis=0)
