import numpy as np
import pytest

import xlreg
from xlreg import limits
from xlreg.checks import card_of
from xlreg.errors import NA, XlregError
from xlreg.results.glossary import diagnosis


def spoilt(n, wild, remote=0, size=30):
    random = np.random.default_rng(5)
    x = random.normal(size=(n, 2))
    y = 1 + x @ [2, -1] + random.normal(0, 0.5, n)
    x[:wild, 0] += remote
    y[:wild] -= size
    return x, y


def test_the_stack_loss_data_agrees_with_robustbase():
    """The data is Brownlee's (1960), and the figures are lmrob's."""
    air = [80, 80, 75, *[62] * 5, *[58] * 6, *[50] * 5, 56, 70]
    water = [27, 27, 25, 24, 22, 23, 24, 24, 23, 18, 18, 17, 18, 19, 18, 18, 19, 19, 20, 20, 20]
    acid = [89, 88, 90, 87, 87, 87, 93, 93, 87, 80, 89, 88, 82, 93, 89, 86, 72, 79, 80, 82, 91]
    loss = [42, 37, 37, 28, 18, 18, 19, 20, 15, 14, 14, 13, 11, 12, 8, 7, 8, 8, 9, 15, 15]
    found = xlreg.fit(np.c_[air, water, acid], loss, model="robust")
    assert found.coef()["Coefficient"] == pytest.approx([-41.5246, 0.938845, 0.579553, -0.112922], rel=1e-4)
    assert found.coef()["Std error"] == pytest.approx([5.2978, 0.117429, 0.262963, 0.0698899], rel=1e-4)
    assert found.residuals()["Weight"][:4] == pytest.approx([0.811794, 0.873202, 0.674858, 0.121525], rel=1e-3)


@pytest.mark.parametrize(("n", "remote", "size"), [(100, 0, 30), (100, 10, 30), (100, 0, 1e15), (5000, 10, 30)])
def test_a_third_of_the_rows_cannot_move_it(n, remote, size):
    found = xlreg.fit(*spoilt(n, n // 3, remote, size), model="robust")
    assert found.coef()["Coefficient"] == pytest.approx([1, 2, -1], abs=0.2)
    assert list(found.model.set_aside) == list(range(n // 3))
    assert card_of(found.model)[diagnosis.OUTLIERS].result == "Caution"


def test_it_is_the_same_on_every_run_and_in_any_units():
    x, y = spoilt(60, 6)
    first, second, moved = (xlreg.fit(*each, model="robust").model for each in [(x, y), (x, y), (x + 1e5, y + 1e9)])
    assert list(first.coefficients.values) == list(second.coefficients.values)
    assert moved.t[1:] == pytest.approx(first.t[1:], rel=1e-4)


def test_rare_levels_among_many_rows_are_fitted():
    x, y = spoilt(6000, 300)
    site = np.maximum(np.arange(6000) - 5970, 0) // 5
    model = xlreg.fit(np.c_[x, site], y + 50 * site, terms="x1 + x2 + factor(x3)", model="robust").model
    assert model.coefficients.values[3:] == pytest.approx(50 * np.arange(1, 6), abs=1)
    assert card_of(model)[diagnosis.INFLUENCE].result == "Caution"


@pytest.mark.parametrize("wild", [0, 1])
def test_the_only_row_that_counts_in_its_level_is_as_unsure_as_any_row(wild):
    x, y = spoilt(200, wild)
    model = xlreg.fit(np.c_[x, np.arange(200) <= wild], y, model="robust").model
    assert model.standard_errors[-1] == pytest.approx(0.5, rel=0.15)


def test_a_product_is_tested_where_over_half_the_rows_lie_on_the_fit():
    x, y = spoilt(60, 0)
    found = xlreg.fit(x, np.where(np.arange(60) % 4, 0, y), model="robust", terms="x1*x2")
    assert found.model.s == 0
    assert list(found.effects()["p"]) == [NA] * 3


def test_an_exact_line_with_one_wild_row():
    found = xlreg.fit(list(range(8)), [1, 3, 5, 70, 9, 11, 13, 15], model="robust")
    assert found.coef()["Coefficient"] == pytest.approx([1, 2])
    assert list(found.residuals()["Weight"]) == [1, 1, 1, 0, 1, 1, 1, 1]
    assert "The fit gives almost no weight to row 4." in found.explain()


def test_a_y_that_is_mostly_one_value_is_a_problem():
    model = xlreg.fit(list(range(30)), [0, 0, 0, 2, 5] * 6, model="robust").model
    assert card_of(model)[diagnosis.OUTLIERS].result == "Problem"


def test_the_card_offers_it_for_several_wild_rows():
    x, y = spoilt(80, 0)
    y[[10, 40, 70]] += [14, -12, 11]
    remedies = [each.remedy.options for each in card_of(xlreg.fit(x, y).model).values() if each.remedy]
    assert remedies == [{"model": "robust"}]


@pytest.mark.parametrize(
    ("rows", "limit", "message"),
    [(5, "ROBUST_SAMPLE", "Too few rows"), (50, "ROBUST_STEPS", "did not settle"), (50, "ROBUST_WORK", "takes up to")],
)
def test_refusals(rows, limit, message, monkeypatch):
    monkeypatch.setattr(limits, limit, 2)
    with pytest.raises(XlregError, match=message):
        xlreg.fit(*spoilt(rows, 1), model="robust")


def test_a_rule_of_weights_gives_the_what_if_block_the_scatter_of_a_new_point():
    x = np.arange(1.0, 31)
    model = xlreg.fit({"x": x}, 2 * x + x * np.sin(x) / 10, model="robust", weights="1/x^2").model
    assert model.scatter_formula({"x": "B2"}, "B3") == f"{model.s!r}*IF((B2)^2>0,SQRT((B2)^2),NA())"
    assert model.predict({"x": np.array([7.0])}).scatter == pytest.approx(7 * model.s)
