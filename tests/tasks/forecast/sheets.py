"""Reports and formulas on a small sheet."""

from itertools import zip_longest

import numpy as np

from tests.one_sheet import CellsAtHand
from xlreg.cells.area import Area
from xlreg.functions.calling import compute
from xlreg.reports.xlsx.render import render
from xlreg.results.report import Source
from xlreg.tasks.compose import compose
from xlreg.tasks.run import fit_study, select


def book_of(rows):
    return CellsAtHand(Area([list(column) for column in zip_longest(*rows)], left=1, sheet="Data"))


def study_of(rows, **asked):
    return fit_study(select(book_of(rows), asked))


def report_of(rows, **asked):
    report = compose(study_of(rows, **asked), Source("sales.xlsx"))
    render(report, "Regression")
    return report


def figures(report):
    return {field.label: value for field, value in report.summary.figures.items()}


def columns(name, *arguments):
    """A formula's table, by the labels of its columns."""
    header, *rows = compute(name, *arguments)
    return dict(zip(header, map(list, zip(*rows, strict=True)), strict=True))


def months(count, first="2020-01"):
    return (np.datetime64(first) + np.arange(count)).astype("M8[D]").astype(str).tolist()


def table(**named):
    values = (each.tolist() if isinstance(each, np.ndarray) else each for each in named.values())
    return [list(named), *map(list, zip_longest(*values))]
