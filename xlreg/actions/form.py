"""Every dialog is a form, which each host draws in its own way. Its fields come from the tables of options."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from xlreg.actions.steps import Question, Step
from xlreg.cells.address import Address
from xlreg.cells.area import Area
from xlreg.options import MODEL_OPTIONS, QUESTIONS, TASKS
from xlreg.options.readers import Option, read_text
from xlreg.spelling import Setting, Spelling, current_spelling
from xlreg.tasks.offers import questions

MORE = "More options"
STATING, STATING_ROWS = "Report starts with these options:", 10
SET_BY_THE_LIST = ("task", "agreement")  # of questions
REPORT_OPTIONS = {name: option for name, option in (MODEL_OPTIONS | QUESTIONS).items() if name not in SET_BY_THE_LIST}
PLACE_OPTIONS = {
    "sheet": Option("The sheet that holds the data.", read_text),
    "range": Option("The block of cells that holds the table, such as A3:F120.", read_text, takes_cells=True),
}

# The sections of More options, with the most used first. An option that is not named here is under OTHER.
OTHER = "Other"
SECTIONS = {
    "Model": ("terms", "model", "curve", "weights", "transform", "intercept"),
    "Uncertainty": ("level", "errors", "lags", "cluster", "band"),
    "Questions": ("predict", "calibrate", "ahead", "validate", "group"),
    "Outcomes": ("event", "order", "trials", "exposure"),
    "Curves": ("start", "fix", "replicates", "plate", "map"),
    "More terms": ("through", "absorb", "random", "coded", "shrink", "penalty"),
    "Rows": ("exclude", "hidden", "totals", "missing"),
    "Cells": ("sheet", "range", "header", "decimal", "dates"),
}


@dataclass(frozen=True)
class Field:
    name: str
    help: str
    section: str = ""
    suggestions: Sequence[str] = ()  # other values may be typed
    takes_cells: bool = False
    value: str = ""
    label: str = ""


@dataclass(frozen=True)
class Page:
    title: str
    fields: Sequence[Field] = ()
    note: str = ""


@dataclass(frozen=True)
class Filled:
    """The user left a form by one of its buttons, or to pick cells for a field of the page in view."""

    page: int
    texts: Sequence[Sequence[str]]  # of each page's fields
    button: int | None = None
    picking: int | None = None


class Form(Question[Filled]):
    """Show a message, pages with one of them in view, and buttons. Enter presses the first; a host adds Cancel."""

    title: str
    message: str = ""
    pages: Sequence[Page] = ()
    chosen: int = 0
    buttons: Sequence[str] = ("OK",)


class Pick(Step[list[Address] | None]):
    """Give the cells that the user points to with the mouse, or None."""

    book: str
    prompt: str


def field_for(name: str, option: Option, value: str = "", label: str = "", section: str = "") -> Field:
    return Field(name, option.help, section, option.suggestions, option.takes_cells, value, label or label_for(name))


def label_for(name: str) -> str:
    return name if len(name) == 1 else name.replace("_", " ").capitalize()


def option_fields(options: Mapping[str, Option], values: Mapping[str, str]) -> list[Field]:
    """Return a field for each option, section by section."""
    sections = {name: section for section, names in SECTIONS.items() for name in names if name in options}
    sections |= {name: OTHER for name in options if name not in sections}
    return [field_for(name, options[name], values.get(name, ""), section=section) for name, section in sections.items()]


def form_spelling(in_view: Mapping[str, str], options: Mapping[str, Option]) -> Spelling:
    """Advice names an option by the label of its box in view, or else by its box under More options."""
    labels, elsewhere = {"y": "y", "x": "x", **in_view}, current_spelling()

    def spell(name: str, value: Setting) -> str:
        if name == "task":
            return f"the question “{questions()[str(value)]}”" if value else "another question"
        if name not in labels and name not in options:
            return elsewhere(name, value)
        label, place = (labels[name], "") if name in labels else (label_for(name), f" (under {MORE})")
        return f"“{label}”{place}" if value is None else f"{label} “{as_typed(value)}”{place}"

    return spell


def as_typed(value: str | float) -> str:
    return value if isinstance(value, str) else str(value).upper().removesuffix(".0")


def stated_options(sheet: Area) -> dict[str, str]:
    """Read the options that a note near the top of a sheet fills in, as a template's does. They are spelt in pairs."""
    cells = (str(cell) for column in sheet.columns for cell in column[:STATING_ROWS])
    note = next((text for text in cells if text.startswith(STATING)), "")
    pairs = re.findall(r'"(\w+)", "([^"]*)"', note)
    return {name: text for name, text in pairs if name in REPORT_OPTIONS or (name == "task" and text in TASKS)}
