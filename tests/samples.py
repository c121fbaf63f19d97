"""Seeded data, and ways to read what a formula spills."""

import numpy as np

import xlreg
from xlreg.checks import card_of


def sheet(**columns):
    """Rows of cells, header first."""
    return [list(columns), *map(list, zip(*(np.asarray(each).tolist() for each in columns.values()), strict=True))]


def plant(n=60, seed=0):
    """Two numbers and a category that explain a positive y, and some weights."""
    rng = np.random.default_rng(seed)
    a, b, site = rng.uniform(1, 10, n), rng.normal(5, 2, n), np.resize(["east", "north", "west"], n)
    y = 20 + 2 * a - b + 0.1 * a**2 + 3 * (site == "west") + rng.normal(0, 1.5, n)
    return {"a": a, "b": b, "site": site, "y": y, "w": rng.uniform(0.5, 3, n)}


def spilled(name, *arguments, **options):
    """A table by row label and column header."""
    header, *rows = xlreg.call(name, *arguments, *(part for pair in options.items() for part in pair))
    assert not isinstance(header[0], xlreg.CellError), header
    return {row[0]: dict(zip(header[1:], row[1:], strict=True)) for row in rows}


def findings(fitted):
    """The card by its labels, with its advice as a formula would give it."""
    return {check.label: finding for check, finding in card_of(fitted.model).items()}


def column(table, name):
    return [row[name] for row in table.values()]


def refusal(name, *arguments):
    """The error and the cause of a failed table function."""
    (error, cause), *more = xlreg.call(name, *arguments)
    assert isinstance(error, xlreg.CellError)
    return str(error), cause + "".join(row[1] for row in more)
