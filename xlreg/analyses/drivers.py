"""A predictor's typical effect is how far it moves the predictions. It needs no errors, and no one row can sway it."""

import numpy as np

from xlreg import limits
from xlreg.language.terms import Gap, gap_in
from xlreg.models.model import Model
from xlreg.models.terms_model import TermsModel
from xlreg.numerics.least_squares.columns import Matrix
from xlreg.numerics.precise import Array


def typical_effects(model: Model) -> dict[str, float]:
    """Average the change in a row's prediction when it takes another row's value of a predictor; largest first."""
    rows, others = np.random.default_rng(0).integers(model.n, size=(2, limits.DRIVER_PAIRS))
    points = {name: values[rows] for name, values in model.points.items()}
    fitted = model.fitted_at(points)
    is_sum = isinstance(model, TermsModel) and all(len(term) == 1 for term in model.design.terms)

    def swapped(names: list[str]) -> Array:
        if not (is_sum and isinstance(model, TermsModel)):
            return model.fitted_at(points | {name: model.values[name][others] for name in names})
        # This gives the same, without a new design matrix for each of hundreds of predictors.
        own = model.design.columns_of(term for name in names for term in model.terms_of(name))
        if not own:
            return fitted
        slopes = np.nan_to_num(model.design_coefficients.values[own])
        part = Matrix([model.columns[column] for column in own]).times(slopes)
        return np.asarray(fitted + part[others] - part[rows])

    def effect(name: str) -> float:
        names = [each for each in (name, gap_in(name)) if each in model.values]
        if model.outcome_levels:  # the probability that passes from some levels to others
            moved = model.probabilities(points | {each: model.values[each][others] for each in names})
            return float(np.abs(moved - model.probabilities(points)).sum(axis=1).mean() / 2)
        return float(np.nanmean(np.abs(model.back(swapped(names)) - model.back(fitted))))

    effects = {name: effect(name) for name in model.values if not isinstance(name, Gap)}
    return dict(sorted(effects.items(), key=lambda pair: -pair[1]))
