import json

import numpy as np
import openpyxl
import pytest

import xlreg
from tests.needs import shared
from workbook_templates.data import PAY
from xlreg.files.book import open_book
from xlreg.hosts.cli.main import main
from xlreg.options import TASKS
from xlreg.tasks.offers import likeliest_task, offer

NOISE = np.random.default_rng(5).normal(0, 1, 200)
# Dearer stores sell more, but in each store a higher price sells less.
STORES = [["Store", "Price", "Units"]] + [
    [f"S{store}", 5 * store + step, 40 * store + 60 - 3 * step + NOISE[8 * store + step]]
    for store in range(4)
    for step in range(8)
]
METHODS = [["Sample", "Method 1", "Method 2"]] + [[f"P{at}", 2 + at, 2.3 + at + NOISE[at] / 9] for at in range(20)]
SKEWED = [["body", "brain"], *([2.0**at, 9 * 1.6**at] for at in range(12))]


def test_each_group_has_its_own_figures_and_no_pooled_fit_is_shown(saved):
    outcome = xlreg.report(saved(STORES), group="Store")
    own = xlreg.fit([row[1:] for row in STORES[:9]], "Units")
    first = outcome.answers["groups"].rows[0]
    assert (first["Group"], first["Price"]) == ("S0", pytest.approx(own.coef().cell("Price", "Coefficient")))
    assert "The slope of Price is negative in all 4." in outcome.sentences
    pooled = xlreg.call("SLOPE", [row[1] for row in STORES[1:]], [row[2] for row in STORES[1:]])
    numbers = [cell for row in openpyxl.load_workbook(outcome.output)["Regression"].values for cell in row]
    assert pooled > 0 and not outcome.coefficients and pytest.approx(pooled) not in numbers


def test_a_group_that_cannot_be_fitted_costs_only_its_row(saved):
    rows = (
        xlreg.report(saved([*STORES, ["Tiny", 3, 50], ["Empty", 3, ""]]), group="Store", dry_run=True)
        .answers["groups"]
        .rows
    )
    notes = {row["Group"]: row["Note"] for row in rows}
    assert "Too few rows" in notes["Tiny"] and "no complete row" in notes["Empty"]
    assert sum(row["Checks"] in ("OK", "Caution", "Problem") for row in rows) == 4


def test_a_new_point_is_predicted_by_the_group_that_it_names(saved):
    points = [["Store", "Price"], ["s2", 12], ["S0", 3]]
    rows = xlreg.report(saved(STORES), group="Store", predict=points, dry_run=True).predictions
    own = xlreg.fit([STORES[0][1:], *(row[1:] for row in STORES[17:25])], "Units").predict([12])["Fitted"][0]
    assert {row["Store"]: row["Fitted"] for row in rows}["S2"] == pytest.approx(own) and len(rows) == 2
    outcome = xlreg.report(saved(STORES), group="Store", predict=[*points, ["S9", 1]], dry_run=True)
    assert outcome.predictions == rows and '"S9" have no answer' in outcome.answers["groups"].notes[0]


@pytest.mark.parametrize("y", ["a; b", "B:C"])
def test_several_columns_of_y_each_get_a_fit(saved, y):
    rows = [
        ["market", "a", "b"],
        *([x, 2 * x + NOISE[at], 5 - x + NOISE[-at]] for at, x in enumerate(NOISE[50:80] * 9)),
    ]
    table = xlreg.report(saved(rows), y=y, dry_run=True).answers["groups"].rows
    assert {row["Response"]: row["market"] for row in table} == pytest.approx({"a": 2, "b": -1}, abs=0.1)


def test_a_comparison_leads_with_its_means_and_pairs(saved):
    outcome = xlreg.report(saved(PAY), task="compare", between="grade", dry_run=True)
    model = xlreg.fit(PAY, "pay")
    assert [row["Mean"] for row in outcome.answers["means"].rows] == pytest.approx(model.means("grade")["Mean"])
    assert [row["p"] for row in outcome.answers["pairs"].rows] == pytest.approx(model.pairs("grade")["p"])
    assert (
        outcome.headline == "pay differs by grade: its mean is highest for Lead, and lowest for Analyst, like for like"
    )


def test_no_headline_names_a_chance_gap_or_a_group_of_one_row(saved):
    alike = [["lot", "y"], *(["abc"[at % 3], NOISE[at]] for at in range(30))]
    assert xlreg.report(saved(alike), task="compare", dry_run=True).headline.startswith("Chance could explain")
    assert xlreg.report(saved([*alike, ["d", 9]]), task="compare", dry_run=True).headline == "y differs by lot"


def test_numbers_that_repeat_are_the_groups_to_compare(saved):
    rows = [["dose", "y"], *([(0, 10, 20)[at % 3], 4 * (at % 3 == 1) + NOISE[at]] for at in range(18))]
    outcome = xlreg.report(saved(rows), task="compare", control="0", dry_run=True)
    assert [row["Pair"] for row in outcome.answers["pairs"].rows] == ["10 - 0", "20 - 0"]


def test_an_agreement_leads_with_the_bias_and_its_interval(saved):
    outcome = xlreg.report(saved(METHODS), task="agreement", dry_run=True)
    assert "higher than Method 1" in outcome.headline and "95% interval" in outcome.sentences[0]
    unbiased = [METHODS[0], *([name, x, x + NOISE[at] / 9] for at, (name, x, _) in enumerate(METHODS[1:]))]
    assert "no clear bias" in xlreg.report(saved(unbiased), task="agreement", dry_run=True).headline


@pytest.mark.parametrize(
    ("rows", "task"), [(PAY, "compare"), (METHODS, "agreement"), (STORES, "explain"), (SKEWED, "explain")]
)
def test_a_guess_only_preselects_or_suggests(saved, rows, task):
    path = saved(rows)
    assert likeliest_task(open_book(path), {}) == task
    outcome = xlreg.report(path, dry_run=True)
    assert outcome.coefficients == xlreg.report(path, task="explain", dry_run=True).coefficients
    assert any("another question" in note for note in outcome.notes) == (task != "explain")


@pytest.mark.parametrize("task", TASKS)
@pytest.mark.parametrize("rows", [STORES, [["Only"], ["words"]]])
def test_every_task_makes_an_offer_whatever_the_sheet(saved, task, rows):
    made = offer(open_book(saved(rows)), {}, task)
    assert 2 <= len(made.inputs) <= 4 and bool(made.selection) != bool(made.refusal)


def test_a_refusal_gives_flags_that_cure_it(saved, capsys):
    path = str(saved([[*row, row[2] if isinstance(row[2], float) else "Method 3"] for row in METHODS]))
    command = ["report", path, "--task", "agreement", "-y", "Method 3", "--dry-run", "--json"]
    assert main(command) == 1
    printed = capsys.readouterr()
    choice = json.loads(printed.out)["choices"][0]
    assert '-x "Method 1"' in printed.err and main([*command, *choice["flags"]]) == 0


def test_rows_carry_their_labels(saved):
    rows = [["Customer", "x", "y"], *([f"Firm {at}", at, at + NOISE[at] + 20 * (at == 7)] for at in range(20))]
    sheet = openpyxl.load_workbook(xlreg.report(saved(rows)).output)["Regression"]
    assert [row[:2] for row in sheet.values].count(("Firm 7", 9)) == 2  # among the unusual rows, and the residuals


def test_fitted_stands_level_with_the_data():
    rows = [["g", "x", "y"], *(["ab"[at % 2], at, at + NOISE[at]] for at in range(12))]
    rows += [["b", 20, None], ["new", 3, None], ["a", None, 4]]
    column, model = xlreg.call("FITTED", rows, "y"), xlreg.fit(rows, "y")
    assert len(column) == len(rows) and column[0] == ["Fitted"] and column[-2:] == [[""], [""]]
    assert [cell for (cell,) in column[1:13]] == pytest.approx(model.residuals()["Fitted"][:12])
    assert column[13] == pytest.approx(model.predict([["g", "x"], ["b", 20]])["Fitted"])
    assert len(xlreg.call("FITTED", [1, 2, 3, 4], [2, 4, 5, 9])) == 4


def test_years_of_school_are_an_amount(saved):
    rows = [["School", "Wage"], *([8 + at % 9, at % 9 + NOISE[at]] for at in range(45))]
    assert list(xlreg.report(saved(rows), dry_run=True).coefficients) == ["Intercept", "School"]


def test_a_plate_that_is_no_table_is_offered_its_task():
    with pytest.raises(xlreg.XlregError) as refusal:
        xlreg.report(shared("data/untidy/plate.csv"), dry_run=True)
    assert refusal.value.choices[0].options == {"task": "calibrate"}


STABILITY = [["Product", "Batch", "Month", "Assay", "Dissolved"]] + [
    [product, batch, month, 100 - rate * month + NOISE[at] / 9, 99 - month / 9 + NOISE[-at] / 9]
    for at, (product, rate, batch, month) in enumerate(
        (product, rate + (batch == "B") / 9, batch, month)
        for product, rate in (("Tablet", 0.2), ("Syrup", 0.4))
        for batch in "AB"
        for month in range(0, 15, 3)
    )
]


@pytest.mark.parametrize(
    ("rows", "asked", "label"),
    [
        (STABILITY, {"y": "Assay", "group": "Product"}, "Tablet"),
        ([row[1:] for row in STABILITY[:11]], {"y": "Assay; Dissolved"}, "Assay"),
    ],
)
def test_each_product_and_each_attribute_has_a_shelf_life_from_its_own_batches(saved, rows, asked, label):
    batch, month, assay = (list(column) for column in list(zip(*STABILITY[:11], strict=True))[1:4])
    expected = xlreg.call("SHELFLIFE", month, assay, batch, 95)[-1][-1]
    table = xlreg.report(saved(rows), task="shelf life", limit=95, dry_run=True, **asked).answers["groups"].rows
    assert {row["Group"]: row["Shelf life"] for row in table}[label] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("asked", "task"),
    [({"limit": 0}, "shelf life"), ({"goal": 0.0}, "experiment"), ({"agreement": False, "limit": ""}, "explain")],
)
def test_a_question_implies_its_task_even_if_its_value_is_zero(saved, asked, task):
    assert likeliest_task(open_book(saved(SKEWED[:4])), asked) == task


def test_a_series_whose_periods_are_only_labels_is_offered_a_forecast(saved):
    path = saved([["Quarter", "Sales"], *([f"Q{at % 4 + 1}_{19 + at // 4}", 90 + at + NOISE[at]] for at in range(16))])
    assert likeliest_task(open_book(path), {}) == "forecast"
    with pytest.raises(xlreg.XlregError) as caught:
        xlreg.report(path)
    assert caught.value.choices[0].options == {"task": "forecast"}


@pytest.mark.parametrize("label", [str, lambda store: int(store[1:])])
def test_the_group_cannot_be_a_term_too_and_the_cure_is_one_fit(saved, label):
    path = saved([STORES[0], *([label(store), *rest] for store, *rest in STORES[1:])])
    with pytest.raises(xlreg.XlregError, match="within which it never varies") as refused:
        xlreg.report(path, y="Units", terms="Store*Price", group="Store")
    assert xlreg.report(path, y="Units", terms="Store*Price", **refused.value.choices[0].options).coefficients
