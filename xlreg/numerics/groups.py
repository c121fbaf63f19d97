"""Whether several groups' estimates of the same things are equal, judged by their errors."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from xlreg.numerics.distributions import f_p
from xlreg.numerics.estimates import Estimates, JointTest
from xlreg.numerics.precise import Array

LEAST_ERROR = 1e-7  # beside the widest: a group that fits exactly pins the common value


class Disagreement(NamedTuple):
    squares: float  # of the estimates' distances from their common value, in standard errors
    shares: Array  # for each group, the matrix by which it weighs in that value


def common_value(values: Array, precisions: Array) -> Array:
    """Return the weighted mean of some rows of values, given the inverse of each one's covariance."""
    return np.asarray(np.linalg.solve(precisions.sum(axis=0), np.einsum("gij,gj->i", precisions, values)))


def disagreement(groups: Sequence[Estimates]) -> Disagreement:
    """The groups must be independent."""
    widest = np.max([group.errors for group in groups], axis=0)
    if not (np.isfinite(widest).all() and widest.all()):
        return Disagreement(np.nan, np.full((len(groups), len(widest), len(widest)), np.nan))
    values = np.array([group.values - groups[0].values for group in groups]) / widest
    covariances = np.array([(root := group.root / widest[:, None]) @ root.T for group in groups])
    variances, axes = np.linalg.eigh(covariances)
    precisions = axes / np.maximum(variances, LEAST_ERROR**2)[:, None] @ axes.mT
    gaps = values - common_value(values, precisions)
    squares = np.einsum("gi,gij,gj->", gaps, precisions, gaps)
    return Disagreement(float(squares), np.linalg.solve(precisions.sum(axis=0), precisions))


def welch_test(groups: Sequence[Estimates], dfs: Array) -> JointTest:
    """Test independent groups, each with errors of its own on so many df (Welch, 1951; Johansen, 1980)."""
    squares, shares = disagreement(groups)
    df, rest = (len(groups) - 1) * shares.shape[1], np.eye(shares.shape[1]) - shares
    doubt = float(((np.einsum("gij,gji->g", rest, rest) + np.einsum("gii->g", rest) ** 2) / (2 * dfs)).sum())
    if not doubt:
        return JointTest(df, np.nan, squares, f_p(squares / df, df, np.inf))
    f = squares / (df + 2 * doubt - 6 * doubt / (df + 2))
    return JointTest(df, np.nan, f, f_p(f, df, df * (df + 2) / (3 * doubt)))


def related_test(groups: Sequence[Estimates], clusters: int) -> JointTest:
    """Test groups whose roots have a column for each cluster, which may have rows in several of them."""
    values, root = (np.concatenate(np.diff(each, axis=0)) for each in zip(*groups, strict=True))
    return Estimates(values, root).all_zero_test(clusters - 1, is_clustered=True)
