"""A fit gets the pictures that suit what its model declares."""

from xlreg.models.model import Model, Quantity
from xlreg.plots.data import FitPlots
from xlreg.plots.residuals import ResidualPlots


def plots_of(model: Model, has_pairs: bool = False) -> FitPlots:
    """`has_pairs` tells that the report compares levels in pairs, whose intervals no plot must contradict."""
    if model.quantity is Quantity.MEASUREMENT:
        return ResidualPlots(model)
    from xlreg.plots.outcomes import LevelPlots, OutcomePlots  # which a linear report must not load

    return LevelPlots(model) if model.outcome_levels else OutcomePlots(model, has_pairs)
