"""Which value is the event, and what is refused."""

import numpy as np
import pytest
from scipy import optimize, stats

import xlreg
from workbook_templates.data import CHURN, DEFECTS, DROP_TEST
from xlreg.cells.area import Area
from xlreg.errors import NA, NUM, VALUE
from xlreg.numerics.likelihood import newton

X, FLAGS = list(range(1, 11)), [0, 0, 1, 0, 0, 1, 0, 1, 1, 1]
SLOPE = xlreg.fit(X, FLAGS, model="logistic").slope()


def on_sheet(rows, **changes):
    """At A1 of the sheet Data, with cells such as C3 changed."""
    columns = list(map(list, zip(*rows, strict=True)))
    for cell, value in changes.items():
        columns[ord(cell[0]) - ord("A")][int(cell[1:]) - 1] = value
    return Area(columns, 1, 1, "Data")


@pytest.mark.parametrize(
    ("other", "event", "options"),
    [
        ("No", "Yes", {}),
        ("non", "oui", {}),
        ("Nein", "Ja", {}),
        ("Fail", "Pass", {}),
        ("Pass", "Fail", {"event": "fail"}),
        ("Yes", "No", {"event": False}),
        (False, True, {"model": "logistic"}),
        (1, 2, {"model": "logistic"}),
        (1, 0, {"event": 0}),
        (1, 0, {"event": "0.0"}),
        (True, False, {"event": "FALSE"}),
    ],
)
def test_the_event(other, event, options):
    model = xlreg.fit(X, [event if flag else other for flag in FLAGS], **options)
    name = event if isinstance(event, str) else int(event)
    assert model.slope() == pytest.approx(SLOPE, rel=1e-12) and SLOPE > 0
    assert model.equation().startswith(f"P(y={name})")
    assert model.explain()[0].startswith(f"The event is y = {name}: 5 of 10")


def test_untidy_words_give_what_tidy_ones_do():
    untidy = [row.copy() for row in CHURN]
    for row in untidy[5::7]:
        row[-1] = f" {row[-1].upper()} "
    untidy += [["Monthly", 3, 50, 1, None], ["Monthly", 3, 50, 1, NA]]
    assert xlreg.call("REG.COEF", untidy, "churn") == xlreg.call("REG.COEF", CHURN, "churn")


TRIALS, HOURS = ("cracked", "trials", "dropped"), ("defects", "exposure", "hours")


@pytest.mark.parametrize(
    ("cells", "arguments", "words"),
    [
        (on_sheet(CHURN, E9="Maybe"), ("churn",), ["Data!E9", "third value"]),
        (on_sheet([["x", "y"], *zip(X, FLAGS, strict=True)], B4=2), ("y", "model", "logistic"), ["Data!B4", "third"]),
        (on_sheet(DROP_TEST, C5=31), TRIALS, ["Data!C5", "more events than trials", "30"]),
        (on_sheet(DROP_TEST, B5=0), TRIALS, ["Data!C5", "more events than trials"]),
        (on_sheet(DROP_TEST, C5=0.3), TRIALS, ["Data!C5", "whole number", "share"]),
        (on_sheet(DROP_TEST, B5=-30), TRIALS, ["Data!B5", "negative"]),
        (on_sheet(DEFECTS, C3=-1), HOURS, ["Data!C3", "negative"]),
        (on_sheet(DEFECTS, C3=2.5), HOURS, ["Data!C3", "whole number"]),
        (on_sheet(DEFECTS, C3=1e300), HOURS, ["Data!C3", "too large"]),
        (on_sheet(DEFECTS, B3=0), HOURS, ["Data!B3", "exposure of zero"]),
        (on_sheet(DEFECTS, B3=-5), HOURS, ["Data!B3", "negative"]),
        (on_sheet(DEFECTS, B2=0, C2=0, C4=-1), HOURS, ["Data!C4", "negative"]),
        (CHURN, ("churn", "event", "Gone"), ["Gone", "Yes"]),
        (CHURN, ("churn", "transform", "ln"), ["numbers"]),
        (DROP_TEST, (*TRIALS, "event", 1), ["event", "trials"]),
        (DROP_TEST, (*TRIALS, "model", "poisson"), ["trials", "Poisson"]),
    ],
)
def test_bad_input_is_refused_by_its_cell(cells, arguments, words):
    ((error, cause),) = xlreg.call("REG.COEF", cells, *arguments)
    assert error == VALUE and all(word in cause for word in words), cause


@pytest.mark.parametrize(
    ("y", "options"),
    [
        (["No"] * 10, ()),
        ([1] * 10, ("model", "logistic")),
        ([0] * 10, ("model", "poisson")),
        ([5] * 10, ("trials", [5] * 10)),
    ],
)
def test_a_y_with_one_value_says_so(y, options):
    ((error, cause),) = xlreg.call("REG.COEF", X, y, *options)
    assert error == NUM and "only one value" in cause


def test_a_count_that_a_formula_rounded_is_whole():
    assert 0.07 * 100 != 7
    rounded, whole = (xlreg.call("REG.COEF", on_sheet(DEFECTS, C6=count), *HOURS) for count in (0.07 * 100, 7))
    assert rounded == whole


def test_no_exposure_and_no_events_is_left_out():
    model = xlreg.fit([*DEFECTS, ["D", 0, 0]], "defects", exposure="hours")
    assert model.coef().body() == xlreg.fit(DEFECTS, "defects", exposure="hours").coef().body()
    assert model.residuals()["Note"][-1] == "Left out: hours is 0"


def test_a_fit_that_does_not_converge_gives_no_numbers(monkeypatch):
    monkeypatch.setattr(newton, "MOST_STEPS", 2)
    y = [*FLAGS[:-1], 0]
    ((error, cause),) = xlreg.call("REG.COEF", X, y, "model", "logistic")
    assert error == NUM and "did not converge" in cause
    assert xlreg.call("REG.SLOPE", X, y, "model", "logistic") == NUM


def test_trials_weights_and_single_rows_tell_the_same():
    grouped = xlreg.fit(DROP_TEST, "cracked", trials="dropped")
    pairs = [[height, y, count] for height, n, k in DROP_TEST[1:] for y, count in (("Yes", k), ("No", n - k))]
    weighted = xlreg.fit([["height", "y", "n"], *pairs], "y", weights="n")
    single = xlreg.fit([["height", "y"], *(row[:2] for row in pairs for _ in range(row[2]))], "y")
    for name in ("Coefficient of height", "Std error of height", "Chi-square", "Events", "AUC", "Brier score"):
        assert [weighted.value(name), grouped.value(name)] == pytest.approx([single.value(name)] * 2, rel=1e-11)
    assert weighted.value("AIC") == pytest.approx(single.value("AIC"))
    assert weighted.classify()["Value"] == pytest.approx(single.classify()["Value"])
    assert "Problem" not in weighted.check()["Result"]


def test_a_dependent_column_has_no_coefficient():
    rows = [[*CHURN[0], "days"], *([*row, 30 * row[1]] for row in CHURN[1:])]
    table, plain = xlreg.fit(rows, "churn").coef(), xlreg.fit(CHURN, "churn").coef()
    assert table.cell("days", "Coefficient") == NA and "days is determined exactly by months" in table.notes[0]
    np.testing.assert_allclose(table["Std error"][:-1], plain["Std error"], rtol=1e-12)
    np.testing.assert_allclose(table["VIF"][1:-1], plain["VIF"][1:], rtol=1e-12)


def test_logistic_and_classify_need_no_option_for_zeros_and_ones():
    assert xlreg.call("REG.LOGISTIC", X, FLAGS) == xlreg.call("REG.SUMMARY", X, FLAGS, "model", "logistic")
    figures = dict(xlreg.call("REG.CLASSIFY", X, FLAGS))
    assert [figures[name] for name in ("Cutoff", "True positives", "False positives", "Accuracy")] == [0.5, 4, 1, 0.8]
    assert "from 0 to 1" in xlreg.call("REG.CLASSIFY", X, FLAGS, 40)[0][1]
    assert "Poisson" in xlreg.call("REG.CLASSIFY", X, FLAGS, 0.5, "model", "poisson")[0][1]


def test_calibrate_takes_a_probability_for_a_y_of_words():
    words = ["Yes" if flag else "No" for flag in FLAGS]
    model = xlreg.fit(X, words)
    assert model.calibrate(0.5)["Estimate"][0] == pytest.approx(-model.intercept() / model.slope())
    with pytest.raises(xlreg.XlregError, match="50 is not a probability"):
        model.calibrate(50)


def test_a_prediction_is_per_unit_unless_the_exposure_is_given():
    model = xlreg.fit(DEFECTS, "defects", exposure="hours")
    assert model.forecast([["line"], ["A"]]) == pytest.approx(31 / 710)
    assert model.forecast([["line", "hours"], ["A", 100]]) == pytest.approx(3100 / 710)
    assert model.forecast([["line", "hours"], ["A", 0]]) == 0
    with pytest.raises(xlreg.XlregError, match="negative"):
        model.predict([["line", "hours"], ["A", -1]])


def test_compare_finds_nesting_that_the_terms_do_not_show():
    _, line, levels = xlreg.call("REG.COMPARE", CHURN, "churn", "calls", "factor(calls)")
    assert levels[4:6] == [4, pytest.approx(line[3] - levels[3])]
    assert xlreg.call("REG.COMPARE", CHURN, "churn", "months", "bill + calls")[2][4:7] == [""] * 3


def test_stepwise_leaves_out_noise():
    noise = np.random.default_rng(3).normal(size=400).tolist()
    rows = [[each, *row] for each, row in zip(["noise", *noise], CHURN, strict=True)]
    for direction in ("forward", "backward"):
        steps = xlreg.fit(rows, "churn").stepwise(direction=direction, by="BIC")
        assert steps["Terms"][-1] == "contract + months + bill + calls"
        assert steps["BIC"][-1] == pytest.approx(xlreg.fit(CHURN, "churn").value("BIC"))


def test_the_sentences_name_every_predictor():
    chance = np.random.default_rng(0)
    x = chance.normal(size=(600, 7))
    y = chance.random(600) < 1 / (1 + np.exp(-x @ [2, 1.8, 1.6, 1.4, 0.6, 0.6, 0]))
    text = " ".join(xlreg.fit(x, y, model="logistic").explain())
    assert all(f"x{number}" in text for number in range(1, 8))
    assert "Could be chance: x7" in text


def test_without_an_intercept_even_chances_at_zero_are_no_finding():
    x = np.linspace(-3, 3, 40)
    model = xlreg.fit(x, x + np.tile([1.5, -1.5], 20) > 0, model="logistic", intercept=False)
    assert not [sentence for sentence in model.explain() if "chances are even" in sentence]


def test_effects_past_its_limit_is_refused(monkeypatch):
    x = np.linspace(-3, 3, 40)
    model = xlreg.fit({"x": x}, x + np.tile([1.5, -1.5], 20) > 0, model="logistic", terms="x + x^2")
    monkeypatch.setattr("xlreg.limits.EFFECTS_WORK", 100)
    with pytest.raises(xlreg.XlregError, match="EFFECTS would take too long"):
        model.effects()


@pytest.mark.parametrize("model, link", [("logistic", stats.logistic), ("probit", stats.norm)])
def test_firths_limits_and_p_come_from_the_profile_of_his_likelihood(model, link):
    x, y = np.repeat([0.0, 1], 20), np.arange(40) >= 33
    fit = xlreg.fit({"arm": np.where(x, "drug", "control")}, y, model=model)
    columns = np.column_stack([np.ones(40), x])

    def least_deviance(slope):
        def penalised(intercept):
            eta = intercept + slope * x
            weights = link.pdf(eta) ** 2 / link.cdf(eta) / link.sf(eta)
            return -2 * link.logcdf(np.where(y, eta, -eta)).sum() - np.linalg.slogdet(columns.T * weights @ columns)[1]

        return optimize.minimize_scalar(penalised, bounds=(-12, 0), options={"xatol": 1e-9}).fun

    row = dict(zip(fit.coef().header, fit.coef().body()[1], strict=True))
    best = least_deviance(row["Coefficient"])
    for limit in ("Lower 95%", "Upper 95%"):
        assert least_deviance(row[limit]) - best == pytest.approx(stats.chi2.ppf(0.95, 1), rel=1e-6)
        assert fit.pairs("arm")[limit][0] == pytest.approx(row[limit])
    assert row["p"] == pytest.approx(stats.chi2.sf(least_deviance(0) - best, 1), rel=1e-6)


def test_past_the_limit_of_a_profile_the_table_says_that_its_limits_are_walds(monkeypatch):
    monkeypatch.setattr("xlreg.limits.PROFILE_WORK", 0)
    table = xlreg.fit(np.repeat([0, 1], 20), np.arange(40) >= 33, model="logistic").coef()
    assert table["Upper 95%"][1] == pytest.approx(table["Coefficient"][1] + 1.959964 * table["Std error"][1])
    assert "are Wald's" in table.notes[-1]


def test_counts_that_never_vary_give_no_predictor_a_share():
    x = np.random.default_rng(0).normal(size=(20, 2))
    assert list(xlreg.fit(x, np.ones(20), model="poisson").importance().values(1)) == [NA, NA]
