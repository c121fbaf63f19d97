"""Data from each named curve, in any units, and scipy's fit to it."""

import warnings

import numpy as np
from scipy.optimize import curve_fit

import xlreg
from xlreg.language.curves import NAMED

# Written apart from xlreg's own equations, so that they check those too.
CURVES = {
    "4PL": lambda x, bottom, top, ec50, hill: bottom + (top - bottom) / (1 + (ec50 / x) ** hill),
    "5PL": lambda x, bottom, top, c, hill, power: bottom + (top - bottom) / (1 + (c / x) ** hill) ** power,
    "michaelis-menten": lambda x, vmax, km: vmax * x / (km + x),
    "decay": lambda x, plateau, y0, k: plateau + (y0 - plateau) * np.exp(-k * x),
    "growth": lambda x, y0, k: y0 * np.exp(k * x),
    "sigmoid": lambda x, top, k, middle: top / (1 + np.exp(-k * (x - middle))),
    "gompertz": lambda x, top, k, middle: top * np.exp(-np.exp(-k * (x - middle))),
    "power": lambda x, a, b: a * x**b,
    "gaussian": lambda x, base, height, centre, width: base + height * np.exp(-((x - centre) ** 2) / (2 * width**2)),
    "broken line": lambda x, level, before, knot, after: (
        level + before * np.minimum(x - knot, 0) + after * np.maximum(x - knot, 0)
    ),
    "log 4PL": lambda x, bottom, top, middle, hill: bottom + (top - bottom) / (1 + 10 ** ((middle - x) * hill)),
    "two-phase decay": lambda x, plateau, fast, k_fast, slow, k_slow: (
        plateau + fast * np.exp(-abs(k_fast) * x) + slow * np.exp(-abs(k_slow) * x)
    ),
    "rise and fall": lambda x, a, k_fall, k_rise: a * (np.exp(-abs(k_fall) * x) - np.exp(-abs(k_rise) * x)),
}


def between(rng, low, high):
    """Even in the logarithm."""
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def simulated(name, seed, sound=False):
    """x, y and the true parameters. x is in any unit from 1e-9 to 1e6, and y from 1e-6 to 1e6.

    A sound set spans its curve with evenly spaced points. The others may stop short, leave gaps and be noisy.
    """
    rng = np.random.default_rng([seed, list(CURVES).index(name)])
    unit, size, sign = between(rng, 1e-9, 1e6), between(rng, 1e-6, 1e6), rng.choice([-1, 1])
    count = int(rng.choice([10, 12, 16, 24] if sound else [7, 8, 10, 12, 16, 24, 50, 150]))
    even = sound or rng.random() < 0.6
    steps = np.linspace(0, 1, count) if even else np.sort(rng.random(count))
    place = rng.uniform(0.4, 0.6) if sound else rng.uniform(0.1, 0.9)
    floor = size * rng.choice([0, rng.uniform(-1, 1), 10])
    x, origin = unit * steps, unit * rng.choice([0, 0, -0.5, 3, 60])  # 60 spans from zero is as years are
    if name in ("4PL", "5PL"):
        decades = rng.uniform(3.5, 5) if sound else rng.uniform(2, 6)
        x = unit * 10 ** (decades * steps)
        x[0] *= rng.random() < 0.7  # a blank
        hill = sign * (between(rng, 0.8, 2) if sound else between(rng, 0.5, 4))
        truth = [floor, floor + size, unit * 10 ** (decades * place), hill]
        truth += [between(rng, 0.5, 2) if sound else between(rng, 0.3, 3)] * (name == "5PL")
    elif name == "log 4PL":
        decades = rng.uniform(3.5, 5) if sound else rng.uniform(2, 6)
        x, hill = np.log10(unit) + decades * steps, sign * (between(rng, 0.8, 2) if sound else between(rng, 0.5, 4))
        truth = [floor, floor + size, np.log10(unit) + decades * place, hill]
    elif name in ("two-phase decay", "rise and fall"):
        x = unit * steps ** (2.5 if sound else rng.choice([1, 2, 3]))  # early times are sampled more closely
        slow = (between(rng, 3, 5) if sound else between(rng, 1, 6)) / unit
        fast, share = slow * (between(rng, 8, 15) if sound else between(rng, 2, 30)), place * sign * size
        truth = (
            [sign * size, slow, fast] if name == "rise and fall" else [floor, share, fast, sign * size - share, slow]
        )
    elif name == "michaelis-menten":
        x = unit * 100 ** (steps - 1) if rng.random() < 0.5 else x
        truth = [size, unit * (between(rng, 0.08, 0.3) if sound else between(rng, 0.02, 2))]
    elif name == "decay":
        k = (between(rng, 3, 8) if sound else between(rng, 0.7, 20)) / unit
        x, truth = x + origin / 4, [floor, floor + sign * size * np.exp(k * max(origin, 0) / 4), k]
    elif name == "growth":
        k = sign * between(rng, 0.3, 5) / unit
        x, truth = x + origin, [size * np.exp(-k * origin), k]
    elif name in ("sigmoid", "gompertz"):
        k = sign * (between(rng, 8, 16) if sound else between(rng, 4, 40)) / unit
        x, truth = x + origin, [size, k, origin + place * unit]
    elif name == "power":
        x, b = unit * between(rng, 3, 1000) ** steps, sign * between(rng, 0.2, 3)
        truth = [size / unit**b, b]
    elif name == "gaussian":
        width = unit * (between(rng, 0.08, 0.15) if sound else between(rng, 0.04, 0.4))
        x, truth = x + origin, [floor, sign * size, origin + place * unit, width]
    else:
        before = rng.uniform(-1, 1)
        after = before + sign * rng.uniform(1 if sound else 0.3, 3)
        x, truth = x + origin, [floor, before * size / unit, origin + place * unit, after * size / unit]
    x = np.repeat(x, rng.choice([1, 2, 3]))
    with np.errstate(all="ignore"):
        mean = CURVES[name](x, *truth)
    noise = np.ptp(mean) * (between(rng, 0.005, 0.04) if sound else between(rng, 0.002, 0.15))
    return x, mean + noise * rng.normal(size=len(x)), truth


def scipy_squares(name, x, y, truth):
    """The sum of squares that curve_fit reaches from the truth; that of the truth if it fails."""
    with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
        try:
            found = curve_fit(CURVES[name], x, y, truth, maxfev=10_000)[0]
        except RuntimeError:
            found = truth
        return np.nanmin([np.sum((y - CURVES[name](x, *each)) ** 2) for each in (found, truth)])


def is_as_good(name, seed, typed=False):
    """With no start, against scipy from the truth, to a millionth of the sum of squares."""
    x, y, truth = simulated(name, seed)
    found = xlreg.call("REG.VALUE", x, y, "SSE", "curve", NAMED[name].equation if typed else name)
    return isinstance(found, float) and found <= scipy_squares(name, x, y, truth) * (1 + 1e-6)


def has_problem(name, seed):
    x, y, _ = simulated(name, seed, sound=True)
    return "Problem" in xlreg.fit(x, y, curve=name).check()["Result"]
