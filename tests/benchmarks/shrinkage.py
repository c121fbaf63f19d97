"""The lasso beside scikit-learn and glmnet, and how honest the task predict is about its own error."""

import csv
import subprocess
from statistics import median
from tempfile import NamedTemporaryFile
from time import process_time

import numpy as np
import pytest

import xlreg
from tests.benchmarks.timing import RACE_HEADER, RNG, shown
from tests.needs import program
from tests.tasks.predict.houses import houses, with_new_rows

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
    """By CPU time, with the same ten folds. The penalties differ, so the fits agree only to a tenth of the noise."""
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


def predicted(rows):
    """The RMSE that the report claims, and its predictions, each with its two limits."""
    with NamedTemporaryFile("w", suffix=".csv", newline="") as file:
        csv.writer(file).writerows(rows)
        file.flush()
        outcome = xlreg.report(file.name, task="predict", y="SalePrice", dry_run=True)
    found = [[row[name] for name in ("Fitted", "PI lower", "PI upper")] for row in outcome.answers["predictions"].rows]
    return outcome.figures["RMSE, unseen rows"], *np.array(found, float).T


def tuned_lasso(columns, y, known, in_ratios):
    """It is told to drop the IDs, and whether to take logs. Each level has a column, and so do each number's gaps."""
    pandas, models = pytest.importorskip("pandas"), pytest.importorskip("sklearn.linear_model")
    frame = pandas.DataFrame(columns).drop(columns=["Id", "Parcel"])
    for name in [name for name in frame if name.startswith(("Measure", "GarageYear"))]:
        numbers = pandas.to_numeric(frame[name], errors="coerce")
        frame = frame.assign(**{name: numbers.fillna(numbers[:known].mean()), f"{name} gap": numbers.isna()})
    x = pandas.get_dummies(frame).to_numpy(float)
    x = x[:, np.ptp(x[:known], axis=0) > 0]
    x /= x[:known].std(axis=0)
    fitted = models.LassoCV(cv=10).fit(x[:known], np.log(y[:known]) if in_ratios else y[:known]).predict(x[known:])
    return np.exp(fitted) if in_ratios else fitted


def few_rows(rows, columns):
    x = RNG.normal(size=(rows, columns)) + RNG.normal(0, 0.5, (rows, 1))
    return {f"c{at}": each for at, each in enumerate(x.T)}, 20 + x[:, :3].sum(axis=1) + RNG.normal(0, 2, rows)


def honesty():
    """Each RMSE is a root mean square over the rounds."""
    yield ["Data", "RMSE claimed / true", "95% intervals cover", "True RMSE / scikit-learn's"]
    for in_ratios in False, True:
        results = []
        for _ in range(3):
            columns, y = houses(6000, RNG.integers(2**32), in_ratios)
            results.append(_judged(columns, y, 3000, tuned_lasso(columns, y, 3000, in_ratios)))
        yield _summed_up(f"Houses, 3,000 × 80, with effects that {'multiply' if in_ratios else 'add'}", results)
    for known, count in (30, 8), (40, 100), (100, 30):
        results = [_judged(*few_rows(known + 200, count), known, np.nan) for _ in range(60)]
        yield _summed_up(f"{known} × {count}, of which 3 matter", results)


def _judged(columns, y, known, theirs):
    (claimed, fitted, lower, upper), new = predicted(with_new_rows(columns, y, known)), y[known:]
    return (
        claimed**2,
        np.mean((fitted - new) ** 2),
        np.mean((lower < new) & (new < upper)),
        np.mean((theirs - new) ** 2),
    )


def _summed_up(label, results):
    claimed, true, covered, theirs = np.mean(results, axis=0)
    rival = "" if np.isnan(theirs) else f"{np.sqrt(true / theirs):.3f}"
    return [label, f"{np.sqrt(claimed / true):.2f}", f"{covered:.1%}", rival]
