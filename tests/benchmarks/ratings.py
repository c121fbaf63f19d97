"""The negative binomial, ordinal and multinomial models: their speed beside statsmodels and R, and their coverage."""

import subprocess
from contextlib import suppress
from functools import partial
from tempfile import NamedTemporaryFile
from time import process_time

import numpy as np
import pytest

import xlreg
from tests.benchmarks.timing import RACE_HEADER, RNG, race
from tests.needs import program

ROWS, COLUMNS, LEVELS = 100_000, 10, 4
IN_R = {
    "negative binomial": "coef(summary(MASS::glm.nb(y ~ x)))[-1, 1:2]",
    "ordinal": f"coef(summary(ordinal::clm(factor(y) ~ x)))[-(1:{LEVELS - 1}), 1:2]",
    "multinomial": "with(summary(nnet::multinom(y ~ x, trace = FALSE, reltol = 1e-13, maxit = 1000)), "
    "cbind(coefficients[nrow(coefficients), -1], 0))",
}
TRIALS, SLOPE = 400, 0.5


def outcome(model, eta, random):
    """The negative binomial has a theta of 2. In a multinomial, eta favours the last level."""
    if model == "negative binomial":
        return 1.0 * random.poisson(np.exp(1 + eta) * random.gamma(2, 0.5, len(eta)))
    if model == "ordinal":
        return 1.0 * np.digitize(eta + random.logistic(size=len(eta)), np.linspace(-1, 1, LEVELS - 1))
    return 1.0 * (np.outer(eta, np.linspace(0, 1, LEVELS)) + random.gumbel(size=(len(eta), LEVELS))).argmax(axis=1)


def sample(model, rows=ROWS):
    z = RNG.normal(size=(rows, COLUMNS)) + RNG.normal(0, 0.5, (rows, 1))
    return z + 1, outcome(model, z @ RNG.normal(0, 0.6 / np.sqrt(COLUMNS), COLUMNS), RNG), model


def ours(x, y, model):
    start = process_time()
    table = xlreg.fit(x, y, model=model).coef()
    return process_time() - start, table["Coefficient"][-COLUMNS:]


def by_statsmodels(x, y, model):
    """Each has the quickest of its methods that converges."""
    api, ordinal = (pytest.importorskip(f"statsmodels.{name}") for name in ("api", "miscmodels.ordinal_model"))
    start, full = process_time(), np.c_[np.ones(len(y)), x]
    if model == "negative binomial":
        slopes = api.NegativeBinomial(y, full).fit(disp=False, method="newton").params[1:-1]
    elif model == "ordinal":
        slopes = ordinal.OrderedModel(y, x, distr="logit").fit(disp=False, method="bfgs", gtol=1e-7).params[:COLUMNS]
    else:
        slopes = api.MNLogit(y, full).fit(disp=False).params[1:, -1]
    return process_time() - start, slopes


def by_r(x, y, model):
    """Timed inside R, after a first fit that loads the package."""
    script = f"""
    d <- matrix(readBin(commandArgs(TRUE), "double", {x.size + y.size}), {len(y)}, byrow = TRUE)
    fit <- function(x, y) {IN_R[model]}
    invisible(fit(d[1:500, 1:2], d[1:500, ncol(d)]))
    time <- system.time(b <- fit(d[, -ncol(d)], d[, ncol(d)]))
    cat(time[1] + time[2], format(b[, 1], digits = 15))
    """
    with NamedTemporaryFile() as file:
        np.c_[x, y].tofile(file.name)
        run = subprocess.run([program("Rscript"), "-e", script, file.name], capture_output=True, text=True, check=True)
    seconds, *slopes = map(float, run.stdout.split())
    return seconds, slopes


def run(rounds=3, models=IN_R):
    """By CPU time. Each finds the coefficients and their errors."""
    yield RACE_HEADER
    for model in models:
        for function in ours, by_statsmodels:  # imports are not timed
            function(*sample(model, 1000))
        job, peers = f"{model.capitalize()}, {ROWS:,} × {COLUMNS}", {"statsmodels": by_statsmodels, "R": by_r}
        yield from race(job, partial(sample, model), ours, peers, rounds, lambda function, data: function(*data))


def coverage():
    """The first of two predictors has a slope, and the second has none."""
    yield ["Model", "Rows", "No fit", "A slope's limits", "EFFECTS", "Proportional odds"]
    for model in IN_R:
        for rows in 30, 100:
            random, wrong = np.random.default_rng(rows), []
            for _ in range(TRIALS):
                x = random.normal(size=(rows, 2))
                with suppress(xlreg.XlregError):
                    fit = xlreg.fit(x, outcome(model, SLOPE * x[:, 0], random), model=model)
                    lower, upper = (side[-2] for side in fit.model.limits)
                    warns = model == "ordinal" and fit.check().cell("Proportional odds", "Result") != "OK"
                    wrong.append([not lower < SLOPE < upper, fit.effects()["p"][1] < 0.05, warns])
            shares = [f"{share:.1%}" for share in (1 - len(wrong) / TRIALS, *np.mean(wrong, axis=0))]
            yield [model.capitalize(), str(rows), *shares[:3], shares[3] if model == "ordinal" else ""]
