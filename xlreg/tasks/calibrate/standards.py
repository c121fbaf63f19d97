"""The standards are read back from their own curve: each one, each level, and under each weighting."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from xlreg.errors import XlregError
from xlreg.models.least_squares import LeastSquaresModel
from xlreg.options import WEIGHT_RULES
from xlreg.results import glossary
from xlreg.results.card import CAUTION, OK, PROBLEM, Finding
from xlreg.results.field import Field
from xlreg.results.glossary import laboratory
from xlreg.results.table import Column, Table
from xlreg.tasks.calibrate.response_curve import ResponseCurve
from xlreg.tasks.calibrate.samples import shown_where
from xlreg.wording import joined

# ICH M10's limits for chromatography and for binding assays: percent, for the lowest standard and for the others.
ALLOWED_ON_A_LINE, ALLOWED_ON_A_CURVE = (20, 15), (25, 20)
SHARE_TO_PASS = 0.75  # of the levels


def standards_table(model: LeastSquaresModel) -> Table:
    """It has a line for each input row, and then the limits of detection and quantitation."""
    curve = ResponseCurve(model, "STANDARDS")
    x, read_back = curve.x, curve.read(model.observed).estimates
    numbers = {
        laboratory.STANDARD: x,
        glossary.RESPONSE: model.y.values,
        laboratory.READ_BACK: read_back,
        laboratory.ERROR_PERCENT: 100 * (read_back - x) / x,
    }
    columns = (model.data.rows, *map(model.lined_up, numbers.values()))
    table = Table((glossary.ROW, *numbers), columns, blank_rows=~model.data.used)
    return Table.of_rows(table.fields, [*table.body(), *curve.limits.items()], [curve.limits_method])


def levels_table(model: LeastSquaresModel) -> Table:
    """A blank has no recovery, and a single standard no %RSD."""
    curve = ResponseCurve(model, "STANDARDS")
    read_back = curve.read(model.observed).estimates
    levels, level, counts = np.unique(curve.x, return_inverse=True, return_counts=True)
    means = np.bincount(level, read_back) / counts
    deviations = np.sqrt(np.bincount(level, (read_back - means[level]) ** 2) / (counts - 1))
    columns: dict[Field, Column] = {
        laboratory.STANDARD: levels,
        laboratory.REPLICATES: counts,
        laboratory.MEAN_RESPONSE: np.bincount(level, model.y.values) / counts,
        laboratory.MEAN_READ_BACK: means,
        laboratory.RECOVERY: shown_where(levels != 0, 100 * means / levels),
        laboratory.RSD: shown_where((levels != 0) & (counts > 1), 100 * deviations / np.abs(means)),
    }
    return Table.of_rows([*columns], zip(*columns.values(), strict=True))


class Recovery:
    """Each level of the standards should read back within the customary limits."""

    def __init__(self, model: LeastSquaresModel) -> None:
        self.levels = levels_table(model)
        self.at_lowest, self.elsewhere = ALLOWED_ON_A_CURVE if model.options.curve else ALLOWED_ON_A_LINE
        columns = (self.levels[field] for field in (laboratory.STANDARD, laboratory.RECOVERY, laboratory.RSD))
        self._rows = [row for row in zip(*columns, strict=True) if row[0]]  # a blank has no recovery
        self.faults = list(self._faults())
        self.count, self.passed = len(self._rows), len(self._rows) - len(self.faults)
        self.passes = self.passed >= SHARE_TO_PASS * self.count

    def _faults(self) -> Iterator[str]:
        for place, (standard, recovery, spread) in enumerate(self._rows):
            allowed, name = self.elsewhere if place else self.at_lowest, f"{standard:.6g}"
            if not isinstance(recovery, float):
                yield f"{name} cannot be read back"
            elif abs(recovery - 100) > allowed:
                yield f"{name} reads back at {recovery:.1f}%"
            elif isinstance(spread, float) and spread > allowed:
                yield f"{name} has a %RSD of {spread:.1f}"

    @property
    def verdict(self) -> str:
        if not self.passes:
            return f"The curve fails at {len(self.faults)} of the {self.count} levels of the standards"
        share = f"{self.passed} of the" if self.faults else "all"
        return f"The curve passes at {share} {self.count} levels of the standards"

    @property
    def sentence(self) -> str:
        recoveries, spreads = ([row[at] for row in self._rows if isinstance(row[at], float)] for at in (1, 2))
        span = f"{min(recoveries, default=0):.1f}% to {max(recoveries, default=0):.1f}%"
        precision = f", and the largest %RSD is {max(spreads):.1f}" if spreads else ""
        return f"The standards read back at {span} of their values{precision}." if recoveries else ""

    @property
    def finding(self) -> Finding:
        rule = f"the customary {self.elsewhere}% ({self.at_lowest}% at the lowest)"
        if not self.faults:
            return Finding(OK, f"Every standard is within {rule}.")
        advice = "Try the best of the weightings, or narrow the range. Do not report samples near those standards."
        evidence = f"Not every standard is within {rule}: {joined(self.faults, most=3)}."
        return Finding(CAUTION if self.passes else PROBLEM, evidence, advice, is_cause=True)


def weightings_table(model: LeastSquaresModel) -> Table:
    """Compare the sums of the standards' relative errors, after Almeida, Castel-Branco and Falcão (2002)."""
    curve = ResponseCurve(model, "STANDARDS")
    amounts = curve.x != 0
    x, responses = curve.x[amounts], model.observed[amounts]
    records: list[dict[Any, Any]] = []
    for rule in (None, *WEIGHT_RULES):
        try:
            other = type(model)(model.given_data.with_role("weights"), replace(model.options, weights=rule))
            errors, note = 100 * np.abs(ResponseCurve(other, "STANDARDS").read(responses).estimates / x - 1), ""
        except XlregError as error:
            errors, note = np.array([np.nan]), str(error)
        if not note and np.isnan(errors).any():
            note = "A standard cannot be read back from this curve."
        figures = {laboratory.SUM_OF_ERRORS: errors.sum(), laboratory.LARGEST_ERROR: errors.max(initial=0)}
        records.append({laboratory.WEIGHTING: rule or "none", **figures, glossary.NOTE: note})
    records.sort(key=lambda record: np.nan_to_num(round(record[laboratory.SUM_OF_ERRORS], 6), nan=np.inf))
    return Table.of_records(records, ["The best is first. Each is judged on the same standards, without the blanks."])
