"""The logistic and Poisson solver, against closed forms, exact arithmetic and linear programming."""

from decimal import Decimal, localcontext
from functools import partial

import numpy as np
import pytest
from scipy import optimize, stats

from xlreg.numerics.likelihood.families import Binomial, Poisson
from xlreg.numerics.likelihood.fit import LikelihoodFit
from xlreg.numerics.likelihood.links import LOGIT, PROBIT
from xlreg.numerics.likelihood.ranking import Confusion, Ranking
from xlreg.numerics.precise import Pair, Sparse


def fitted(columns, y, family=Binomial, sizes=1.0):
    y = np.array(y, float)
    x = [Pair(np.array(column, float)) for column in (np.ones(len(y)), *columns)]
    return LikelihoodFit(x, family(y, sizes * np.ones(len(y))), intercept=True)


def errors(fit):
    return np.hypot.reduce(fit.root, axis=1)


def coin_flips(rng, eta):
    return rng.random(len(eta)) < LOGIT.mean(eta)


def test_a_two_by_two_table_has_its_closed_form():
    fit = fitted([[0, 1]], [12, 30], sizes=np.array([50, 45]))
    assert fit.coefficients == pytest.approx([np.log(12 / 38), np.log(30 / 15 * 38 / 12)], rel=1e-14)
    assert errors(fit)[1] == pytest.approx(np.sqrt(1 / 12 + 1 / 38 + 1 / 30 + 1 / 15), rel=1e-14)


def test_equal_groups_differ_by_exactly_zero():
    assert fitted([[0, 0, 0, 1, 1, 1]], [1, 0, 0, 0, 0, 1]).coefficients[1] == 0


def exact_logistic(columns, y, start):
    """The coefficients and their errors, by Newton's method in 80 digits."""
    with localcontext(prec=80):
        x = np.array([[Decimal(float(value)) for value in column] for column in (np.ones(len(y)), *columns)])
        b, k = np.array([Decimal(value) for value in start]), len(start)
        for _ in range(5):
            p = np.array([1 / (1 + (-eta).exp()) for eta in b @ x])
            table = np.c_[(x * p * (1 - p)) @ x.T, np.eye(k, dtype=int)]
            for pivot in range(k):
                row = table[pivot] / table[pivot, pivot]
                table -= np.outer(table[:, pivot], row)
                table[pivot] = row
            b += table[:, k:] @ (x @ (y.astype(int) - p))
        return b.astype(float), np.sqrt(table[:, k:].diagonal().astype(float))


HARD = {
    "plain": lambda a, b: [a, b],
    "badly scaled": lambda a, b: [1e-120 * a, 1e130 * b],
    "timestamps": lambda a, b: [1.7e9 + a, b],
    "nearly collinear": lambda a, b: [a, a + 1e-9 * b],
    "a cubic in years": lambda a, _: [np.rint(2000 + 5 * a) ** power for power in (1, 2, 3)],
}


@pytest.mark.parametrize("kind", HARD)
def test_hard_designs_keep_eleven_digits(kind):
    rng = np.random.default_rng(1)
    a, b = rng.normal(size=(2, 60))
    columns, y = HARD[kind](a, b), coin_flips(rng, 0.3 + a - b)
    fit = fitted(columns, y)
    coefficients, standard_errors = exact_logistic(columns, y, fit.coefficients)
    np.testing.assert_allclose(fit.coefficients, coefficients, rtol=1e-11)
    np.testing.assert_allclose(errors(fit), standard_errors, rtol=1e-11)


@pytest.mark.parametrize("remote", [1e4, 999_999_999, 1e20])
def test_a_remote_row_is_not_taken_for_separation(remote):
    rng = np.random.default_rng(0)
    x = rng.normal(size=50)
    y = coin_flips(rng, 2 * x)
    fit = fitted([[remote, *x]], [1, *y])
    assert not fit.is_separated
    np.testing.assert_allclose(fit.coefficients, fitted([x], y).coefficients, rtol=1e-10)


def test_the_least_overlap_is_enough_for_a_maximum():
    x, y = np.arange(100.0), np.arange(100) >= 50
    assert fitted([x], y).separated.all()
    x[49] = 50
    assert fitted([x], y).separated.sum() == 98
    x[49] = 50.0001
    assert not fitted([x], y).is_separated


def test_dependent_columns_are_dropped_in_order():
    rng = np.random.default_rng(2)
    a, b = rng.normal(size=(2, 80))
    y = coin_flips(rng, a)
    fit = fitted([a, np.where(b > 0, 0.3, 0.1 + 0.2), b, a + b], y)
    assert fit.dependencies == {2: [0], 4: [1, 3]}
    np.testing.assert_allclose(fit.coefficients[[0, 1, 3]], fitted([a, b], y).coefficients, rtol=1e-12)
    assert np.isnan(fit.coefficients[[2, 4]]).all()


def separated_by_linear_programming(x, sides):
    edge, k = sides != 0, x.shape[1]
    count, rows = edge.sum(), np.zeros(len(sides), bool)
    found = optimize.linprog(
        np.r_[np.zeros(k), -np.ones(count)],
        A_ub=np.c_[-x[edge] * sides[edge, None], np.eye(count)],
        b_ub=np.zeros(count),
        A_eq=np.c_[x[~edge], np.zeros((len(x) - count, count))],
        b_eq=np.zeros(len(x) - count),
        bounds=[(None, None)] * k + [(0, 1)] * count,
    )
    rows[edge] = found.x[k:] > 0.5
    return rows


@pytest.mark.parametrize("seeds", [range(130, 170), pytest.param(range(3000), marks=pytest.mark.system)])
@pytest.mark.parametrize("link", [LOGIT, PROBIT])
def test_separated_rows_are_those_of_a_linear_programme(seeds, link):
    separated = 0
    for seed in seeds:
        rng = np.random.default_rng(seed)
        n, k, family = rng.integers(6, 60), rng.integers(1, 6), [partial(Binomial, link=link), Poisson][seed % 2]
        kinds = ([rng.normal(size=n), rng.integers(0, 4, n), rng.random(n) < 0.2][rng.integers(3)] for _ in range(k))
        x = np.array(list(kinds), float).T
        eta = x @ rng.normal(size=k) * rng.choice([1, 3]) - 2 * rng.random()
        size = rng.choice([1, 1, 5, 1000])
        y = rng.poisson(size * np.exp(np.minimum(eta - 1, 8))) if seed % 2 else rng.binomial(size, LOGIT.mean(eta))
        fit = fitted((x * 10.0 ** rng.integers(-6, 7, k) if seed % 5 else x + 2e5).T, y, family, size)
        expected = separated_by_linear_programming(np.c_[np.ones(n), x], fit.counts.sides)
        assert (fit.separated == expected).all(), seed
        firth_term = fit.is_separated * fit.leverage * fit.counts.information_slopes(fit.eta) / 2
        assert np.abs(fit.coordinates @ (fit.scores + firth_term)).max() < 1e-8, seed
        separated += fit.is_separated
    assert 0.1 < separated / len(seeds) < 0.5


def test_firth_adds_a_half_to_each_cell_of_a_table():
    logistic = fitted([[0, 1]], [7, 0], sizes=np.array([20, 15]))
    assert logistic.coefficients[1] == pytest.approx(np.log(0.5 / 15.5 * 13.5 / 7.5), rel=1e-12)
    poisson = fitted([[0, 0, 1, 1]], [3, 4, 0, 0], Poisson, np.array([1, 2, 5, 5]))
    assert poisson.coefficients[1] == pytest.approx(np.log(0.5 / 10 * 3 / 7.5), rel=1e-12)
    assert poisson.deviance == pytest.approx(2 * (3 * np.log(9 / 7) + 4 * np.log(6 / 7)))


@pytest.mark.parametrize("rare_rows", [4, 4000])
def test_many_rows_give_what_their_totals_do(rare_rows):
    """The start comes from a sample, which may miss a rare level."""
    rng = np.random.default_rng(3)
    x, rare = rng.integers(0, 5, 30_000), np.arange(30_000) - 1 < rare_rows
    rare[0], y = False, coin_flips(rng, x - 2.0)
    y[1:3] = True, False
    cells = x + 5 * rare
    seen = np.unique(cells)
    totals = fitted([seen % 5, seen // 5], np.bincount(cells, y)[seen], sizes=np.bincount(cells)[seen])
    fit = fitted([x, rare], y)
    np.testing.assert_allclose(fit.coefficients, totals.coefficients, rtol=1e-11)
    np.testing.assert_allclose(errors(fit), errors(totals), rtol=1e-9)


def test_counts_of_very_different_sizes():
    fit = fitted([[0, 0, 1, 1]], [1, 2, 4e12, 2e12], Poisson)
    np.testing.assert_allclose(fit.coefficients, [np.log(1.5), np.log(2e12)], rtol=1e-9)


def test_log_likelihoods_are_scipys():
    events, sizes, eta = np.array([0.0, 3, 10, 1500]), np.array([4.0, 10, 10, 4000]), np.array([-1, 0.3, 2, -0.5])
    for counts, expected in [
        (Binomial(events, sizes), stats.binom.logpmf(events, sizes, LOGIT.mean(eta))),
        (Binomial(events, sizes, PROBIT), stats.binom.logpmf(events, sizes, stats.norm.cdf(eta))),
        (Poisson(events, sizes), stats.poisson.logpmf(events, sizes * np.exp(eta))),
    ]:
        np.testing.assert_allclose(counts.best_log_likelihoods() - counts.deviances(eta) / 2, expected, rtol=1e-11)


def test_auc_counts_a_tie_as_half():
    rng = np.random.default_rng(4)
    scores, y = rng.integers(1, 6, 40) / 10, rng.random(40) < 0.4
    expected = stats.mannwhitneyu(scores[y], scores[~y]).statistic / y.sum() / (~y).sum()
    rounded_apart = scores * (1 + 2e-16 * rng.integers(-2, 3, 40))
    assert Ranking.of(Binomial(1.0 * y, np.ones(40)), rounded_apart).auc == pytest.approx(expected, rel=1e-14)


def test_a_probability_at_the_cutoff_predicts_an_event():
    counts = Binomial(np.array([1.0, 2]), np.array([5.0, 4]))
    assert Confusion.of(counts, np.array([0.2, 0.5 - 1e-16]), 0.5) == (2, 2, 4, 1)


@pytest.mark.parametrize("strength", [0.1, 3])
def test_the_deviance_without_some_columns_is_that_of_their_own_fit(strength):
    rng = np.random.default_rng(3)
    x = rng.normal(size=(4, 400))
    fit = fitted(x, coin_flips(rng, strength * x[0] + x[3]))
    rank, deviance = fit.rank_and_deviance_without([1, 2])
    assert (rank, deviance) == (3, pytest.approx(fit.without([1, 2]).deviance, rel=1e-13))


@pytest.mark.parametrize("base", [0, -2.5])
def test_sparse_columns_give_the_fit_of_dense_ones(base):
    rng = np.random.default_rng(4)
    level, x = rng.integers(20, size=500), rng.normal(size=500)
    dense = fitted([x + 100, *(level == np.arange(1, 20)[:, None])], coin_flips(rng, base + x))
    sparse = dense.with_columns([*dense.x[:2], *map(Sparse, dense.x[2:])])
    assert sparse.is_separated == bool(base) and (sparse.separated == dense.separated).all()
    for figure in "coefficients", "leverage", "deviance":
        np.testing.assert_allclose(getattr(sparse, figure), getattr(dense, figure), rtol=1e-8, atol=1e-9)
