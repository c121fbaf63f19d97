"""A style says how a cell looks. Every font and colour is spelt out, so that a workbook's theme changes nothing."""

from functools import lru_cache
from typing import Any, NamedTuple

from xlreg.results.card import Verdict
from xlreg.results.plot_colours import BLUE, GREY, INK, NAVY, RULE

TYPEFACE = "Calibri"
HAIRLINE, TINT, WHITE = "E1E6EB", "F1F4F8", "FFFFFF"
ALERT = "B8430A"


class Style(NamedTuple):
    size: float = 10
    bold: bool = False
    underlined: bool = False
    colour: str = INK
    fill: str | None = None
    line: str | None = None  # the colour of a line below the cell
    across: str = "left"
    down: str = "center"
    wrap: bool = False
    indent: int = 0
    number_format: str = "General"
    quoted: bool = False  # its text stays text when the cell is edited, whatever it starts with

    @lru_cache(maxsize=1024)  # noqa: B019  # a style is a small value, and reports ask for the same ones
    def but(self, **changes: Any) -> "Style":
        return self._replace(**changes)


NORMAL = Style(size=11, colour="000000", across="general", down="bottom")  # Excel's own, for empty cells
PLAIN = Style()
TITLE = Style(size=18, bold=True, colour=NAVY)
HEADING = Style(size=13, bold=True, colour=NAVY, line=NAVY, down="bottom")
TEXT = Style(wrap=True)
NOTE = Style(size=9, colour=GREY, wrap=True)
LINK = Style(colour=BLUE, underlined=True)
HEADER = Style(bold=True, colour=NAVY, fill=TINT, line=RULE, wrap=True)
LABEL = Style(line=HAIRLINE, wrap=True)
REMARK = LABEL.but(indent=1)
NUMBER = Style(line=HAIRLINE, across="right")
INPUT = Style(colour="0B3D91", fill="FFF9DB", line=RULE, across="right")

# Blue, amber and vermilion stay apart for colour-blind readers. The word is always there too.
RESULTS = {
    Verdict.OK: Style(bold=True, colour="0B5A8A", fill="E3F0F9", line=WHITE, across="center"),
    Verdict.CAUTION: Style(bold=True, colour="6B4700", fill="FCE3A1", line=WHITE, across="center"),
    Verdict.PROBLEM: Style(bold=True, colour=WHITE, fill=ALERT, line=WHITE, across="center"),
    Verdict.NOT_TESTED: Style(colour=GREY, fill=TINT, line=WHITE, across="center"),
}
