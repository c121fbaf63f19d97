import numpy as np
import pytest
from scipy import optimize, stats

from tests.one_sheet import CellsAtHand
from tests.samples import refusal, sheet, spilled
from xlreg.cells.arrays import as_range
from xlreg.errors import NA, XlregError
from xlreg.results.card import OK, Finding
from xlreg.results.glossary import diagnosis
from xlreg.results.report import Source
from xlreg.tasks.compose import compose
from xlreg.tasks.run import fit_study, select

MONTHS, CODES = np.tile([0.0, 3, 6, 9, 12, 18], 3), np.repeat([0, 1, 2], 6)
ONES = np.eye(3)[CODES]
MISSES = np.resize([0.2, -0.3, 0.1, 0.1, -0.2, 0.1], 18)
POOLINGS = {
    "share one line": (101 - 0.25 * MONTHS, lambda t, ones: np.c_[t * 0 + 1, t]),
    "share one slope": (101 - CODES % 2 - 0.25 * MONTHS, lambda t, ones: np.c_[ones, t]),
    "its own line": (101 - (0.25 + CODES % 2 / 10) * MONTHS, lambda t, ones: np.c_[ones, ones * t[:, None]]),
}


def study(y):
    return sheet(Month=MONTHS, Batch=np.array([*"abc"])[CODES], Potency=y + MISSES)


def report(rows, **asked):
    return compose(fit_study(select(CellsAtHand(as_range(rows).areas[0]), asked)), Source(""))


@pytest.mark.parametrize("pooling", POOLINGS)
def test_the_life_ends_where_the_one_sided_limit_meets_the_limit(pooling):
    y, columns = POOLINGS[pooling]
    x = columns(MONTHS, ONES)
    b, (squares,), rank, _ = np.linalg.lstsq(x, y + MISSES)

    def bound(month):
        (at,) = columns(np.array([month]), np.eye(3)[[1]])
        return at @ b - stats.t.ppf(0.95, 18 - rank) * np.sqrt(
            squares / (18 - rank) * at @ np.linalg.solve(x.T @ x, at)
        )

    life = optimize.brentq(lambda month: bound(month) - 95, 0, 60)
    table = spilled("SHELFLIFE", study(y), "Potency", "Batch", 95)
    assert table["b"]["Shelf life"] == table["All batches"]["Shelf life"] == pytest.approx(life)
    summary = report(study(y), limit=95).summary
    assert summary.headline == f"The shelf life is {life:.3g} months" + (
        "" if "one line" in pooling else ", set by Batch b"
    )
    assert pooling in summary.sentences[0]
    assert {"a", "b", "c", "Limit"} <= {series.name for series in summary.plot.series}


def test_an_impurity_that_rises_is_the_mirror_of_a_result_that_falls():
    rows = study(POOLINGS["its own line"][0])
    rising = [rows[0], *([month, batch, 102 - y] for month, batch, y in rows[1:])]
    falls, rises = (
        spilled("SHELFLIFE", rows, "Potency", "Batch", 95),
        spilled("SHELFLIFE", rising, "Potency", "Batch", 7),
    )
    assert rises["b"] == pytest.approx(
        falls["b"] | {"Intercept": 102 - falls["b"]["Intercept"], "Slope": -falls["b"]["Slope"]}
    )


def test_a_limit_that_is_never_met_or_is_met_at_once():
    rows = study(POOLINGS["share one slope"][0])
    assert spilled("SHELFLIFE", rows, "Potency", "Batch", 105)["All batches"]["Shelf life"] == NA
    assert spilled("SHELFLIFE", rows, "Potency", "Batch", 100.2)["All batches"]["Shelf life"] == 0
    assert "at most 30" in " ".join(report(rows, limit=90).summary.sentences)


def test_batches_in_columns_and_numbered_batches_give_the_same():
    y = POOLINGS["share one slope"][0]
    wide = sheet(
        Month=MONTHS[:6], **{f"Lot {name}": own for name, own in zip("ABC", (y + MISSES).reshape(3, 6), strict=True)}
    )
    numbered = sheet(Lot=CODES + 1, Month=MONTHS, Potency=y + MISSES)
    lives = [next(iter(report(rows, limit=95).summary.figures.values())) for rows in (study(y), wide, numbered)]
    assert lives == pytest.approx([lives[0]] * 3)


def test_one_batch_needs_no_column():
    rows = sheet(Month=MONTHS[:6], Potency=101 - 0.25 * MONTHS[:6] + MISSES[:6])
    assert "one batch" in report(rows, limit=95).summary.sentences[0]


def test_what_has_no_shelf_life_is_refused():
    rows = study(POOLINGS["share one line"][0])
    assert "only one time" in refusal("SHELFLIFE", rows[:-5], "Potency", "Batch", 95)[1]
    assert "may only name the time" in refusal("SHELFLIFE", rows, "Potency", "Batch", 95, "terms", "poly(Month,2)")[1]
    with pytest.raises(XlregError, match="needs the specification's limit"):
        report(rows, task="shelf life")


def test_batches_side_by_side_may_have_been_tested_at_different_times():
    results = (101 - 0.25 * MONTHS + MISSES).reshape(3, 6).astype(object)
    results[1, 3:] = results[2, 1::2] = None
    wide = sheet(Month=MONTHS[:6], **{f"Batch {name}": each for name, each in zip("abc", results, strict=True)})
    assert report(wide, limit=95).card[diagnosis.DATA] == Finding(OK, "12 of 18 rows were used.")


def test_a_batch_of_two_points_is_neither_pooled_nor_passed_over_under_robust_errors():
    rows = [*study(POOLINGS["share one line"][0]), [0, "d", 101], [12, "d", 94]]
    asked = {"task": "shelf life", "y": "Potency", "x": ["Month"], "group": "Batch", "limit": 95}
    assert "set by Batch d" in report(rows, **asked, errors="HC1").summary.headline
    with pytest.raises(XlregError, match="A batch has too few rows for HC3 errors"):
        report(rows, **asked, errors="HC3")
