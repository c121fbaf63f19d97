"""Terms and hypotheses, as people type them."""

import pytest

import xlreg
from tests.reading.support import HOURS, MARKS, refused, table


def test_slope_names_the_only_one():
    model = xlreg.fit(["hours", *HOURS], ["marks", *MARKS])
    assert model.hypothesis("slope > 2").cell("p") == model.hypothesis("hours > 2").cell("p")
    with refused('no coefficient "slope"'):
        xlreg.fit(HOURS, MARKS, terms="poly(x,2)").hypothesis("slope > 2")


@pytest.mark.parametrize(
    ("terms", "worked_out"),
    [
        ("1/(x+273.15)", lambda x: 1 / (x + 273.15)),
        ("(x - 4)^2", lambda x: (x - 4) ** 2),
        ("(x+1)^-2", lambda x: (x + 1) ** -2),
    ],
)
def test_a_shifted_column(terms, worked_out):
    model, by_hand = xlreg.fit(HOURS, MARKS, terms=terms).model, xlreg.fit(list(map(worked_out, HOURS)), MARKS).model
    assert model.coefficients.values == pytest.approx(by_hand.coefficients.values, rel=1e-10)
    assert model.names[1] == terms.replace(" ", "")


def test_too_many_coefficients_names_the_column():
    with refused('"shop" has 2,100 levels'):
        xlreg.fit(table(shop=[f"s{n // 2}" for n in range(4200)], y=list(range(4200))), "y").coef()
    with refused('"shop" has 5 levels'):
        xlreg.fit(table(shop=list("abcdea"), hours=HOURS, y=MARKS), "y", terms="shop * hours").coef()
