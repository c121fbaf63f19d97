"""Seeded properties: clean tables are fitted whole, and a change to one column changes only what it should."""

import numpy as np
import pytest

import xlreg
from tests.one_sheet import CellsAtHand
from tests.reading.support import left_out, read, table
from xlreg.cells.area import Area
from xlreg.finding.find import find
from xlreg.reading.rules import read_dataset

WORDS = ["Average", "Good", "Sum 25", "total knee", "SD", "SE", "Max", "Mean Girls", "All Saints", "World", "Count"]
WORDS += ["Range", "Median", "Overall", "Total Recall", "average of 2 reads", "Min", "North", "N", "Summer"]
HEADERS = ["Hrs", "load", "t", "T", "Total", "Mean temp", "age", "n", "Score", "Error rate", "Week", "paid", "Size"]
NUMBERS = {
    "small whole numbers": lambda random, shape: random.integers(1, 10, shape),
    "smaller ones": lambda random, shape: random.integers(0, 5, shape),
    "signed": lambda random, shape: random.integers(-5, 6, shape),
    "measurements": lambda random, shape: random.normal(50, 15, shape).round(1),
    "skewed": lambda random, shape: random.lognormal(3, 0.8, shape).round(2),
}


def on_sheet(rows):
    return Area([list(column) for column in zip(*rows, strict=True)], left=1, sheet="Data")


def found(rows):
    selection = find(CellsAtHand(on_sheet(rows)), {})
    return read_dataset(selection.x, selection.y, selection.options)


def clean_tables(numbers, count):
    random = np.random.default_rng(10)
    for _ in range(count):
        height, width = random.choice([6, 6, 8, 12, 20]), random.integers(2, 5)
        values = numbers(random, (height, width)).astype(float)
        labels = random.choice(WORDS, height, replace=False) if random.random() < 0.5 else None
        if labels is None:
            labels = random.permutation(np.resize(random.choice(WORDS, 3, replace=False), height))
        names = random.choice(HEADERS, width, replace=False).tolist()
        yield [["kind", *names], *([str(label), *row] for label, row in zip(labels, values.tolist(), strict=True))]


def not_fitted_whole(tables):
    for rows in tables:
        try:
            if not read(rows, rows[0][-1]).used.all() or not read([row[1:] for row in rows], rows[0][-1]).used.all():
                yield rows
        except xlreg.XlregError:
            yield rows


@pytest.mark.parametrize("numbers", NUMBERS.values(), ids=NUMBERS)
def test_clean_tables_with_ordinary_words_for_labels_are_fitted_whole(numbers):
    assert list(not_fitted_whole(clean_tables(numbers, 40))) == []


@pytest.mark.system
@pytest.mark.parametrize("numbers", NUMBERS.values(), ids=NUMBERS)
def test_at_most_two_tables_in_a_thousand_have_a_total_by_chance(numbers):
    assert len(list(not_fitted_whole(clean_tables(numbers, 2000)))) <= 4


@pytest.mark.parametrize("numbers", [NUMBERS["measurements"], NUMBERS["skewed"]])
def test_a_report_takes_every_column_of_a_clean_table(numbers):
    for rows in clean_tables(numbers, 25):
        data = found(rows)
        assert ([name for name in data.predictors if name != "kind"], data.y.name) == (rows[0][1:-1], rows[0][-1])
        assert data.used.all()


@pytest.mark.parametrize("numbers", [NUMBERS["small whole numbers"], NUMBERS["measurements"], NUMBERS["skewed"]])
@pytest.mark.parametrize(("label", "statistic"), [("Total", np.sum), ("Average", np.mean)])
def test_real_totals_are_left_out(numbers, label, statistic):
    for rows in clean_tables(numbers, 20):
        rows = [rows[0], *([f"case {number}", *row[1:]] for number, row in enumerate(rows[1:]))]
        figures = statistic([row[1:] for row in rows[1:]], axis=0)
        if (figures % 0.5).any():  # a mean that is a round number in every column may well be data
            assert left_out(read([*rows, [label, *figures]], rows[0][-1])) == {"a totals row": [len(rows) + 1]}


def slopes(columns):
    data = found(table(**columns))
    assert data.used.all()
    cells = {variable.name: variable.values for variable in (*data.predictors.values(), data.y)}
    coefficients = xlreg.fit(cells, data.y.name).coef()
    return dict(zip(coefficients["Term"][1:], coefficients["Coefficient"][1:], strict=True))


@pytest.mark.parametrize("seed", range(8))
def test_a_change_to_one_column_changes_only_what_it_should(seed):
    random = np.random.default_rng(seed)
    a, b = np.arange(1.0, 11), random.integers(1, 9, 10).astype(float)
    y = (2 * a - b + random.normal(0, 2, 10)).round(2)
    plain = slopes({"a": a, "b": b, "out": y})
    name, scale, shift = (
        str(random.choice(HEADERS)),
        random.choice([0.001, 0.5, 12, 1e6]),
        random.choice([-1, 1999, 0.5]),
    )
    assert slopes({name: a, "b": b, "out": y}) == pytest.approx({name: plain["a"], "b": plain["b"]})
    assert slopes({"b": b, "a": a, "out": y}) == pytest.approx(plain)
    assert slopes({"a": a + shift, "b": b, "out": y}) == pytest.approx(plain)
    assert slopes({"a": a * scale, "b": b, "out": y}) == pytest.approx(plain | {"a": plain["a"] / scale})
    order = random.permutation(10)
    assert slopes({"a": a[order], "b": b[order], "out": y[order]}) == pytest.approx(plain)
