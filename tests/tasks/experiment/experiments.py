"""Experiments as columns, and the report that the task makes of one."""

from itertools import product

import numpy as np

import xlreg
from tests.one_sheet import CellsAtHand
from xlreg.cells.area import Area
from xlreg.results.glossary.comparisons import FACTOR_EFFECTS
from xlreg.results.report import Charts, Source
from xlreg.tasks.compose import compose
from xlreg.tasks.run import fit_study, select


def corners(factors):
    """In standard order: the first factor alternates fastest."""
    return np.array(list(product((-1.0, 1.0), repeat=factors))).T[::-1]


def noise(count, size=0.3, seed=1):
    return np.random.default_rng(seed).normal(0, size, count)


def columns_of(rows):
    return {name: list(values) for name, *values in zip(*rows, strict=True)}


def planned(factors, kind, *options):
    columns = columns_of(xlreg.call("DESIGN", factors, kind, *options))
    return {name: np.array(values) for name, values in columns.items() if name != "Note"}


def without(columns, *rows):
    return {name: [value for row, value in enumerate(values) if row not in rows] for name, values in columns.items()}


def book_of(columns):
    cells = [
        [name, *(v.item() if isinstance(v, np.generic) else v for v in values)] for name, values in columns.items()
    ]
    return CellsAtHand(Area(cells, left=1, sheet="Runs"))


def analysed(columns, **asked):
    """The study and its report."""
    study = fit_study(select(book_of(columns), {"task": "experiment"} | asked))
    return study, compose(study, Source("book.xlsx", "xlreg report book.xlsx"))


def effects_in(study, column="Effect"):
    table = study.answers[FACTOR_EFFECTS]
    terms = table["Term"]
    if "Response" in table.header:
        terms = map("{}: {}".format, table["Response"], terms)
    return dict(zip(terms, table[column], strict=True))


def screen(report):
    return " ".join([report.summary.headline, *report.summary.sentences])


def first_plots(report):
    below = (plot for block in report.summary.below if isinstance(block, Charts) for plot in block.plots)
    return [report.summary.plot, *below]
