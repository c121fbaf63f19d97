"""Seeded yes-or-no data and counts, whose faults are known."""

import numpy as np

import xlreg


def chance(eta):
    return 1 / (1 + np.exp(-eta))


# Each of these gives x, y and the options.


def yes_or_no(rng, x, eta, **options):
    return x, 1.0 * (rng.random(len(eta)) < chance(eta)), {"model": "logistic", **options}


def one_predictor(rng, n):
    x = rng.uniform(1, 10, n)
    return yes_or_no(rng, {"x": x}, 0.5 * (x - 5.5))


def three_predictors(rng, n):
    a, b, c = rng.normal(size=(3, n))
    return yes_or_no(rng, {"a": a, "b": b + 0.5 * a, "c": np.exp(c / 2)}, 0.8 * a - 0.5 * (b + 0.5 * a))


def categories(rng, n):
    x, level = rng.normal(size=n), rng.integers(0, 3, n)
    return yes_or_no(rng, {"x": x, "site": np.array(["a", "b", "c"])[level].tolist()}, 0.7 * x + 0.5 * (level - 1))


def events_of_trials(rng, n):
    x, trials = rng.uniform(1, 10, n), rng.integers(2, 40, n)
    return {"x": x}, rng.binomial(trials, chance(x - 5.5)), {"trials": trials}


def counts(rng, n):
    (a, b), hours = rng.normal(size=(2, n)), rng.uniform(1, 10, n)
    return {"a": a, "b": b}, rng.poisson(hours * np.exp(0.5 * a - 0.3 * b)), {"exposure": hours}


def sparse_counts(rng, n):
    x = rng.normal(size=n)
    return {"x": x}, rng.poisson(np.exp(x - 1)), {"model": "poisson"}


def curve(rng, n):
    x = rng.uniform(1, 10, n)
    return yes_or_no(rng, {"x": x}, 0.3 * (x - 5.5) + 0.15 * (x - 5.5) ** 2 - 1)


def curved_counts(rng, n):
    x = rng.uniform(1, 10, n)
    return {"x": x}, rng.poisson(np.exp(2 + 0.1 * x - 0.04 * (x - 5.5) ** 2)), {"model": "poisson"}


def floor_and_ceiling(rng, n):
    """One outcome in five is a coin's toss, so the probabilities level off at 10% and 90%."""
    a, b = rng.normal(size=(2, n))
    return yes_or_no(rng, {"a": a, "b": b}, np.where(rng.random(n) < 0.2, 0, 4 * (a + b)))


def overdispersion(rng, n):
    """The variance is about twice the mean."""
    x = rng.normal(size=n)
    return {"x": x}, rng.poisson(rng.gamma(5, 1, n) * np.exp(0.3 * x)), {"model": "poisson"}


def mistyped_x(rng, n):
    x, y, options = one_predictor(rng, n)
    x["x"][0], y[0] = 90, 0
    return x, y, options


SOUND = [one_predictor, three_predictors, categories, events_of_trials, counts, sparse_counts]
FAULTS = {
    curve: "Shape",
    curved_counts: "Shape",
    floor_and_ceiling: "Calibration",
    overdispersion: "Overdispersion",
    mistyped_x: "Influence",
}


def card(kind, n, seed):
    x, y, options = kind(np.random.default_rng([seed, n]), n)
    return xlreg.fit(x, y, **options).check()


def false_alarms(kind, n, runs):
    return np.mean(["Problem" in card(kind, n, seed)["Result"] for seed in range(runs)])


def noticed(fault, n, runs):
    results = (card(fault, n, seed).cell(FAULTS[fault], "Result") for seed in range(runs))
    return np.mean([each in ("Caution", "Problem") for each in results])
