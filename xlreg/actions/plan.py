"""Plan an experiment asks for the factors and the runs that can be afforded, offers designs, and adds a run sheet."""

from contextlib import suppress
from functools import partial
from typing import Any

from openpyxl.workbook.child import avoid_duplicate_name

from xlreg.actions.dialog import Dialog, Typed, choose
from xlreg.actions.form import Field, Page
from xlreg.actions.host import add_sheets
from xlreg.actions.open_book import OpenBook, at_the_cursor
from xlreg.actions.steps import Steps, Tell
from xlreg.errors import XlregError
from xlreg.options import OWN_OPTIONS
from xlreg.options.readers import read_count
from xlreg.reports.xlsx.workbook import Workbook
from xlreg.tasks.experiment.planning.factors import EXAMPLE, read_factors
from xlreg.tasks.experiment.planning.offers import offers
from xlreg.tasks.experiment.planning.run_sheet import SHEET, run_sheet

TITLE = "Plan an experiment"
OPTIONS = {name: OWN_OPTIONS[name] for name in ("blocks", "seed")}
USUAL_RUNS = "20"


def plan_experiment() -> Steps[None]:
    book, around = yield from at_the_cursor()
    listed = book.text_of(around.selection if around.selection[0].size > 1 else [around.region])
    try:
        yield from book.reading(lambda: read_factors(book.range(listed)))
    except XlregError:  # the cursor is in no list of factors
        listed = ""
    dialog = Dialog(book, TITLE, {TITLE: partial(_page, listed)}, OPTIONS, {})
    workbook = yield from dialog.run(TITLE, lambda _, asked: _run_sheet(book, {"factors": listed} | asked))
    yield from add_sheets(book.described, workbook)
    yield from Tell("Do the runs in this order, fill in the results, and press Report.")


def _page(listed: str, asked: Typed) -> Page:
    factors = f"Type them as {EXAMPLE}. Or pick cells that have a row for each: its name, low setting and high setting."
    fields = [
        Field("factors", factors, takes_cells=True, value=asked.get("factors", listed), label="Factors"),
        Field("runs", "", value=asked.get("runs", USUAL_RUNS), label="Runs that you can afford"),
        Field("y", "Such as Yield; Cost.", value=asked.get("y", ""), label="What you will measure"),
    ]
    return Page(TITLE, fields)


def _run_sheet(book: OpenBook, asked: Typed) -> Steps[Workbook]:
    factors: Any = asked["factors"]
    with suppress(XlregError):  # they are typed, and no address
        factors = yield from book.reading(lambda: book.range(factors))
    blocks, seed = (option.read(name, asked.get(name, 1)) for name, option in OPTIONS.items())
    plans = offers(read_factors(factors), read_count("The number of runs", asked.get("runs", USUAL_RUNS)), blocks)
    pages = [Page(plan.title, note="\n\n".join(map(" ".join, (plan.can, plan.cannot)))) for plan in plans]
    workbook = run_sheet(plans[(yield from choose(TITLE, pages, "Which design?"))], asked.get("y", ""), seed)
    workbook.sheets[SHEET].name = avoid_duplicate_name(book.sheet_names, SHEET)
    return workbook
