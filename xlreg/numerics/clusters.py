"""Rows fall into groups, and these tests tell whether the residuals go together within them."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from xlreg.numerics.distributions import f_p, t_p
from xlreg.numerics.precise import Array, Indices


def crossing(categories: Sequence[Indices]) -> Indices:
    """Number from 0 each combination of levels that occurs. A browser's 32 bits could not hold them all."""
    codes = np.zeros_like(categories[0])
    for each in categories:
        codes = np.unique_inverse(codes.astype(np.int64) * (each.max() + 1) + each).inverse_indices
    return codes


class Intraclass(NamedTuple):
    p: float
    correlation: float  # of two residuals of one group
    inflation: float  # of a standard error, at worst: the root of Kish's design effect


def intraclass_correlation(groups: Indices, residuals: Array, numbers: Array | None = None) -> Intraclass:
    """Measure it by a one-way analysis of variance.

    If the groups are numbers, a smooth curve in them is taken out first: that is a missing predictor, not a cluster.
    """
    sizes = np.bincount(groups)
    means, rows, count = np.bincount(groups, residuals) / sizes, len(groups), len(sizes)
    within = ((residuals - means[groups]) ** 2).sum() / np.float64(rows - count)
    curve = np.ones((count, 1)) if numbers is None else np.vander((numbers - numbers.mean()) / np.ptp(numbers), 3)
    curve, scaled = curve * np.sqrt(sizes)[:, None], means * np.sqrt(sizes)
    left, df = scaled - curve @ np.linalg.lstsq(curve, scaled)[0], count - curve.shape[1]
    f = left @ left / df / within
    typical = (rows - sizes @ sizes / rows) / (count - 1)
    correlation = float(np.clip(1 - typical / (f + typical - 1), 0, 1))
    return Intraclass(
        float(f_p(f, df, rows - count)), correlation, np.sqrt(1 + (sizes @ sizes / rows - 1) * correlation)
    )


class OwnSlopes(NamedTuple):
    p: float = 1
    inflation: float = 1  # of the common slope's standard error
    name: str = ""


def own_slopes(groups: Indices, numbers: Mapping[str, Array], residuals: Array) -> OwnSlopes:
    """Find the number whose slope differs most clearly among the groups, by an F test that allows for the choice."""
    sizes, found = np.bincount(groups), []
    left = residuals - (np.bincount(groups, residuals) / sizes)[groups]
    for name, values in numbers.items():
        x = (values - (np.bincount(groups, values) / sizes)[groups]) / np.ptp(values)
        squares, products = np.bincount(groups, x * x), np.bincount(groups, x * left)
        varies = squares > 1e-12
        apart, count = (products[varies] ** 2 / squares[varies]).sum(), int(varies.sum())
        if count > 2 and (spare := len(groups) - len(sizes) - count) > 0:
            f = (apart - products.sum() ** 2 / squares.sum()) / (count - 1) / max(left @ left - apart, 0.0) * spare
            found.append(OwnSlopes(float(f_p(f, count - 1, spare)), float(np.sqrt(f)), name))
    best = min(found, key=lambda each: (each.p, -each.inflation), default=OwnSlopes())
    return best._replace(p=min(1, best.p * max(1, len(found))))


def slope_dependence(groups: Indices, effects: Array, residuals: Array) -> tuple[float, float]:
    """For a fit that absorbs the groups, give the p, and how many times the worst standard error is understated.

    `effects` says how far each slope (down) moves for each unit of a row's residual (across). With independent rows,
    the square of a group's whole effect would average what its own scatter implies. The groups' gaps get a t test.
    """
    sizes = np.bincount(groups)
    is_telling = sizes > 2  # two residuals are always each other's opposite
    if (count := int(is_telling.sum())) < 3:
        return np.nan, np.nan
    scatter, found = np.bincount(groups, residuals**2) / np.maximum(sizes - 1, 1), []
    for row in effects:
        seen, implied = np.bincount(groups, row * residuals) ** 2, np.bincount(groups, row**2) * scatter
        gaps = (seen - implied)[is_telling]
        t = gaps.mean() / gaps.std(ddof=1) * np.sqrt(count)
        tail = float(t_p(t, count - 1)) / 2
        found.append((tail if t > 0 else 1 - tail, float(np.sqrt(seen.sum() / implied.sum()))))
    p, times = min(found)
    return min(1, len(found) * p), times
