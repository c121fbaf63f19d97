import openpyxl
import pytest

import xlreg
from tests.needs import shared
from xlreg.hosts.cli.refresh import refresh_file

DOSE, TESTED, DEAD = [1, 2, 3, 4, 5, 6, 7, 8], [20, 19, 22, 21, 18, 20, 23, 17], [0, 4, 7, 13, 12, 17, 22, 17]


def table(**columns):
    return [list(columns), *zip(*columns.values(), strict=True)]


def test_menarche_is_a_share_of_the_girls_of_each_age():
    outcome = xlreg.report(shared("data/menarche.csv"), dry_run=True)
    assert list(outcome.coefficients.values()) == pytest.approx([-21.22639, 1.63197], rel=1e-5)  # by R's glm


@pytest.mark.parametrize("given", [{}, {"y": "Dead"}, {"x": "Dose"}, {"terms": "Dose"}, {"task": "predict"}])
@pytest.mark.parametrize("order", [("Dose", "Tested", "Dead"), ("Dose", "Dead", "Tested")])
def test_events_out_of_trials_get_a_logistic_model(saved, order, given):
    columns = {"Dose": DOSE, "Tested": TESTED, "Dead": DEAD}
    outcome = xlreg.report(saved(table(**{name: columns[name] for name in order})), dry_run=True, **given)
    own = xlreg.fit(columns, "Dead", trials="Tested").coef()
    assert list(outcome.coefficients.values()) == pytest.approx(own["Coefficient"])
    assert any('"Dead" counts events out of "Tested"' in note for note in outcome.notes)


@pytest.mark.parametrize("given", [{"model": "linear"}, {"x": "Dose; Tested"}, {"terms": "Dose + Tested"}])
def test_the_users_own_choice_stands(saved, given):
    outcome = xlreg.report(saved(table(Dose=DOSE, Tested=TESTED, Dead=DEAD)), dry_run=True, **given)
    assert outcome.equation.startswith("Dead = ") and outcome.x == ("Dose", "Tested")


@pytest.mark.parametrize(
    ("columns", "given"),
    [
        ({"Rain": DOSE, "N": [100, 150, 200, 100, 150, 200, 100, 150], "Yield": [41, 55, 62, 48, 59, 71, 50, 66]}, {}),
        (
            {"Price": DOSE, "Online": DEAD, "Shop": [20, 15, 15, 8, 6, 3, 1, 0], "Total": TESTED},
            {"y": "Online", "x": "Price"},
        ),
    ],
)
def test_a_column_that_only_might_be_the_trials_is_offered(saved, columns, given):
    outcome = xlreg.report(saved(table(**columns)), dry_run=True, **given)
    assert "R-squared" in outcome.stats
    assert any(note.startswith(f'If "{outcome.y}" counts events out of') for note in outcome.notes)


@pytest.mark.parametrize("y", [[each + 0.5 for each in DEAD[:-1]] + [17], [*DEAD[:-2], 25, 17]])
def test_fractions_and_a_y_that_passes_the_column_are_no_events(saved, y):
    outcome = xlreg.report(saved(table(Dose=DOSE, Total=TESTED, Loss=y)), dry_run=True)
    assert outcome.x == ("Dose", "Total") and not outcome.notes


def test_refresh_keeps_the_trials_when_no_row_reaches_them_any_more(saved):
    path = xlreg.report(saved(table(Dose=DOSE, Tested=TESTED, Dead=DEAD))).output
    book = openpyxl.load_workbook(path)
    book.worksheets[0]["C9"] = 16
    book.save(path)
    assert not refresh_file(path)[0].failed
    assert openpyxl.load_workbook(path).worksheets[-1]["A1"].value == "Logistic regression of Dead on Dose"
