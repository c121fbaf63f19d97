"""The function reference, made from the catalogue: python -m xlreg.functions.reference docs/reference/functions.md"""

import sys
from collections.abc import Iterator
from importlib import import_module
from itertools import groupby
from pathlib import Path
from pkgutil import iter_modules

from xlreg.functions import CATALOGUE, OPTION_PAIRS
from xlreg.functions.registry import ARGUMENTS, COMMON_OPTIONS
from xlreg.options import OWN_OPTIONS, QUESTIONS
from xlreg.options.readers import Option
from xlreg.results import glossary
from xlreg.results.field import Field

INTRODUCTION = f"""\
# Functions and options

<!-- Generated. To change it, edit the catalogue and run: python -m xlreg.functions.reference FILE -->

Every function is `REG.NAME(x, y, [its own arguments], [option, value]...)`. **x comes first**, unlike in Excel's SLOPE.
A table *spills*: it fills the cells beside and below its formula. `=REG.HELP("ANOVA")` gives a function's help, and in
Excel so does `=REG.ANOVA()`.

- Options are up to {OPTION_PAIRS} pairs of a name and a value, or one two-column range with a pair in each row.
- Names of options, columns and statistics match whatever their case and outer spaces.
- A table's first row is its header, and its first column its labels. `Row` is the worksheet's row; for bare values it \
is the position, the header counting as 1.
- Numbers are never rounded. A cell that does not apply is empty text, and a number that is undefined is `#N/A`.
- Text of more than 255 characters, which Excel cannot spill, goes on in the rows below.
- Bad input gives `#VALUE!`, and data that cannot be fitted `#NUM!`. A table function spills the cause beside the \
error. A one-value function returns the error alone: `REG.DATA` with the same data and options gives the cause.

The examples use the delivery times, with `cases`, `distance` and `time` in A1:C26, and a category, `walk`, in D1:D26.
[Models](models.md) explains the options, and [methods](methods.md) gives the formulas."""


def page() -> str:
    return "\n\n".join(_sections()) + "\n"


def _sections() -> Iterator[str]:
    yield INTRODUCTION
    for group, functions in groupby(CATALOGUE.values(), lambda function: function.group):
        rows = []
        for each in functions:
            own = [f"Option `{name}`: {option.help}" for name, option in each.options.items() if name in OWN_OPTIONS]
            usage = each.usage.replace(", [option, value]...", "")
            rows.append([f"`{usage}`", " ".join(filter(None, [each.summary, each.details, *own])), f"`{each.example}`"])
        yield _section(group, ["Function", "What it gives", "Example"], rows)
    yield _section("Arguments", ["Name", "Meaning"], _described(ARGUMENTS))
    yield _section("Options", ["Name", "Meaning"], _described(COMMON_OPTIONS))
    yield _section("Questions that a report answers", ["Name", "Meaning"], _described(QUESTIONS))
    yield _section("Labels", ["Label", "Meaning"], _meanings())


def _meanings() -> list[list[str]]:
    pages = [import_module(page.name) for page in iter_modules(glossary.__path__, f"{glossary.__name__}.")]
    fields = [field for page in (glossary, *pages) for field in vars(page).values() if isinstance(field, Field)]
    return [[field.label, field.meaning] for field in dict.fromkeys(fields) if field.meaning]


def _described(options: dict[str, Option]) -> list[list[str]]:
    return [[f"`{name}`", option.help] for name, option in options.items()]


def _section(title: str, header: list[str], rows: list[list[str]]) -> str:
    lines = (" | ".join(cell.replace("|", r"\|") for cell in row) for row in [header, ["---"] * len(header), *rows])
    return "\n".join([f"## {title}", "", *(f"| {line} |" for line in lines)])


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(page(), encoding="utf-8", newline="\n")
