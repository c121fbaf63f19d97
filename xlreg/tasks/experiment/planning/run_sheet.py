"""A plan's runs are put in random order, as a table or as a sheet to fill in."""

import random
import re
from collections.abc import Sequence
from itertools import zip_longest

from xlreg.reports.xlsx.styles import HEADER, INPUT, NOTE, NUMBER
from xlreg.reports.xlsx.workbook import Settings, Workbook
from xlreg.results import glossary
from xlreg.results.field import Field, named
from xlreg.results.glossary import comparisons
from xlreg.results.table import Column, Table, Value
from xlreg.tasks.experiment.planning.designs import Plan
from xlreg.tasks.experiment.planning.factors import check_names
from xlreg.wording import shortened

SHEET = "Runs"
LONGEST_NOTE = 255  # a longer text in a formula's result would go on in a row of its own, between the runs
NOTE_WIDTH = 70


def runs_table(plan: Plan, seed: int = 1) -> Table:
    """Runs are shuffled within each block. The notes go down the last column, and belong to no run."""
    draw = random.Random(seed).random  # Python keeps this sequence the same in every version
    runs = [(block, run) for block, own in enumerate(plan.blocks, 1) for run in sorted(own, key=lambda _: draw())]
    columns: dict[Field, Column] = {comparisons.RUN: list(range(1, len(runs) + 1))}
    for place, factor in enumerate(plan.factors):
        columns[named(factor.name)] = [factor.setting(float(run[place])) for _, run in runs]
    if len(plan.blocks) > 1:
        columns[comparisons.BLOCK] = [block for block, _ in runs]
    notes = [f"{plan.title}.", *plan.can, *plan.cannot, *plan.aliases]
    while len(notes) > len(runs):
        notes[:2] = [" ".join(notes[:2])]
    columns[glossary.NOTE] = [shortened(note, LONGEST_NOTE) for note, _ in zip_longest(notes, runs, fillvalue="")]
    return Table.of_columns(columns)


def run_sheet(plan: Plan, responses: str | Sequence[str] = "", seed: int = 1) -> Workbook:
    """The sheet has values, and an empty column for each response. Their names may be one text: "Yield; Cost"."""
    typed = re.split(r"[;\n]", responses) if isinstance(responses, str) else responses
    names = [name.strip() for name in typed if name.strip()] or ["Result"]
    check_names([*(factor.name for factor in plan.factors), *names])
    workbook = Workbook(title=plan.title)
    sheet = workbook.add_sheet(SHEET)
    (*headers, note_header), *rows = runs_table(plan, seed).rows()
    headers += names
    for column, header in enumerate(headers, 1):
        sheet.put(1, column, str(header), HEADER.but(across="right"))
    sheet.put(1, len(headers) + 1, str(note_header), HEADER.but(indent=1))
    for row, (*settings, note) in enumerate(rows, 2):
        for column, setting in enumerate(settings, 1):
            sheet.put(row, column, setting, NUMBER.but(number_format=_format(setting)))
        for column in range(len(settings) + 1, len(headers) + 1):
            sheet.put(row, column, None, INPUT)
        if note:
            sheet.put(row, len(headers) + 1, note, NOTE.but(indent=1))
    sheet.widths = [6, *(min(max(len(str(header)) + 3, 14), 30) for header in headers[1:]), NOTE_WIDTH]
    sheet.settings = Settings(frozen_headers=True, paper="landscape")
    return workbook


def _format(setting: Value) -> str:
    """An axial run's setting has endless decimals, of which nobody can set more than a few."""
    if not isinstance(setting, float) or float(f"{setting:.10g}") == setting:
        return "General"
    decimals = 4 - int(f"{setting:e}".partition("e")[2])
    return "0." + "0" * decimals if decimals > 0 else "0"
