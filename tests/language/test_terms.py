import pytest

from xlreg.errors import XlregError
from xlreg.language.terms import columns_read, term_label, terms_source
from xlreg.language.terms_parser import parse_terms

NAMES = ["a", "b", "c", "t", "T", "Sale date"]


def parsed(text, names=NAMES):
    return parse_terms(text, names, lambda: names[:3], "sales")


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("trend([sale date]) + Month(a) + trend()", "trend(Sale date) + month(a) + trend()"),
        ("lag(sales,1) + lag(y;12) + lag(a)", "lag(sales,1) + lag(sales,12) + lag(a,1)"),
        ("ln(lag(sales,1)) + poly(trend(a),2)", "ln(lag(sales,1)) + trend(a) + trend(a)^2"),
        ("above(a,65) + below(a;-6,5) + above(a,1):above(a,2)", "above(a,65) + below(a,-6.5) + above(a,1):above(a,2)"),
        ("quadratic(a,b;c)", "a + b + c + a^2 + b^2 + c^2 + a:b + a:c + b:c"),
        ("quadratic(.) - a:b - c^2", "a + b + c + a^2 + b^2 + a:c + b:c"),
        ("(a + b + c)^2", "a + b + c + a:b + a:c + b:c"),
        ("(.)^5", "a + b + c + a:b + a:c + b:c + a:b:c"),
        ("(a)^2 + T + t", "a^2 + T + t"),
    ],
)
def test_terms_are_read_and_written_back(text, labels):
    terms = parsed(text)
    assert " + ".join(map(term_label, terms)) == labels
    assert parsed(terms_source(terms)) == terms


def test_x_names_the_only_predictor():
    assert terms_source(parsed("poly(x,2) + trend(X)", ["Dose"])) == "Dose + Dose^2 + trend(Dose)"
    assert terms_source(parsed("x", ["Dose", "X"])) == "X"


def test_the_columns_that_are_read():
    assert columns_read(parsed("trend() + month(a) + ln(lag(y,1)):b")) == {"a", "sales", "b"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("x", 'no column "x"'),
        ("sales", "Only its past"),
        ("lag(a,0)", "whole number"),
        ("lag(a,-1)", "whole number"),
        ("lag(ln(a),1)", r"ln\(lag"),
        ("above(a)", "as in above"),
        ("above(a,b)", "a number was expected"),
        ("above(a,1e999)", "a number was expected"),
        ("(a + b)^1.5", "whole number"),
        ("mnth(a)", 'Did you mean "month"'),
        ("month()", "no column"),
    ],
)
def test_refusals(text, cause):
    with pytest.raises(XlregError, match=cause):
        parsed(text)


def test_too_many_products_are_refused():
    names = [f"v{i}" for i in range(60)]
    with pytest.raises(XlregError, match="limit"):
        parse_terms("(.)^20", names, lambda: names)
