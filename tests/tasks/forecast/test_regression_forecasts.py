from datetime import date

import numpy as np
import pytest

import xlreg
from tests.tasks.forecast.simulated import covered
from workbook_templates.data import SALES
from xlreg.errors import XlregError
from xlreg.numerics.distributions import critical_t

SEASONAL = "trend(Month) + month(Month)"
MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]
VALUES = [row[1] for row in SALES[1:]]
YEARS = [2022 + at // 12 for at in range(48)]


def numbers(table):
    return np.array([table[name] for name in ("Fitted", "PI lower", "PI upper")])


def ahead(rows, periods=12, terms=SEASONAL, **options):
    return xlreg.fit(rows, "Sales", terms=terms, **options).ahead(periods)


def with_months(months):
    return [SALES[0], *map(list, zip(months, VALUES, strict=True))]


def test_with_no_lag_it_is_the_prediction_at_the_next_dates():
    model = xlreg.fit(SALES, "Sales", terms=SEASONAL, transform="ln")
    table, dates = model.ahead(3), ["2026-01-01", "2026-02-01", "2026-03-01"]
    assert table.header == ("Step", "Period", "Fitted", "PI lower", "PI upper", "Note")
    assert list(table["Period"]) == dates
    assert numbers(table) == pytest.approx(numbers(model.predict([[each] for each in dates])))
    assert ["Extrapolation" in note for note in table["Note"]] == [True, False, False]


UNTIDY = {
    "real dates": with_months(date.fromisoformat(row[0]) for row in SALES[1:]),
    "month ends": with_months((np.arange("2022-02", "2026-02", dtype="M8[M]").astype("M8[D]") - 1).tolist()),
    "Jan-22": with_months(f"{month}-{year % 100}" for month, year in zip(MONTHS * 4, YEARS, strict=True)),
    "202201": with_months(int(row[0][:7].replace("-", "")) for row in SALES[1:]),
    "serial days": with_months((date.fromisoformat(row[0]) - date(1899, 12, 30)).days for row in SALES[1:]),
    "names alone": with_months(MONTHS * 4),
    "numbers alone": with_months([*range(1, 13)] * 4),
    "years beside": [["Year", *SALES[0]], *map(list, zip(YEARS, MONTHS * 4, VALUES, strict=True))],
    "newest first": [SALES[0], *SALES[:0:-1]],
    "shuffled": [SALES[0], *sorted(SALES[1:], key=lambda row: row[1])],
    "a total": [*SALES, ["Total", sum(VALUES)]],
    "a blank row": [*SALES[:13], [None, None], *SALES[13:]],
    "a few empty months": [*SALES, ["2026-01-01", None], ["2026-02-01", None]],
}


@pytest.mark.parametrize("form", UNTIDY)
def test_untidy_forms_give_the_same_forecast(form):
    terms = f"{SEASONAL} + lag(Sales,1)"
    assert numbers(ahead(UNTIDY[form], terms=terms)) == pytest.approx(numbers(ahead(SALES, terms=terms)))


@pytest.mark.parametrize("order", [1, -1])
def test_the_empty_rows_are_forecast_wherever_the_newest_are(order):
    rows = [*SALES[1:], ["2026-01-01", None], ["2026-02-01", None]][::order]
    table = xlreg.call("REG.AHEAD", [SALES[0], *rows], "Sales", "terms", "trend(Month) + lag(Sales,1)")
    expected = ahead(SALES, 2, "trend(Month) + lag(Sales,1)")
    assert [row[1] for row in table[1:]] == list(expected["Period"])
    assert [row[2] for row in table[1:]] == pytest.approx(expected["Fitted"])


def test_fed_back_lags_follow_the_closed_form():
    random, y = np.random.default_rng(1), [0.0]
    for _ in range(60):
        y.append(2 + 0.6 * y[-1] + random.normal())
    table = xlreg.fit([["Sales"], *([each] for each in y)], "Sales", terms="lag(Sales,1)").ahead(5)

    x = np.c_[np.ones(60), y[:-1]]
    (a, b), (squares,), *_ = np.linalg.lstsq(x, y[1:])
    carried, value, gradient, own = b + (2 + 4 * b) / 58, y[-1], np.zeros(2), 0
    for step in range(5):
        gradient, own, value = np.array([1, value]) + carried * gradient, 1 + carried**2 * own, a + b * value
        margin = critical_t(58, 0.95) * np.sqrt(squares / 58 * (own + gradient @ np.linalg.inv(x.T @ x) @ gradient))
        assert numbers(table)[:, step] == pytest.approx([value, value - margin, value + margin])


def test_a_lag_inside_ln_is_a_lag_on_the_logarithms_scale():
    logs = [SALES[0], *([month, np.log(sales)] for month, sales in SALES[1:])]
    table = ahead(SALES, terms="month(Month) + ln(lag(Sales,1)) + ln(lag(Sales,2))", transform="ln")
    assert np.log(numbers(table)) == pytest.approx(numbers(ahead(logs, terms="month(Month) + lag(y,1) + lag(y,2)")))


PRICES = [["Price", "Sales"], [1, 9.5], [2, 7], [3, None], [4, 4], [5, 1], [3, None], [None, None], [9, None]]


def test_other_predictors_come_from_the_rows_at_the_foot():
    model = xlreg.fit(PRICES, "Sales")
    table = model.ahead()
    assert numbers(table)[:, [0, 2]] == pytest.approx(numbers(model.predict([[3], [9]])))
    assert table["Note"] == ["", "Price is missing", "Extrapolation: Price is outside the data (1 to 5)"]
    assert len(model.ahead(1)) == 1


def test_a_lag_of_another_column_reaches_as_far_as_it_is_known():
    rows = [["Spend", "Sales"], *([(at * 7) % 5, at + at % 3] for at in range(12))]
    model = xlreg.fit(rows, "Sales", terms="lag(Spend,2)")
    assert model.ahead(2)["Fitted"] == pytest.approx(model.predict([[rows[-2][0]], [rows[-1][0]]])["Fitted"])
    with pytest.raises(XlregError, match='needs "Spend"'):
        model.ahead(3)


def test_each_series_of_a_panel_feeds_only_itself():
    rows = [[shop, year, base + (year * 7) % 5] for year in range(2010, 2020) for shop, base in (("A", 10), ("B", 90))]
    rows += [[shop, year, None] for year in (2020, 2021) for shop in "AB"]
    model = xlreg.fit([["Shop", "Year", "Sales"], *rows], "Sales", terms="Shop + lag(Sales,1)")
    table = model.ahead()
    assert table["Step"].tolist() == [1, 1, 2, 2]
    assert [note[:8] for note in table["Note"]] == ["Shop = A", "Shop = B"] * 2
    fed = model.predict([["Shop", "lag(Sales,1)"], ["A", table["Fitted"][0]], ["B", table["Fitted"][1]]])
    assert table["Fitted"][2:] == pytest.approx(fed["Fitted"])
    by_periods = ahead([["Shop", "Year", "Sales"], *rows[:-4]], 2, "Shop + lag(Sales,1)")
    assert numbers(by_periods)[:, [0, 2, 1, 3]] == pytest.approx(numbers(table))


@pytest.mark.parametrize("options", [{"model": "poisson", "terms": SEASONAL}, {"curve": "growth"}, {"model": "linear"}])
def test_any_model_forecasts(options):
    rows = SALES if "terms" in options else [["Year", "Sales"], *([at + 1, sales] for at, sales in enumerate(VALUES))]
    model = xlreg.fit(rows, "Sales", **options)
    (fitted,), (lower,), (upper,) = numbers(model.ahead(1))
    mean = model.predict("2026-01-01" if "terms" in options else 49)
    assert fitted == pytest.approx(mean["Fitted"][0])
    assert lower < mean["CI lower"][0] < mean["CI upper"][0] < upper


def test_a_yes_or_no_gets_the_interval_of_its_chance():
    rows = [["Year", "Won"], *([2000 + at, "yes" if (at * 7) % 10 < at / 3 else "no"] for at in range(30))]
    model = xlreg.fit(rows, "Won", terms="trend(Year)")
    assert model.ahead(1)["CI upper"] == pytest.approx(model.predict(2030)["CI upper"])


@pytest.mark.parametrize(
    ("rows", "periods", "terms", "cause"),
    [
        (SALES, None, SEASONAL, "No row at the foot"),
        (SALES, 10_001, SEASONAL, "limit"),
        (SALES, 10_000, "lag(Sales,1)", "limit"),
        (PRICES, 4, "Price", "given for only 3 periods"),
        (UNTIDY["newest first"], 2, "trend()", r"Use trend\(Month\)"),
    ],
)
def test_refusals(rows, periods, terms, cause):
    with pytest.raises(XlregError, match=cause):
        model = xlreg.fit(rows, "Sales", terms=terms)
        model.ahead(periods) if periods else model.ahead()


@pytest.mark.system
@pytest.mark.parametrize("mean", [2, 30])
def test_the_intervals_of_counts_cover_too(mean):
    hits = []
    for counts in np.random.default_rng(1).poisson(mean * np.exp(0.005 * np.arange(60)), (250, 60)):
        table = xlreg.fit([["y"], *counts[:48, None].tolist()], "y", model="poisson", terms="trend()").ahead(12)
        hits.append((table["PI lower"] <= counts[48:]) & (counts[48:] <= table["PI upper"]))
    assert 0.94 <= np.mean(hits) <= 0.99  # whole numbers cannot make it exactly 95%


@pytest.mark.system
@pytest.mark.parametrize("carried", [0, 0.5, 0.8])
def test_the_intervals_cover_as_often_as_they_say(carried):
    first, *_, twelfth, _total = covered(120, carried, 1_000)
    assert 0.92 <= first <= 0.98
    assert 0.92 <= twelfth <= 0.98


@pytest.mark.system
def test_a_total_covers_though_the_errors_follow_one_another_and_no_lag_says_so():
    assert 0.91 <= covered(36, 0.6, 400, has_lag=False)[-1] <= 0.98


def test_the_total_of_a_logarithms_forecasts_is_that_of_their_means():
    sales = np.exp(np.random.default_rng(1).normal(5, 0.6, 3000))
    table = xlreg.fit([["Sales"], *sales[:, None].tolist()], "Sales", terms="trend()", transform="ln").validate(600)
    low, high = (table.cell(f"Difference {side} 95%", "Test rows") for side in ("lower", "upper"))
    assert low < 0 < high < 0.2 * sales[-600:].sum()


def test_a_lag_of_y_takes_its_transform():
    plain, logged = (ahead(SALES, terms=terms, transform="ln") for terms in ("lag(Sales,1)", "ln(lag(Sales,1))"))
    assert numbers(plain) == pytest.approx(numbers(logged))


def test_an_excluded_last_value_feeds_no_forecast():
    spoilt = [*SALES[:-1], [SALES[-1][0], 12]]
    table, expected = ahead(spoilt, 2, "lag(Sales,1)", exclude=49), ahead(SALES[:-1], 2, "lag(Sales,1)")
    assert table["Period"] == expected["Period"]
    assert numbers(table) == pytest.approx(numbers(expected))


def test_a_lag_that_runs_away_gives_no_forecast():
    counts = [["Sales"], *([round(3 * 1.25**at)] for at in range(20))]
    table = ahead(counts, 6, "lag(Sales,1)", model="poisson")
    assert np.nanmax(table["Fitted"]) < 3 * 3 * counts[-1][0]
    assert any("runs away" in note for note in table["Note"])
    logged = ahead(counts, 6, "ln(lag(Sales,1))", model="poisson")
    assert logged["Fitted"][-1] == pytest.approx(3 * 1.25**25, rel=0.05)
