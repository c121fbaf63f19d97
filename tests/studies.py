"""Made-up studies, and the report that the command would make of one."""

import numpy as np

from xlreg.cells.arrays import as_range
from xlreg.finding.selection import Selection
from xlreg.options import Options, Questions
from xlreg.results.report import Source
from xlreg.tasks.compose import compose
from xlreg.tasks.run import fit_study


def staff(rows=90, seed=0):
    random = np.random.default_rng(seed)
    grade, site = random.choice(3, rows, p=[0.5, 0.3, 0.2]), random.choice(2, rows, p=[0.7, 0.3])
    years = random.uniform(0, 10, rows) + 3 * grade
    pay = 40 + 6 * grade + 2 * site + 0.8 * years + random.normal(0, 2, rows)
    return {"grade": np.array(list("abc"))[grade], "site": np.array(["east", "west"])[site], "years": years, "pay": pay}


def noise(count, size=0.3):
    return np.random.default_rng(1).normal(0, size, count)


def reported(data, questions=Questions(), **options):  # noqa: B008
    """The study and its report. The last column is y."""
    *names, y = data
    cells = as_range({name: data[name] for name in names}), as_range({y: data[y]})
    study = fit_study(Selection(*cells, Options(**options), questions))
    return study, compose(study, Source("book.xlsx", "xlreg report book.xlsx"))


def columns_of(rows):
    return {name: list(values) for name, *values in zip(*rows, strict=True)}
