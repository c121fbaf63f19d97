"""The profile likelihood gives the Box-Cox power that suits a model best."""

import numpy as np

from xlreg.numerics.distributions import critical_t
from xlreg.numerics.least_squares.fit import Fit
from xlreg.numerics.precise import Array
from xlreg.numerics.roots import find_roots

WIDEST_POWER = 5.0
POWERS = np.arange(-WIDEST_POWER, WIDEST_POWER + 0.25, 0.5)


def best_power(fit: Fit, y: Array, level: float) -> tuple[float, float, float]:
    """Return the power and its limits; NaN for any that lies beyond ±5."""
    logs = np.log(y)
    logs -= logs.mean() * fit.intercept  # with an intercept y's unit is immaterial, and this one cannot overflow

    @np.vectorize
    def deviance(power: float) -> float:
        residuals = fit.unexplained(fit.weighted(np.expm1(power * logs) / power if power else logs))
        return float(fit.n * np.log(residuals @ residuals) - 2 * power * logs.sum())

    profile = np.nan_to_num(deviance(POWERS), nan=np.inf)
    nearest = POWERS[profile.argmin()]
    step = 1e-5
    power = find_roots(
        lambda at, _: deviance(at + step) - deviance(at - step),
        np.array([nearest - 0.5]),
        np.array([nearest + 0.5]),
        1e-9,
    )[0]
    power = power if abs(power) <= WIDEST_POWER else np.nan
    centre = nearest if np.isnan(power) else power
    ceiling = deviance(centre) + critical_t(np.inf, level) ** 2
    beyond = POWERS[profile > ceiling]
    ends = [max(beyond[beyond < centre], default=np.nan), min(beyond[beyond > centre], default=np.nan)]
    lower, upper = find_roots(lambda at, _: deviance(at) - ceiling, np.full(2, centre), np.array(ends), 1e-9)
    return power, lower, upper
