"""A calibration asks for standards and samples, or for a plate. Every report loads this, so it imports little."""

from collections.abc import Callable

from xlreg import limits
from xlreg.cells.vocabulary import AMOUNT_HEADER, UNKNOWNS_HEADER
from xlreg.finding.book import Book
from xlreg.finding.find import Asked
from xlreg.finding.selection import Selection
from xlreg.tasks.curve.task import has_a_header
from xlreg.tasks.task import Task


def _find(book: Book, asked: Asked) -> Selection:
    from xlreg.tasks.calibrate.lists import list_selection
    from xlreg.tasks.calibrate.plates import grids_in, plate_selection

    is_named = bool(asked.keys() & {"plate", "map"})
    grids = grids_in(book, asked) if is_named or not asked.keys() & {"x", "y", "range", "calibrate"} else []
    return plate_selection(book, asked, grids) if is_named or grids else list_selection(book, asked)


def _recognises(book: Book, asked: Asked) -> bool:
    sheets = map(book.sheet, book.visible_sheets)
    has_room = any(area.width > 12 and area.height <= limits.SEARCHED_ROWS for area in sheets)  # for a plate
    if asked.keys() & {"x", "y"} or not (has_room or has_a_header(book, AMOUNT_HEADER, UNKNOWNS_HEADER)):
        return False
    from xlreg.tasks.calibrate.lists import pairs_in
    from xlreg.tasks.calibrate.plates import grids_in

    has_plate = "range" not in asked and any(grid.has_letters for grid in grids_in(book, asked))
    return has_plate or any(standards.amount or samples.is_of_samples for standards, samples in pairs_in(book, asked))


def _label(text: str, of_plate: bool) -> Callable[[Selection | None], str]:
    """A plate has inputs of its own, in the place of the others."""
    return lambda selection: text if bool(selection and selection.questions.plate) == of_plate else ""


TASK = Task(
    "What do my samples hold?",
    {
        "x": _label("Standards", of_plate=False),
        "y": _label("Their readings", of_plate=False),
        "calibrate": _label("Samples", of_plate=False),
        "plate": _label("Plate", of_plate=True),
        "map": _label("Map", of_plate=True),
    },
    implied_by=("calibrate", "plate", "map"),
    find=_find,
    recognises=_recognises,
)
