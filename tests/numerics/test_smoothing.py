import numpy as np
import pytest

from xlreg.numerics.smoothing.forecasts import Smoothed

SEASON = np.resize([0, 5, 20, 10, 0, -10, -15, -5, 0, 5, 15, 40], 400)


def noise(count, seed=1):
    return np.random.default_rng(seed).normal(size=count)


def forecast(y, cycles=(12,), count=12, x=None):
    """The values, the lower limits and the upper limits."""
    smoothed = Smoothed(np.append(y, np.full(count, np.nan))[:, None], cycles, [] if x is None else [x])
    return [each[-count:, 0] for each in (smoothed.values, *smoothed.limits(0.95))]


@pytest.mark.parametrize("cycles", [(), (4,), (12,)])
@pytest.mark.parametrize(("start", "slope"), [(0, 1), (500, -3), (-10, -0.1), (7, 0), (0, 0)])
def test_an_exact_line_goes_on_as_a_line(cycles, start, slope):
    for each in forecast(start + slope * np.arange(30.0), cycles):
        assert each == pytest.approx(start + slope * np.arange(30, 42), abs=1e-6)


def test_so_does_a_line_with_a_fixed_season_or_a_little_noise():
    line = 100 + 2.0 * np.arange(48)
    assert forecast((line + SEASON[:48])[:36])[0] == pytest.approx((line + SEASON[:48])[36:])
    assert forecast(line[:36] + noise(36))[0] == pytest.approx(line[36:], abs=1.5)


def test_nothing_is_negative_in_a_series_that_never_was():
    falling = 60 - 2.0 * np.arange(28) + noise(28) * 2
    assert min(each.min() for each in forecast(falling)) == 0
    assert forecast(falling - 20)[1].min() < -20


@pytest.mark.parametrize("place", [20, 47])
def test_one_spike_moves_nothing(place):
    y = 100 + 5 * noise(48)
    y[place] = 1000
    assert forecast(y)[0] == pytest.approx(np.full(12, 100), abs=6)


@pytest.mark.parametrize("since", [3, 24])
def test_a_leap_to_a_new_level_is_followed_but_is_no_trend(since):
    y = np.append(np.full(48 - since, 100), np.full(since, 150)) + 1.5 * noise(48)
    assert forecast(y)[0] == pytest.approx(np.full(12, 150), abs=7)


@pytest.mark.parametrize("years", [1.5, 3])
def test_a_yearly_peak_is_no_spike(years):
    weeks = np.arange(int(52 * years) + 52)
    y = 500 + 250 * (weeks % 52 == 40) + 8 * noise(len(weeks))
    values = forecast(y[:-52], (52,), 52)[0]
    assert values.argmax() == y[-52:].argmax()
    assert values.max() > 680


@pytest.mark.parametrize("mean", [0.2, 1, 3])
def test_occasional_demand_keeps_its_total(mean):
    y = np.random.default_rng(1).poisson(mean, (60, 300)).astype(float)
    y[48:] = np.nan
    assert Smoothed(y, (12,)).values[48:].mean() == pytest.approx(mean, rel=0.06)


def test_a_day_that_is_always_closed_stays_so():
    y = np.resize([50, 60, 55, 70, 90, 120, 0], 70) * (1 + noise(70) / 20)
    values, _, upper = forecast(y, (7,), 7)
    assert (values[6], upper[6]) == (0, 0)
    assert values[:6] == pytest.approx([50, 60, 55, 70, 90, 120], rel=0.08)


def test_a_longer_cycle_is_kept_too():
    hours = np.arange(168 * 5)
    load = (50 + 20 * np.sin(hours * np.pi / 12)) * np.where(hours % 168 >= 120, 0.5, 1)
    values = forecast(load[:-168] + noise(168 * 4), (24, 168), 168)[0]
    assert np.abs(values - load[-168:]).mean() < 1.5


def test_no_series_affects_another():
    series = [200 + SEASON[:count] + noise(count, count).cumsum() * 3 for count in (5, 13, 30, 70)]
    table = np.full((82, 4), np.nan)
    for column, y in enumerate(series):
        table[: len(y), column] = y
    together = Smoothed(table, (12,))
    for column, y in enumerate(series):
        own = [each[len(y) : len(y) + 12, column] for each in (together.values, *together.limits(0.95))]
        assert np.array(own) == pytest.approx(np.array(forecast(y)))


def test_a_gap_widens_the_interval_that_follows_it():
    y = 300 + 4 * noise(60).cumsum()
    _, lower, upper = forecast(y, (), 6)
    _, after_gap, _ = forecast(np.append(y, [np.nan] * 5), (), 1)
    assert after_gap[0] == pytest.approx(lower[5])
    assert (np.diff(upper - lower) > 0).all()


def test_a_predictor_gets_no_credit_for_a_drift_and_its_limits_cover():
    random, hits = np.random.default_rng(1), []
    for _ in range(100):
        price = 5 + random.normal(size=60).cumsum() / 10 + random.normal(size=60) / 3
        y = np.exp(
            6 + random.normal(size=60).cumsum() / 20 + SEASON[:60] / 100 - 0.2 * price + random.normal(size=60) / 30
        )
        coefficients = Smoothed(y[:, None], (12,), [price[:, None]]).effects[0].coefficients
        hits.append(abs(coefficients.values[0] + 0.2) < 2.01 * coefficients.errors[0])
    assert np.mean(hits) >= 0.89


def test_a_predictor_that_never_changed_has_no_effect():
    y = 100 + noise(30)
    x = np.append(np.zeros(30), np.ones(3))[:, None]
    assert forecast(y, (), 3, x)[0] == pytest.approx(forecast(y, (), 3)[0])


def test_the_intervals_of_a_period_and_of_a_total_cover():
    random = np.random.default_rng(1)
    truth = (
        400 + SEASON[:72, None] + 3 * random.normal(size=(72, 400)).cumsum(axis=0) + 5 * random.normal(size=(72, 400))
    )
    smoothed = Smoothed(np.where(np.arange(72)[:, None] < 60, truth, np.nan), (12,))
    lower, upper = smoothed.limits(0.95)
    assert 0.93 < ((lower < truth) & (truth < upper))[60:].mean() < 0.99
    margins = [smoothed.total_margin(each, np.arange(60, 72), 0.95) for each in range(400)]
    assert 0.92 < (np.abs((smoothed.values - truth)[60:].sum(axis=0)) < margins).mean() < 0.99
