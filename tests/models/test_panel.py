import numpy as np
import pytest

import xlreg
from xlreg.errors import NA, XlregError

RANDOM = np.random.default_rng(4)
FIRM, YEAR = RANDOM.integers(0, 12, 90), RANDOM.integers(2001, 2007, 90)
COLUMNS = {
    "firm": FIRM,
    "year": YEAR,
    "region": np.array(["north", "south", "west"])[RANDOM.integers(0, 3, 90)],
    "a": RANDOM.normal(size=90) + FIRM / 4,
    "b": RANDOM.normal(size=90),
    "size": np.sqrt(FIRM) + 1e6,
    "w": RANDOM.uniform(0.5, 2, 90),
}
COLUMNS["mixed"] = 0.001 * COLUMNS["a"] + 1000 * np.sin(FIRM) + YEAR / 7
COLUMNS["y"] = 10 + COLUMNS["a"] + np.cos(FIRM) + YEAR % 2 + RANDOM.normal(size=90)
TABLE = [list(COLUMNS), *map(list, zip(*(each.tolist() for each in COLUMNS.values()), strict=True))]


def both(terms="a + b", absorb=("firm", "year"), table=TABLE, **options):
    listed = " + ".join([*(f"factor({name})" for name in absorb), terms])
    return xlreg.fit(table, "y", terms=terms, absorb=" + ".join(absorb), **options), xlreg.fit(
        table, "y", terms=listed, **options
    )


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"absorb": ("firm",)},
        {"absorb": ("year", "firm", "region")},
        {"weights": "w"},
        {"errors": "HC1"},
        {"errors": "HC3", "weights": "w"},
        {"transform": "ln", "terms": "poly(a,2) + region"},
        {"absorb": ("firm",), "cluster": "year"},
        {"absorb": ("firm",), "cluster": "year", "weights": "w"},
    ],
)
def test_it_is_the_fit_with_a_column_for_each_level(options):
    absorbed, listed = both(**options)
    table = absorbed.coef()
    for name in ("Coefficient", "Std error", "p"):
        assert table[name] == pytest.approx(listed.coef()[name][-len(table) :])
    for name in ("R-squared", "Adjusted R-squared", "Standard error", "PRESS", "AIC"):
        assert absorbed.value(name) == pytest.approx(listed.value(name))
    for name in ("Fitted", "Leverage", "Cook's D"):
        assert absorbed.residuals()[name] == pytest.approx(listed.residuals()[name])


def test_predictions_and_tests_on_held_out_rows_use_each_levels_effect():
    absorbed, listed = both()
    points = [["firm", "year", "a", "b"], [3, 2002, 0.5, 1], [7, 2006, -2, 0]]
    for name in ("Fitted", "CI lower", "PI upper"):
        assert absorbed.predict(points)[name] == pytest.approx(listed.predict(points)[name])
    assert absorbed.validate(9)["Test rows"] == pytest.approx(listed.validate(9)["Test rows"])


def test_within_r_squared():
    absorbed, listed = both()
    categories_alone = xlreg.fit(TABLE, "y", terms="factor(firm) + factor(year)")
    assert absorbed.value("Within R-squared") == pytest.approx(1 - listed.value("SSE") / categories_alone.value("SSE"))


def test_levels_inside_the_clusters_cost_nothing():
    absorbed, listed = both(cluster="firm")
    ratio = absorbed.coef()["Std error"][-1] / listed.coef()["Std error"][-1]
    assert ratio == pytest.approx(np.sqrt((90 - (2 + 1 + 5 + 11)) / (90 - (2 + 1 + 5))))


@pytest.mark.parametrize("lost", ["size", "mixed", "year"])
def test_a_predictor_that_the_categories_determine_has_no_coefficient(lost):
    table = xlreg.fit(TABLE, "y", terms=f"a + {lost} + b", absorb="firm + year").coef()
    assert table.cell(lost, "Coefficient") == NA
    assert table.cell("b", "Std error") == pytest.approx(both()[0].coef().cell("b", "Std error"))
    assert "absorbed firm and year" in table.notes[0]


def test_even_the_only_predictor():
    model = xlreg.fit(TABLE, "y", terms="size", absorb="firm")
    assert model.coef().cell("size", "Coefficient") == NA
    assert "size is determined exactly" in " ".join(model.explain())


def test_sets_that_no_row_links_each_cost_an_intercept_and_cannot_be_mixed():
    table = [TABLE[0], *([firm, year + 10 * (firm % 2), *rest] for firm, year, *rest in TABLE[1:])]
    absorbed, listed = both(table=table)
    assert absorbed.value("df") == listed.value("df") == 90 - 2 - (12 + 12 - 2)
    with pytest.raises(XlregError):
        absorbed.predict([["firm", "year", "a", "b"], [3, 2002, 0.5, 1]])


def test_each_group_absorbs_its_own_levels():
    groups = xlreg.call("REG.GROUPS", TABLE, "y", "region", "terms", "a", "absorb", "year")
    north = [TABLE[0], *(row for row in TABLE if row[2] == "north")]
    assert groups[1][groups[0].index("a")] == pytest.approx(xlreg.fit(north, "y", terms="a", absorb="year").slope())


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"absorb": "w"}, "fit every row"), ({"intercept": False}, "no meaning"), ({"model": "poisson"}, "no meaning")],
)
def test_refusals(options, cause):
    with pytest.raises(XlregError, match=cause):
        xlreg.fit(TABLE, "y", **{"terms": "a", "absorb": "firm"} | options)


def test_a_column_that_the_categories_determine_changes_no_other_sentence():
    firm, x = np.repeat(np.arange(10), 5), np.random.default_rng(0).normal(size=(2, 50))
    table = [["firm", "a", "size", "y"], *np.column_stack([firm, x[0], 2 * firm, x.sum(axis=0) + firm]).tolist()]
    with_size, without = (xlreg.fit(table, "y", absorb="firm", terms=terms).explain()[1] for terms in ("a + size", "a"))
    assert with_size == without


def test_a_row_that_is_alone_in_its_level_is_left_out_and_is_no_cluster():
    own = ["firm", "year", "a", "y"]
    rows = [[row[TABLE[0].index(name)] for name in own] for row in TABLE]
    # Firm 21 has two rows, but the one that is alone in its year leaves the other alone in the firm.
    lonely = [[20, 2001, 1.0, 9.0], [21, 2002, 2.0, 3.0], [21, 1990, 5.0, 4.0]]
    plain, padded = (xlreg.fit(each, "y", absorb="firm + year", cluster="firm") for each in (rows, rows + lonely))
    assert padded.coef().body() == plain.coef().body()
    assert padded.value("Rows left out") == 3
    assert "alone in its level of firm or year" in str(padded.receipt())


def test_errors_that_need_exact_leverages_are_refused_each_time(monkeypatch):
    monkeypatch.setattr("xlreg.limits.ABSORBED_LEVELS", 0)
    for _ in range(2):
        ((_, message),) = xlreg.call("COEF", TABLE, "y", "terms", "a", "absorb", "firm + year", "errors", "HC3")
        assert "HC3 errors are out of reach" in message


@pytest.mark.parametrize(("absorb", "terms"), [(("firm", "year"), "a + a:year"), (("firm",), "a + b:firm")])
def test_an_absorbed_column_may_be_a_number_in_the_terms_too(absorb, terms):
    absorbed, listed = both(terms, absorb)
    assert absorbed.model.fitted_at(absorbed.model.points) == pytest.approx(listed.model.fitted)
    assert np.ravel(absorbed.fitted()[1:]) == pytest.approx(listed.model.fitted)
    new_x = [row[:-1] for row in TABLE[:6]]
    assert absorbed.predict(new_x)["Fitted"] == pytest.approx(listed.predict(new_x)["Fitted"])


def test_a_spread_that_cannot_be_tested_is_not_called_equal():
    card = xlreg.fit(TABLE, "y", terms="region", absorb="region").check()
    assert card.cell("Equal spread", "Result") == "Not tested"


def test_the_card_may_drop_a_number_that_is_absorbed_too():
    finding = xlreg.fit(TABLE, "y", terms="a + year", absorb="year").check().cell("Collinearity", "Evidence")
    assert finding.endswith("Without year, nothing changes.")


def test_each_group_may_be_tested_though_its_column_is_absorbed_too():
    plain = ["y", 3, "terms", "a", "group", "region"]
    absorbed, alone = (xlreg.call("VALIDATE", TABLE, *plain, *more) for more in (["absorb", "region"], []))
    assert absorbed[1][:3] == alone[1][:3]
    assert {row[0] for row in absorbed[1:]} == {"north", "south", "west"}
