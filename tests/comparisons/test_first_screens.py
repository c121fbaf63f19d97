from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose

import xlreg
from tests.comparisons.studies import columns_of, corners, noise, reported, staff
from xlreg.checks import card_of
from xlreg.examples import DELIVERY
from xlreg.examples.comparisons import MOULDING, MOULDING_SURFACE, PAY
from xlreg.options import Questions
from xlreg.results.glossary.comparisons import FACTOR_EFFECTS
from xlreg.results.report import Charts
from xlreg.tasks.experiment.contours import contour_lines

FACTORIAL, SURFACE = columns_of(MOULDING), columns_of(MOULDING_SURFACE)
A, B, C = corners(3)


def titles(report):
    return [section.title.key for section in report.sections]


def first_plots(report):
    below = (plot for block in report.summary.below if isinstance(block, Charts) for plot in block.plots)
    return [plot.title for plot in (report.summary.plot, *below)]


def as_likeliest(data, **options):
    """With the task that a host would preselect."""
    study = reported(data, **options)[0]
    is_suggested = any('"experiment"' in note for note in study.notes)
    return reported(data, Questions(task="experiment" if is_suggested else "explain"), **options)


def test_a_factorial_leads_with_its_effects_in_order_of_size():
    study, report = as_likeliest(FACTORIAL)
    effects, (temp, y) = study.answers[FACTOR_EFFECTS], (np.array(FACTORIAL[name]) for name in ("temp", "strength"))
    assert study.model.inference.by_lenth and "two-level factorial" in study.notes[0]
    assert effects["Term"][:4] == ["temp", "pressure", "temp:pressure", "gate"]
    assert effects["Effect"][0] == pytest.approx(y[temp == 225].mean() - y[temp == 195].mean())
    assert first_plots(report)[1:] == ["Main effects", "Interaction of temp and pressure"]
    assert "residuals" not in titles(report)


def test_a_surface_leads_with_its_peak_and_its_contours():
    _, report = as_likeliest(SURFACE)
    assert report.summary.headline == "The highest strength is about 56.2, at temp = 223.1 and pressure = 76.45"
    assert first_plots(report)[0] == "Contours of strength"


def test_a_contour_follows_its_height():
    x = np.linspace(-2, 2, 41)
    [circle] = contour_lines(x, x, x[:, None] ** 2 + x**2, 1.1)
    assert_allclose(np.hypot(*circle.T), 1.1**0.5, atol=0.002)
    assert_allclose(circle[0], circle[-1])


def test_aliases_are_named():
    study, report = as_likeliest({"a": A, "b": B, "c": C, "d": -A * B * C, "y": 3 * A + 2 * A * B + noise(8, 0.1)})
    assert study.answers[FACTOR_EFFECTS]["Aliased with"][:2] == ["-b:c:d", "-c:d"]
    assert any("cannot tell a:b from c:d" in sentence for sentence in report.summary.sentences)


def test_words_for_settings_give_the_same_effects():
    y = 3 * A + 2 * A * B + C + noise(8, 0.1)
    numbers, words = (
        as_likeliest({"a": a, "b": b, "c": C, "y": y})[0].answers[FACTOR_EFFECTS]
        for a, b in ((A, B), (np.where(A > 0, "High", "Low"), np.where(B > 0, "steel", "brass")))
    )
    assert_allclose([words["Effect"], words["p"]], [numbers["Effect"], numbers["p"]], rtol=1e-8)


def test_runs_at_the_centre_show_curvature():
    data = {name: np.append(values, [0] * 4) for name, values in zip("abc", (A, B, C), strict=True)}
    study, _ = as_likeliest(data | {"y": np.append(10 + 3 * A, [14] * 4) + noise(12, 0.01)})
    assert study.answers[FACTOR_EFFECTS].cell("Curvature", "Effect") == pytest.approx(-4, abs=0.05)
    assert all(finding.result != "Problem" for finding in card_of(study.model).values())


def test_a_design_survives_shuffling_a_run_order_and_a_lost_response():
    order = np.random.default_rng(0).permutation(16)
    data = {"turn": order + 1} | {name: np.array(values, float)[order] for name, values in FACTORIAL.items()}
    assert_allclose(*(as_likeliest(each)[0].answers[FACTOR_EFFECTS]["Effect"][:4] for each in (data, FACTORIAL)))
    data["strength"][3] = np.nan
    study, _ = as_likeliest(data)
    assert (study.model.residual_df, study.answers[FACTOR_EFFECTS]["Term"][0]) == (4, "temp")


def test_two_by_two_keeps_its_model_but_shows_its_product():
    study, _ = as_likeliest({"a": A, "b": B, "y": 3 * A + 2 * A * B + noise(8, 0.01)})
    assert study.model.names == ["Intercept", "a", "b"]
    assert study.answers[FACTOR_EFFECTS].cell("a:b", "Effect") == pytest.approx(4, abs=0.05)


def test_crossed_categories_get_their_product_and_their_means():
    oven, flour, _ = zip(*product("pq", "rst", range(3)), strict=True)
    study, report = as_likeliest({"oven": oven, "flour": flour, "y": noise(18)})
    assert study.model.options.terms == "oven*flour"
    assert "comparisons" in titles(report)


FLAGS = np.random.default_rng(0).integers(0, 2, (3, 64))
STORES, YEARS = zip(*product("pqrs", (2021, 2022, 2023)), strict=True)


@pytest.mark.parametrize(
    "data",
    [
        columns_of(DELIVERY),
        columns_of(PAY),
        {"a": FLAGS[0], "b": FLAGS[1], "c": FLAGS[2], "y": noise(64)},
        {"store": STORES, "year": YEARS, "y": noise(12)},
        {"week": np.arange(1, 9), "a": A, "b": B, "y": noise(8)},
    ],
)
def test_observed_data_is_no_design(data):
    study, _ = as_likeliest(data)
    assert (study.model.options.terms, study.answers) == (None, {})


@pytest.mark.parametrize("options", [{"terms": "temp + gate"}, {"errors": "HC3"}, {"intercept": False}])
def test_the_users_own_options_stand(options):
    study, _ = as_likeliest(FACTORIAL, **options)
    assert (study.model.options.terms, study.model.options.coded) == (options.get("terms"), False)


def test_a_pay_study_leads_with_adjusted_means_in_order_of_importance():
    _, report = reported(columns_of(PAY))
    plot, means = report.summary.plot, xlreg.fit(PAY, "pay").means("grade")
    assert plot.y.levels[::-1][:3] == ("grade: Lead", "grade: Senior", "grade: Analyst")
    series = {each.name: each for each in plot.series}
    assert_allclose(series["Adjusted mean"].x[:3], sorted(means["Mean"], reverse=True))
    assert series["Importance"].labels == ("64%", "29%", "7%")
    assert any(note.startswith("The equation: pay = ") for table in report.tables() for note in table.notes)


def test_other_jobs_and_models_keep_their_first_screens():
    data = staff()
    assert not {"comparisons", "importance"} & {*titles(reported(data, Questions(validate=10))[1])}
    assert not {"comparisons", "importance"} & {*titles(reported({"x": data["years"], "y": data["pay"]})[1])}
    _, report = reported(data | {"pay": np.where(data["pay"] + noise(90, 8) > 50, "yes", "no")})
    assert report.summary.plot.title.startswith("Odds ratios") and "comparisons" in titles(report)


def test_a_sound_design_is_not_told_to_gather_more_rows():
    a, b, c = np.hstack([corners(3), np.zeros((3, 4))])
    y = 50 + 5 * a + 3 * b + 2 * a * b + noise(12)
    report = as_likeliest({"a": a, "b": b, "c": c, "y": y})[1]
    assert report.summary.sentences[-1] == "The checks found nothing to worry about."
    assert not any("Gather" in finding.advice for finding in report.card.values())
    observed = as_likeliest({"a": a + noise(12)[::-1] / 10, "b": b, "c": c, "y": y}, terms="a*b*c")[1]
    assert any("Gather more rows" in finding.advice for finding in observed.card.values())


@pytest.mark.parametrize(("name", "start"), [("period", 2021.0), ("Subject", 1.0)])
def test_a_balanced_panel_is_no_design(name, start):
    data = {name: start + np.repeat([0, 1, 2], 3), "dose": np.tile([1.0, 2, 3], 3), "y": np.arange(9) + noise(9)}
    assert as_likeliest(data)[1].title.startswith("Regression of")
    assert as_likeliest({"heat": data[name] % 10, "dose": data["dose"], "y": data["y"]})[1].title.startswith("Response")


def test_a_square_with_three_centre_runs_is_weak_but_no_problem():
    a, b = np.hstack([corners(2), np.zeros((2, 3))])
    card = as_likeliest({"a": a, "b": b, "y": 50 + 5 * a + 3 * b + noise(7)})[1].card
    assert [(check.label, each.result) for check, each in card.items() if each.severity] == [("Sample size", "Caution")]
