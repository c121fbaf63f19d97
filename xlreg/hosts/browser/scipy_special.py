"""These stand in for the few names of `scipy.special` that xlreg uses. The site ships this file under that name.

Delete it when scipy has a wheel for the browser. Until then, the tests hold it to scipy's answers.

The tails of F, t and chi-square are all one incomplete beta function, by the continued fraction of DiDonato and Morris
(ACM TOMS 18, 1992).
"""

import math
from collections.abc import Callable
from statistics import NormalDist
from typing import Any

import numpy as np

# With these residual df, F is chi-square over its df to every digit, wherever the tail is not 0.
ENDLESS_DF, ENDLESS_F = 1e25, 1e12
FAR_Z = 37.0  # the normal tail nears the smallest float here
SMALLEST_F, LARGEST_F = 1e-300, 1e300  # past these the tail is 1 or 0, and a ratio could overflow
SETTLED = 1e-15  # a few roundings: the fraction's factors come no nearer to 1 than that
STIRLING_SERIES = (1 / 156, -691 / 360360, 1 / 1188, -1 / 1680, 1 / 1260, -1 / 360, 1 / 12)
STIRLING_FROM = 10  # from here those terms give every digit


def fdtrc(df: Any, residual_df: Any, f: Any) -> Any:
    """Return the upper tail of F."""
    residual_df = np.minimum(residual_df, ENDLESS_DF)
    f = np.where(residual_df == ENDLESS_DF, np.minimum(f, ENDLESS_F), f)
    return _each(_f_tail, f, df, residual_df)


def chdtrc(df: Any, statistic: Any) -> Any:
    """Return the upper tail of chi-square."""
    with np.errstate(all="ignore"):
        return fdtrc(df, math.inf, np.divide(statistic, df))


def stdtr(df: Any, t: Any) -> Any:
    """Return the lower tail of t."""
    with np.errstate(over="ignore"):
        beyond = fdtrc(1, df, np.square(t, dtype=float)) / 2
    return np.where(np.greater(t, 0), 1 - beyond, beyond)[()]


def stdtrit(df: Any, share: Any) -> Any:
    """Return the quantile of t."""
    return _each(_t_quantile, df, share)


def ndtr(z: Any) -> Any:
    """Return the lower tail of the normal."""
    return _each(math.erfc, np.multiply(z, -math.sqrt(0.5))) / 2


def log_ndtr(z: Any) -> Any:
    z = np.asarray(z, float)
    small_tail = ndtr(-np.minimum(np.abs(z), FAR_Z + 2))
    with np.errstate(divide="ignore", over="ignore"):
        logs = np.where(z > 0, np.log1p(-small_tail), np.log(small_tail))
        if (is_far := z < -FAR_Z).any():
            far = z[is_far]
            series = np.polyval([-135135, 10395, -945, 105, -15, 3, -1, 1], far**-2)  # of Mills' ratio
            logs[is_far] = np.log(series / -far / math.sqrt(math.tau)) - far * far / 2
    return logs[()]


def ndtri(share: Any) -> Any:
    """Return the quantile of the normal."""
    share = np.asarray(share, float)
    inside = (share > 0) & (share < 1)
    quantiles = _each(NormalDist().inv_cdf, np.where(inside, share, 0.5))
    return np.select([inside, share == 0, share == 1], [quantiles, -math.inf, math.inf], math.nan)[()]


def gammaln(x: Any) -> Any:
    """Return the logarithm of the gamma function, from 0 up."""
    return _each(math.lgamma, np.where(np.less_equal(x, 0), math.inf, x))


def digamma(x: Any) -> Any:
    """Return the slope of `gammaln`, above 0. It is that of Stirling's series further up, less the steps between."""
    x = np.asarray(x, float)
    far = x + STIRLING_FROM
    series = np.polyval(np.multiply(STIRLING_SERIES, np.arange(2 * len(STIRLING_SERIES) - 1, 0, -2)), far**-2) / far**2
    return np.log(far) - 0.5 / far - series - sum(1 / (x + step) for step in range(STIRLING_FROM))


def _each(function: Callable[..., float], *arguments: Any) -> Any:
    arrays = np.broadcast_arrays(*(np.asarray(each, float) for each in arguments))
    values = map(function, *(array.ravel().tolist() for array in arrays))
    return np.fromiter(values, float, arrays[0].size).reshape(arrays[0].shape)[()]


def _t_quantile(df: float, share: float) -> float:
    """Use Newton's method on ln p against ln f. That is concave, so each step after the first nears from above."""
    if not (df > 0 and 0 <= share <= 1):
        return math.nan
    df, wanted, side = min(df, ENDLESS_DF), 2 * min(share, 1 - share), share - 0.5
    if wanted in (0, 1):
        return side * math.inf if side else 0.0
    f, step = max(-2 * math.log(wanted) - 2, (1 - wanted) ** 2), math.inf
    while abs(step) > 1e-9:  # the error left is the square of the last step
        p = _f_tail(f, 1.0, df)
        if p == 0:
            return side * math.inf
        step = math.log(p / wanted) * p / math.exp(_log_density_of_log_f(f, df / 2, 0.5))
        f *= math.exp(min(step, 700))
    return math.copysign(math.sqrt(f), side)


def _f_tail(f: float, df: float, residual_df: float) -> float:
    if not (0 < df < math.inf and residual_df > 0):
        return math.nan
    if not SMALLEST_F < f < LARGEST_F:
        return f if math.isnan(f) else float(f <= SMALLEST_F)
    a, b = residual_df / 2, df / 2
    turning_point = a / (a + 1) * (b + 1) / b  # above it the fraction converges quickly, and below it the other tail's
    return _tail(f, a, b) if f > turning_point else 1 - _tail(1 / f, b, a)


def _log_density_of_log_f(f: float, a: float, b: float) -> float:
    """Return the logarithm of x^a (1 - x)^b / B(a, b), at x = a / (a + b f).

    It is measured from its peak, at f = 1, so that the huge logarithms of many degrees of freedom never cancel.
    """
    peak = math.log(a / (a + b) * b / math.tau) / 2 + _stirling_error(a + b) - _stirling_error(a) - _stirling_error(b)
    return peak - a * math.log1p(b / (a + b) * (f - 1)) - b * math.log1p(a / (a + b) * ((1 - f) / f))


def _tail(f: float, a: float, b: float) -> float:
    """Compute I_x(a, b) by Lentz's method."""
    spread = a / (a + b) + b / (a + b) * f
    x, y = a / (a + b) / spread, b / (a + b) * f / spread  # y is 1 - x, with all its digits
    lead, x_squared, y_and_one = a * b / (a + b) * ((f - 1) / spread) + 1, x * x, y + 1
    # The first denominator may be 0, so the method starts at the second.
    m, first_numerator = 1.0, a / (a + 1) * (a + b) / (a + 1) * (b - 1) * x_squared
    fraction = c = 1 + (b - 1) / (a + 1) * x + (a + 1) / (a + 3) * (lead + y_and_one)
    d = 0.0
    while True:
        m += 1
        below = a + 2 * m - 1
        share = m * (b - m) / below
        numerator = (a + m - 1) * (a + b + m - 1) / below * share * x_squared
        denominator = m + share * x + (a + m) / (below + 2) * (lead + m * y_and_one)
        d = 1 / (denominator + numerator * d)
        c = denominator + numerator / c
        factor = c * d
        fraction = fraction * factor
        if not abs(factor - 1) > SETTLED:
            return math.exp(_log_density_of_log_f(f, a, b)) / (a / (a + 1) * lead + first_numerator / fraction)


def _stirling_error(x: float) -> float:
    """Return what Stirling's formula leaves of ln Gamma(x)."""
    if x < STIRLING_FROM:
        return math.log(math.gamma(x) * math.exp(x) / x**x * math.sqrt(x / math.tau))
    total = 0.0
    for coefficient in STIRLING_SERIES:
        total = total / (x * x) + coefficient
    return total / x
