"""Response surfaces, blocks, Latin squares and mixtures; and which tables are taken for experiments."""

from itertools import product

import numpy as np
import openpyxl
import pytest
from numpy.testing import assert_allclose

import xlreg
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
from workbook_templates.data import MOULDING, MOULDING_SURFACE, PAY
from xlreg.examples import DELIVERY
from xlreg.files.book import open_book
from xlreg.files.new_workbook import zipped
from xlreg.results.glossary.comparisons import BEST_SETTINGS
from xlreg.tasks.experiment.planning.factors import read_factors
from xlreg.tasks.experiment.planning.offers import offers
from xlreg.tasks.experiment.planning.run_sheet import run_sheet
from xlreg.tasks.experiment.plots import contour_lines
from xlreg.tasks.experiment.report import analysis_of
from xlreg.tasks.offers import likeliest_task
from xlreg.tasks.run import fit_study, select

# Montgomery, Design and Analysis of Experiments: a central composite design for a chemical process.
CHEMICAL = {
    "Time": [80, 80, 90, 90, 85, 85, 85, 85, 85, 92.07, 77.93, 85, 85],
    "Temp": [170, 180, 170, 180, 175, 175, 175, 175, 175, 175, 175, 182.07, 167.93],
    "Yield": [76.5, 77, 78, 79.5, 79.9, 80.3, 80, 79.7, 79.8, 78.4, 75.6, 78.5, 77],
    "Viscosity": [62, 60, 66, 59, 72, 69, 68, 70, 71, 68, 71, 58, 57],
    "Weight": [2940, 3470, 3680, 3890, 3480, 3200, 3410, 3290, 3500, 3360, 3020, 3630, 3150],
}
# The same book: five formulations of a propellant, in a Latin square.
PROPELLANT = {
    "Row": np.repeat(range(1, 6), 5),
    "Operator": np.tile(range(1, 6), 5),
    "Recipe": [(row + column) % 5 + 1 for row in range(5) for column in range(5)],
    "Rate": [24, 20, 19, 24, 24, 17, 24, 30, 27, 36, 18, 38, 26, 27, 21, 26, 31, 26, 23, 22, 22, 30, 20, 29, 31],
}
# Cornell, Experiments with Mixtures: the stretch of yarn, from three polymers.
YARN = columns_of(
    [["A", "B", "C", "Stretch"]]
    + [
        [*blend, y]
        for blend, results in {
            (1, 0, 0): (11, 12.4),
            (0.5, 0.5, 0): (15, 14.8, 16.1),
            (0, 1, 0): (8.8, 10),
            (0, 0.5, 0.5): (10, 9.7, 11.8),
            (0, 0, 1): (16.8, 16),
            (0.5, 0, 0.5): (17.7, 16.4, 16.6),
        }.items()
        for y in results
    ]
)


def test_a_surface_leads_with_its_peak_and_its_contours():
    _, report = analysed(columns_of(MOULDING_SURFACE))
    assert report.summary.headline == "The highest strength is about 56.2, at temp = 223.1 and pressure = 76.45"
    assert report.summary.plot.title == "Contours of strength"


def test_a_contour_follows_its_height():
    x = np.linspace(-2, 2, 41)
    [circle] = contour_lines(x, x, x[:, None] ** 2 + x**2, 1.1)
    assert_allclose(np.hypot(*circle.T), 1.1**0.5, atol=0.002)
    assert_allclose(circle[0], circle[-1])


def test_a_composite_design_has_the_textbooks_coefficients_and_a_second_response_is_no_factor():
    model = analysed(CHEMICAL, y="Yield")[0].model
    assert dict(zip(model.names, model.coefficients.values, strict=True)) == pytest.approx(
        {"Intercept": 79.94, "Time": 0.995, "Temp": 0.515, "Time^2": -1.376, "Temp^2": -1.001, "Time:Temp": 0.25},
        abs=1e-3,
    )


@pytest.mark.parametrize("lost", range(13))
def test_a_composite_design_is_coded_by_its_corners_whichever_run_is_lost(lost):
    runs = without({name: CHEMICAL[name] for name in ("Time", "Temp", "Yield")}, lost)
    by_hand = runs | {"Time": (np.array(runs["Time"]) - 85) / 5, "Temp": (np.array(runs["Temp"]) - 175) / 5}
    expected = xlreg.fit(by_hand, "Yield", terms="quadratic(Time, Temp)").coef()["Coefficient"]
    assert_allclose(xlreg.fit(runs, "Yield", terms="quadratic(Time, Temp)", coded=True).coef()["Coefficient"], expected)
    assert effects_in(analysed(runs)[0])["Time"] == pytest.approx(2 * expected[1])


def test_data_that_is_no_design_is_coded_by_its_range():
    x = {"a": np.arange(12.0), "b": noise(12)}
    assert xlreg.fit(x, 2 * x["a"], coded=True).coef().cell("a", "Coefficient") == pytest.approx(11)


def test_several_responses_each_get_their_effects():
    study, report = analysed(CHEMICAL)
    assert list(study.model.values) == ["Time", "Temp"]
    assert {name.partition(":")[0] for name in effects_in(study)} == {"Yield", "Viscosity", "Weight"}
    assert "give a goal" in screen(report)


def test_the_shaded_region_is_where_every_limit_is_met():
    study, report = analysed(CHEMICAL, goal="Yield > 78.5; Viscosity 62 to 68; Weight < 3400")
    shade = report.summary.plot.series[0]
    assert shade.name == "Every limit is met"
    time, temp = shade.x[np.isfinite(shade.y)], shade.y[np.isfinite(shade.y)]
    fitted = [model.fitted_at({"Time": time, "Temp": temp}) for model in analysis_of(study).models]
    assert fitted[0].min() >= 78.5 and 62 <= fitted[1].min() <= fitted[1].max() <= 68 and fitted[2].max() <= 3400
    assert temp.min() < 172 and temp.max() > 176  # the book's two regions, on either side of the ridge of viscosity


def test_no_region_is_shaded_where_there_is_none():
    _, report = analysed(CHEMICAL, y="Yield", goal="Yield > 80; Viscosity < 60")
    assert report.summary.headline.startswith("No setting meets every limit")
    assert "Every limit is met" not in [series.name for series in report.summary.plot.series]


@pytest.mark.parametrize("names", [("Row", "Operator", "Recipe"), ("p", "q", "Recipe")])
def test_a_latin_square_has_the_textbooks_test(names):
    study, report = analysed(dict(zip([*names, "Rate"], PROPELLANT.values(), strict=True)))
    assert report.title.startswith("Latin square")
    assert (study.model.residual_df, effects_in(study, "p")["Recipe"]) == (12, pytest.approx(0.0025, abs=5e-5))


def test_a_latin_square_with_a_run_lost_is_still_one():
    assert analysed(without(PROPELLANT, 7))[0].model.residual_df == 11


def test_numbered_blocks_are_taken_out():
    treatment, block = np.array(list(product(range(1, 5), range(1, 4)))).T
    y = np.array([0, 4, -3, 1])[treatment - 1] + np.array([0, 20, -10])[block - 1] + noise(12)
    study, report = analysed({"Treatment": treatment, "Block": block, "y": y})
    assert report.summary.headline == "What moves y: Treatment"
    assert report.title.startswith("Randomised block design") and study.model.residual_df == 6
    assert study.answers[BEST_SETTINGS].cell("Fitted", "Highest") == pytest.approx(y[treatment == 2].mean())
    runs = {"Treatment": treatment, "Block": block}
    best = dict(xlreg.call("OPTIMUM", runs, y, "max", "terms", "factor(Treatment) + factor(Block)"))
    assert best["Fitted"] == pytest.approx(y[treatment == 2].mean()) and "average over Block" in best["Note"]


def test_crossed_categories_get_their_product_and_their_means():
    oven, flour, _ = zip(*product("pq", "rst", range(3)), strict=True)
    study, report = analysed({"oven": oven, "flour": flour, "y": noise(18)})
    assert study.model.options.terms == "oven + flour + oven:flour"
    assert "comparisons" in [section.title.key for section in report.sections]


def test_a_mixture_gets_scheffes_model_and_its_best_blend():
    study, report = analysed(YARN)
    assert_allclose(study.model.coefficients.values, [11.7, 9.4, 16.4, 19, 11.4, -9.6])
    assert report.summary.headline.startswith("The highest Stretch is about 17.4, at A = 0.294, B = 0 and C = 0.706")
    assert effects_in(study)["B"] < 0 < effects_in(study)["C"]
    assert first_plots(report)[1].title == "Stretch, as one part displaces the others"


@pytest.mark.parametrize(
    ("rows", "options"),
    [
        *((range(15), each) for each in ([], ["intercept", False], ["terms", "A + C"], ["terms", "quadratic(A, C)"])),
        *(([0, 1, 5, 6, 10, 11], each) for each in ([], ["intercept", False], ["terms", "A + C"])),
    ],
)
def test_a_mixture_is_never_told_to_raise_all_its_parts(rows, options):
    runs = {name: [values[row] for row in rows] for name, values in YARN.items()}
    best = dict(xlreg.call("OPTIMUM", runs, "Stretch", "max", *options))
    assert best["A"] + best["B"] + best["C"] == pytest.approx(1)


FACTORS = {
    "three numbers": ("A: 10 to 20; B: 1 to 3; C: 0.5 to 0.9", 24, 1),
    "in blocks": ("A: 10 to 20; B: 1 to 3; C: 0.5 to 0.9; D: 100 to 200", 32, 2),
    "with words": ("A: 10 to 20; B: 1 to 3; C: new or old", 30, 1),
    "many": ("; ".join(f"{name}: 1 to 3" for name in "ABCDEFGHJ"), 35, 1),
}


@pytest.mark.parametrize("case", FACTORS)
def test_every_run_sheet_that_is_offered_gets_its_model_once_it_is_filled_in(case, tmp_path):
    text, runs, blocks = FACTORS[case]
    factors, path = read_factors(text), tmp_path / "runs.xlsx"
    for plan in offers(factors, runs, blocks):
        path.write_bytes(zipped(run_sheet(plan, "Yield; Cost")))
        workbook = openpyxl.load_workbook(path)
        header, *rows = workbook.active.iter_rows()
        place = [cell.value for cell in header].index("Yield")
        for row, error in zip(rows, noise(len(rows), 0.05), strict=True):
            row[place].value, row[place + 1].value = row[1].value / factors[0].high * 20 + error, row[2].value - error
        workbook.save(path)
        assert likeliest_task(open_book(path), {}) == "experiment" or plan.runs < 7, plan.title
        study = fit_study(select(open_book(path), {"task": "experiment"}))
        assert [data.y.name for data in study.responses] == ["Yield", "Cost"], plan.title
        assert list(study.model.values) == [factor.name for factor in factors] + ["Block"] * (blocks > 1), plan.title
        assert not study.model.dependencies, plan.title
        assert ("B^2" in study.model.names) == ("peak" in plan.description), plan.title
        expected = 20 * (1 - factors[0].low / factors[0].high)
        assert effects_in(study)["Yield: A"] == pytest.approx(expected, abs=0.2), plan.title


FLAGS = np.random.default_rng(0).integers(0, 2, (3, 64))
STORES, YEARS = zip(*product("pqrs", (2021, 2022, 2023)), strict=True)
GRID = {"dose": np.tile([1.0, 2, 3], 3), "y": np.arange(9) + noise(9)}


@pytest.mark.parametrize(
    ("columns", "is_experiment"),
    [
        *((each, True) for each in (columns_of(MOULDING), without(columns_of(MOULDING), 5), CHEMICAL, YARN)),
        (planned("A: 1 to 2; B: 1 to 2; C: 1 to 2", "box-behnken") | {"y": noise(15)}, True),
        ({"heat": np.repeat([1, 2, 3], 3)} | GRID, True),
        ({"period": np.repeat([2021, 2022, 2023], 3)} | GRID, False),
        ({"Subject": np.repeat([1, 2, 3], 3)} | GRID, False),
        ({"conc": np.tile(2.0 ** np.arange(6), 4), "state": np.repeat([*"pq"], 12), "y": noise(24)}, False),
        (columns_of(DELIVERY), False),
        (columns_of(PAY), False),
        ({"a": FLAGS[0], "b": FLAGS[1], "c": FLAGS[2], "y": noise(64)}, False),
        ({"store": STORES, "year": YEARS, "y": noise(12)}, False),
        ({"week": np.arange(1, 9), "a": corners(3)[0], "b": corners(3)[1], "y": noise(8)}, False),
    ],
)
def test_only_planned_runs_preselect_the_task(columns, is_experiment):
    assert (likeliest_task(book_of(columns), {}) == "experiment") == is_experiment


def test_a_factor_that_was_set_once_for_each_whole_plot_is_tested_against_their_scatter():
    plots, (inner, _, outer, *_) = np.repeat(np.arange(1, 9), 4), corners(5)
    y = noise(8, 3).repeat(4) + 2 * inner + noise(32, seed=2)
    model = analysed({"Whole plot": plots, "oven": outer, "time": inner, "y": y})[0].model
    by_plots = xlreg.fit({"oven": outer[::4]}, y.reshape(8, 4).mean(axis=1)).coef()
    assert model.p[model.names.index("oven")] == pytest.approx(by_plots.cell("oven", "p"), rel=1e-3)
    named_so = analysed({"Main plot": outer, "time": inner, "y": y})[0].model
    assert named_so.options.random is None and "Main plot" in named_so.names


def test_a_factor_that_the_blocks_determine_gets_the_plain_report():
    subjects = np.repeat(list("ABCDEF"), 4)
    columns = {"Subject": subjects, "Sex": np.where(subjects < "D", "female", "male"), "Reach": 20 + noise(24)}
    _, report = analysed(columns)
    assert "The data cannot tell the effect of Sex from the rest of the model." in report.summary.sentences


@pytest.mark.parametrize("intercept", [True, False])
def test_terms_with_a_factor_that_never_varies_are_told_in_the_plain_sentences(intercept):
    heat = np.resize([10.0, 20.0], 12)
    columns = {"Oven": np.full(12, "A"), "Heat": heat, "y": heat + noise(12)}
    _, report = analysed(columns, terms="Oven*Heat", intercept=intercept)
    assert any(each.startswith("Each rise of 1 in Heat goes with a rise of") for each in report.summary.sentences)
