"""A refusal names all its cells, and each cure that it offers works."""

import pytest

from tests.files.books import BODY, HEADER
from tests.finding.test_layouts import beside, with_column
from tests.finding.test_roles import sheet
from tests.one_sheet import CellsAtHand
from xlreg import XlregError
from xlreg.examples import DELIVERY
from xlreg.tasks.run import fit_study, select


def study(rows, known=None, **asked):
    return fit_study(select(CellsAtHand(sheet(rows, **known or {})), asked))


def refusal(rows, known=None, **asked):
    with pytest.raises(XlregError) as caught:
        study(rows, known, **asked).model.equation()
    return caught.value


def with_cells(rows=DELIVERY, **cells):
    rows = list(map(list, rows))
    for address, cell in cells.items():
        rows[int(address[1:]) - 1][ord(address[0]) - ord("A")] = cell
    return rows


COMPANIES = [["Company", "Staff", "Revenue"], *([f"Firm {n}", 7 * n % 23 + 6, 19 * n % 61 + 20] for n in range(8))]
DOSES = [["asp", 29, 57], ["ibu", 54, 87], ["par", 41, 72], ["caf", 46, 76], ["nic", 25, 55], ["mor", 26, 56]]
CASES = {
    "which table": (beside(DELIVERY, DELIVERY), {}, 2),
    "hidden rows": (DELIVERY, {"known": {"hidden_rows": [4]}}, 2),
    "the decimal mark": (
        with_column("Fee", [f"{n % 7 + 1},{n * 37 + 101}"[:5] for n in range(24)] + ["2,500"], True),
        {},
        2,
    ),
    "the order of dates": (with_column("Day", [f"{n % 5 + 1}/{n % 7 + 2}/2024" for n in range(25)], True), {}, 2),
    "a header of numbers": ([["Compound", 10, 100], *DOSES], {}, 2),
    "a header of numbers that stand apart": ([["Verbindung", 450, 540], *DOSES], {}, 2),
    "a large last company": ([*COMPANIES, ["Total Energies", 105, 290]], {}, 2),
    "a company called Total": ([*COMPANIES, ["Total", 105, 290]], {}, 2),
    "the event": (with_column("Late", ["No", "Yes", "Yes", "No", "No"] * 5), {"event": "Ja"}, 2),
    "a mistyped y": (DELIVERY, {"y": "tiem"}, 1),
    "a typo": (with_cells(B4="3l0"), {"exclude": "9"}, 1),
    "codes among numbers": (with_column("Grade", [1, 2, 3, 1, "2b"] * 5, True), {}, 2),
    "ticks": (with_column("Rain", ["x", None, None, "x", None] * 5, True), {}, 1),
}


@pytest.mark.parametrize(("rows", "asked", "count"), CASES.values(), ids=CASES)
def test_each_choice_is_a_cure(rows, asked, count):
    choices = refusal(rows, **asked).choices
    assert len(choices) == count
    for choice in choices:
        assert study(rows, **asked | choice.options).model.n >= 6


def test_every_bad_cell_is_named_at_once():
    rows = with_cells(A3="3 cases", B4="3l0", B9="#REF!", C20="n.d.")
    error = refusal(rows, exclude=7)
    assert sorted(error.places) == ["Data!A3", "Data!B4", "Data!B9", "Data!C20"]
    assert all(place in str(error) for place in error.places)
    assert error.choices[0] == ("Leave out rows 3-4, 9, 20", {"exclude": "3, 4, 7, 9, 20"})


def test_rows_with_labels_and_no_header_are_data():
    assert study(DOSES).model.n == 6


@pytest.mark.parametrize("typed", ["Row 7, Row 8, Row 9", "rows 7-9", "7-9", "7 to 9", "7–8 and 9", "7:9"])
def test_rows_as_people_type_them(typed):
    data = study(DELIVERY, exclude=typed).model.data
    assert data.rows[~data.used].tolist() == [7, 8, 9]


def test_a_level_that_looks_like_rows_is_the_level():
    data = study(with_column("Age", ["5-9", "10-14", "15-19", "20-24", "5-9"] * 5, True), exclude="10-14").model.data
    assert data.rows[~data.used].tolist() == [3, 8, 13, 18, 23]


@pytest.mark.parametrize(("typed", "points"), [("1.5", [1.5]), ("0", [0]), ("2; 4, 8", [2, 4, 8]), ("0,25", [0.25])])
def test_points_that_are_typed(typed, points):
    found = study(DELIVERY, x="cases", predict=typed)
    assert found.model.read_points(found.questions.predict)["cases"].tolist() == points


def test_a_sample_that_is_typed():
    assert study(DELIVERY, x="cases", calibrate="0").answers


@pytest.mark.parametrize(
    "asked", [{"x": "temp"}, {"terms": "Temp"}, {"curve": "a + b*Temp"}, {"y": "Time", "x": "Temp"}]
)
def test_a_name_without_its_unit(asked):
    model = study([["Temp (C)", HEADER[1], "Time [min]"], *BODY], **asked).model
    assert model.coefficients.values[1] == pytest.approx(study(DELIVERY, x="cases").model.coefficients.values[1])


def test_a_name_that_two_columns_share_is_refused():
    assert "no column" in str(refusal([["Temp (C)", "Temp (F)", "Time"], *BODY], x="Temp"))
