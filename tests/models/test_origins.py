"""No figure or verdict depends on where a variable is zero, on its units, or on what its levels are called."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import xlreg
from tests.samples import findings, plant, sheet, spilled
from xlreg.errors import NA

DATA = plant()


def exact_polynomial(x, y, degree):
    """The normal equations, in fractions."""
    powers = [
        [Fraction(int(value)) ** power for power in range(degree + 1)] + [Fraction(each)]
        for value, each in zip(x, y, strict=True)
    ]
    rows = [[sum(row[i] * row[j] for row in powers) for j in range(degree + 2)] for i in range(degree + 1)]
    for i, pivot in enumerate(rows):
        for other in rows:
            if other is not pivot:
                other[:] = [a - b * other[i] / pivot[i] for a, b in zip(other, pivot, strict=True)]
    return [float(row[-1] / row[i]) for i, row in enumerate(rows)]


@pytest.mark.parametrize(("origin", "degree"), [(45_352, 4), (2000, 6), (1_700_000_000, 3), (-45_352, 5)])
def test_a_polynomial_on_dates_keeps_every_term(origin, degree):
    steps = np.arange(30.0)
    y = np.sin(steps / 4) + np.random.default_rng(1).normal(0, 0.1, 30)
    far, near = (xlreg.fit(x, y, terms=f"poly(x,{degree})") for x in (origin + steps, steps))
    assert_allclose(far.coef()["Coefficient"], exact_polynomial(origin + steps, y, degree), rtol=1e-10)
    assert_allclose(far.coef()["t"][-1], near.coef()["t"][-1], rtol=1e-10)
    assert_allclose(far.effects()["F"], near.effects()["F"], rtol=1e-9)
    assert_allclose(far.predict(origin + 40.0)["PI upper"], near.predict(40.0)["PI upper"], rtol=1e-10)
    assert_allclose(far.rolling(20)["R-squared"], near.rolling(20)["R-squared"], rtol=1e-9)
    right_side = far.equation().partition(" = ")[2].replace("^", "**")
    assert_allclose(eval(right_side, {"x": origin + steps}), far.model.fitted, atol=1e-4)


@pytest.mark.parametrize("constant", [0.1, 1e-7, 123.456, 3.0])
def test_a_constant_y_has_nothing_to_explain(constant):
    assert xlreg.call("RSQ", DATA["a"], [constant] * 60) == NA
    assert xlreg.call("RSQ", DATA["a"], [constant] * 60, "weights", DATA["w"]) == NA
    assert xlreg.call("SLOPE", DATA["a"], [constant] * 60) == 0


@pytest.mark.parametrize("names", ["pqrs", "srqp", "qspr"])
@pytest.mark.parametrize("other", [[160.0, 172.0, 181.0, 169.0], ["city", "city", "farm", "farm"]])
def test_a_column_that_a_category_determines_has_no_coefficient(names, other):
    cells = sheet(other=other * 15, a=DATA["a"], person=list(names) * 15, y=DATA["y"])
    table = spilled("COEF", cells, "y")
    assert [term for term, row in table.items() if row["Coefficient"] == NA] in (["other"], ["other=farm"])
    assert sum(term.startswith("person=") for term in table) == 3


@given(
    st.floats(-1e4, 1e4), st.floats(0.01, 100), st.integers(0, 30), st.sampled_from(["a*b", "poly(a,2) + b", "a*site"])
)
def test_shifting_and_rescaling_a_predictor_changes_no_test_and_no_verdict(shift, scale, seed, terms):
    data = plant(18, seed)
    before, after = (xlreg.fit(data | {"a": a}, "y", terms=terms) for a in (data["a"], shift + scale * data["a"]))
    assert_allclose(after.effects()["F"], before.effects()["F"], rtol=1e-5)
    assert [each.result for each in findings(after).values()] == [each.result for each in findings(before).values()]


def test_the_card_does_not_deny_a_row_that_unusual_lists():
    random = np.random.default_rng(3)
    x = random.normal(size=1000)
    model = xlreg.fit(x, x + random.normal(size=1000))
    assert any("Outlying" in why for why in model.unusual()["Why"])
    assert findings(model)["Outliers"].evidence.startswith("Chance could explain the outlying rows")


@pytest.mark.parametrize("x", [np.linspace(1, 10, 40), np.sort(np.random.default_rng(2).uniform(1, 10, 40))])
def test_a_bend_in_sorted_rows_is_no_time_series(x):
    card = findings(xlreg.fit(x, 0.3 * (x - 5) ** 2 + np.random.default_rng(4).normal(0, 0.5, 40)))
    assert (card["Curvature"].result, card["Independence"].result) == ("Problem", "Not tested")


def test_every_predictor_is_named_in_the_explanation():
    random = np.random.default_rng(5)
    columns = {f"driver{number}": random.normal(size=80) for number in range(9)}
    y = sum(size * values for size, values in enumerate(columns.values())) + random.normal(size=80)
    text = " ".join(xlreg.fit(columns | {"twin": columns["driver3"]}, y).explain())
    assert [name for name in (*columns, "twin") if name not in text] == []
