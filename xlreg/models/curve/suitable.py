"""Those who have not chosen a curve are told which of the named ones suit their data."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from xlreg.cells.vocabulary import AMOUNT_HEADER, DOSE_HEADER, ENZYME_HEADER, TIME_HEADER
from xlreg.errors import XlregError, name_key, quoted
from xlreg.language.curves import NAMED
from xlreg.language.terms import Factor
from xlreg.models.curve.model import CurveModel
from xlreg.models.curve.refusals import check_predictors, dose_from_log
from xlreg.models.least_squares import LeastSquaresModel
from xlreg.numerics.least_squares.measures import length
from xlreg.numerics.precise import Array, quiet
from xlreg.options import Options
from xlreg.reading.dataset import Dataset
from xlreg.spelling import option_text

SUGGESTED = [name for name in NAMED if name != "5PL"]  # the slowest to fit, and seldom far better than the 4PL
OF_DOSES = ("michaelis-menten", "4PL", "log 4PL")  # an EC50 or a Km is seldom wanted of a time
DECAYS = (("decay", "Plateau = 0"), ("decay", None), ("two-phase decay", "Plateau = 0"))
CLEARLY_BETTER = 10  # in BIC: very strong evidence (Kass and Raftery, 1995)


def suitable_curves(model: LeastSquaresModel, names: Iterable[str] = NAMED) -> Iterator[CurveModel]:
    """Fit them to the data of a model that has one predictor."""
    fits = (_fitted(model.data, replace(model.options, curve=name), is_trial=True) for name in names)
    return filter(_suits, filter(None, fits))


def _fitted(data: Dataset, options: Options, is_trial: bool) -> CurveModel | None:
    ((column, x),) = data.predictors.items()
    if options.curve == "log 4PL" and not (dose_from_log(column) or x.values.max() <= 0):
        return None  # ten to the power of a time or a temperature is no EC50
    curve = CurveModel(replace(data, terms=((Factor(column),),)), options)
    try:  # a search for one nonlinear parameter is cheap enough to finish
        curve.asked = replace(curve.asked, is_trial=is_trial and len(NAMED[curve.asked.name].grids) > 1)
        curve.require_fit()
    except XlregError:  # such as a negative dose, or too few rows
        return None
    return curve


def likeliest_curve(groups: Sequence[Dataset], options: Options, needed: Collection[str] = ()) -> Options:
    """Choose the named curve that predicts these groups best, by AICc, among those that have the `needed` parameters.

    The curve that the field would use for such headers stays unless another is clearly better. So does one whose
    features the data shows, against one whose features it does not.
    """
    plain = CurveModel(groups[0], replace(options, curve=SUGGESTED[0], start=None, fix=None))
    column, wanted = plain.only_predictor("The task curve"), set(map(name_key, needed))
    check_predictors(plain)
    x, y = plain.values[column], plain.y.values
    dose_curve = _dose_curve(column, plain.y.name, x)
    usual = [replace(options, curve=dose_curve)] if dose_curve else []
    is_drug = TIME_HEADER.fullmatch(column) and AMOUNT_HEADER.fullmatch(plain.y.name)
    if is_drug and y[x.argmin()] > y.max() / 2 and not options.fix:  # it starts high, and may be cleared in the end
        usual = [replace(options, curve=name, fix=fix) for name, fix in DECAYS]
    others = (replace(options, curve=name) for name in SUGGESTED)
    candidates = [*usual, *(each for each in others if each not in usual)]

    def score(candidate: Options) -> tuple[int, float]:
        fitted = filter(None, (_fitted(data, candidate, bool(usual) and candidate not in usual) for data in groups))
        if not (fits := [each for each in fitted if wanted <= set(map(name_key, each.names - each.fixed.keys()))]):
            return 0, np.inf
        rows, count = sum(each.n for each in fits), 1 + sum(len(each.asked.free) for each in fits)
        squares = sum(max(each.deviance, 1e-24 * float(each.total_length) ** 2) for each in fits)
        spare = rows if candidate.curve == dose_curve else rows - count - 1  # few doses are no evidence against it
        aicc = rows * np.log(squares) + 2 * count * rows / spare if rows > count + 1 else 1e9 * count
        is_unlikely = candidate.curve == "broken line" or (candidate.curve in OF_DOSES and not dose_curve)
        is_unlikely |= any(np.isnan(each.reached.values).any() for each in fits)  # what falls has no doubling time
        doubts = (candidate not in usual) + np.mean([not _suits(each) for each in fits]) + is_unlikely
        return -len(fits), float(aicc + CLEARLY_BETTER * doubts)

    scores = list(map(score, candidates))
    if not min(scores)[0]:
        raise XlregError(
            f"No named curve fits {quoted(plain.y.name)} against {quoted(column)}. Choose other columns with "
            f"{option_text('y')} and {option_text('x')}, or give {option_text('curve')} an equation."
        )
    return candidates[scores.index(min(scores))]


def _dose_curve(x: str, y: str, values: Array) -> str:
    if dose_from_log(x) or values.max() <= 0:
        return "log 4PL"
    if ENZYME_HEADER.fullmatch(x) or (AMOUNT_HEADER.fullmatch(x) and ENZYME_HEADER.fullmatch(y)):
        return "michaelis-menten"
    return "4PL" if DOSE_HEADER.fullmatch(x) or AMOUNT_HEADER.fullmatch(x) else ""


def _suits(curve: CurveModel) -> bool:
    """The data must show the curve's own features. This asks what its card does, but without the cost of a profile."""
    named, x = NAMED[curve.asked.name], curve.x[0]
    values = dict(zip(curve.names, curve.coefficients.values, strict=True))
    errors = dict(zip(curve.names, curve.standard_errors, strict=True)) | dict.fromkeys(curve.fixed, 0.0)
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
    """Name a curve that is clearly better than another fit of the same rows, or return empty text."""

    def score(each: LeastSquaresModel) -> float:
        """This is BIC, in y's units and on the model's rows: a rival with weights of 1/x has left out the blanks."""
        misses = model.fit.weighted(model.y.values - each.back(each.fitted_at(model.values)))
        return float(2 * model.n * np.log(length(misses)) + (each.n - each.residual_df) * np.log(model.n))

    curve = min(suitable_curves(model, SUGGESTED), key=score, default=None)
    return curve.asked.name if curve and score(curve) < score(rival) - CLEARLY_BETTER else ""
