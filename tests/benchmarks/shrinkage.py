"""The lasso beside scikit-learn and glmnet, each choosing its own penalty with the same ten folds."""

import subprocess
from statistics import median
from tempfile import NamedTemporaryFile
from time import process_time

import numpy as np
import pytest

import xlreg
from tests.benchmarks.timing import RACE_HEADER, RNG, shown
from tests.needs import program

ROWS, COLUMNS = 10_000, 200
GLMNET = f"""
d <- matrix(readBin(commandArgs(TRUE), "double", {ROWS * (COLUMNS + 1)}), {ROWS}, byrow = TRUE)
x <- d[, -ncol(d)]; y <- d[, ncol(d)]; folds <- (seq_along(y) - 1) %% 10 + 1
invisible(glmnet::cv.glmnet(x[1:100, 1:5], y[1:100]))
time <- system.time(b <- coef(glmnet::cv.glmnet(x, y, foldid = folds), s = "lambda.min"))
cat(time[1] + time[2], as.numeric(b))
"""


def ours(x, y):
    start = process_time()
    coefficients = xlreg.fit(x, y, shrink="lasso").coef()["Coefficient"]
    return process_time() - start, np.array(coefficients)


def lasso_cv(x, y):
    models, selection = pytest.importorskip("sklearn.linear_model"), pytest.importorskip("sklearn.model_selection")
    start, scales = process_time(), x.std(axis=0)
    fit = models.LassoCV(cv=selection.PredefinedSplit(np.arange(ROWS) % 10)).fit(x / scales, y)
    return process_time() - start, np.append(fit.intercept_, fit.coef_ / scales)


def cv_glmnet(x, y):
    """Timed inside R, so that its start-up does not count."""
    with NamedTemporaryFile() as file:
        np.c_[x, y].tofile(file.name)
        run = subprocess.run([program("Rscript"), "-e", GLMNET, file.name], capture_output=True, text=True, check=True)
    seconds, *coefficients = map(float, run.stdout.split())
    return seconds, np.array(coefficients)


def run():
    """By CPU time. The penalties differ a little, so the fitted values need agree only to a tenth of the noise."""
    yield RACE_HEADER
    for real, overlap in (20, 1), (20, 0), (COLUMNS, 0):
        times = {each: [] for each in (ours, lasso_cv, cv_glmnet)}
        for _ in range(3):
            x = (50 + 10 * (RNG.normal(size=(ROWS, COLUMNS)) + overlap * RNG.normal(size=(ROWS, 1)))).round(3)
            y = x[:, :real] @ RNG.normal(0, 0.1, real) + RNG.normal(0, 3, ROWS)
            fitted = []
            for function, own in times.items():
                seconds, b = function(x, y)
                own.append(seconds)
                fitted.append(b[0] + x @ b[1:])
            assert np.std(fitted, axis=0).mean() < 0.3
        own, *others = map(median, times.values())
        job = f"Lasso, {ROWS:,} × {COLUMNS}, {'related' if overlap else 'unrelated'}, of which {real} matter"
        for name, other in zip(("LassoCV", "cv.glmnet"), others, strict=True):
            yield [job, name, shown(own), shown(other), f"{other / own:.1f}×"]
