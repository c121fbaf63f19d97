import numpy as np
import pytest

import xlreg
from tests.samples import findings, plant, sheet
from tests.tasks.predict.houses import DRIVERS, houses, with_new_rows
from xlreg.files.book import open_book
from xlreg.tasks.offers import likeliest_task


def orders(empty=(57, 58, 59)):
    data = plant()
    y = data["y"].astype(object)
    y[list(empty)] = None
    return sheet(Customer=[f"C{at}" for at in range(60)], a=data["a"], b=data["b"], site=data["site"], y=y)


def predicted(outcome, name="Fitted"):
    return np.array([row[name] for row in outcome.answers["predictions"].rows], float)


@pytest.mark.parametrize("in_ratios", [False, True])
def test_a_wide_messy_table_needs_no_options(saved, in_ratios):
    columns, y = houses(1400, in_ratios=in_ratios)
    outcome = xlreg.report(saved(with_new_rows(columns, y, 700)), task="predict", dry_run=True)
    assert (outcome.rows_used, set(outcome.passed_over)) == (700, {"Id", "Parcel"})
    assert {row["Term"] for row in outcome.answers["drivers"].rows[:5]} == DRIVERS
    assert outcome.equation.startswith("ln(SalePrice)") == in_ratios
    assert "A lasso predicts" in " ".join(outcome.notes)
    assert outcome.figures["MAE, unseen rows"] == pytest.approx(np.abs(predicted(outcome) - y[700:]).mean(), rel=0.12)
    is_inside = (predicted(outcome, "PI lower") < y[700:]) & (y[700:] < predicted(outcome, "PI upper"))
    assert is_inside.mean() == pytest.approx(0.95, abs=0.025)
    assert outcome.card[0]["Result"] == "OK"


def test_a_report_asks_before_it_drops_most_rows(saved):
    path = saved(with_new_rows(*houses(1000), 1000))
    with pytest.raises(xlreg.XlregError, match="of the 1,000 rows would be left out") as caught:
        xlreg.report(path, dry_run=True)
    assert [choice.options for choice in caught.value.choices] == [{"missing": "fill"}, {"missing": "drop"}]
    few = {"dry_run": True, "terms": "Area + Fireplace"}
    assert xlreg.report(path, missing="fill", **few).rows_used == 1000
    assert xlreg.report(path, missing="drop", **few).rows_used < 500


def test_a_plain_table_keeps_its_plain_fit_and_the_errors_of_validate(saved):
    outcome, fit = xlreg.report(saved(orders()), task="predict"), xlreg.fit(orders(), "y")
    assert [(row["Customer"], row["Row"]) for row in outcome.answers["predictions"].rows][-1] == ("C59", 61)
    assert predicted(outcome) == pytest.approx([row[0] for row in fit.fitted()[-3:]])
    assert outcome.figures["RMSE, unseen rows"] == pytest.approx(fit.validate().cell("RMSE", "Test rows"))
    assert "The predictions depend most on a, b and site." in outcome.sentences


def test_new_cells_keep_their_labels(saved):
    new = [["Customer", "a", "b", "site"], ["Ng", 2, 4, "east"], ["Roy", 3, None, "west"]]
    outcome = xlreg.report(saved(orders(())), task="predict", predict=new, dry_run=True)
    assert [row["Customer"] for row in outcome.answers["predictions"].rows] == ["Ng", "Roy"]
    assert np.isfinite(predicted(outcome)).all()


def test_each_group_predicts_its_own_rows(saved):
    outcome = xlreg.report(saved(orders()), task="predict", group="site", dry_run=True)
    east = xlreg.fit([row[1:3] + row[4:] for row in orders() if row[3] in ("site", "east")], "y")
    assert outcome.answers["groups"].rows[0]["RMSE, unseen rows"] == pytest.approx(
        east.validate().cell("RMSE", "Test rows")
    )
    first = outcome.answers["predictions"].rows[0]
    assert (first["Site"], first["Customer"], first["Fitted"]) == ("east", "C57", pytest.approx(east.fitted()[-1][0]))


@pytest.mark.parametrize(("empty", "task"), [((57, 58, 59), "predict"), ((3, 20, 59), "explain"), ((), "explain")])
def test_empty_cells_at_the_foot_of_y_preselect_it(saved, empty, task):
    assert likeliest_task(open_book(saved(orders(empty))), {}) == task


def noise(rows, columns):
    values = np.random.default_rng(3).normal(size=(columns + 1, rows))
    return sheet(**{f"c{at}": each for at, each in enumerate(values[1:])}, y=values[0])


def test_noise_is_not_taken_for_a_pattern(saved):
    outcome = xlreg.report(saved(noise(40, 60)), task="predict", y="y", dry_run=True)
    assert "That is no better than predicting the average for all." in outcome.sentences
    assert outcome.worst_check == "Problem"


def test_the_users_options_stand(saved):
    path = saved(noise(40, 30))
    for options in {"shrink": "none"}, {"errors": "HC3"}:
        assert xlreg.report(path, task="predict", y="y", dry_run=True, **options).p_values


def test_the_card_offers_a_lasso_for_too_many_predictors_and_a_fill_for_gaps():
    assert findings(xlreg.fit(noise(20, 12), "y"))["Sample size"].remedy.options == {"shrink": "lasso"}
    with pytest.raises(xlreg.XlregError, match="shrink") as caught:
        xlreg.fit(noise(20, 30), "y").coef()
    assert caught.value.choices[0].options == {"shrink": "lasso"}
    gappy = orders(())
    for row in gappy[1:20]:
        row[1] = None
    assert findings(xlreg.fit(gappy, "y"))["Data"].remedy.options == {"missing": "fill"}


def test_the_card_offers_ridge_for_an_overlap():
    a, b, c, error = np.random.default_rng(1).normal(size=(4, 40))
    finding = findings(xlreg.fit(sheet(a=a, twin=a + b / 30, c=c, y=a + c + error), "y"))["Collinearity"]
    assert finding.severity and '"shrink", "ridge"' in finding.advice


def test_the_column_that_is_empty_in_the_last_rows_is_predicted_wherever_it_stands(saved):
    first = xlreg.report(saved([[row[0], row[-1], *row[1:-1]] for row in orders()]), task="predict", dry_run=True)
    assert predicted(first) == pytest.approx(predicted(xlreg.report(saved(orders()), task="predict")))


def test_scattered_gaps_in_one_other_column_leave_y_in_doubt(saved):
    rows = [[*row[:1], None if at % 9 == 5 else row[1], *row[2:]] for at, row in enumerate(orders()[:-3])]
    with pytest.raises(xlreg.XlregError) as caught:
        xlreg.report(saved(rows), task="predict")
    assert [choice.options for choice in caught.value.choices] == [{"y": "a"}, {"y": "y"}]
    assert xlreg.report(saved(orders()[:-3]), task="predict").headline == "Predicting y"
