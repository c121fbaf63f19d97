from datetime import date, timedelta

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.reports.reports import Report, columns, fitted, shop
from xlreg.examples import DELIVERY, STUDY_HOURS
from xlreg.plots import plots_of
from xlreg.results.axes import date_scale, number_scale


def by_name(plot):
    return {series.name: series for series in plot.series}


def test_one_predictor_gets_its_curve_and_both_bands_in_ys_units():
    model = fitted(STUDY_HOURS, transform="ln", terms="ln(hours)")
    series = by_name(plots_of(model.model).main())
    predicted = model.predict(series["Fitted"].x)
    assert (series["Fitted"].x.min(), series["Fitted"].x.max()) == (2, 10)
    np.testing.assert_allclose(series["Fitted"].y, predicted["Fitted"])
    for name, kind in ("95% confidence", "CI"), ("95% prediction", "PI"):
        np.testing.assert_allclose(series[name].y, [*predicted[f"{kind} lower"], np.nan, *predicted[f"{kind} upper"]])


def test_a_category_gets_a_line_for_each_level():
    model = fitted(shop(), terms='price*factor(site,"west")')
    series = by_name(plots_of(model.model).main())
    for level in "north", "south", "west":
        line = series[f"{level}, fitted"]
        points = [["price", "site"], *([price, level] for price in line.x.tolist())]
        np.testing.assert_allclose(line.y, model.predict(points)["Fitted"])
        assert sorted(series[level].y) == sorted(row[3] for row in shop()[1:] if row[2] == level)
    assert len({series[level].look[:2] for level in ("north", "south", "west")}) == 3


def test_the_diagnostics_label_unusual_rows():
    plots = plots_of(fitted(DELIVERY).model).diagnostics()
    subjects = ["Fitted time", "Normal score", "Row", "Leverage", "cases", "distance"]
    assert [plot.x.title for plot in plots] == subjects
    assert {by_name(plot)["Unusual row"].labels for plot in plots} == {("10", "23")}
    worst = by_name(plots[4])["Unusual row"]
    assert (worst.x[0], worst.y[0]) == (30, pytest.approx(7.4197, abs=1e-4))


def test_equal_residuals_get_normal_scores_of_their_own():
    scores = by_name(plots_of(fitted(columns(x=[1, 1, 1, 1, 2, 2, 2, 2], y=[0, 0, 2, 2] * 2)).model).diagnostics()[1])[
        "Data"
    ].x
    assert len(set(scores)) == 8
    assert scores.sum() == pytest.approx(0, abs=1e-12)


def test_thinning_keeps_the_extreme_the_unusual_and_the_rare():
    random = np.random.default_rng(5)
    x, kind = random.normal(size=30_000), np.array(["common"] * 30_000)
    y = x + random.normal(size=30_000)
    y[12_345] += 9
    kind[777:779] = "rare"
    plots = plots_of(fitted(columns(x=x, kind=kind, y=y)).model)
    assert 2_000 < len(plots.shown) == len(set(plots.shown)) < 3_000
    assert {12_345, 777, x.argmin(), x.argmax(), y.argmin(), y.argmax()} <= set(plots.shown)
    assert f"{len(plots.shown):,} of the 30,000 rows" in plots.thinning_note


def test_charts_have_alt_text_titled_axes_and_a_true_copy_of_cells_that_a_reader_can_see():
    report = Report(fitted(shop(), terms="price + site"))
    [drawing] = report.parts("xl/drawings/drawing")
    assert [len(frame.get("descr")) > 30 for frame in drawing.iter("{*}cNvPr")] == [True] * 8
    for chart in report.charts:
        is_of_means = "Adjusted means" in "".join(chart.itertext())  # its upright axis has names, and needs no title
        assert len(chart.findall(".//{*}valAx/{*}title")) == 2 - is_of_means
        assert chart.find(".//{*}plotVisOnly").get("val") == "0"
        assert chart.find(".//{*}schemeClr") is None
        for reference in chart.iter("{*}numRef"):
            sheet, _, address = reference.findtext("{*}f").partition("!")
            cells = [cell for (cell,) in report.sheet[address]]
            assert sheet == "'Regression'"
            assert not report.sheet.row_dimensions[cells[0].row].hidden
            filled = [cell.value for cell in cells if cell.value is not None]  # a line has gaps
            assert [float(value.text) for value in reference.iter("{*}v")] == filled


@pytest.mark.parametrize("date1904", [False, True])
def test_dates_are_shown_as_dates(date1904):
    days = [date(2024, 1, 1) + timedelta(7 * step) for step in range(6)]
    chart = Report(fitted(columns(day=days, y=[3, 1, 4, 1, 5, 9]), date1904)).charts[0]
    assert chart.find(".//{*}valAx/{*}numFmt").get("formatCode") == "yyyy-mm-dd"
    assert chart.find("{*}date1904").get("val") == str(int(date1904))


@given(st.floats(-1e15, 1e15), st.floats(1e-12, 1e15))
def test_an_axis_holds_its_data_with_little_to_spare(low, span):
    high = low + max(span, 1e-9 * abs(low))
    scale = number_scale(low, high)
    assert scale.low <= low < high <= scale.high
    assert scale.high - scale.low < 2.5 * (high - low)
    assert (scale.high - scale.low) / scale.step < 12


def test_an_axis_has_labels_that_differ():
    assert number_scale(0.012, 0.019).number_format == "0.000"
    assert number_scale(1.0001e12, 1.0005e12).number_format.startswith("0.0000E+00")
    assert date_scale(45_000.25, 45_000.75).number_format == "yyyy-mm-dd hh:mm"


@pytest.mark.parametrize(("days", "shown", "months"), [(300, "mmm yyyy", 2), (900, "mmm yyyy", 6), (4400, "yyyy", 36)])
def test_a_long_date_axis_has_its_ticks_at_the_starts_of_months(days, shown, months):
    scale = date_scale(17_899, 17_899 + days)
    ticks = [date(1899, 12, 30) + timedelta(tick) for tick in np.arange(scale.low, scale.high, scale.step).tolist()]
    assert (scale.number_format, {tick.day < 9 for tick in ticks}) == (shown, {True})
    assert {(tick.month - 1) % min(months, 12) for tick in ticks} == {0}
