import re
from io import BytesIO
from zipfile import ZipFile

import numpy as np
import openpyxl
import pytest

from tests.needs import shared
from tests.office import recalculated
from tests.reports.reports import AWKWARD_LEVELS, Report, columns, fitted, shop
from xlreg.examples import CALIBRATION, DELIVERY
from xlreg.reports.xlsx.rows import cell_xml

RESULTS = ["Fitted", "CI lower", "CI upper", "Fitted", "PI lower", "PI upper"]
AT_SHOP = {"price": 4.25, "area": 61.0, "site": "west"}
STAMPS = 1.7e9 + 60 * np.arange(30.0)


def nist(name, *header):
    lines = shared(f"nist/{name}.dat").read_text().splitlines()[60:]
    return [list(header), *([*row[1:], row[0]] for line in lines if (row := list(map(float, line.split()))))]


CASES = {
    "plain": lambda: (fitted(DELIVERY), {"cases": 8.0, "distance": 275.0}),
    "outside": lambda: (fitted(DELIVERY, level=0.99), {"cases": 50.0, "distance": 275.0}),
    "remote": lambda: (fitted(DELIVERY), {"cases": 28.0, "distance": 40.0}),
    "weighted by x": lambda: (fitted(CALIBRATION, weights="1/x^2"), {"concentration": 7.5}),
    "weighted by y": lambda: (fitted(shop(), weights="1/y", transform="sqrt"), AT_SHOP),
    "weighted by cells": lambda: (fitted(shop(), weights="area"), {"price": 4.25, "site": "south"}),
    "ln": lambda: (fitted(shop(), transform="ln", terms="ln(price) + 1/area + site"), AT_SHOP),
    "log10": lambda: (fitted(shop(), transform="log10", terms="exp(price) + sqrt(area) + site"), AT_SHOP),
    "power": lambda: (fitted(shop(), transform=-0.5), AT_SHOP),
    "products": lambda: (fitted(shop(), terms='price*area + area*factor(site,"south") + price^2'), AT_SHOP),
    "robust": lambda: (fitted(shop(), errors="HC3", terms="poly(price,3) + area + site"), AT_SHOP),
    "newey-west": lambda: (fitted(shop(), errors="newey-west"), AT_SHOP),
    "no intercept": lambda: (fitted(shop(), intercept=False), AT_SHOP),
    "through": lambda: (fitted(shop(), through=-3.5), AT_SHOP),
    "wildcard": lambda: (fitted(shop(levels=AWKWARD_LEVELS)), AT_SHOP | {"site": "*"}),
    "long level": lambda: (fitted(shop(levels=AWKWARD_LEVELS)), AT_SHOP | {"site": "Z" * 300}),
    "factor": lambda: (fitted(CALIBRATION, terms="factor(concentration)"), {"concentration": 20.0}),
    "aliased": lambda: (fitted(columns(a=[1, 2, 3, 4], b=[2, 4, 6, 8], y=[1, 3, 2, 5])), {"a": 1.5, "b": 3.0}),
    "timestamps": lambda: (fitted(columns(t=STAMPS, y=np.sin(np.arange(30))), terms="poly(t,3)"), {"t": 1.7e9 + 75}),
    "Filip": lambda: (fitted(nist("Filip", "x", "y"), terms="poly(x,10)"), {"x": -8.3}),
    "Longley": lambda: (
        fitted(nist("Longley", *"abcdefy")),
        dict(zip("abcdef", [101.0, 387e3, 3190.0, 2600.0, 117e3, 1954.0], strict=True)),
    ),
}


def results(report, sheet):
    """The six numbers, and the warning."""
    row = report.row_of("Warning")
    return [sheet.cell(row - up, column).value for up in (2, 1) for column in (2, 4, 6)], sheet.cell(row, 2).value


def predicted(model, point):
    table = model.predict([list(point), list(point.values())])
    numbers = [table[label][0] for label in RESULTS]
    return [pytest.approx(value, rel=1e-9, abs=0) if np.isfinite(value) else "#N/A" for value in numbers], table[
        "Note"
    ][0]


def typed_in(report, point, path):
    """Changes only those cells: openpyxl would round the others."""
    with ZipFile(BytesIO(report.content)) as source, ZipFile(path, "w") as copy:
        for part in source.namelist():
            xml = source.read(part).decode()
            for name, value in point.items():
                at = f' r="B{report.row_of(name, after=report.row_of("What if"))}"'
                xml = re.sub(f"<c{at}.*?</c>", cell_xml(value, at), xml)
            copy.writestr(part, xml)
    return path


def opened(paths, folder):
    return [openpyxl.load_workbook(path, data_only=True).active for path in recalculated(paths, folder / "out")]


@pytest.mark.parametrize("case", ["plain", "products", "weighted by cells"])
def test_the_stored_values_are_those_of_the_point_shown(case):
    model, point = CASES[case]()
    report = Report(model)
    start = {name: report.rows[report.row_of(name, after=report.row_of("What if")) - 1][1] for name in point}
    numbers, note = predicted(model, start)
    assert results(report, report.sheet)[0] == numbers
    assert "Extrapolation" not in note


def test_a_category_is_picked_from_a_list_of_cells():
    report = Report(fitted(shop(levels=AWKWARD_LEVELS)))
    [rule] = report.sheet.data_validations.dataValidation
    assert str(rule.sqref) == f"B{report.row_of('site', after=report.row_of('What if'))}"
    assert {cell.value for (cell,) in report.sheet[rule.formula1]} == set(AWKWARD_LEVELS)


def test_with_very_many_coefficients_there_is_a_prediction_and_no_interval(monkeypatch):
    monkeypatch.setattr("xlreg.limits.WHAT_IF_COEFFICIENTS", 2)
    report = Report(fitted(DELIVERY))
    assert results(report, report.sheet)[0] == [pytest.approx(23.329, abs=1e-3), "#N/A", "#N/A"] * 2
    assert "Root" not in report.text


@pytest.mark.system
def test_libreoffice_agrees_with_predict_at_new_values(tmp_path):
    cases = {case: (*made, Report(made[0])) for case, make in CASES.items() for made in [make()]}
    paths = [typed_in(report, point, tmp_path / f"{case}.xlsx") for case, (_, point, report) in cases.items()]
    for (case, (model, point, report)), sheet in zip(cases.items(), opened(paths, tmp_path), strict=True):
        (numbers, warning), (expected, note) = results(report, sheet), predicted(model, point)
        assert numbers == expected, case
        assert ("Extrapolation" in warning) == ("Extrapolation" in note), case


@pytest.mark.system
def test_every_stored_value_is_what_its_formula_gives(tmp_path):
    """Excel recalculates only what depends on a changed cell, and trusts the rest."""
    report = Report(CASES["robust"]()[0])
    [sheet] = opened([typed_in(report, {}, tmp_path / "start.xlsx")], tmp_path)
    pairs = [pair for rows in zip(report.rows, sheet.values, strict=True) for pair in zip(*rows, strict=True)]
    stored, calculated = np.array([pair for pair in pairs if isinstance(pair[0], int | float)]).T
    np.testing.assert_allclose(calculated, stored, rtol=1e-9, atol=1e-12)


@pytest.mark.system
def test_a_bad_entry_gives_no_number(tmp_path):
    report = Report(CASES["ln"]()[0])
    entries = [{"price": "cheap"}, {"price": -1.0}, {"area": None}, {"site": "w*"}]
    paths = [typed_in(report, entry, tmp_path / f"{number}.xlsx") for number, entry in enumerate(entries)]
    for sheet in opened(paths, tmp_path):
        numbers, warning = results(report, sheet)
        assert numbers == ["#N/A"] * 6
        assert warning.startswith("No prediction")
