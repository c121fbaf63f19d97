"""Seeded data whose faults are known."""

import numpy as np

import xlreg


def line(rng, n):
    x = rng.uniform(1, 10, n)
    return {"x": x}, 20 + 2 * x, {}


def plane(rng, n):
    a, b, c = rng.normal(size=(3, n))
    return {"a": a, "b": b + 0.5 * a, "c": c}, 20 + 2 * a - b, {}


def quadratic(rng, n):
    x = rng.uniform(1, 10, n)
    return {"x": x}, 20 + 2 * x - 0.3 * x**2, {"terms": "x + x^2"}


def categories(rng, n):
    x, level = rng.normal(size=n), rng.integers(0, 3, n)
    return {"x": x, "site": np.array(["a", "b", "c"])[level].tolist()}, 20 + x + 2 * level, {}


def curve(rng, x):
    return rng.normal(size=len(x)) + 0.15 * (x - 5.5) ** 2


def fan(rng, x):
    return rng.normal(size=len(x)) * x / 4


def outlier(rng, x):
    return rng.normal(size=len(x)) + 6 * (np.arange(len(x)) == len(x) // 2)


def autocorrelation(rng, x):
    return np.convolve(rng.normal(size=len(x) + 39), 0.6 ** np.arange(40), "valid")


SOUND = [line, plane, quadratic, categories]
FAULTS = {curve: "Curvature", fan: "Equal spread", outlier: "Outliers", autocorrelation: "Independence"}


def sound_model(kind, n, seed):
    rng = np.random.default_rng([seed, n])
    x, mean, options = kind(rng, n)
    return xlreg.fit(x, mean + rng.normal(size=n), **options)


def faulty_data(fault, n, seed):
    rng = np.random.default_rng([seed, n])
    x, mean, _ = line(rng, n)
    return x, mean + fault(rng, x["x"])


def false_alarms(kind, n, runs):
    return np.mean(["Problem" in sound_model(kind, n, seed).check()["Result"] for seed in range(runs)])


def noticed(fault, n, runs):
    """The share of cards whose line for that fault is a Caution or a Problem."""
    cards = (xlreg.fit(*faulty_data(fault, n, seed)).check() for seed in range(runs))
    return np.mean([card.cell(FAULTS[fault], "Result") in ("Caution", "Problem") for card in cards])


# Each of these takes a strength from 0 to 1, and gives the columns, the true slope of x and any options.


def drifting(rng, n, correlation):
    return np.convolve(rng.normal(size=n + 99), correlation ** np.arange(100), "valid")


def widening(rng, n, strength):
    x = rng.gamma(4, size=n)
    return {"x": x, "y": 20 + 2 * x + rng.normal(size=n) * (x / 4) ** (1.5 * strength)}, 2, {}


def bending(rng, n, strength):
    """x is even about the bend, so that the best line has a slope of 2."""
    x = rng.uniform(1, 10, n)
    return {"x": x, "y": 20 + 2 * x + 0.3 * strength * (x - 5.5) ** 2 + rng.normal(size=n)}, 2, {}


def skewed(rng, n, strength):
    x = rng.uniform(1, 10, n)
    return {"x": x, "y": 20 + 2 * x + (rng.lognormal(0, 0.01 + strength, n) - 1) / (0.01 + strength)}, 2, {}


def mistyped(rng, n, strength):
    x = rng.uniform(1, 10, n)
    y = 20 + 2 * x + rng.normal(size=n)
    x[0] *= 1 + 4 * strength
    return {"x": x, "y": y}, 2, {}


def following(rng, n, strength):
    x = drifting(rng, n, 0.8)
    return {"x": x, "y": 20 + 2 * x + drifting(rng, n, 0.9 * strength)}, 2, {}


def clustered(rng, n, strength):
    firm = rng.permutation(n) % (n // 4)
    x, (of_x, of_y) = rng.normal(size=n), rng.normal(size=(2, n // 4))[:, firm]
    x += 2 * of_x
    return {"firm": [f"F{each}" for each in firm], "x": x, "y": 2 * x + 2 * strength * of_y + rng.normal(size=n)}, 2, {}


def overdispersed(rng, n, strength):
    x, shape = rng.normal(size=n), 5 / (0.001 + 3 * strength)
    return {"x": x, "y": rng.poisson(5 * np.exp(0.3 * x) * rng.gamma(shape, 1 / shape, n))}, 0.3, {"model": "poisson"}


GRADED = [widening, bending, skewed, mistyped, following, clustered, overdispersed]
