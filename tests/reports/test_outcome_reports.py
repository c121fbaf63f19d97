"""The report of a logistic or Poisson model, and every function on awkward data."""

import numpy as np
import pytest

import xlreg
from tests.office import validator_errors
from tests.reports.reports import Report, fitted
from tests.reports.test_whatif import opened, typed_in
from workbook_templates.data import CHURN, DEFECTS, DROP_TEST
from xlreg.errors import XlregError
from xlreg.reports.sections import model_report

CUSTOMER = {"contract": "One year", "months": 7.0, "bill": 88.0, "calls": 4.0}
CASES = {
    "words": lambda: (fitted(CHURN), CUSTOMER),
    "robust": lambda: (fitted(CHURN, terms="contract*months + poly(bill,2) + calls", errors="HC3"), CUSTOMER),
    "trials": lambda: (fitted(DROP_TEST, trials="dropped", terms="ln(height)", errors="quasi"), {"height": 55.0}),
    "exposure": lambda: (fitted(DEFECTS, exposure="hours"), {"line": "C", "hours": 1000.0}),
    "separated": lambda: (fitted([["x", "y"], *([x, "ny"[x > 20]] for x in range(40))]), {"x": 19.5}),
}


def shown(report, sheet):
    return [sheet.cell(report.row_of("Warning") - 1, column).value for column in (2, 4, 6)]


def predicted(model, point):
    table = model.predict([list(point), list(point.values())])
    return pytest.approx([table[label][0] for label in ("Fitted", "CI lower", "CI upper")], rel=1e-9)


@pytest.mark.parametrize("case", ["words", "trials", "exposure"])
def test_the_what_if_block_starts_with_a_true_prediction(case):
    model, point = CASES[case]()
    report = Report(model)
    start = {name: report.rows[report.row_of(name, report.row_of("What if")) - 1][1] for name in point}
    assert shown(report, report.sheet) == predicted(model, start)


@pytest.mark.system
def test_libreoffice_agrees_with_predict(tmp_path):
    cases = {name: (model, point, Report(model)) for name, case in CASES.items() for model, point in [case()]}
    for name, (_, point, report) in cases.items():
        typed_in(report, point, tmp_path / f"{name}.xlsx")
    sheets = opened([tmp_path / f"{name}.xlsx" for name in cases], tmp_path)
    for (model, point, report), sheet in zip(cases.values(), sheets, strict=True):
        assert shown(report, sheet) == predicted(model, point)


@pytest.mark.system
def test_the_file_is_valid(tmp_path):
    (tmp_path / "churn.xlsx").write_bytes(Report(fitted(CHURN)).content)
    assert not validator_errors(tmp_path / "churn.xlsx")


def test_it_leads_with_the_odds_ratios_or_the_curve():
    model = fitted(CHURN)
    plot = model_report(model.model).summary.plot
    drawn = dict(zip(plot.y.levels[::-1], plot.series[-1].x, strict=True))
    assert drawn["contract: Two year"] == pytest.approx(model.value("Odds ratio of contract=Two year"))
    assert drawn["calls: 4 vs 0"] == pytest.approx(model.value("Odds ratio of calls") ** 4)
    titles = " | ".join(
        chart.title
        for part in model_report(model.model).sections
        if part.title.key == "plots"
        for chart in part.blocks[1].plots
    )
    assert all(word in titles for word in ("ROC", "Lift", "Calibration", "Binned residuals against months"))
    curve = model_report(fitted(DROP_TEST, trials="dropped").model).summary.plot
    assert curve.title == "Probability of cracked, against height" and curve.series[0].y.max() == 29 / 30


def awkward(seed):
    """Few rows, rare levels, steep effects, copies of columns and odd options."""
    rng = np.random.default_rng(seed)
    n = int(rng.choice([3, 5, 8, 15, 40, 150]))
    a, size = rng.normal(size=n), rng.integers(1, 9, n)
    x = {
        "a": a * 10.0 ** rng.integers(-3, 7),
        "b": [rng.integers(0, 4, n), np.exp(3 * rng.normal(size=n)), 2 * a, np.ones(n)][rng.integers(4)],
        "c": rng.choice(list("pqr"), n, p=[0.6, 0.3, 0.1]).tolist(),
    }
    eta = rng.choice([0, 1, 8]) * a + rng.normal()
    flips, counts = rng.binomial(size, 1 / (1 + np.exp(-eta))), rng.poisson(size * np.exp(eta.clip(max=9)))
    y, options = [
        (np.where(2 * flips > size, "Yes", "No").tolist(), {}),
        (flips, {"trials": size}),
        (counts, {"exposure": size}),
        (counts, {"model": "poisson"}),
    ][rng.integers(4)]
    options["terms"] = str(rng.choice(["a", "c", "a + c", "a*c", "a + b + c", "poly(a,2)", "b", "a:b", "factor(b)"]))
    extras = [{}, {}, {"intercept": False}, {"errors": "quasi"}, {"errors": "HC3"}, {"weights": size}, {"coded": True}]
    return x, y, options | [*extras, {"cluster": np.arange(n) % 4}][rng.integers(8)]


@pytest.mark.parametrize("seeds", [[8, 86], pytest.param(range(120), marks=pytest.mark.system)])
def test_awkward_data_gets_a_report_or_a_clear_refusal(seeds):
    reports = 0
    for seed in seeds:
        x, y, options = awkward(seed)
        try:
            model = xlreg.fit(x, y, **options)
        except XlregError as error:
            assert any(cause in str(error) for cause in ("one value", "Too few", "No predictor")), (seed, error)
            continue
        words = Report(model).text.replace(",", " ").replace(")", " ").replace(".", " ").split()
        assert not {"nan", "inf", "undefined"} & set(words), seed
        reports += 1
    assert reports > len(seeds) / 2
