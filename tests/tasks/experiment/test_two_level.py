"""Factorials and fractions, as they were planned and as they were really run."""

from datetime import date

import numpy as np
import pytest
from numpy.testing import assert_allclose

from tests.tasks.experiment.experiments import (
    analysed,
    book_of,
    columns_of,
    corners,
    effects_in,
    first_plots,
    noise,
    planned,
    screen,
    without,
)
from workbook_templates.data import MOULDING
from xlreg.errors import XlregError
from xlreg.files.evaluate import evaluate
from xlreg.results.glossary.comparisons import BEST_SETTINGS
from xlreg.results.glossary.diagnosis import SAMPLE_SIZE
from xlreg.results.glossary.titles import GROUPS
from xlreg.tasks.experiment.report import analysis_of
from xlreg.tasks.run import fit_study, select

FACTORIAL = columns_of(MOULDING)
A, B, C = corners(3)

# Montgomery, Design and Analysis of Experiments: the half fraction of the filtration experiment.
HALF = {"A": A, "B": B, "C": C, "D": A * B * C, "Rate": [45, 100, 45, 65, 75, 60, 80, 96]}
# Box, Hunter and Hunter, Statistics for Experimenters: the half fraction of the reactor experiment.
REACTOR = dict(zip(["Feed", "Catalyst", "Stir", "Temp"], corners(4), strict=True)) | {
    "Conc": corners(4).prod(axis=0),
    "Reacted": [56, 53, 63, 65, 53, 55, 67, 61, 69, 45, 78, 93, 49, 60, 95, 82],
}
REACTOR_EFFECTS = {"Catalyst": 20.5, "Temp": 12.25, "Catalyst:Temp": 10.75, "Temp:Conc": -9.5, "Conc": -6.25}


def test_a_factorial_leads_with_its_effects_in_order_of_size():
    study, report = analysed(FACTORIAL)
    effects, (temp, y) = effects_in(study), (np.array(FACTORIAL[name]) for name in ("temp", "strength"))
    assert report.summary.headline == "What moves strength: temp, pressure, temp:pressure and gate"
    assert study.model.inference.by_lenth
    assert effects["temp"] == pytest.approx(y[temp == 225].mean() - y[temp == 195].mean())
    assert [plot.title for plot in first_plots(report)[1:]] == ["Main effects", "Interaction of temp and pressure"]
    assert "residuals" not in [section.title.key for section in report.sections]


def test_the_reactor_has_its_published_effects_and_resolution():
    study, report = analysed(REACTOR)
    assert dict(list(effects_in(study).items())[:5]) == pytest.approx(REACTOR_EFFECTS)
    assert "half fraction of resolution V in 5 factors" in screen(report)


@pytest.mark.parametrize("lost", range(16))
def test_a_saturated_fraction_keeps_its_large_effects_whichever_run_is_lost(lost):
    study, report = analysed(without(REACTOR, lost))
    effects, chances = effects_in(study), effects_in(study, "p")
    assert {name: effects[name] for name in REACTOR_EFFECTS} == pytest.approx(REACTOR_EFFECTS, abs=1.6)
    assert all(chances[name] < 0.05 for name in list(REACTOR_EFFECTS)[:3])
    assert "less 1 of its 16 corners" in screen(report)


@pytest.mark.parametrize("mark", [None, "lost", "broke in the mould"])
def test_a_lost_result_is_a_deleted_row(mark):
    marked = FACTORIAL | {"strength": [mark if row == 3 else y for row, y in enumerate(FACTORIAL["strength"])]}
    study, _ = analysed(marked)
    assert effects_in(study) == pytest.approx(effects_in(analysed(without(FACTORIAL, 3))[0]))
    assert list(effects_in(study))[:3] == ["temp", "pressure", "temp:pressure"]
    assert any(f'"{mark}" in row 5' in note for note in study.notes) == bool(mark)


def test_a_slip_of_the_finger_is_no_lost_result():
    with pytest.raises(XlregError, match=r"4o\.1"):
        analysed(FACTORIAL | {"strength": ["4o.1", *FACTORIAL["strength"][1:]]})


@pytest.mark.parametrize("misses", [[2.5, *[0] * 15], noise(16, 0.8).round(1)])
def test_settings_that_were_slightly_missed_keep_the_model(misses):
    study, report = analysed(FACTORIAL | {"temp": np.add(FACTORIAL["temp"], misses)})
    assert report.summary.headline == "What moves strength: temp, pressure, temp:pressure and gate"
    assert effects_in(study)["temp"] == pytest.approx(8.725, abs=0.4)
    assert np.isfinite(study.model.coefficients.errors).all()


def test_lenths_failure_is_told_and_the_reduced_model_is_one_choice():
    _, report = analysed(HALF)
    assert report.summary.headline.startswith("5 of 7 effects on Rate are large")
    assert report.summary.plot.title == "Half-normal plot of the effects"
    finding = report.card[SAMPLE_SIZE]
    assert finding.result == "Problem" and "Lenth" in finding.evidence
    study, reduced = analysed(HALF, **finding.remedy.options)
    assert max(effects_in(study, "p").values()) < 0.01
    assert sorted(effects_in(study).values()) == pytest.approx([-18.5, 14, 16.5, 19, 19])
    assert "cannot tell" in screen(reduced) and "resolution IV in 4 factors" in screen(reduced)


def test_noise_is_seldom_taken_for_effects():
    studies = (fit_study(select(book_of(HALF | {"Rate": noise(8, seed=n)}), {"task": "experiment"})) for n in range(40))
    headlines = [analysis_of(study).responses[0].is_sure for study in studies]
    assert sum(headlines) <= 3


@pytest.mark.parametrize("asked", [{"terms": "A*B"}, {"x": "A; B"}, {}])
def test_aliases_are_named_whatever_the_terms(asked):
    study, report = analysed({"A": A, "B": B, "C": C, "D": -A * B * C, "y": 3 * A + 2 * A * B + noise(8, 0.1)}, **asked)
    aliases = effects_in(study, "Aliased with")
    assert (aliases["A"], aliases["A:B"]) == ("-B:C:D", "-C:D")
    assert "cannot tell A:B from C:D" in screen(report)


def test_words_for_settings_give_the_same_effects():
    y = 3 * A + 2 * A * B + C + noise(8, 0.1)
    numbers, words = (
        analysed({"a": a, "b": b, "c": C, "y": y})[0]
        for a, b in ((A, B), (np.where(A > 0, "High", "Low"), np.where(B > 0, "steel", "brass")))
    )
    for column in "Effect", "p":
        assert effects_in(words, column) == pytest.approx(effects_in(numbers, column))


def test_runs_at_the_centre_show_curvature():
    data = {name: np.append(values, [0] * 4) for name, values in zip("abc", (A, B, C), strict=True)}
    study, report = analysed(data | {"y": np.append(10 + 3 * A, [14] * 4) + noise(12, 0.01)})
    assert effects_in(study)["Curvature"] == pytest.approx(-4, abs=0.05)
    assert all(finding.result != "Problem" for finding in report.card.values())
    assert "add runs along each axis" in screen(report)


def test_the_order_of_the_runs_is_no_factor():
    order = np.random.default_rng(0).permutation(16)
    data = {"turn": order + 1} | {name: np.array(values, float)[order] for name, values in FACTORIAL.items()}
    study, _ = analysed(data)
    assert_allclose(*(list(effects_in(each).values())[:4] for each in (study, analysed(FACTORIAL)[0])))
    assert any('"turn"' in note for note in study.notes)


def test_two_by_two_gets_its_product():
    study, _ = analysed({"a": A, "b": B, "y": 3 * A + 2 * A * B + noise(8, 0.01)})
    assert study.model.names == ["Intercept", "a", "b", "a:b"]


@pytest.mark.parametrize("lost", [(), (4,)])
def test_a_plackett_burman_design_gets_its_factors_alone(lost):
    runs = planned([[name, 1, 2] for name in "ABCDEFG"], "screening", "runs", 12)
    study, report = analysed(without(runs | {"y": 5 * runs["C"] + noise(12)}, *lost))
    assert study.model.names[1:] == list("ABCDEFG")
    assert report.summary.headline.startswith("What moves y: C")
    assert "partly mixed" in screen(report)


def test_blocks_take_the_place_of_the_product_that_they_hide_and_have_no_best_setting():
    runs = planned([[name, -1, 1] for name in "ABCD"], "factorial", "blocks", 4)
    shift = np.array([0, 9, -6, 3])[runs["Block"] - 1]
    plain, shifted = (analysed(runs | {"y": 5 * runs["A"] + noise(16) + each})[0] for each in (0, shift - 1.5))
    assert {**effects_in(shifted), "Block": 0} == pytest.approx({**effects_in(plain), "Block": 0})
    best = shifted.answers[BEST_SETTINGS]
    assert "Block" not in best["Statistic"]
    assert best.cell("Fitted", "Highest") == pytest.approx(plain.answers[BEST_SETTINGS].cell("Fitted", "Highest"))


@pytest.mark.parametrize("asked", [{"errors": "HC3"}, {"transform": "ln"}, {"terms": "ln(temp) + gate"}])
def test_the_users_own_options_stand(asked):
    study, _ = analysed(FACTORIAL, **asked)
    assert all(getattr(study.model.options, name) == value for name, value in asked.items())
    assert study.answers[BEST_SETTINGS].cell("temp", "Highest") == 225


def test_a_sound_design_is_not_told_to_gather_more_rows():
    a, b, c = np.hstack([corners(3), np.zeros((3, 4))])
    report = analysed({"a": a, "b": b, "c": c, "y": 50 + 5 * a + 3 * b + 2 * a * b + noise(12)})[1]
    assert not any(finding.severity for finding in report.card.values())


@pytest.mark.parametrize("result", [None, 5])
def test_a_factor_is_never_taken_for_results_that_are_not_there(result):
    with pytest.raises(XlregError, match='"strength" has no results'):
        analysed(FACTORIAL | {"strength": [result] * 16})


def test_the_date_of_a_run_is_neither_factor_nor_response():
    study, _ = analysed(FACTORIAL | {"Date": [date(2024, 1, 1 + run // 5) for run in range(16)]})
    assert effects_in(study) == pytest.approx(effects_in(analysed(FACTORIAL)[0]))


def test_each_group_gets_its_own_best_setting():
    sites = {name: values * 2 for name, values in FACTORIAL.items()} | {"site": ["a"] * 16 + ["b"] * 16}
    sites["strength"] = [*FACTORIAL["strength"], *(100 - y for y in FACTORIAL["strength"])]
    study, _ = analysed(sites, group="site", goal="max")
    assert study.answers[GROUPS]["temp"] == [225, 195]


def test_the_formula_gives_the_reports_own_setting():
    runs = FACTORIAL | {"cost": 3 * np.array(FACTORIAL["gate"]) + noise(16, 0.1)}
    study, report = analysed(runs, goal="strength max; cost < 8")
    in_cells = {row[0]: row[1] for row in evaluate(book_of(runs), report.formula)}
    assert 2 < in_cells["gate"] == pytest.approx(study.answers[BEST_SETTINGS].cell("gate"))
