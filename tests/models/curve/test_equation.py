import numpy as np
import pytest

from tests.reading.support import read
from xlreg import limits
from xlreg.errors import XlregError
from xlreg.language.equation import parse_equation, parse_settings
from xlreg.language.equation_text import equation_text
from xlreg.language.equation_values import evaluate
from xlreg.language.tokens import is_curve_name

X = np.array([[0.5, 1.5, 2.5]])


def values(text, *parameters, by=()):
    return evaluate(parse_equation(text, ["time"]), np.array([parameters], float), X, by)[:, 0]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("= a*EXP(-x)", 2 * np.exp(-X)),
        ("y = a*time", 2 * X),
        ("-x^2 + a", 2 - X**2),
        ("a^-x", 2**-X),
        ("a/x/x", 2 / X**2),
        ("a - x - 1", 1 - X),
        ("a*--x", 2 * X),
        ("a × x² − 1e-1", 2 * X**2 - 0.1),
        ("max(a; TIME; 2.2)", [[2.2, 2.2, 2.5]]),
        ("a*[time]*pi()", 2 * np.pi * X),
    ],
)
def test_an_equation_means_what_it_does_on_paper(text, expected):
    np.testing.assert_allclose(values(text, 2), expected)


@pytest.mark.parametrize("function", ["EXP", "LN", "LOG10", "SQRT", "ABS", "SIN", "COS", "TAN", "ATAN"])
def test_derivatives_agree_with_differences(function):
    text = f"{function}(a*x + b)/b - MIN(a, x)^b + MAX(-a, x - 2)^3"
    at, step = np.array([0.7, 1.3]), 1e-6
    differences = [(values(text, *(at + h)) - values(text, *(at - h)))[0] / (2 * step) for h in step * np.eye(2)]
    np.testing.assert_allclose(values(text, *at, by=[0, 1])[:-1], differences, rtol=1e-6)


def test_a_dose_of_zero_has_derivatives():
    equation = parse_equation("a/(1 + (c/x)^h) + h", ["x"])
    assert evaluate(equation, np.array([[2.0, 3, 1.5]]), np.zeros((1, 1)), [0, 1, 2]).ravel().tolist() == [0, 0, 1, 1.5]


@pytest.mark.parametrize(
    ("text", "linear"),
    [
        ("b + (t - b)/(1 + (c/x)^h)", "b t"),
        ("a*b*x/(1 + b*x)", "a"),
        ("EXP(a*x)/(b + x)", ""),
        ("(a + b*x)/(1 + c*x) - d", "a b d"),
    ],
)
def test_the_parameters_that_enter_linearly(text, linear):
    equation = parse_equation(text, ["x"])
    assert [equation.parameters[j] for j in equation.linear_among(range(len(equation.parameters)))] == linear.split()


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("-x^2*a", "-(A1^2)*(-2)"),  # a worksheet would square -A1
        ("x^-a", "A1^(-(-2))"),
        ("(x^a)^2 - (x - a)", "(A1^(-2))^2 - (A1 - (-2))"),
        ("a/(x*1e-30)/exp(-x)", "(-2)/(A1*1E-30)/EXP(-A1)"),
        ("min(x, a, pi())", "MIN(MIN(A1, -2), PI())"),
    ],
)
def test_written_for_a_worksheet(text, written):
    assert equation_text(parse_equation(text, ["x"]), ["-2"], ["A1"]) == written


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a*EXP(-k*time", r'position 14: "\)" was expected'),
        ("a*time +", "position 9: a number, a name"),
        ("2time + a", r"position 2: .*write \*"),
        ("a*EXP(-k*tiem)", 'position 10: there is no column "tiem". Did you mean "time"'),
        ("a*dose_mg", r'Did you mean "Dose \(mg\)"'),
        ("a*LOG(time)", "position 3: LOG means"),
        ("a*SINH(time)", "position 3: there is no function"),
        ("a*time**2", r"written with \^"),
        ("a^time^2", "position 7: .*on paper"),
        ("a*e^(k*time)", "EXP"),
        ("K/(1 + EXP(-k*time))", "differ only in case"),
        ("a*MAX(time; 0,5)", "decimals with a point"),
        ("a*x", "name the one"),
        ("a*conc*time", "what the curve gives"),
        ("a + b", "uses no column"),
        ("2*time", "no parameter"),
        ("__import__('os')", "position 1: there is no function"),
        ("(" * 30 + "a*time" + ")" * 30, "limit of 20"),
        ("+".join(f"p{j}*time" for j in range(30)), "more parameters than the limit"),
        ("a*time" + "+1" * limits.EQUATION_LENGTH, "the limit is 1,000"),
    ],
)
def test_a_mistake_is_named(text, message):
    with pytest.raises(XlregError, match=message):
        parse_equation(text, ["time", "Dose (mg)"], "conc")


def test_names_that_only_look_like_mistakes():
    assert parse_equation("Top*time/(time50 + time) + t0", ["time"]).parameters == ("Top", "time50", "t0")
    x = {"time": [1, 2, 4], "other": [5, 3, 8]}
    assert list(read(x, [2, 3, 9], curve="tame*time", start="tame = 1").predictors) == ["time"]
    assert is_curve_name("broken line")


def test_the_longest_equation_needs_no_deep_stack():
    np.testing.assert_allclose(values("a*x" + "+a" * 498, 1, by=[0]), [X[0] + 498] * 2)


@pytest.mark.parametrize("text", ["K = 0.5; Top = -1e2", "K=0.5, Top=-100", "K = 0,5; [Top] = −100;", "K=.5,Top=-100"])
def test_settings(text):
    assert parse_settings(text, "fix") == {"K": 0.5, "Top": -100}


@pytest.mark.parametrize("text", ["K", "K = ", "K = a", "K = 1; k = 2", "K = 1,000", "0.5", "K = 1e999", "K = 1 2"])
def test_bad_settings_get_a_position(text):
    with pytest.raises(XlregError, match="In fix, at position"):
        parse_settings(text, "fix")
