"""In a report, numbers that name things are a category."""

import pytest

import xlreg
from tests.finding.test_refusals import study
from xlreg.reports.formula import formula

YIELDS = [52.4, 59.3, 50.9, 47.1, 55.2, 46.3, 54.8, 62.9, 53.1, 49.7, 57.4, 47.3]


def trial(header, numbers=(1, 2, 3)):
    return [[header, "Rain", "Yield"], *([numbers[n % 3], n * n % 7, y] for n, y in enumerate(YIELDS))]


@pytest.mark.parametrize("header", ["Block", "batch no", "Treatment", "Row", "Age group", "Machine_Type"])
@pytest.mark.parametrize("asked", [{}, {"y": "C1:C13", "x": "A1:B13"}])
def test_numbered_things_are_a_category(header, asked):
    found = study(trial(header), **asked)
    lettered = study(trial(header, "abc")).model
    assert found.model.coefficients.values == pytest.approx(lettered.coefficients.values)
    assert any("fitted as categories" in note for note in found.notes)


@pytest.mark.parametrize("header", ["Lot size", "Dose", "Cylinders", "Sales per group", "Week", "Treatment (mg)"])
def test_amounts_stay_slopes(header):
    assert len(study(trial(header)).model.names) == 3


def test_a_formula_and_typed_terms_keep_the_slope():
    assert len(study(trial("Block"), terms="Block + Rain").model.names) == 3
    assert len(xlreg.fit(trial("Block"), "Yield").model.names) == 3
    assert len(study(trial("Treatment", (0.5, 1, 2.5))).model.names) == 3


def test_numbered_things_are_not_y():
    assert study([row[::-1] for row in trial("Variety")], x="Rain").model.y.name == "Yield"


def test_the_formula_of_the_report_says_factor():
    assert formula(study(trial("Block")).model).endswith('"terms", "factor(Block) + Rain")')
