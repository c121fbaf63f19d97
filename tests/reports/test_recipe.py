import csv

import pytest

import xlreg
from tests.reports.reports import fitted, shop
from xlreg.files.book import open_book
from xlreg.files.evaluate import evaluate
from xlreg.reports.formula import formula, options_in_words

HEADER, *BODY = shop()
SHEETS = {
    "plain": [HEADER, *BODY],
    "units row": [["Survey"], [], HEADER, ["$", "m2", "", "$"], *BODY],
    "no header": BODY,
    "labels and a total": [
        ["shop", *HEADER],
        *([f"shop {number}", *row] for number, row in enumerate(BODY)),
        ["Total", 1, 2, "west", 3],
    ],
}


@pytest.mark.parametrize("sheet", SHEETS)
@pytest.mark.parametrize("options", [{}, {"transform": -0.5, "errors": "HC1", "exclude": [9, 12], "intercept": False}])
def test_the_formula_in_a_report_gives_its_coefficients(sheet, options, tmp_path):
    check_formula(SHEETS[sheet], tmp_path, **options)


@pytest.mark.parametrize("sheet", ["plain", "units row", "labels and a total"])
def test_the_formula_carries_terms_and_weights(sheet, tmp_path):
    check_formula(SHEETS[sheet], tmp_path, y="sales", terms='factor(site,"west") + price^2', weights="area")


def check_formula(rows, folder, **options):
    with (folder / "my shops.csv").open("w", newline="") as file:
        csv.writer(file).writerows(rows)
    outcome = xlreg.report(folder / "my shops.csv", **options)
    book = open_book(outcome.output)
    labels, texts = book.sheet("Regression").columns[:2]
    summary = evaluate(book, texts[list(labels).index("Formula")], "Regression")
    top = [row[0] for row in summary].index("Term") + 1
    again = [row[1] for row in summary[top : top + len(outcome.coefficients)]]
    assert again == pytest.approx(list(outcome.coefficients.values()), rel=1e-12)


def test_the_formula_is_as_one_would_type_it():
    model = fitted(shop(), terms="price + site", level=90, weights="1/y")
    options = '"terms", "price + site", "weights", "1/y", "level", 0.9'
    assert formula(model.model) == f"=REG.SUMMARY((Data!A1:A41,Data!C1:C41), Data!D1:D41, {options})"
    assert options_in_words(model.model) == ["terms: price + site", "weights: 1/y", "level: 0.9"]


def test_bare_values_have_no_formula():
    assert formula(xlreg.fit([1, 2, 3], [1, 3, 2]).model) == ""


def test_the_formula_leaves_out_one_replicate_as_the_report_does(tmp_path):
    rows = [
        ["dose", "Rep 1", "Rep 2"],
        *([dose, 2 * dose + dose % 3 / 9, 2 * dose + dose % 4 / 7] for dose in range(1, 9)),
    ]
    check_formula(rows, tmp_path, exclude="C4")
