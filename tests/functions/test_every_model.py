"""Every function and report, under every model, gives cells or a refusal on awkward data. Nothing else may escape."""

import numpy as np
import pytest

import xlreg
from tests.samples import sheet
from xlreg.cells.arrays import as_range
from xlreg.files.new_workbook import zipped
from xlreg.finding.selection import Selection
from xlreg.functions import CATALOGUE
from xlreg.options import Questions, model_options
from xlreg.reports.xlsx.render import render
from xlreg.results.report import Source
from xlreg.tasks.compose import compose
from xlreg.tasks.run import fit_study

MODELS = {
    "linear": ("size", {}),
    "logistic": ("sold", {}),
    "probit": ("sold", {"model": "probit"}),
    "poisson": ("count", {"model": "poisson"}),
    "lasso": ("size", {"shrink": "lasso", "missing": "fill"}),
    "shrunk logistic": ("sold", {"shrink": "ridge"}),
    "shrunk poisson": ("count", {"model": "poisson", "shrink": "lasso"}),
    "negative binomial": ("count", {"model": "negative binomial"}),
    "ordinal": ("rating", {"model": "ordinal"}),
    "multinomial": ("rating", {"model": "multinomial"}),
    "curve": ("size", {"curve": "michaelis-menten"}),
    "equation": ("size", {"curve": "p*a^q"}),
    "panel": ("size", {"absorb": "firm"}),
}
TERMS = ["a", "a + site", "a*b", "site", "poly(a,2) + b", "a + trend(day) + month(day)", "a + lag(y,1)", "a + flat"]
EXTRAS = [
    *({}, {}, {"weights": "w"}, {"weights": "1/x"}, {"weights": "1/s^2"}, {"errors": "HC3"}, {"errors": "quasi"}),
    *({"errors": "newey-west"}, {"cluster": "firm"}, {"transform": "ln"}, {"intercept": False}, {"through": 1}),
    *({"coded": True}, {"exclude": 3}, {"level": 0.8}),
]
NEW_X = [["a", "b", "site", "day", "flat", "firm"], [2.5, 1.0, "east", 45_400.0, 1.0, "f1"]]
ARGUMENTS = {
    **{"new_x": NEW_X, "new_y": 0.6, "name": "p of a", "text": "a = 0", "terms_1": "a", "terms_2": "a + b"},
    **{"group": "site", "window": 4, "curve": "decay", "periods": 3, "category": "site", "goal": "max"},
    "list": ["a", "a + b"],
}
QUESTIONS = [
    *({}, {"predict": as_range(NEW_X)}, {"calibrate": as_range(0.6)}, {"ahead": 3}, {"validate": 3}),
    *({"group": "site"}, {"task": "predict"}, {"agreement": True}),
]


def problem(model, seed):
    """Some have too few rows, an exact fit, a constant y or a gap."""
    random = np.random.default_rng(seed)
    n, noise = random.choice([3, 5, 8, 30]), random.choice([0, 0.3, 0.3, 3])
    a, b = random.choice([0.0, 1, 2, 4, 8][seed % 2 :], n), random.normal(size=n)
    mean = 1 + (seed % 7 > 0) * 5 * a / (2 + a)
    responses = {
        "size": np.abs(mean + noise * random.normal(size=n)),
        "sold": np.where(mean + 3 * noise * random.normal(size=n) > 3.5, "yes", "no"),
        "count": random.poisson(mean).astype(float),
    }
    responses["rating"] = np.array(["Low", "Medium", "High"])[np.digitize(responses["count"], [2.5, 4.5])]
    response, options = MODELS[model]
    columns = {"a": a, "b": b, "site": np.resize(["east", "west"], n), "day": 45_292.0 + 7 * np.arange(n)}
    columns |= {"flat": np.ones(n), "w": random.uniform(1, 2, n), "firm": [f"f{row // 3}" for row in range(n)]}
    options = options | EXTRAS[random.integers(len(EXTRAS))]
    if "curve" in options:
        columns = {name: columns[name] for name in ("a", *options.values()) if name in columns}
    else:
        options["terms"] = TERMS[random.integers(len(TERMS))]
    cells = sheet(**columns, y=responses[response])
    cells[2][0] = None if seed % 5 == 0 else cells[2][0]
    return cells, options


def try_everything(model, seed):
    cells, options = problem(model, seed)
    pairs = [part for pair in options.items() for part in pair]
    for name, function in CATALOGUE.items():
        own = [ARGUMENTS[each.name] for each in function.arguments[2:] if each.name in ARGUMENTS]
        result = xlreg.call(name, cells, "y", *own, *pairs)
        for cell in (cell for row in (result if isinstance(result, list) else [[result]]) for cell in row):
            assert type(cell) in (int, str, xlreg.CellError) or (type(cell) is float and np.isfinite(cell)), name
    for questions in QUESTIONS[0], QUESTIONS[1 + seed % (len(QUESTIONS) - 1)]:
        try:
            study = fit_study(Selection(as_range(cells), "y", model_options(**options), Questions(**questions)))
            assert zipped(render(compose(study, Source("book.xlsx")), "Regression"))
        except xlreg.XlregError as refusal:
            assert str(refusal).endswith((".", "?"))


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize(
    "seed", [*range(1, 3), *(pytest.param(seed, marks=pytest.mark.system) for seed in range(3, 15))]
)
def test_cells_or_a_refusal(model, seed):
    try_everything(model, seed)
