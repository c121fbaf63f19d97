"""REG.OPTIMUM, for one goal and for several responses."""

import math
from itertools import product

import numpy as np
import pytest
from scipy.optimize import minimize

import xlreg
from tests.tasks.experiment.experiments import corners, noise
from xlreg.errors import XlregError
from xlreg.tasks.experiment.optimum.goals import Goal, read_goals

A, B = np.array(list(product(np.linspace(-1, 1, 5), repeat=2))).T


def optimum(y, goal, terms="quadratic(a,b)", **columns):
    return dict(xlreg.fit(columns or {"a": A, "b": B}, y, terms=terms).optimum(goal).body())


@pytest.mark.parametrize(
    ("y", "goal", "place", "note"),
    [
        (9 - (A - 0.3) ** 2 - 2 * (B + 0.2) ** 2 + (A - 0.3) * (B + 0.2), "max", (0.3, -0.2), "A peak"),
        ((A - 0.3) ** 2 + B**2, "MIN", (0.3, 0), "A trough"),
        ((A + 0.1) ** 2 - (B - 0.5) ** 2, "max", (1, 0.5), "A saddle"),
        (-((A - 2) ** 2) - (B - 0.4) ** 2, "max", (1, 0.4), "An edge"),
        (A - B, "min", (-1, 1), "An edge"),
        (A + B, 1.0, (0.5, 0.5), "On target"),
        (A + B, "5", (1, 1), "The target cannot be reached"),
    ],
)
def test_the_optimum_of_a_known_surface(y, goal, place, note):
    found = optimum(y, goal)
    assert (found["a"], found["b"]) == pytest.approx(place, abs=1e-3 if note == "On target" else 1e-7)
    assert found["Note"].startswith(note)


def test_a_ridge_is_no_peak():
    assert optimum(-((A - B) ** 2), "max")["Note"].startswith(("A ridge", "An edge"))


def test_predictors_that_move_together_are_not_pulled_apart():
    a = np.linspace(0, 10, 40)
    b = a + noise(40)
    found = optimum(a - b, "max", "a + b", a=a, b=b)
    assert (a - b).max() <= found["a"] - found["b"] < 2 * (a - b).max()


def test_the_parts_of_a_mixture_keep_their_sum():
    a, b, c = np.random.default_rng(0).dirichlet([1, 1, 1], 30).T
    found = optimum(a + 2 * b + 4 * c, "max", "a + b + c", a=a, b=b, c=c)
    assert found["a"] + found["b"] + found["c"] == pytest.approx(1)
    assert found["Fitted"] >= (a + 2 * b + 4 * c).max() and found["c"] <= c.max()


def test_a_fraction_may_choose_a_corner_that_was_not_run():
    a, b, c = corners(3)
    found = optimum(a + b + c - a * b * c, "max", "a + b + c + d", a=a, b=b, c=c, d=a * b * c)
    assert [found[name] for name in "abcd"] == [1, 1, 1, -1]


def test_each_level_has_its_own_peak_and_a_flag_is_on_or_off():
    x, g, on = map(np.array, zip(*product(range(5), "pq", (0, 1)), strict=True))
    y = np.where(g == "p", 5 - (x - 1.0) ** 2, 6 - (x - 2.5) ** 2) - on
    found = optimum(y, "max", "g*x + x^2 + on", x=x, g=g, on=on)
    assert (found["g"], found["on"], found["x"], found["Fitted"]) == ("q", 0, pytest.approx(2.5), pytest.approx(6))


def test_a_peak_at_a_knot_and_under_a_logarithm():
    x = np.arange(1.0, 12)
    assert optimum(-np.abs(x - 4), "max", "x + above(x,4)", x=x)["x"] == 4
    assert optimum(3 * np.log(x) - x, "max", "x + ln(x)", x=x)["x"] == pytest.approx(3, 1e-7)


@pytest.mark.parametrize(("goal", "words"), [("best", '"max", "min" or a number'), (-1, "can never give -1")])
def test_a_wrong_goal_is_refused(goal, words):
    with pytest.raises(XlregError, match=words):
        xlreg.fit({"a": A}, 5 + A, transform="ln").optimum(goal)


@pytest.mark.system
@pytest.mark.parametrize("seed", range(40))
def test_no_search_by_scipy_finds_a_higher_point(seed):
    random, count = np.random.default_rng(seed), 2 + seed % 5
    x = random.uniform(-1, 1, (80, count)) @ (np.eye(count) + random.normal(0, 0.3, (count, count)))
    slopes, bends = random.normal(size=count), random.normal(size=(count, count)) - seed % 3 * np.eye(count)
    centre, precision = x.mean(axis=0), np.linalg.inv(np.cov(x.T))

    def height(points):
        return points @ slopes + np.vecdot(points @ bends, points)

    def distance(points):
        return np.vecdot((points - centre) @ precision, points - centre)

    names = [f"v{number}" for number in range(count)]
    found = optimum(height(x), "max", f"quadratic({','.join(names)})", **dict(zip(names, x.T, strict=True)))
    inside = {"type": "ineq", "fun": lambda point: distance(x).max() - distance(point)}
    box = list(zip(x.min(axis=0), x.max(axis=0), strict=True))
    searches = [
        minimize(lambda point: -height(point), row, bounds=box, constraints=inside, tol=1e-10) for row in x[:20]
    ]
    assert found["Fitted"] >= max(-each.fun for each in searches if each.success) - 1e-6
    assert distance(np.array([found[name] for name in names])) < distance(x).max() * 1.0001


@pytest.mark.parametrize(
    ("text", "goals"),
    [
        ("Yield max; Y 2 62 to 68", {"Yield": Goal("max"), "Y 2": Goal(None, 62, 68)}),
        ("maximise yield\nMin temp <= -5", {"Yield": Goal("max"), "Min temp": Goal(high=-5)}),
        ("Yield: min; Yield ≥ 80%", {"Yield": Goal("min", 0.8)}),
        ("Y 2 = 1e2; 90 < Y 2 < 105", {"Y 2": Goal(100, 90, 105)}),
        ("Min temp between 1 and 2;", {"Min temp": Goal(None, 1, 2)}),
    ],
)
def test_goals_as_people_type_them(text, goals):
    assert read_goals(text, ["Yield", "Y 2", "Min temp"]) == goals


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("max", "must name them"),
        ("Yeild max", 'Did you mean "Yield"'),
        ("Yield max; Yield min", "two aims"),
        ("Cost 9 to 5", "contradict"),
        ("Cost < 1,5", "or be like"),
    ],
)
def test_wrong_goals_are_refused(text, words):
    with pytest.raises(XlregError, match=words):
        read_goals(text, ["Yield", "Cost"])


def trade_off(goal, **responses):
    rows = xlreg.call("OPTIMUM", {"a": A, "b": B}, responses, goal, "terms", "quadratic(a,b)")
    return {row[0]: row[1] for row in rows}


DOME, SLOPE = 9 - A**2 - B**2, A + B


@pytest.mark.parametrize(
    ("goal", "place", "note"),
    [
        ("dome max; slope > 1", 0.5, "Every limit is met; slope only just"),
        ("dome max; slope -1 to 1", 0, "Every limit is met"),
        ("slope max; dome > 8.5", 0.5, "Every limit is met; dome only just"),
        ("dome max; slope = 0", 0, "The best balance"),
        ("dome max; slope > 3", 1, "No setting within the data meets every limit"),
        # The desirability is the root of (1 - t^2)(1 + t)/2 along the diagonal, and so is highest at a third.
        ("dome max; slope max", 1 / 3, "The best balance"),
    ],
)
def test_responses_that_pull_apart(goal, place, note):
    found = trade_off(goal, dome=DOME, slope=SLOPE)
    assert (found["a"], found["b"]) == pytest.approx((place, place), abs=1e-4)
    assert (found["dome"], found["slope"]) == pytest.approx((9 - 2 * place**2, 2 * place), abs=1e-3)
    assert found["Note"].startswith(note)
    if goal == "dome max; slope max":
        assert found["Desirability"] == pytest.approx(math.sqrt(16 / 27))


def test_with_limits_alone_the_setting_has_most_room():
    found = trade_off("dome > 8; slope 0.2 to 0.6", dome=DOME, slope=SLOPE)
    assert found["slope"] == pytest.approx(0.4, abs=1e-4) and found["dome"] > 8


def test_a_column_of_x_that_the_goal_names_is_a_response():
    rows = xlreg.call("OPTIMUM", {"a": A, "b": B, "up": A - B, "slope": SLOPE}, "up", "up max; slope > 1")
    assert {row[0]: row[1] for row in rows[1:5]} == pytest.approx({"a": 1, "b": 0, "up": 1, "slope": 1}, abs=1e-5)


@pytest.mark.system
@pytest.mark.parametrize("seed", range(30))
def test_no_search_by_scipy_does_better_within_the_limits(seed):
    random, count = np.random.default_rng(seed), 2 + seed % 5
    x = np.vstack([corners(count).T, np.eye(count), -np.eye(count), np.zeros((2, count))])
    forms = [(random.normal(size=count), random.normal(size=(count, count)) / 2) for _ in range(3)]

    def height(points, at):
        return points @ forms[at][0] + np.vecdot(points @ forms[at][1], points)

    names, most = [f"v{number}" for number in range(count)], [np.median(height(x, at)) for at in (1, 2)]
    responses = {name: height(x, at) for at, name in enumerate("pqr")}
    goal, terms = f"p max; q < {most[0]:.17f}; r < {most[1]:.17f}", f"quadratic({','.join(names)})"
    rows = xlreg.call("OPTIMUM", dict(zip(names, x.T, strict=True)), responses, goal, "terms", terms)
    found = {row[0]: row[1] for row in rows}
    inside = {"type": "ineq", "fun": lambda point: [most[0] - height(point, 1), most[1] - height(point, 2)]}
    searches = [
        minimize(lambda point: -height(point, 0), start, bounds=[(-1, 1)] * count, constraints=inside, tol=1e-10)
        for start in random.uniform(-1, 1, (30, count))
    ]
    best = max(-each.fun for each in searches if each.success)
    assert found["p"] >= best - 1e-3 * np.ptp(responses["p"])
    assert found["q"] <= most[0] + 1e-4 and found["r"] <= most[1] + 1e-4
