"""Each function of the catalogue, from cold, under each model and on inputs of several shapes.

A cell has the time through `xlreg.call` of the slowest model that answers, and its name.
"""

import csv
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import xlreg
from tests.benchmarks.engine import untidy
from tests.benchmarks.hosts.reports import XLREG
from tests.benchmarks.timing import RNG, measurements, shown, timed
from xlreg.cells.address import column_letters
from xlreg.functions import CATALOGUE
from xlreg.functions.cache import MODELS

OPTIONS = {
    "linear": {},
    "logistic": {"model": "logistic"},
    "Poisson": {"model": "poisson"},
    "curve": {"curve": "power"},
    "absorb": {"absorb": "firm"},
    "random": {"random": "firm"},
    "robust": {"model": "robust"},
    "lasso": {"shrink": "lasso"},
    "negative binomial": {"model": "negative binomial"},
    "ordinal": {"model": "ordinal"},
    "multinomial": {"model": "multinomial"},
}
ONE_PREDICTOR = {
    "SHELFLIFE",
    "POTENCY",
    "SLOPE",
    "INTERCEPT",
    "CORREL",
    "BYHAND",
    "CURVES",
    "CALIBRATE",
    "STANDARDS",
    "AGREEMENT",
}
OWN_TERMS = {"COMPARE", "MODELS", "NONLINEAR"}
NUMBERS = ". - group"


def shapes(scale=1):
    """Rows of predictors, and the measurement that y is made from."""
    return {
        f"{rows:,} × {columns}{words}": change(measurements(rows, columns).tolist())
        for rows, columns, words, change in [
            (25, 4, "", list),
            (100_000 // scale, 6, "", list),
            (3_000 // scale, 200 // scale, "", list),
            (50_000 // scale, 6, ", untidy", untidy),
        ]
    }


def table(rows, model):
    """With a y that suits the model, then five groups, and where the model needs one, a firm for every ten rows."""
    y = np.array([row[-1] for row in rows])
    score = (y - y.mean()) / y.std()
    rating = np.digitize(score + RNG.logistic(size=len(y)), [-0.7, 0.7])
    outcomes = {
        "logistic": RNG.binomial(1, 1 / (1 + np.exp(-score))),
        "Poisson": RNG.poisson(np.exp(1 + score / 2)),
        "negative binomial": RNG.negative_binomial(3, 3 / (3 + np.exp(1 + score / 2))),
        "ordinal": rating,
        "multinomial": rating,
    }
    y = outcomes.get(model, y)
    cells = [[*(f"v{column}" for column in range(len(rows[0]) - 1)), "y", "group"]]
    cells += [[*rows[at][:-1], value, f"Team {'ABCDE'[at % 5]}"] for at, value in enumerate(y.tolist())]
    if model not in ("absorb", "random"):
        return cells
    return [[(at - 1) // 10 if at else "firm", *row] for at, row in enumerate(cells)]


def arguments(function, model, cells, new_x):
    """All that follows x."""
    own = {"y": "y", "new_x": new_x, "new_y": cells[1][-2], "name": "Observations", "group": "group", "periods": 12}
    own |= {"text": "b = 0" if model == "curve" else "v0 = 0", "terms_1": "v0", "terms_2": NUMBERS, "list": NUMBERS}
    own |= {"window": min(len(cells) // 2, 500), "curve": "power", "category": "group", "goal": "max"}
    own |= {"batch": "group", "limit": 0}
    options = OPTIONS[model] | {"terms": "v0" if function.name in ONE_PREDICTOR else NUMBERS}
    if function.name == "NONLINEAR" or (model == "curve" and function.name not in OWN_TERMS):
        options["terms"] = "v0"
    elif function.name in OWN_TERMS:
        del options["terms"]
    elif function.name in ("MEANS", "PAIRS", "GROUPS"):
        options["terms"] = "."
    elif function.name == "AHEAD":
        options["terms"] = "trend() + lag(y)"
    if function.name == "VALIDATE":  # in ten folds, with no test rows and no group
        del own["group"]
    given = [own[argument.name] for argument in function.arguments[1:] if argument.name in own]
    return [*given, *(each for pair in options.items() for each in pair)]


def called(function, model, cells, measure=timed):
    """The time, and the refusal if there is one."""
    MODELS.clear()
    seconds, result = measure(xlreg.call, function.name, cells, *arguments(function, model, cells, cells[:4]))
    first = result[0] if isinstance(result, list) else [result]
    return seconds, str(first[-1]) if isinstance(first[0], xlreg.CellError) else ""


def slowest(function, tables):
    results = {model: called(function, model, cells) for model, cells in tables.items()}
    answers = {model: seconds for model, (seconds, refusal) in results.items() if not refusal}
    if not answers:
        return f"{shown(max(results.values())[0])} (refused)"
    model = max(answers, key=answers.get)
    return f"{shown(answers[model])} ({model})"


def evaluated(function, cells, path):
    last = column_letters(len(cells[0]))
    typed = [
        f'"{each}"' if isinstance(each, str) else f"A1:{last}4" if each is ... else str(each)
        for each in arguments(function, "linear", cells, ...)
    ]
    command = [*XLREG, "eval", path, f"REG.{function.name}(A:{last}, {', '.join(typed)})"]
    seconds, done = timed(lambda: subprocess.run(command, capture_output=True, check=False))
    return shown(seconds) + (" (refused)" if done.returncode else "")


def run(scale=1):
    inputs = {name: {model: table(rows, model) for model in OPTIONS} for name, rows in shapes(scale).items()}
    last, tables = list(inputs.items())[-1]
    yield ["Function", *inputs, f"{last}, linear, by `xlreg eval`"]
    with TemporaryDirectory() as folder:
        with (path := Path(folder, "data.csv")).open("w", newline="") as file:
            csv.writer(file).writerows(tables["linear"])
        for function in (function for function in CATALOGUE.values() if function.takes_data):
            times = [slowest(function, each) for each in inputs.values()]
            yield [function.name, *times, evaluated(function, tables["linear"], path)]
