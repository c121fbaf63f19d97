"""Every function against every pair of options. Each option is given two ways that must mean the same."""

from itertools import combinations

import numpy as np
import pytest

import xlreg
from tests.samples import plant, sheet

ROWS = 36
DATA = plant(ROWS)
OF_A_LINE = [
    *("SLOPE", "INTERCEPT", "RSQ", "STEYX", "CORREL", "FORECAST", "EQUATION", "VALUE", "COEF", "ANOVA", "STATS", "VIF"),
    *("PRESS", "SUMMARY", "RESIDUALS", "PREDICT", "BYHAND", "DATA", "CHECK", "EXPLAIN", "EFFECTS", "ASSUMPTIONS"),
    *("UNUSUAL", "CURVES", "SUBSETS", "STEPWISE", "COMPARE", "HYPOTHESIS", "BOXCOX", "CALIBRATE", "STANDARDS"),
    *("GROUPS", "ROLLING"),
]
ONE_PREDICTOR = {"CURVES", "CALIBRATE", "STANDARDS"}
NEW = sheet(a=[3.0, 12.0], b=[4.0, 5.0], site=["west", "east"], square=[9.0, 144.0])
OWN_ARGUMENTS = {
    "FORECAST": [NEW],
    "PREDICT": [NEW],
    "VALUE": ["t of a"],
    "COMPARE": ["a", "a + b"],
    "HYPOTHESIS": ["a = 1"],
    "CALIBRATE": [[30.0]],
    "GROUPS": ["half"],
    "ROLLING": [20],
}
# Those that tell of the input, not of the fit: their two ways differ by design.
ABOUT_THE_INPUT = {"HELP", "DATA", "BYHAND", "SUMMARY", "EXPLAIN", "CHECK"}
IN_Y_UNITS = {"FORECAST", "PREDICT", "CALIBRATE", "STANDARDS"}
NO_MEANING = {
    "errors": {"BYHAND", "SUBSETS", "STEPWISE", "BOXCOX"},
    "transform": {"CURVES", "BOXCOX"},
    "through": {"CURVES", "BOXCOX"},
    "intercept": {"CURVES"},
}

# Each option: as it is given, then the equivalent options, and what they need done to the data.
WAYS = {
    "weights": ({"weights": "one"}, {}, {}),
    "rule": ({"weights": "1/y^2"}, {"weights": "inverse"}, {}),
    "exclude": ({"exclude": [ROWS, ROWS + 1]}, {}, {"rows": ROWS - 2}),
    "transform": ({"transform": "ln"}, {}, {"y": np.log}),
    "through": ({"through": 0}, {"intercept": False}, {}),
    "level": ({"level": 90}, {"level": 0.9}, {}),
    "errors": ({"errors": "HC0"}, {"errors": "newey-west", "lags": 0}, {}),
    "intercept": ({"intercept": False}, {"intercept": 0}, {}),
}
CLASHES = [{"weights", "rule"}, {"through", "intercept"}]


def outcome(name, options, rows=ROWS, y=np.asarray):
    columns = DATA | {"y": y(DATA["y"]), "one": np.ones(ROWS), "inverse": DATA["y"] ** -2.0, "square": DATA["a"] ** 2}
    columns["half"] = np.resize(["odd", "even"], ROWS)
    if name != "COMPARE":  # a fixed intercept gives a category a reference level, and no intercept gives it none
        with_site = "through" not in options and options.get("intercept", True)
        options = options | {
            "terms": "a" if name in ONE_PREDICTOR else "a + a^2 + b" + (" + site" if with_site else "")
        }
    pairs = [part for pair in options.items() for part in pair]
    return xlreg.call(name, sheet(**columns)[: rows + 1], "y", *OWN_ARGUMENTS.get(name, []), *pairs)


def figures(result, name, pair):
    """The numbers, less those that are documented to differ between the two ways."""
    rows = result if isinstance(result, list) else [[result]]
    if name == "EQUATION":
        return [float(word.split("*")[0]) for word in result.split(" = ")[1].split()[::2]]
    skipped = {"Rows left out"} | ({ROWS, ROWS + 1} if "exclude" in pair else set())
    skipped |= {"Intercept"} if name == "COEF" and "through" in pair else set()
    skipped |= {"Coefficient of variation"} if "transform" in pair else set()  # it is in y's own units
    unknown = {"PI lower", "PI upper", "Leverage", "Lower", "Upper"} if {"weights", "rule"} & {*pair} else set()
    unknown = unknown if name in IN_Y_UNITS else set()
    return [
        cell
        for row in rows
        if row[0] not in skipped
        for heading, cell in zip(rows[0], row, strict=True)
        if isinstance(cell, float) and heading not in unknown
    ]


@pytest.mark.parametrize("name", OF_A_LINE)
def test_each_pair_of_options(name):
    for pair in (pair for pair in combinations(WAYS, 2) if {*pair} not in CLASHES):
        given, same, changes = (first | second for first, second in zip(*(WAYS[each] for each in pair), strict=True))
        result = outcome(name, given)
        if meaningless := [option for option in pair if name in NO_MEANING.get(option, ())]:
            assert any(f"cannot use the option {option}" in result[0][1] for option in meaningless), (pair, result)
            continue
        assert not isinstance(result[0][0] if isinstance(result, list) else result, xlreg.CellError), (pair, result)
        if name in ABOUT_THE_INPUT or (name == "BOXCOX" and "through" in pair):
            continue
        if "transform" in pair and name in IN_Y_UNITS:  # test_predictions_come_back_in_the_units_of_y has these
            same, changes = same | {"transform": 0}, {key: value for key, value in changes.items() if key != "y"}
        expected = figures(outcome(name, same, **changes), name, pair)
        assert expected or name == "UNUSUAL"
        assert figures(result, name, pair) == pytest.approx(expected, rel=1e-6 if name == "BOXCOX" else 1e-9), pair


@pytest.mark.parametrize("options", [{}, {"weights": "1/x"}, {"errors": "HC3", "exclude": 5}])
@pytest.mark.parametrize(
    ("transform", "forward"), [("ln", np.log), ("log10", np.log10), ("sqrt", np.sqrt), (-1, lambda y: 1 - 1 / y)]
)
def test_predictions_come_back_in_the_units_of_y(transform, forward, options):
    ours = xlreg.fit(DATA["a"], DATA["y"], transform=transform, **options).predict([2, 7])
    plain = xlreg.fit(DATA["a"], forward(DATA["y"]), **options).predict([2, 7])
    for heading in ("Fitted", "CI lower", "CI upper", "PI lower", "PI upper"):
        assert forward(ours[heading]) == pytest.approx(plain[heading])
    assert ours["Std error"] == pytest.approx(plain["Std error"])
    assert "Median" in ours["Note"][0]


def test_a_fixed_intercept_is_a_shift_of_y():
    fixed, shifted = xlreg.fit(DATA["a"], DATA["y"], through=7), xlreg.fit(DATA["a"], DATA["y"] - 7, intercept=False)
    assert fixed.coef().body()[0][:3] == ["Intercept", 7, ""]
    assert fixed.coef().body()[1] == pytest.approx(shifted.coef().body()[0])
    assert fixed.predict(4)["PI upper"] == pytest.approx(shifted.predict(4)["PI upper"] + 7)
    assert fixed.residuals()["Fitted"] == pytest.approx(shifted.residuals()["Fitted"] + 7)
