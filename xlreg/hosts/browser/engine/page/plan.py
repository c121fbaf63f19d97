"""The page plans an experiment by listing the designs that fit what was typed, and giving the run sheet of one."""

from collections.abc import Mapping, Sequence

from xlreg.actions.form import form_spelling
from xlreg.files.new_workbook import zipped
from xlreg.hosts.browser.engine.view import View, table_view
from xlreg.options.readers import read_count
from xlreg.spelling import spelled
from xlreg.tasks.experiment.planning import run_sheet as sheets
from xlreg.tasks.experiment.planning.designs import Plan
from xlreg.tasks.experiment.planning.factors import read_factors
from xlreg.tasks.experiment.planning.offers import offers

Factors = Sequence[Mapping[str, str]]  # the rows of a grid, each with a name, a low setting and a high one


def plans(factors: Factors, typed: Mapping[str, str]) -> View:
    offered, place = _offered(factors, typed)
    *columns, _notes = table_view(sheets.runs_table(offered[place]))["columns"]  # the description says the same
    return {
        "plans": [{"title": plan.title, "description": plan.description} for plan in offered],
        "picked": place,
        "runs": columns,
        "aliases": offered[place].aliases,
    }


def run_sheet(factors: Factors, typed: Mapping[str, str]) -> View:
    offered, place = _offered(factors, typed)
    return {"name": "runs.xlsx", "file": zipped(sheets.run_sheet(offered[place], typed.get("responses", "")))}


def _offered(factors: Factors, typed: Mapping[str, str]) -> tuple[Sequence[Plan], int]:
    """Return the designs, and the place of the one that was picked by its title, or else of the first."""
    runs = read_count("Runs you can afford", typed.get("runs", ""))
    blocks = read_count("Blocks", typed.get("blocks", "").strip() or "1")
    with spelled(form_spelling({"blocks": "Blocks"}, {})):
        offered = offers(read_factors([list(row.values()) for row in factors]), runs, blocks)
    return offered, next((place for place, plan in enumerate(offered) if plan.title == typed.get("plan")), 0)
