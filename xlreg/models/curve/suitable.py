"""Which of the named curves suit some data, for those who have not chosen one."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from xlreg.errors import XlregError
from xlreg.language.curves import NAMED
from xlreg.language.terms import Factor
from xlreg.models.curve.model import CurveModel
from xlreg.models.curve.refusals import dose_from_log
from xlreg.models.least_squares import LeastSquaresModel
from xlreg.numerics.least_squares.measures import length
from xlreg.numerics.precise import quiet

SUGGESTED = [name for name in NAMED if name != "5PL"]  # the slowest to fit, and seldom far better than the 4PL
CLEARLY_BETTER = 10  # in BIC: very strong evidence (Kass and Raftery, 1995)


def suitable_curves(model: LeastSquaresModel, names: Iterable[str] = NAMED) -> Iterator[CurveModel]:
    """Fits to the data of a model with one predictor."""
    plain = tuple((Factor(name),) for name in model.values)
    ((column, x),) = model.values.items()
    for name in names:
        if name == "log 4PL" and not (dose_from_log(column) or x.max() <= 0):
            continue  # ten to the power of a time or a temperature is no EC50
        curve = CurveModel(replace(model.data, terms=plain), replace(model.options, curve=name))
        try:
            if _suits(curve):
                yield curve
        except XlregError:  # such as a negative dose, or too few rows
            continue


@quiet
def _suits(curve: CurveModel) -> bool:
    """The data must show the curve's own features. This asks what its card does, but without the cost of a profile."""
    named, x = NAMED[curve.asked.name], curve.x[0]
    values = dict(zip(curve.names, curve.coefficients.values, strict=True))
    errors = dict(zip(curve.names, curve.standard_errors, strict=True))
    return bool(
        curve.residual_df >= 2
        and curve.r_squared > 0
        and np.isfinite(curve.standard_errors[curve.asked.free]).all()
        and (not named.place or x.min() < values[named.place] < x.max())
        and all(2 * curve.critical_t * errors[name] < np.ptp(curve.observed) for name in named.plateaus)
        and all(errors[name] < abs(values[name]) for name in named.grids if name != named.place)
    )


@quiet
def best_curve(model: LeastSquaresModel, rival: LeastSquaresModel) -> str:
    """The name of a curve that is clearly better than another fit of the same rows; or ""."""

    def score(each: LeastSquaresModel) -> float:
        """BIC, in y's own units and on the model's rows: a rival with weights of 1/x has left out the blanks."""
        misses = model.fit.weighted(model.y.values - each.back(each.fitted_at(model.values)))
        return float(2 * model.n * np.log(length(misses)) + (each.n - each.residual_df) * np.log(model.n))

    curve = min(suitable_curves(model, SUGGESTED), key=score, default=None)
    return curve.asked.name if curve and score(curve) < score(rival) - CLEARLY_BETTER else ""
