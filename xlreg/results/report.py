"""A report is a frozen value. A worksheet lays it out, and so does the web page."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, TypeAlias

from xlreg.results.card import Card
from xlreg.results.field import Field, Units
from xlreg.results.glossary.titles import PLOTS, RESIDUALS
from xlreg.results.plot import Plot
from xlreg.results.recipe import Recipe
from xlreg.results.table import Table, Value
from xlreg.results.what_if import WhatIf

MOST_SHORT_ROWS = 500  # of a table whose rows are each fitted to their text


class Paragraph(NamedTuple):
    text: str
    is_note: bool = False  # small print


class Definitions(NamedTuple):
    """Each label has a text beside it."""

    texts: Mapping[str, str]


class Charts(NamedTuple):
    plots: tuple[Plot, ...]


class RowTable(NamedTuple):
    """This table may have any length. It has a column of labels, arrays of numbers, and last a column of notes."""

    table: Table


Block: TypeAlias = Table | RowTable | Paragraph | Definitions | Charts | WhatIf


class Section(NamedTuple):
    title: Field
    blocks: tuple[Block, ...]
    is_answer: bool = False  # it comes first, and may take a third printed page


@dataclass(frozen=True)
class Summary:
    """The first screen has a picture, with the answer beside it."""

    plot: Plot
    headline: str  # usually the equation
    figures: Mapping[Field, Value]  # up to three
    sentences: tuple[str, ...]
    below: tuple[Block, ...] = ()  # between the picture and the card


@dataclass(frozen=True)
class Report:
    title: str
    summary: Summary
    card: Card
    sections: tuple[Section, ...]
    facts: tuple[str, ...] = ()  # what was fitted, in a few words each
    formula: str = ""  # that gives the same answer in a cell
    forms: Mapping[str, Table] = field(default_factory=dict)  # tables to fill in, each on a sheet of its own
    recipe: Recipe | None = None
    formats: Mapping[Units, str] = field(default_factory=dict)  # of the cells, where they show money or dates
    date1904: bool = False

    def with_summary(self, **changes: Any) -> "Report":
        return replace(self, summary=replace(self.summary, **changes))

    def with_section(self, section: Section, before: Field = PLOTS) -> "Report":
        """The section goes in the place of one with the same title, or else before another, or the residuals."""
        titles = [each.title for each in self.sections]
        place = next((titles.index(each) for each in (section.title, before, RESIDUALS) if each in titles), len(titles))
        rest = self.sections[place + (section.title in titles) :]
        return replace(self, sections=(*self.sections[:place], section, *rest))

    def with_charts(self, *plots: Plot) -> "Report":
        """These go first among the plots."""
        blocks = next((section.blocks for section in self.sections if section.title == PLOTS), ())
        others = [plot for block in blocks if isinstance(block, Charts) for plot in block.plots]
        notes = (block for block in blocks if not isinstance(block, Charts))
        return self.with_section(Section(PLOTS, (*notes, Charts((*plots, *others)))), before=RESIDUALS)

    def without(self, *titles: Field) -> "Report":
        return replace(self, sections=tuple(each for each in self.sections if each.title not in titles))

    def table(self, title: Field) -> Table | None:
        """Return the first table of a section."""
        blocks = (block for section in self.sections if section.title == title for block in section.blocks)
        return next((block for block in blocks if isinstance(block, Table)), None)

    def tables(self) -> Iterator[Table]:
        for block in (*self.summary.below, *(block for section in self.sections for block in section.blocks)):
            if isinstance(block, Table | RowTable):
                yield block if isinstance(block, Table) else block.table


class Source(NamedTuple):
    file: str
    command: str = ""  # that reproduces the report
