"""The report on a plate that has no map yet. It brings an empty one."""

from xlreg.plots.data import axis_of
from xlreg.results.card import NOT_TESTED, Finding
from xlreg.results.field import named
from xlreg.results.glossary import laboratory
from xlreg.results.plot import Axis, Plot, Series
from xlreg.results.plot_colours import LEVEL_LOOKS
from xlreg.results.report import Report, Summary
from xlreg.results.table import Table
from xlreg.tasks.calibrate.plates import SHAPES
from xlreg.tasks.calibrate.wells import ROW_LETTERS, without_labels
from xlreg.tasks.study import Study

HOW = (
    "In each well that was used, type a standard's amount as a number, Blank, or a sample's name.",
    "Wells of one name are replicates, and S8 1:10 is the sample S8 diluted ten times.",
    "Then make the report again.",
)


def empty_map_report(study: Study) -> Report:
    model = study.model
    assert study.questions.plate
    grid, (top, left) = without_labels(study.questions.plate, "plate")
    width = min(width for width, height in SHAPES.items() if width >= left + grid.width and height >= top + grid.height)
    fields = [laboratory.MAP, *(named(str(number)) for number in range(1, width + 1))]
    form = Table.of_rows(fields, ([letter] for letter in ROW_LETTERS[: SHAPES[width]]), HOW)
    ((name, columns),), readings = model.values.items(), model.y.values
    points = [Series("Wells", columns, readings, LEVEL_LOOKS[0])]
    plot = Plot("The readings", Axis.spanning(name, columns), axis_of(model.y, readings), points, "Readings by column.")
    summary = Summary(plot, "An empty map is on the next sheet", {}, HOW)
    card = {laboratory.RECOVERY_CHECK: Finding(NOT_TESTED, "There are no standards until the map is filled in.")}
    return Report("A map for the plate", summary, card, (), forms={"map": form})
