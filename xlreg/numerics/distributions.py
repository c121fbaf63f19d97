"""Each tail area and quantile takes numbers or arrays, and gives NaN where there are no degrees of freedom.

Only this module imports scipy. A name that it takes must also be in the browser's `hosts/browser/scipy_special.py`.
"""

import math
from typing import Any

import numpy as np
from scipy import special

normal_below = special.ndtr
log_normal_below = special.log_ndtr
normal_quantile = special.ndtri
log_gamma = special.gammaln
digamma = special.digamma


def t_p(t: Any, df: Any) -> Any:
    """Return the two-sided p. With infinite df it is the normal's."""
    return 2 * special.stdtr(df, -np.abs(t))


def critical_t(df: float, level: float) -> float:
    """Return the t whose two-sided p is 1 - level."""
    return float(critical_ts(df, level))


def critical_ts(dfs: Any, level: float) -> Any:
    return -special.stdtrit(dfs, (1 - level) / 2)


def f_p(f: Any, df: float, residual_df: float) -> Any:
    """With infinite residual df it is the p of the chi-square, f times df."""
    if residual_df == math.inf:
        return chi_square_p(f * df, df)
    return special.fdtrc(df, residual_df, np.maximum(f, 0))


def chi_square_p(statistic: Any, df: float) -> Any:
    return special.chdtrc(df, np.maximum(statistic, 0)) if df > 0 else statistic * math.nan
