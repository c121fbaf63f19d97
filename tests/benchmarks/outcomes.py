"""Logistic and Poisson regression: speed and memory beside the peers, and how often the check card is right.

The peers are statsmodels, scikit-learn and glum. Each gives the coefficients and their standard errors.
"""

import tracemalloc
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pytest

import xlreg
from tests.benchmarks.timing import RACE_HEADER, RNG, race, shown, timed
from tests.checks.simulated_outcomes import FAULTS, SOUND, chance, false_alarms, noticed

SIZES_AND_ROUNDS = {(100_000, 10): 7, (1_000_000, 20): 3}


def sample(rows, columns, model):
    """Related predictors of several sizes, a row at a time in memory, as numpy lays them out."""
    z = RNG.normal(size=(rows, columns)) + RNG.normal(0, 0.5, (rows, 1))
    eta = z @ RNG.normal(0, 1 / np.sqrt(columns), columns)
    y = RNG.random(rows) < chance(eta - 1) if model == "logistic" else RNG.poisson(np.exp(eta / 2))
    return (z + 3) * RNG.uniform(1, 10, columns), y.astype(float), model


def ours(data):
    x, y, model = data
    table = xlreg.fit(x, y, model=model).coef()
    return [table["Coefficient"], table["Std error"]]


def by_statsmodels(data):
    api, (x, y, model) = pytest.importorskip("statsmodels.api"), data
    fit = (api.Logit if model == "logistic" else api.Poisson)(y, np.c_[np.ones(len(y)), x]).fit(disp=False)
    return [fit.params, fit.bse]


def with_errors(fit, x, model):
    """scikit-learn has no standard errors, and glum's cost more than these few lines."""
    coefficients, x = np.append(fit.intercept_, fit.coef_), np.c_[np.ones(len(x)), x]
    eta = x @ coefficients
    x *= np.sqrt(chance(eta) * chance(-eta) if model == "logistic" else np.exp(eta))[:, None]
    return [coefficients, np.sqrt(np.linalg.inv(x.T @ x).diagonal())]


def by_scikit_learn(data):
    models, (x, y, model) = pytest.importorskip("sklearn.linear_model"), data
    plain = {"solver": "newton-cholesky", "tol": 1e-7}
    fit = (
        models.LogisticRegression(C=np.inf, **plain)
        if model == "logistic"
        else models.PoissonRegressor(alpha=0, **plain)
    )
    return with_errors(fit.fit(x, y), x, model)


def by_glum(data):
    glum, (x, y, model) = pytest.importorskip("glum"), data
    family = "binomial" if model == "logistic" else "poisson"
    return with_errors(glum.GeneralizedLinearRegressor(family=family, alpha=0, gradient_tol=1e-7).fit(x, y), x, model)


def run(sizes_and_rounds=SIZES_AND_ROUNDS, **how):
    peers = {"statsmodels": by_statsmodels, "scikit-learn": by_scikit_learn, "glum": by_glum}
    for function in (ours, *peers.values()):  # imports are not timed
        function(sample(1000, 2, "logistic"))
    yield RACE_HEADER
    for model in ("logistic", "poisson"):
        for size, rounds in sizes_and_rounds.items():
            job = f"{model.capitalize()}, {size[0]:,} × {size[1]}"
            yield from race(job, lambda size=size, model=model: sample(*size, model), ours, peers, rounds, **how)
    for size in sizes_and_rounds:
        yield [f"Logistic, {size[0]:,} × {size[1]}", "Peak memory over the data's", f"{memory(*size):.1f}×", "", ""]
    scale = max(sizes_and_rounds)[0] / 1_000_000
    yield from wide(max(int(10_000 * scale), 400), max(int(300 * scale), 4))


def wide(rows, levels):
    """With rare events, many levels have none, so that the fit is Firth's."""
    shop, x = RNG.integers(levels, size=rows), RNG.normal(size=(rows, 3))
    for events, base in ("common", -1), ("rare", -3):
        bought = RNG.random(rows) < chance(base + RNG.normal(0, 0.5, levels)[shop] + x @ [0.5, -0.3, 0])
        lines = (f"S{k},{a:.3f},{b:.3f},{c:.3f},{y}" for k, (a, b, c), y in zip(shop, x, bought, strict=True))
        with TemporaryDirectory() as folder:
            (path := Path(folder, "shops.csv")).write_text("\n".join(["shop,a,b,c,bought", *lines]))
            seconds = timed(lambda path=path: xlreg.report(path, y="bought"))[0]
        yield [f"Logistic report, {rows:,} rows, {levels} levels, {events} events", "", shown(seconds), "", ""]
    x = RNG.normal(size=(3 * rows // 10, 2 * levels // 3))
    model = xlreg.fit(x, RNG.poisson(np.exp(1 + x.mean(axis=1))), model="poisson")
    yield [f"EFFECTS of a Poisson model, {len(x):,} × {len(x.T)}", "", shown(timed(model.effects)[0]), "", ""]


def memory(rows, columns):
    """The data itself counts as one."""
    data = sample(rows, columns, "logistic")
    tracemalloc.start()
    ours(data)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return 1 + peak / (data[0].nbytes + data[1].nbytes)


def run_card(rows=(30, 100, 1000), runs=100):
    yield ["Data", *(f"{n:,} rows" for n in rows)]
    for kind in SOUND:
        yield [f"Sound: {kind.__name__}", *(f"{false_alarms(kind, n, runs):.0%}" for n in rows)]
    for fault in FAULTS:
        yield [fault.__name__, *(f"{noticed(fault, n, runs // 4):.0%}" for n in rows)]
