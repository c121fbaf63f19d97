"""Errors that follow one another in a series are treated as a first-order autoregression."""

from collections.abc import Mapping
from typing import NamedTuple, TypeVar

import numpy as np

from xlreg.numerics.distributions import f_p
from xlreg.numerics.precise import Array

Name = TypeVar("Name")


def correlation(residuals: Array) -> float:
    """Correlate each residual with the one before it."""
    centred = residuals - residuals.mean()
    return float(np.nan_to_num(centred[1:] @ centred[:-1] / (centred @ centred)))


def correlation_of_errors(residuals: Array, df: int) -> float:
    """This is for an interval, and so errs high: a fit takes up part of the errors' wandering, and hides it.

    The allowance is that of Kendall (1954), enlarged by simulation until the totals of short series were covered.
    """
    found = correlation(residuals)
    return float(np.clip(found + 3 * (1 + 2 * max(found, 0)) / max(df, 1), 0, 0.95))


def inflation_of_sum(correlation: float, count: int) -> float:
    """Tell how many times the standard error of a sum of neighbours exceeds that of independent values."""
    apart = np.arange(1, count)
    return float(np.sqrt(1 + 2 * ((1 - apart / count) * correlation**apart).sum()))


class Pattern(NamedTuple):
    p: float
    share: float  # of the series' variation


def find_patterns(series: Array, candidates: Mapping[Name, Array]) -> dict[Name, Pattern]:
    """Test each block of columns, given the others.

    A series that merely wanders looks like a trend, so each value first loses its share of the one before (Cochrane and
    Orcutt). A short series understates that share, by about 2(1 + 2r)/n once a trend is removed (Kendall, 1954).
    """
    count, blocks = len(series), [np.reshape(block, (len(series), -1)) for block in candidates.values()]
    owners = np.repeat(np.arange(-1, len(blocks)), [1, *(block.shape[1] for block in blocks)])
    table = np.column_stack([np.ones(count), *blocks, (series - series.mean()) / (series.std() or 1)])

    def fit(products: Array, without: int = len(blocks)) -> tuple[Array, np.float64, int]:
        """Give the coefficients, the sum of squares and the rank. The columns are too well scaled to need more care."""
        kept = np.flatnonzero(owners != without)
        solution, _, rank, _ = np.linalg.lstsq(products[np.ix_(kept, kept)], products[kept, -1], rcond=1e-12)
        return solution, np.maximum(products[-1, -1] - products[kept, -1] @ solution, 1e-12 * count), int(rank)

    plain = table.T @ table
    found = correlation(table[:, -1] - table[:, :-1] @ fit(plain)[0])
    carried = float(np.clip(found + 2 * (1 + 2 * found) / count, 0, 0.99))
    table[1:] -= carried * table[:-1]
    table[0] *= np.sqrt(1 - carried**2)
    products, tests = table.T @ table, {}
    _, least, rank = fit(products)
    for at, name in enumerate(candidates):
        _, squares, smaller = fit(products, at)
        df, spare = rank - smaller, count - rank - 1
        p = f_p(max(squares - least, 0) / df / (least / spare), df, spare) if df and spare > 0 else np.nan
        tests[name] = Pattern(float(p), float(fit(plain, at)[1] - fit(plain)[1]) / count)
    return tests
