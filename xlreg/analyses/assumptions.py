"""The formal tests of what a least squares fit assumes."""

from collections.abc import Callable

from xlreg.models.least_squares import LeastSquaresModel
from xlreg.numerics.least_squares import assumptions as tests
from xlreg.numerics.least_squares.assumptions import Test
from xlreg.results import glossary
from xlreg.results.field import Field
from xlreg.results.glossary import diagnosis
from xlreg.results.table import Table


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
