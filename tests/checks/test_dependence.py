import numpy as np
import pytest

import xlreg
from tests.tasks.forecast.simulated import monthly
from workbook_templates.data import SALES
from xlreg.checks import card_of
from xlreg.checks.consequences import told_columns
from xlreg.results.glossary.diagnosis import INDEPENDENCE
from xlreg.results.glossary.forecasts import TREND_AND_SEASON


def card(table, **options):
    return card_of(xlreg.fit(table, table[0][-1], **options).model)


def problems(make, check, trials, **options):
    """The share of cards on which this line is a Problem."""
    random = np.random.default_rng(2)
    cards = (card_of(xlreg.fit(table := make(random), table[0][-1], **options).model) for _ in range(trials))
    return np.mean([check in card and card[check].result == "Problem" for card in cards])


def firms(random, shared, count=40, years=10):
    """Sorted by year, with a slope for each firm that is `shared` by its rows."""
    firm, x = np.tile(np.arange(count), years), random.normal(size=count * years)
    y = x + shared * random.normal(size=count)[firm] * (1 + x) + random.normal(size=len(x))
    return [["firm", "x", "y"], *np.c_[firm, x, y].tolist()]


def with_price(table, random):
    return [[row[0], "price" if row is table[0] else random.normal(), row[1]] for row in table]


def random():
    return np.random.default_rng(3)


@pytest.mark.parametrize("options", [{}, {"model": "poisson"}])
def test_a_missing_season_is_named_and_the_advice_mends_it(options):
    finding = card(SALES, terms="trend(Month)", **options)[TREND_AND_SEASON]
    assert finding.result == "Problem"
    assert '"trend(Month) + month(Month)"' in finding.advice
    assert TREND_AND_SEASON not in card(SALES, terms="trend(Month) + month(Month)", **options)


def test_dates_that_the_model_does_not_use_show_a_missing_trend():
    table = with_price(monthly(random(), 48, 0, season=0), random())
    assert '"price + trend(date)"' in card(table, terms="price")[TREND_AND_SEASON].advice


def test_a_weekly_pattern():
    days = np.arange("2024-01-01", "2024-02-12", dtype="M8[D]")
    visits = 50 + 10 * np.is_busday(days) + random().normal(size=42)
    table = [["day", "visits"], *map(list, zip(days.tolist(), visits.tolist(), strict=True))]
    assert "weekday(day)" in card(table)[TREND_AND_SEASON].advice


def test_shuffled_rows_are_tested_in_the_order_of_their_dates():
    header, *rows = with_price(monthly(random(), 120, 0.7, trend=0, season=0), random())
    shuffled = [header, *(rows[at] for at in random().permutation(120))]
    finding = card(shuffled, terms="price")[INDEPENDENCE]
    assert finding.evidence == card([header, *rows], terms="price")[INDEPENDENCE].evidence
    assert finding.remedy.options["errors"] == "newey-west"


@pytest.mark.parametrize("options", [{"terms": "x"}, {"absorb": "firm"}])
def test_residuals_that_go_together_within_an_id(options):
    table = firms(random(), 1, count=80)
    finding = card(table, **options)[INDEPENDENCE]
    assert finding.result == "Problem"
    assert '"cluster", "firm"' in finding.advice
    assert card(table, **options, cluster="firm")[INDEPENDENCE].result == "OK"


def test_a_yes_or_no_goes_together_too():
    header, *rows = firms(random(), 2)
    table = [header, *([firm, x, "yes" if y > 0 else "no"] for firm, x, y in rows)]
    assert '"cluster", "firm"' in card(table, terms="x")[INDEPENDENCE].advice


def test_a_whole_number_that_is_merely_a_missing_predictor_is_no_id():
    header, *rows = firms(random(), 0)
    table = [["age", *header[1:]], *([age, x, y + age / 10] for age, x, y in rows)]
    assert "cluster" not in card(table, terms="x")[INDEPENDENCE].advice


@pytest.mark.parametrize(("count", "result"), [(6, "Problem"), (20, "Caution"), (30, "OK")])
def test_too_few_clusters(count, result):
    assert card(firms(random(), 1, count), cluster="firm")[INDEPENDENCE].result == result


def test_a_lag_of_y_in_a_short_absorbed_panel_is_biased():
    findings = card(firms(random(), 1), terms="x + lag(y,1)", absorb="firm").values()
    assert any(each.result == "Problem" and "lag(y,1) comes out too low" in each.evidence for each in findings)


@pytest.mark.system
def test_sound_data_seldom_gets_a_problem():
    def noise(random):
        return with_price(monthly(random, 48, 0, 0, 0), random)

    assert problems(noise, TREND_AND_SEASON, 300, terms="price") <= 0.02
    assert problems(lambda random: firms(random, 0), INDEPENDENCE, 300, terms="x") <= 0.02
    assert problems(lambda random: firms(random, 0), INDEPENDENCE, 300, absorb="firm") <= 0.02


def test_one_months_significance_is_no_conclusion():
    named = [["Month", "Name", "Sales"], *([month, f"Month {month[5:7]}", sales] for month, sales in SALES[1:])]
    seasonal, plain = (
        xlreg.fit(named, "Sales", terms=f"trend(Month) + {each}").model for each in ("month(Month)", "Name")
    )
    assert (len(told_columns(seasonal)), len(told_columns(plain))) == (1, 12)


def test_an_amount_in_round_steps_is_no_id():
    header, *rows = firms(random(), 1, count=80)
    assert "cluster" not in card([header, *([50 * firm, x, y] for firm, x, y in rows)], terms="x")[INDEPENDENCE].advice


def test_clusters_that_only_a_remedy_names_tell_the_series_apart():
    header, *rows = firms(np.random.default_rng(0), 1, years=12)
    years = (2010 + at // 40 for at in range(len(rows)))
    table = [
        ["Year", *header],
        *([year, firm, x, y + 0.3 * year] for year, (firm, x, y) in zip(years, rows, strict=True)),
    ]
    found = card(table, terms="x")
    assert '"cluster", "firm"' in found[INDEPENDENCE].advice
    assert "Year" in found[TREND_AND_SEASON].evidence
