"""How often a 5% test cries wolf, or a 95% interval misses, in small data sets that are drawn from the model."""

from contextlib import suppress

import numpy as np
from scipy.special import expit, ndtr

import xlreg
from xlreg.analyses.groups import GroupComparison
from xlreg.analyses.means import Comparison

TRIALS = 400
SLOPE = 0.5
DRAWS = {
    "linear": lambda eta, random: eta + random.normal(size=len(eta)),
    "logistic": lambda eta, random: 1.0 * (random.random(len(eta)) < expit(eta)),
    "probit": lambda eta, random: 1.0 * (random.random(len(eta)) < ndtr(eta)),
    "poisson": lambda eta, random: random.poisson(np.exp(1 + eta)),
}
# The model, the rows, the rows of each firm, and the options. In the linear model, a firm's rows go together.
CASES = [
    ("linear", 12, 1, {}),
    ("linear", 24, 1, {"errors": "HC3"}),
    ("linear", 24, 1, {"errors": "HC1"}),
    ("linear", 48, 1, {"errors": "newey-west"}),
    ("linear", 96, 8, {"cluster": "firm"}),
    ("linear", 24, 3, {"absorb": "firm"}),
    ("linear", 96, 8, {"absorb": "firm", "cluster": "firm"}),
    ("logistic", 40, 1, {}),
    ("logistic", 160, 8, {"cluster": "firm"}),
    ("probit", 40, 1, {}),
    ("poisson", 24, 1, {}),
    ("poisson", 24, 1, {"errors": "quasi"}),
]
TESTS = ["A slope's limits", "Prediction", "EFFECTS", "MEANS", "PAIRS", "Dunnett", "GROUPS"]


def drawn(model, rows, size, random):
    """x has a true slope. The four levels of `kind` and the four groups do not differ."""
    firm, x = np.arange(rows) // size, random.normal(size=rows)
    shared = 0.7 * random.normal(size=rows)[firm] if model == "linear" and size > 1 else 0
    y = DRAWS[model](SLOPE * x + shared, random)
    kind = np.array([*"abcd"])[(np.arange(rows) + firm * (size > 1)) % 4]
    return {"x": x, "kind": kind, "firm": firm, "y": y}


def misses(model, rows, size, options, random):
    """Whether each of TESTS goes wrong; None where it gives no answer."""
    data = drawn(model, rows, size, random)
    fit = xlreg.fit(data, "y", terms="x + kind", model=model, **options)
    truth = fit.model.back(np.array([float(model == "poisson") + SLOPE * data["x"].mean()]))[0]
    kinds, (lower, upper) = Comparison(fit.model, "kind"), fit.model.limits
    _, mean_lower, mean_upper = kinds.marginal.in_own_units()
    at = fit.model.predict({"x": np.ones(1), "kind": np.zeros(1)}).confidence_limits()
    line = xlreg.fit(data, "y", terms="x", model=model, **options).model
    groups = GroupComparison(line, np.split(np.arange(rows), 4))
    has_level = "absorb" not in options  # the mean of absorbed effects is that of these firms alone
    found = [
        (lower[1] - SLOPE) * (SLOPE - upper[1]),
        ((at[0] - (centre := SLOPE + (model == "poisson"))) * (centre - at[1]))[0] if has_level else np.nan,
        fit.model.test_of("kind").p - 0.05,
        (mean_lower[0] - truth) * (truth - mean_upper[0]) if has_level else np.nan,
        kinds.pairs.p.min() - 0.05,
        Comparison(fit.model, "kind", kinds.levels[0]).pairs.p.min() - 0.05,
        groups.test_equal(["x"]).p - 0.05,
    ]
    return np.where(np.isnan(found), np.nan, np.less(found, 0))


def run(cases=CASES, trials=TRIALS):
    yield ["Model", "Rows", "Options", *TESTS]
    for case in cases:
        random, found = np.random.default_rng(1), []
        for _ in range(trials):
            with suppress(xlreg.XlregError):
                found.append(misses(*case, random))
        model, rows, size, options = case
        told = ", ".join(f"{name} {value}" for name, value in options.items())
        told += f" ({rows // size} firms)" if size > 1 else ""
        rates = (each[~np.isnan(each)] for each in np.transpose(found))
        yield [model, str(rows), told, *(f"{each.mean():.1%}" if len(each) else "" for each in rates)]
