"""A laboratory uses these functions to calibrate, to compare two methods, and to find a shelf life."""

from typing import Any

from xlreg.cells.arrays import as_range
from xlreg.functions.cache import Fitter, cells_or_name
from xlreg.functions.registry import CALIBRATION, LINE, function
from xlreg.models.least_squares import LeastSquaresModel
from xlreg.models.linear import LinearModel
from xlreg.models.model import Model
from xlreg.results.table import Table
from xlreg.tasks.agreement.statistics import agreement_table
from xlreg.tasks.calibrate.samples import samples_table
from xlreg.tasks.calibrate.standards import levels_table, standards_table, weightings_table
from xlreg.tasks.calibrate.wells import read_wells, samples_in_table, wells_table
from xlreg.tasks.shelf_life.stability import Stability


@function(CALIBRATION, f"{LINE}, 30")
def calibrate(model: Model, new_y: Any, *, band: str = "prediction") -> Table:
    """x from y, on a line or a curve, with an interval that inverts the prediction band.

    In new_y, a column headed Dilution is applied, and one headed Nominal gives the recovery. It may be REG.PLATE.
    """
    of_a_plate = samples_in_table(as_range(new_y))
    return samples_table(model, of_a_plate or as_range(new_y), band, with_cv=bool(of_a_plate))


@function(CALIBRATION, '{0.1,0.9;2.1,1.1}, {"Blank","S1 1:10";100,"S1 1:10"}')
def plate(readings: Any, map: Any) -> Table:
    """A plate's wells as a list: each one's name, standard, dilution and reading."""
    return wells_table(read_wells(as_range(readings), as_range(map)))


@function(CALIBRATION, LINE, instead="CALIBRATE")
def standards(model: LeastSquaresModel, *, per: str = "row") -> Table:
    """Each standard read back from the curve, then the limits of detection and quantitation.

    Per level, it gives the mean, recovery and %RSD. Per weighting, it ranks them by their sum of relative errors.
    """
    return {"row": standards_table, "level": levels_table, "weighting": weightings_table}[per](model)


@function(CALIBRATION, LINE, instead="COMPARE")
def agreement(model: LinearModel, *, ratio: float = 1.0) -> Table:
    """Whether two methods agree: the Deming and Passing-Bablok lines, and Bland and Altman's limits."""
    return agreement_table(model, ratio)


@function(CALIBRATION, f"{LINE}, D1:D26, 60", instead="CALIBRATE")
def shelflife(fit: Fitter, batch: Any, limit: float) -> Table:
    """Each batch's shelf life by ICH Q1E, and the shortest: when the one-sided limit of the mean meets the limit.

    x is the time. The batches' slopes, and then their intercepts, are pooled if their p is 0.25 or more.
    """
    return Stability(fit.of_kind(LinearModel, group=cells_or_name(batch)), limit).table()
