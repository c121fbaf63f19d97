import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import xlreg
from tests.samples import column, plant, refusal, sheet, spilled
from xlreg.cells.arrays import as_range
from xlreg.errors import NA, NUM, VALUE
from xlreg.examples import DELIVERY, STUDY_HOURS
from xlreg.functions import CATALOGUE, cache
from xlreg.options import Options

X, Y = [2, 3, 5, 7, 8, 10], [62, 74, 71, 88, 82, 95]


def test_study_hours():
    assert round(xlreg.call("REG.SLOPE", X, Y), 4) == 3.6228
    assert round(xlreg.call("reg_value", STUDY_HOURS, "Marks", "P of Hours"), 4) == 0.0089


def test_delivery_times():
    assert round(spilled("ANOVA", DELIVERY, "time")["Model"]["F"], 2) == 261.24
    assert round(spilled("VIF", DELIVERY, "time")["cases"]["VIF"], 3) == 3.118
    assert round(spilled("PRESS", DELIVERY, "time")["PRESS"]["Value"], 1) == 459.0
    assert xlreg.call("EQUATION", DELIVERY, "time") == "time = 2.34123 + 1.61591*cases + 0.0143848*distance"


def test_the_working_by_hand_adds_up():
    steps = {row[0]: row[1] for row in xlreg.call("BYHAND", X, Y)}
    assert steps["b"] == pytest.approx(steps["Sxy"] / steps["Sxx"]) == steps["b, from r"]
    assert steps["SST"] == pytest.approx(steps["SSR"] + steps["SSE"]) == steps["Syy"]
    rows = xlreg.call("BYHAND", DELIVERY, "time")
    product, inverse = (np.array([row[1:4] for row in rows[top : top + 3]]) for top in (3, 8))
    assert product @ inverse == pytest.approx(np.eye(3), abs=1e-10)


def test_the_equation_has_the_digits_to_reproduce_the_fit():
    years = np.arange(2000.0, 2020)
    model = xlreg.fit(years, np.sin(years), terms="poly(x,3)")
    parts = model.equation().replace("- ", "-").replace("+ ", "").split()[2:]
    coefficients = [float(part.split("*")[0]) for part in parts]
    assert np.polyval(coefficients[::-1], years) == pytest.approx(model.model.fitted, abs=2e-5)


def test_the_correlation_matrix_has_y_last():
    table = spilled("CORREL", DELIVERY, "cases")
    assert column(table, "cases") == pytest.approx(np.corrcoef(np.array(DELIVERY[1:]).T)[0, [1, 2, 0]])
    assert xlreg.call("CORREL", X, Y[::-1]) == pytest.approx(np.corrcoef(X, Y[::-1])[0, 1])


@pytest.mark.parametrize("name", CATALOGUE)
def test_no_arguments_spills_help(name):
    assert any(CATALOGUE[name].usage in row for row in xlreg.call(name))


def test_options_may_be_a_range_with_empty_rows():
    in_range = xlreg.call("COEF", X, Y, [["Level ", 0.99], [None, None], ["terms", None], ["labels", False]])
    assert in_range == [row[1:] for row in xlreg.call("COEF", X, Y, "level", 99)[1:]]


def test_the_second_argument_of_vif():
    x = sheet(a=X, b=Y, level=[1, 4, 2, 8, 5, 7])
    assert list(spilled("VIF", x, "level")) == ["a", "b"]
    assert list(spilled("VIF", x, "level", intercept=False)) == ["a", "b"]
    assert list(spilled("VIF", x, level=0.9)) == ["a", "b", "level"]
    assert list(spilled("VIF", x, [["terms", "a + level"]])) == ["a", "level"]


def test_long_text_goes_on_below():
    rng = np.random.default_rng(0)
    x = sheet(**{f"a predictor with a long name {place}": rng.normal(size=30) for place in range(12)})
    y = rng.normal(size=30).tolist()
    lines = [line for (line,) in xlreg.call("EQUATION", x, ["y", *y])]
    assert max(map(len, lines)) <= 255
    assert "".join(lines) == xlreg.fit(x, ["y", *y]).equation()


def test_a_one_value_function_fails_alone_and_data_gives_the_cause():
    assert (xlreg.call("SLOPE", [4] * 6, Y), xlreg.call("SLOPE", X, Y[1:])) == (NUM, VALUE)
    assert refusal("DATA", [4] * 6, Y) == (
        "#NUM!",
        'No predictor varies: each of the 6 rows has the same value of "x".',
    )


def test_what_is_undefined_is_na_and_what_does_not_apply_is_empty():
    table = spilled("ANOVA", [1, 2, 3], [2, 4, 6])
    assert (table["Model"]["F"], table["Total"]["F"], table["Residual"]["SS"]) == (NA, "", 0)
    assert spilled("COEF", [1, 2], [2, 5])["x"]["Std error"] == NA
    assert set(spilled("RESIDUALS", X, [None, *Y[1:]])[1].values()) == {"", 'Left out: "y" is missing'}


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("ANVOA", X, Y), 'Did you mean "ANOVA"'),
        (("COEF", X), "y is missing"),
        (("COEF", X, Y, "level"), '"level" has no value'),
        (("COEF", X, Y, "level", 0.9, "LEVEL", 0.8), "twice"),
        (("COEF", X, Y, "best", 2), "another function"),
        (("COEF", X, Y, "lags", 2), "newey-west"),
        (("COEF", X, Y, "errors", "newey-west", "lags", 6), "below the number of rows"),
        (("COEF", X, Y, "through", 1, "intercept", False), "one of the two"),
        (("COEF", DELIVERY, "time", "terms", "cases + distnce"), 'position 9: There is no column "distnce". Did you'),
        (("COEF", DELIVERY, "time", "terms", "cases - distance"), "position 9: - drops a term"),
        (("COEF", DELIVERY, "time", "weights", "1/x"), "exactly one numeric predictor"),
        (("COEF", [0, *X[1:]], Y, "terms", "ln(x)"), "ln(x) in row 1"),
        (("COEF", [-1, *X[1:]], Y, "weights", "1/x"), "row 1"),
        (("COEF", X, Y, "terms", "poly(x,21)"), "limit of 20"),
        (("COEF", X, Y, "terms", "(" * 21 + "x" + ")" * 21), "limit of 20"),
        (("COEF", X, Y, "terms", "x+" * 20_000), "limit is 32,767"),
        (("COEF", sheet(**plant()), "y", "terms", "site^2"), "is a category"),
        (("COEF", sheet(**plant()), "y", "terms", 'factor(site,"wets")'), 'Did you mean "west"'),
        (("PREDICT", X * 2, Y + Y[::-1], [4], "terms", "factor(x)"), 'row 1 of the new points: "x" is 4'),
        (("PREDICT", X, Y, [0], "terms", "ln(x)"), "row 1"),
        (("HYPOTHESIS", DELIVERY, "time", "cases = distnce"), 'position 9: There is no coefficient "distnce". Did you'),
        (("HYPOTHESIS", DELIVERY, "time", "cases = 1; cases = 2"), "contradicts"),
        (("ROLLING", X, Y, 7), "window"),
        (("COMPARE", X, Y, "x", "x^2", "terms", "x"), "cannot use the option terms"),
    ],
)
def test_a_refusal_names_its_cause(arguments, words):
    assert words in refusal(*arguments)[1]


def test_formulas_share_a_fit_but_never_a_stale_one():
    models = cache.ModelCache(most_bytes=250_000)

    def read(y):
        return models.read(as_range(X), as_range(y), Options())

    first = read(Y)
    assert read(list(Y)) is first
    assert read([*Y[:-1], 96]) is not first
    assert read([*Y[:-1], 97]).y.values[-1] == 97
    assert models.held_bytes <= 250_000
    assert read(Y) is not first


def assert_fit_for_cells(result):
    rows = result if isinstance(result, list) else [[result]]
    assert len({len(row) for row in rows}) == 1
    for cell in (cell for row in rows for cell in row):
        assert type(cell) in (float, int, str, xlreg.CellError)
        assert len(cell) <= 255 if isinstance(cell, str) else not isinstance(cell, float) or math.isfinite(cell)


WORDS = [*'+-*:^()[].,/=;" 0123', "a", "b", "site", "y", "ln", "poly", "factor", "exp", "1e999", "Intercept", "é", "²"]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(WORDS), max_size=9).map("".join) | st.text(max_size=8))
def test_any_text_for_terms_or_a_hypothesis_gives_cells(text):
    assert_fit_for_cells(xlreg.call("COEF", sheet(**plant(20)), "y", "terms", text))
    assert_fit_for_cells(xlreg.call("HYPOTHESIS", sheet(**plant(20)), "y", text))


AWKWARD = st.sampled_from([0, 0, 1, 1, 2, 3, -1, 0.1, 7.5, 1e-300, 1e15, 1e200, -1e308, None])
OPTIONS = [("intercept", False), ("weights", "1/y"), ("transform", "ln"), ("errors", "HC3"), ("errors", "newey-west")]
OPTIONS += [("through", 1), ("terms", "poly(a,2)"), ("terms", "a*factor(b)"), ("terms", "a"), ("terms", "a")]
OWN = {"new_x": [[1, 1]], "new_y": 2, "name": "F", "text": "a = 0", "terms_1": "a", "terms_2": "a + b", "window": 3}


@settings(max_examples=80)
@given(
    st.lists(
        st.lists(st.integers(1, 4) | st.integers(0, 50) | AWKWARD, min_size=3, max_size=3), min_size=1, max_size=10
    ),
    st.lists(st.sampled_from(OPTIONS), max_size=2),
)
def test_any_awkward_data_gives_cells_from_every_function(rows, options):
    for function in (function for function in CATALOGUE.values() if function.takes_data):
        own = [OWN.get(argument.name, "b") for argument in function.arguments[2:]]
        assert_fit_for_cells(xlreg.call(function.name, [["a", "b", "y"], *rows], "y", *own, *sum(options, ())))
