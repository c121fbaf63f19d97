from itertools import combinations, product

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import xlreg
from tests.studies import noise, staff
from xlreg.errors import NA, XlregError
from xlreg.numerics.multiple_comparisons import alike_groups, all_pairs
from xlreg.plots import plots_of

STAFF = staff()


@pytest.mark.parametrize(("means", "df"), [(2, 7), (3, 1), (3, 40), (10, 5 / 3), (100, 12), (20, 3000), (5, np.inf)])
def test_the_studentized_range_is_scipys(means, df):
    t = np.array([0.3, 2, 4, 9])
    assert_allclose(all_pairs(means).p(t, df), stats.studentized_range.sf(t * 2**0.5, means, df), atol=1e-8)
    assert stats.studentized_range.sf(all_pairs(means).critical(df, 0.99) * 2**0.5, means, df) == pytest.approx(
        0.01, 1e-6
    )


def test_far_out_the_chances_of_the_pairs_add():
    assert all_pairs(4).p(np.array([20.0]), np.inf)[0] == pytest.approx(12 * stats.norm.sf(20), rel=1e-6, abs=0)


@pytest.mark.parametrize("seed", range(5))
def test_levels_share_a_letter_exactly_when_they_are_alike(seed):
    alike = np.triu(np.random.default_rng(seed).random((12, 12)) < 0.5, 1)
    alike = alike | alike.T | np.eye(12, dtype=bool)
    groups = alike_groups(alike)
    assert [[any({a, b} <= {*group} for group in groups) for b in range(12)] for a in range(12)] == alike.tolist()


def test_one_category_gives_tukeys_own_test():
    table = xlreg.fit(STAFF, "pay", terms="grade").pairs("Grade")
    theirs = stats.tukey_hsd(*(STAFF["pay"][STAFF["grade"] == level] for level in "abc"))
    assert table["Pair"] == ["b - a", "c - a", "c - b"]
    assert_allclose(table["Lower 95%"], theirs.confidence_interval().low[[1, 2, 2], [0, 0, 1]], rtol=1e-7)


@pytest.mark.parametrize("terms", ["grade + site + years", "grade*site + years^2", "grade*years*site"])
@pytest.mark.parametrize(
    "options", [{}, {"coded": True}, {"intercept": False}, {"errors": "HC3", "weights": STAFF["years"]}]
)
def test_a_mean_is_the_average_of_predictions_over_a_grid(terms, options):
    model = xlreg.fit(STAFF, "pay", terms=terms, **options)
    grade, site = zip(*product("abc", ["east", "west"]), strict=True)
    grid = model.predict({"grade": grade, "site": site, "years": [STAFF["years"].mean()] * 6})["Fitted"]
    table = model.means("grade")
    assert_allclose(table["Mean"], grid.reshape(3, 2).mean(axis=1), rtol=1e-10)
    assert ("Note" in table.header and "may mislead" in table["Note"][0]) == ("*" in terms)


def test_under_ln_the_means_are_geometric_and_the_gaps_are_percentages():
    model = xlreg.fit(STAFF, "pay", terms="site", transform="ln")
    east, west = (stats.gmean(STAFF["pay"][STAFF["site"] == site]) for site in ("east", "west"))
    means, pairs = model.means("site"), model.pairs("site")
    assert_allclose(means["Mean"], [east, west])
    assert_allclose(means["Std error"][0], east * model.model.standard_errors[0], rtol=1e-7)
    assert_allclose([pairs["Percent"][0], pairs["Difference of means"][0]], [100 * (west / east - 1), west - east])


def test_a_yes_or_no_has_probabilities_and_odds_ratios():
    model = xlreg.fit({"g": list("a" * 10 + "b" * 10), "y": ["yes", "no"] * 5 + ["yes"] * 8 + ["no"] * 2}, "y")
    assert_allclose(model.means("g")["Mean"], [0.5, 0.8])
    assert_allclose(model.means("g")["Std error"], [0.025**0.5, 0.016**0.5], rtol=1e-6)
    assert_allclose(model.pairs("g")["Odds ratio"], [4])


def test_counts_have_rates_and_rate_ratios():
    model = xlreg.fit({"g": list("aabb"), "hours": [1, 3, 2, 2], "y": [2, 6, 13, 11]}, "y", exposure="hours")
    assert_allclose([*model.means("g")["Mean"], *model.pairs("g")["Rate ratio"]], [2, 6, 3])


def test_an_empty_cell_leaves_unknown_only_what_needs_it():
    kept = ~((STAFF["grade"] == "c") & (STAFF["site"] == "west"))
    data = {name: values[kept] for name, values in STAFF.items()} | {"team": np.resize(["p", "q"], kept.sum())}
    model = xlreg.fit(data, "pay", terms="grade*site + team")
    assert [row[1] == NA for row in model.means("grade")] == [False, False, True]
    assert model.means("grade")["Group"] == ["B", "A", NA]
    assert [row[1] == NA for row in model.pairs("grade")] == [False, True, True]
    assert [row[1] for row in model.means("team")] == [NA, NA]
    assert model.pairs("team")["Difference"][0] == pytest.approx(model.coef().cell("team=q", "Coefficient"))


def test_letters_overlap_where_neighbours_are_alike():
    data = {"g": np.repeat(list("pqr"), 4), "y": np.repeat([0, 2, 4], 4) + np.tile([-1, 1], 6)}
    assert xlreg.fit(data, "y").means("g")["Group"] == ["B", "AB", "A"]


def test_a_flag_and_a_factor_are_categories():
    data = {"on": [0, 1] * 6, "size": [1, 2, 3] * 4, "y": noise(12)}
    model = xlreg.fit(data, "y", terms="on + factor(size)")
    assert model.pairs("on")["Pair"] == ["1 - 0"]
    assert model.pairs("factor(size)")["Pair"] == [f"{b} - {a}" for a, b in combinations("123", 2)]


@pytest.mark.parametrize(
    ("category", "words"),
    [("rank", 'no category "rank". Choose from "grade" and "site"'), ("years", r"factor\(years\)")],
)
def test_a_wrong_category_is_refused_with_the_choices(category, words):
    with pytest.raises(XlregError, match=words):
        xlreg.fit(STAFF, "pay").means(category)


def test_too_many_levels_are_refused():
    with pytest.raises(XlregError, match="101 levels, and up to 100"):
        xlreg.fit({"g": [f"g{n % 101}" for n in range(202)], "y": noise(202)}, "y").pairs("g")


@pytest.mark.parametrize("terms, gap", [("dose", 5e-4), ("dose + age", 5e-3)])  # the second is Hsu's approximation
def test_dunnetts_p_is_that_of_the_multivariate_t(terms, gap):
    dose = np.repeat([0, 5, 10, 20], [3, 9, 5, 7])
    age = dose / 10 + noise(24)[::-1]
    model = xlreg.fit({"dose": dose, "age": age}, dose / 15 + noise(24), terms=terms.replace("dose", "factor(dose)"))
    table = model.pairs("dose", control=0)
    assert table["Pair"] == ["5 - 0", "10 - 0", "20 - 0"]
    covariance = model.model.coefficients.part([1, 2, 3]).covariance
    spread = stats.multivariate_t(shape=covariance / np.outer(*[table["Std error"]] * 2), df=model.model.df, seed=1)
    critical = (table["Upper 95%"][0] - table["Difference"][0]) / table["Std error"][0]
    outside = [1 - spread.cdf(np.full(3, t), lower_limit=np.full(3, -t)) for t in (*np.abs(table["t"]), critical)]
    assert_allclose([*table["p"], 0.05], outside, atol=gap)
    with pytest.raises(XlregError, match='no level of "dose" called "7"'):
        model.pairs("dose", control=7)


def test_a_product_has_the_mean_of_each_cell():
    model = xlreg.fit(STAFF, "pay", terms="grade*site")
    cells = {
        f"{g}:{s}": STAFF["pay"][(STAFF["grade"] == g) & (STAFF["site"] == s)] for g in "abc" for s in ("east", "west")
    }
    table = model.means("grade:site")
    assert table["Level"] == list(cells) and "Note" not in table.header
    assert_allclose(table["Mean"], [each.mean() for each in cells.values()])
    assert_allclose(model.pairs("grade:site")["p"][:5], stats.tukey_hsd(*cells.values()).pvalue[0, 1:], atol=1e-8)


@pytest.mark.parametrize("terms", ["region + shop", "shop + region", "region + region:shop"])
def test_nested_levels_have_means(terms):
    shop, y = np.repeat([*"vwxyz"], [2, 4, 3, 3, 6]), noise(18)
    model = xlreg.fit({"region": np.where(shop < "x", "north", "south"), "shop": shop}, y, terms=terms)
    own = np.array([y[shop == each].mean() for each in "vwxyz"])
    assert_allclose(model.means("shop")["Mean"], own)
    assert_allclose(model.means("region")["Mean"], [own[:2].mean(), own[2:].mean()])


@pytest.mark.parametrize("model", ["logistic", "probit"])
def test_the_plot_of_ratios_has_the_limits_of_the_coefficients_below_it(model):
    fit = xlreg.fit({name: STAFF[name] for name in ("grade", "site", "years")}, STAFF["pay"] > 50, model=model)
    plot, table = plots_of(fit.model).main(), fit.coef()
    row = plot.y.levels[::-1].index("grade: c vs a")
    limits = [table.cell("grade=c", side) for side in ("Lower 95%", "Upper 95%")]
    drawn = plot.series[1].x[3 * row : 3 * row + 2]
    assert_allclose(drawn, np.exp(limits).clip(max=1e4) if model == "logistic" else limits, rtol=1e-6)
