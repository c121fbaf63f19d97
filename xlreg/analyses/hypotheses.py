"""The formal tests are of one model against another, of a hypothesis, and of what least squares assumes."""

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

from xlreg.errors import FitError, XlregError, quoted
from xlreg.language.hypothesis import parse_hypothesis
from xlreg.language.terms import terms_source
from xlreg.models.least_squares import LeastSquaresModel
from xlreg.models.measurement import ScatteredTerms
from xlreg.models.model import Model
from xlreg.models.terms_model import TermsModel
from xlreg.numerics.estimates import JointTest, hotelling_df
from xlreg.numerics.least_squares import assumptions as tests
from xlreg.numerics.least_squares.assumptions import Test
from xlreg.results import glossary
from xlreg.results.field import Field
from xlreg.results.glossary import diagnosis
from xlreg.results.table import Table
from xlreg.tables.anova import test_cells

Same = TypeVar("Same", bound=TermsModel)


def comparison_table(first: Same, second: Same) -> Table:
    """Set two models of the same rows side by side, with a test if one is nested in the other."""
    smaller, larger = sorted((first, second), key=lambda model: -model.residual_df)
    test = larger.test_against(smaller)
    cells: dict[Field, Any] = test_cells(larger, test or JointTest(0, 0, 0, 0))
    cells.pop(glossary.MS, None)
    has_deviance = not isinstance(larger, ScatteredTerms)
    return Table.of_records(
        [
            {
                glossary.MODEL: number,
                glossary.TERMS: terms_source(model.design.terms),
                glossary.RESIDUAL_DF: model.residual_df,  # which a test that has its own df replaces
                **({model.deviance_field: model.deviance} if has_deviance else model.figures),
                **(cells if test and number == 2 else dict.fromkeys(cells, "")),
                **({glossary.AICC: model.criterion("AICc")} if has_deviance else {}),
            }
            for number, model in enumerate((first, second), 1)
        ]
    )


def hypothesis_table(model: Model, text: str) -> Table:
    """Test linear equations about the coefficients by Wald's test, such as "a - b = 0; Intercept = 0", or "a > 1"."""
    model.require_errors()
    multipliers, values, sign = parse_hypothesis(text, model.names)
    for column in np.flatnonzero(np.isnan(model.coefficients.values) & multipliers.any(axis=0)):
        raise FitError(f"{quoted(model.names[column])} has no coefficient to test. REG.COEF says why.")
    units = np.abs(multipliers).max(axis=1).clip(1e-300)
    multipliers, values = multipliers / units[:, None], values / units
    axes, sizes, independent = np.linalg.svd(multipliers, full_matrices=False)
    rank = (sizes > 1e-12).sum()
    axes = axes[:, :rank]
    if not rank or not np.allclose(values @ axes @ axes.T, values, 1e-9, 1e-9 * np.abs(values).max()):
        raise XlregError("The hypothesis contradicts itself, or says nothing about the coefficients.")
    if rank < len(values):  # some equations follow from the others
        multipliers, values = independent[:rank] * multipliers.any(axis=0), values @ axes / sizes[:rank]
    estimates = model.coefficients.combined(multipliers)
    gaps = estimates._replace(values=estimates.values - values)
    test, is_large_sample = model.test_zero(gaps), model.df == np.inf
    spare = hotelling_df(test.df, model.df) if model.data.cluster else test.own_df or model.df
    t = float(gaps.values[0] / gaps.errors[0]) if len(units) == 1 else None
    figures = {
        glossary.CHI_SQUARE if is_large_sample else glossary.F: test.statistic,
        glossary.DF: test.df,
        glossary.RESIDUAL_DF: None if is_large_sample else int(spare) if spare % 1 == 0 else spare,
        glossary.P: test.p if not (sign and t is not None) else test.p / 2 if sign * t > 0 else 1 - test.p / 2,
        glossary.Z if is_large_sample else glossary.T: t,
        glossary.ALTERNATIVE: text.strip() if sign else None,
    }
    return Table.of_figures({field: value for field, value in figures.items() if value is not None})


def assumptions_table(model: LeastSquaresModel) -> Table:
    model.refuse("ASSUMPTIONS", "its tests know nothing of the absorbed categories, as REG.CHECK does", "absorb")
    fit = model.fit
    runs: dict[Field, Callable[[], Test]] = {
        diagnosis.ANDERSON_DARLING: lambda: tests.anderson_darling(model.influence.standardised),
        diagnosis.BREUSCH_PAGAN: lambda: tests.breusch_pagan(fit),
        glossary.DURBIN_WATSON: lambda: tests.serial_correlation(fit),
        diagnosis.RESET: lambda: tests.reset(fit, model.fitted),
        glossary.LACK_OF_FIT: lambda: tests.lack_of_fit(fit, model.repeated_points),
        diagnosis.LARGEST_OUTLIER: lambda: tests.largest_outlier(model.influence)[0],
    }
    results = {name: run() if tests.is_testable(fit) else Test() for name, run in runs.items()}
    rows = ([name, test.statistic, "" if test.df is None else test.df, test.p] for name, test in results.items())
    return Table.of_rows([diagnosis.TEST, glossary.STATISTIC, glossary.DF, glossary.P], rows)
