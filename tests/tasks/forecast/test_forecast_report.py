import numpy as np
import pytest

import xlreg
from tests.tasks.forecast.sheets import book_of, columns, figures, months, report_of, study_of, table
from tests.tasks.forecast.test_regression_forecasts import MONTHS, VALUES
from workbook_templates.data import CHURN, ENERGY, SALES, STORES
from xlreg.examples import DELIVERY
from xlreg.results.card import PROBLEM
from xlreg.results.glossary import forecasts
from xlreg.tasks.offers import likeliest_task, offer

DATES = [row[0] for row in SALES[1:]]
PRODUCTS = {"North": VALUES, "South": [each // 2 + at % 5 * 20 for at, each in enumerate(VALUES)], "East": VALUES[::-1]}
YEARS = [[2022 + at, *VALUES[12 * at : 12 * at + 12]] for at in range(4)]
WIDE = table(Month=DATES, **PRODUCTS)
STACKED = [
    ["Month", "Region", "Sales"],
    *([m, name, v] for name, own in PRODUCTS.items() for m, v in zip(DATES, own, strict=True)),
]


def drawn(report, name):
    return next(each for each in report.summary.plot.series if each.name == name)


def test_the_task_alone_gives_one_cycle_as_the_formula_does():
    report, expected = report_of(SALES, task="forecast"), columns("AHEAD", SALES, "Sales", 12)
    assert drawn(report, "Observed").y.tolist() == VALUES
    assert drawn(report, "Forecast").y == pytest.approx(expected["Fitted"])
    assert drawn(report, "95% interval").y[:12] == pytest.approx(expected["PI lower"])
    total, tested = sum(expected["Fitted"]), columns("VALIDATE", SALES, "Sales")["Test rows"]
    assert report.summary.headline == f"Sales, Jan 2026 to Dec 2026: about {total:,.0f} in all"
    assert f"{100 * (total / sum(VALUES[-12:]) - 1):.2g}% more than a year earlier" in report.summary.sentences[0]
    misses = [100 * each / np.mean(VALUES[-12:]) for each in tested[3:5]]
    assert list(figures(report).values()) == pytest.approx([total, *misses])
    assert report.formula == "=REG.AHEAD(Data!A1:A49, Data!B1:B49, 12)"
    assert not any(finding.severity for finding in report.card.values())


@pytest.mark.parametrize(
    "rows",
    [
        SALES[1:],
        [SALES[0], *SALES[:0:-1]],
        [["Month", *DATES], ["Sales", *VALUES]],
        [["Year", *MONTHS], *YEARS],
        [["Year", *MONTHS, "Total"], *([*row, sum(row[1:])] for row in YEARS)],
    ],
    ids=["no header", "newest first", "across", "a row for each year", "and its total"],
)
def test_the_sheet_is_taken_as_it_stands(rows):
    assert figures(report_of(rows, task="forecast")) == pytest.approx(figures(report_of(SALES, task="forecast")))


def test_a_grid_whose_last_year_is_unfinished_is_forecast_for_a_whole_year():
    rows = [["Year", *MONTHS], *YEARS[:-1], [*YEARS[-1][:9], *[None] * 4]]
    as_list = figures(report_of(SALES[:-4], task="forecast"))
    assert figures(report_of(rows, task="forecast")) == pytest.approx(as_list)


def test_percentages_are_averaged():
    rates = {name: [f"{each / 100:.2f}%" for each in own] for name, own in PRODUCTS.items()}
    report, sums = (report_of(rows, task="forecast") for rows in (table(Month=DATES, **rates), WIDE))
    assert figures(report)["Average"] == pytest.approx(figures(sums)["Total"] / 36 / 10_000)


def test_a_host_preselects_it_and_names_its_inputs():
    assert [likeliest_task(book_of(rows), {}) for rows in (SALES, WIDE, STACKED)] == ["forecast"] * 3
    assert likeliest_task(book_of([["Year", *MONTHS], *YEARS]), {}) == "forecast"
    assert likeliest_task(book_of(DELIVERY), {}) != "forecast"
    inputs = {each.label: each.text for each in offer(book_of(STACKED), {}, "forecast").inputs}
    assert (inputs["What to forecast"], inputs["Months ahead"], inputs["For each"]) == ("Sales", "12", "Region")


@pytest.mark.parametrize(
    "rows",
    [
        WIDE,
        STACKED,
        [["Region", *DATES], *([name, *own] for name, own in PRODUCTS.items())],
        table(Month=DATES, **PRODUCTS, All=np.sum(list(PRODUCTS.values()), axis=0)),
    ],
)
def test_many_series_have_a_row_each_and_a_total(rows):
    (overview,) = report_of(rows, task="forecast").summary.below
    totals = dict(zip(overview["Series"], overview["Total"], strict=True))
    alone = {
        name: sum(columns("AHEAD", table(Month=DATES, y=own), "y", 12)["Fitted"]) for name, own in PRODUCTS.items()
    }
    assert {name: totals[name] for name in alone} == pytest.approx(alone)
    assert totals["Total"] == pytest.approx(sum(alone.values()))
    margins = [overview.cell(name, "Upper 95%") - totals[name] for name in alone]
    assert np.linalg.norm(margins) <= overview.cell("Total", "Upper 95%") - totals["Total"] + 1e-6 <= sum(margins)
    assert np.isfinite([*overview["Miss in test"], *overview["Naive miss"]]).all()


def test_a_series_that_is_too_short_or_has_ended_costs_only_its_row():
    rows = [*STACKED, [DATES[-1], "New", 5], *([month, "Old", 7 + at % 3] for at, month in enumerate(DATES[:20]))]
    report, whole = (report_of(each, task="forecast") for each in (rows, STACKED))
    assert figures(report)["Total"] == pytest.approx(figures(whole)["Total"])
    assert "The total leaves out New and Old" in " ".join(report.summary.sentences)
    assert "has 1 value" in report.summary.below[0].cell("New", "Note")


def test_a_regression_is_forecast_for_each_group_too():
    study = study_of(STACKED, group="Region", ahead=2, terms="trend(Month)")
    alone = xlreg.fit(SALES, "Sales", terms="trend(Month)").ahead(2)["Fitted"]
    found = study.answers[forecasts.FORECAST]
    assert [row[3] for row in found.body() if row[0] == "North"] == pytest.approx(alone)


def priced(future):
    random = np.random.default_rng(1)
    price = random.uniform(4, 6, 48 + future).round(2)
    return table(Month=months(48 + future), Price=price, Sales=900 * 0.8 ** price[:48] * random.normal(1, 0.01, 48))


def test_a_predictor_is_used_where_the_rows_to_come_give_it_and_its_worth_is_said():
    report = report_of(priced(6), task="forecast")
    assert len(drawn(report, "Forecast").y) == 6
    assert "1 more of Price goes with 20" in " ".join(report.summary.sentences)
    y_first = [[month, sales, price] for month, price, sales in priced(6)]
    assert figures(report_of(y_first, task="forecast")) == figures(report)
    study = study_of(priced(0), task="forecast")
    assert (study.model.y.name, study.responses) == ("Sales", ())
    assert 'Passed over "Price"' in " ".join(study.notes)


def test_the_report_does_not_lead_with_a_forecast_that_the_naive_one_beat():
    rows = table(Month=months(60), Sales=[*np.linspace(100, 900, 24), *(200 + np.arange(36) % 2)])
    report = report_of(rows, ahead=12, terms="trend(Month)")
    assert "about 2,406 in all, by repeating the last year" in report.summary.headline
    assert next(iter(report.summary.figures.values())) == sum(report.summary.below[0]["Naive"]) == 2406
    finding = report.card[forecasts.BACKTEST]
    assert finding.result == PROBLEM
    assert drawn(report_of(rows, ahead=12, **finding.remedy.options), "Forecast").y[0] == pytest.approx(200, rel=0.05)


def test_a_last_value_that_is_passed_over_is_pointed_out():
    report = report_of(table(Month=months(40), Sales=[100 + at * 7 % 5 for at in range(39)] + [900]), task="forecast")
    assert "Apr 2023 (row 41)" in report.summary.sentences[-1]


@pytest.mark.parametrize("asked", [{"validate": 12}, {"validate": 12, "ahead": 3}])
def test_a_report_tests_the_model_that_forecasts(asked):
    assert study_of(SALES, **asked).answers[forecasts.VALIDATION].rows() == xlreg.call("VALIDATE", SALES, "Sales", 12)


def test_a_test_of_a_regression_names_it_in_its_formula():
    study = study_of(ENERGY, validate=12)
    assert study.model.n == 24
    assert report_of(ENERGY, validate=12).formula.endswith('12, "model", "linear")')


@pytest.mark.parametrize(
    ("rows", "asked"),
    [
        (DELIVERY, {"validate": 5}),
        (DELIVERY, {"validate": 1}),
        (DELIVERY, {"task": "forecast"}),
        (CHURN, {"validate": 100}),
        (SALES, {"ahead": 1}),
        (SALES, {"ahead": 600}),
        (SALES[:5], {"task": "forecast"}),
        (SALES, {"validate": 6}),
        (SALES, {"model": "smoothing"}),
        (SALES, {"task": "explain", "ahead": 2}),
        (SALES, {"task": "forecast", "sum": "quarter"}),
        (SALES, {"task": "forecast", "terms": "trend(Month)"}),
        (SALES, {"ahead": 6, "model": "poisson"}),
        (STACKED, {"group": "Region", "validate": 6}),
        (STACKED, {"group": "Region", "validate": 6, "terms": "trend(Month)"}),
        (table(Month=MONTHS * 4, Sales=VALUES), {"ahead": 6}),
        (table(t=range(48), Sales=VALUES), {"ahead": 6}),
        (table(Month=DATES, Sales=[0] * 47 + [1]), {"ahead": 6}),
        ([*STORES, ["Store 1", 2026, 9, None], ["Store 2", 2026, 9, None]], {"ahead": 1, "absorb": "Store"}),
        (STORES, {"ahead": 2, "absorb": "Store", "terms": "trend(Year)"}),
        (STORES, {"absorb": "Store + Year", "validate": 2}),
        (STORES, {"task": "forecast"}),
    ],
)
def test_every_kind_of_first_screen_has_a_picture_and_no_undefined_number(rows, asked):
    summary = report_of(rows, **asked).summary
    assert summary.plot.series
    assert np.isfinite(list(summary.figures.values())).all()
    assert "undefined" not in " ".join([summary.headline, *summary.sentences])


def test_chances_are_not_added_up():
    report = report_of(table(Month=DATES, Late=["Yes" if at % 3 else "No" for at in range(48)]), ahead=3)
    assert report.summary.headline.endswith("% on average")
    assert "Total" not in figures(report)
