import numpy as np
import pytest

import xlreg
from tests.tasks.forecast.sheets import book_of, figures, months, report_of, study_of, table
from workbook_templates.data import ENERGY
from xlreg.errors import XlregError
from xlreg.language.terms import terms_source
from xlreg.results.card import PROBLEM
from xlreg.results.glossary import forecasts, titles
from xlreg.tasks.offers import likeliest_task


def building(heating=300, cooling=400, seed=1, drift=0, saved=0.1):
    """Two years before a change and one after, with the saving that it truly made."""
    random = np.random.default_rng(seed)
    temperature = (55 - 23 * np.cos(np.arange(36) * np.pi / 6) + random.normal(0, 3, 36)).round()
    use = 9000 + heating * np.maximum(50 - temperature, 0) + cooling * np.maximum(temperature - 64, 0)
    use += random.normal(0, 100, 36) + drift * np.arange(36)
    truth = saved * use[24:].sum()
    use[24:] *= 1 - saved
    return table(Month=months(36), Temp=temperature, kWh=use), truth


def test_the_saving_leads_and_its_formula_gives_it_again():
    assert likeliest_task(book_of(ENERGY), {}) == "savings"
    report, terms = report_of(ENERGY, task="savings"), terms_source(study_of(ENERGY, task="savings").model.data.terms)
    baseline = xlreg.fit(ENERGY[:25], "kWh", terms=terms)
    saving = baseline.predict([[row[1]] for row in ENERGY[25:]])["Fitted"].sum() - sum(row[2] for row in ENERGY[25:])
    assert report.summary.headline.startswith(f"kWh, Jan 2025 to Dec 2025: a saving of {saving:,.0f}")
    assert figures(report)["CV(RMSE)"] == pytest.approx(100 * baseline.value("S") / baseline.value("Mean"))
    assert report.formula == f'=REG.VALIDATE(Data!A1:B37, Data!C1:C37, 12, "terms", "{terms}")'


@pytest.mark.parametrize(("heating", "cooling"), [(300, 400), (300, 0), (0, 400)])
def test_the_change_points_are_found(heating, cooling):
    terms = study_of(building(heating, cooling)[0], task="savings").model.data.terms
    expected = {side: knot for side, knot, slope in (("below", 50, heating), ("above", 64, cooling)) if slope}
    assert {term[0].function: term[0].knot for term in terms} == pytest.approx(expected, abs=1)


def test_the_time_after_takes_no_part_in_the_baseline():
    one, other = (study_of(building(saved=saved)[0], task="savings").model for saved in (0, 0.6))
    assert one.equation() == other.equation()


def marked(before, after, header="Period"):
    return [[*row, mark] for row, mark in zip(ENERGY, [header, *[before] * 26, *[after] * 10], strict=True)]


@pytest.mark.parametrize(
    ("rows", "asked"),
    [
        (ENERGY, {"validate": "2025-03-01"}),
        ([ENERGY[0], *ENERGY[:0:-1]], {"validate": "2025-03-01"}),
        ([ENERGY[0], *ENERGY[:0:-1]], {"validate": 10}),
        ([[month, use, degrees] for month, degrees, use in ENERGY], {"validate": 10}),
        (marked("Before", "After"), {}),
        (marked("Baseline", "Reporting"), {}),
        (marked(0, 1, "Retrofit"), {}),
    ],
)
def test_each_way_to_say_when_gives_the_same_saving(rows, asked):
    expected = figures(report_of(ENERGY, task="savings", validate=10))
    assert figures(report_of(rows, task="savings", **asked)) == pytest.approx(expected)


def test_each_site_has_its_own_change_points_and_row():
    sites = {"Depot": building(300, 0)[0], "Office": building(0, 400, 2)[0]}
    rows = [["Site", *ENERGY[0]], *([name, *row] for name, own in sites.items() for row in own[1:])]
    found = study_of(rows, task="savings").answers[titles.GROUPS]
    for name, own in sites.items():
        alone = figures(report_of(own, task="savings"))
        assert {label: found.cell(name, label) for label in alone} == pytest.approx(alone)
        assert found.cell(name, "Lower 95%") < alone["Saving"] < found.cell(name, "Upper 95%")


def test_daily_use_gets_its_weekdays():
    days = np.arange(500)
    temperature = 55 - 23 * np.cos(days * np.pi / 182) + days * 7 % 5
    use = 300 + 10 * np.maximum(50 - temperature, 0) - 100 * (days % 7 >= 5) + days * 3 % 11 - 20 * (days >= 400)
    rows = table(Date=(np.datetime64("2024-01-01") + days).astype(str), Temp=temperature, kWh=use)
    assert figures(report_of(rows, task="savings", validate=100))["Saving"] == pytest.approx(2000, rel=0.05)


def test_no_saving_is_claimed_that_could_be_chance_or_a_drift():
    assert report_of(building(saved=0)[0], task="savings").summary.headline.endswith("no clear saving")
    assert "a rise of" in report_of(building(saved=-0.1)[0], task="savings").summary.headline
    assert report_of(building(drift=-40)[0], task="savings").card[forecasts.DRIFT].result == PROBLEM


def test_a_baseline_of_less_than_a_year_is_pointed_out():
    assert (
        "every season"
        in report_of([ENERGY[0], *ENERGY[15:]], task="savings", validate=12).card[forecasts.CONDITIONS].evidence
    )


def test_with_too_short_a_history_it_asks_when():
    with pytest.raises(XlregError, match="When was the change"):
        study_of(ENERGY[:20], task="savings")


@pytest.mark.system
def test_the_interval_covers_though_the_change_points_were_fitted():
    hits = []
    for seed in range(200):
        rows, truth = building(seed=seed)
        found = study_of(rows, task="savings").answers[forecasts.VALIDATION]
        low, high = (found.cell(f"Difference {side} 95%", "Test rows") for side in ("lower", "upper"))
        hits.append(low < truth < high)
    assert np.mean(hits) >= 0.92


@pytest.mark.parametrize(
    "asked", [{"x": "Month; Temp"}, {"terms": "Temp"}, {"validate": "2022-03-01"}, {"validate": 10}]
)
def test_a_column_of_before_and_after_marks_the_change_and_is_never_a_driver(asked):
    rows = [[mark, *row] for row, mark in zip(building()[0], ["Stage", *["Before"] * 26, *["After"] * 10], strict=True)]
    model = study_of(rows, task="savings", **asked).model
    assert model.n == 26
    assert {factor.column for term in model.data.terms for factor in term} == {"Temp"}


@pytest.mark.parametrize(("swing", "has_months"), [(2000, True), (0, False)])
def test_the_months_stand_in_for_the_weather_beside_another_driver(swing, has_months):
    random = np.random.default_rng(3)
    output = random.uniform(50, 100, 48).round()
    use = 9000 + 20 * output + swing * np.cos(np.arange(48) * np.pi / 6) + random.normal(0, 100, 48)
    terms = study_of(table(Month=months(48), Output=output, kWh=use), task="savings").model.data.terms
    assert ("month(Month)" in terms_source(terms)) == has_months
