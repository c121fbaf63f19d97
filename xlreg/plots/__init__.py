"""The pictures of a fit. A model gets those that suit what it declares, and only those are loaded."""

from typing import TYPE_CHECKING

from xlreg.models.model import Model, Quantity

if TYPE_CHECKING:
    from xlreg.plots.data import FitPlots


def plots_of(model: Model) -> "FitPlots":
    if model.outcome_levels:
        from xlreg.plots.levels import LevelPlots

        return LevelPlots(model)
    if model.quantity is not Quantity.MEASUREMENT:
        from xlreg.plots.outcomes import OutcomePlots

        return OutcomePlots(model)
    if model.data.absorbed:
        from xlreg.plots.within import WithinPlots

        return WithinPlots(model)
    from xlreg.plots.residuals import ResidualPlots

    return ResidualPlots(model)
