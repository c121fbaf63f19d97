import numpy as np
import pytest

import xlreg
from tests.tasks.forecast.simulated import monthly
from xlreg.cells.arrays import as_range
from xlreg.examples import DELIVERY
from xlreg.examples.outcomes import CHURN
from xlreg.examples.series import ENERGY, SALES, STORES
from xlreg.finding.selection import Selection
from xlreg.language.terms import terms_source
from xlreg.options import Questions, model_options
from xlreg.reports.source import Source
from xlreg.reports.xlsx.render import render
from xlreg.results.glossary import forecasts
from xlreg.tasks.compose import compose
from xlreg.tasks.run import fit_study

MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]


def study_of(table, ahead=None, validate=None, **options):
    questions = Questions(ahead=ahead, validate=validate)
    return fit_study(Selection(as_range(table), table[0][-1], model_options(**options), questions))


def report_of(table, **options):
    report = compose(study_of(table, **options), Source("sales.xlsx"))
    render(report, "Regression")
    return report


def series(report, name):
    return next(each for each in report.summary.plot.series if each.name == name)


def growing(count=96):
    header, *rows = monthly(np.random.default_rng(1), count, 0)
    return [header, *([date, float(np.exp(sales / 20))] for date, sales in rows)]


@pytest.mark.parametrize(
    ("table", "terms", "transform"),
    [
        (growing(), "trend(date) + month(date)", "ln"),
        (monthly(np.random.default_rng(1), 96, 0), "trend(date) + month(date)", None),
        (monthly(np.random.default_rng(1), 96, 0, season=0), "trend(date)", None),
        (monthly(np.random.default_rng(1), 14, 0), "trend(date)", None),
        ([["t", "y"], *([at, at + at % 3] for at in range(20))], "trend(t)", None),
    ],
)
def test_a_model_is_proposed_on_clear_evidence_and_the_report_says_so(table, terms, transform):
    study = study_of(table, ahead=12)
    assert (terms_source(study.model.data.terms), study.model.options.transform) == (terms, transform)
    assert terms in study.notes[0]


def test_terms_that_are_given_stand_and_a_baseline_gets_no_trend():
    assert not study_of(growing(), ahead=12, terms="trend(date)").notes
    assert not study_of(ENERGY, validate=12).notes


def test_a_forecast_leads_with_history_and_forecast_in_ys_own_units():
    report = report_of(SALES, ahead=12, validate=12, terms="trend(Month) + month(Month)", transform="ln")
    expected = xlreg.fit(SALES, "Sales", terms="trend(Month) + month(Month)", transform="ln").ahead(12)
    assert series(report, "Observed").y.tolist() == [row[1] for row in SALES[1:]]
    assert series(report, "Forecast").y == pytest.approx(expected["Fitted"])
    assert series(report, "95% interval").y[:12] == pytest.approx(expected["PI lower"])
    assert "Jan 2026 to Dec 2026" in report.summary.headline
    growth = expected["Fitted"].sum() / sum(row[1] for row in SALES[-12:]) - 1
    assert f"{100 * growth:.3g}% more than a year earlier" in report.summary.sentences[0]
    assert forecasts.VALIDATION in [section.title for section in report.sections]


def test_a_saving_leads_and_the_report_is_of_the_baseline():
    terms = "below(Temp,60) + above(Temp,65)"
    report = report_of(ENERGY, validate=12, terms=terms)
    baseline = xlreg.fit(ENERGY[:25], "kWh", terms=terms)
    saving = baseline.predict([[row[1]] for row in ENERGY[25:]])["Fitted"].sum() - sum(row[2] for row in ENERGY[25:])
    assert f"{saving:,.0f}" in report.summary.headline
    assert series(report, "Test rows").y.tolist() == [row[2] for row in ENERGY[25:]]
    assert study_of(ENERGY, validate=12, terms=terms).model.equation() == baseline.equation()
    listed = next(table for table in report.tables() if forecasts.MISS in table.fields)
    assert listed[forecasts.MISS].sum() == pytest.approx(saving)


@pytest.mark.parametrize(
    ("table", "options"),
    [
        (DELIVERY, {"validate": 5}),
        (DELIVERY, {"validate": 1}),
        (CHURN, {"validate": 100}),
        (SALES, {"ahead": 1}),
        (SALES, {"ahead": 600}),
        (SALES, {"validate": 6}),
        (SALES, {"ahead": 6, "model": "poisson"}),
        ([SALES[0], *([MONTHS[at % 12], row[1]] for at, row in enumerate(SALES[1:]))], {"ahead": 6}),
        ([*STORES, ["Store 1", 2026, 9, None], ["Store 2", 2026, 9, None]], {"ahead": 1, "absorb": "Store"}),
        (STORES, {"ahead": 2, "absorb": "Store", "terms": "trend(Year)"}),
        (STORES, {"absorb": "Store + Year", "validate": 2}),
        (STORES, {"absorb": "Store + Year", "cluster": "Store"}),
    ],
)
def test_every_kind_of_first_screen_has_a_picture_and_no_undefined_number(table, options):
    summary = report_of(table, **options).summary
    assert summary.plot.series
    assert np.isfinite(list(summary.figures.values())).all()
    assert "undefined" not in " ".join([summary.headline, *summary.sentences])


def test_chances_are_not_added_up():
    table = [["Month", "Late"], *([row[0], "Yes" if at % 3 else "No"] for at, row in enumerate(SALES[1:]))]
    report = report_of(table, ahead=3)
    assert report.summary.sentences[0].startswith("The 3 forecasts are chances, which average 63.1%")
    assert "Total" not in [field.label for field in report.summary.figures]


def test_groups_are_not_pooled_in_a_forecast():
    rows = [[month, store, sales * times] for store, times in (("a", 1), ("b", 3)) for month, sales in SALES[1:]]
    table, terms = [["Month", "Store", "Sales"], *rows], "trend(Month) + month(Month)"
    study = fit_study(
        Selection(as_range(table), "Sales", model_options(terms=terms), Questions(group="Store", ahead=1))
    )
    alone = xlreg.fit(SALES, "Sales", terms=terms).ahead(1)["Fitted"][0]
    answers = {title.key: table for title, table in study.answers.items()}
    assert list(answers["forecast"]["Fitted"]) == pytest.approx([alone, 3 * alone])
