"""Every chart, in a sheet or on the page, takes its colours, symbols and dashes from here."""

from typing import NamedTuple


class Look(NamedTuple):
    colour: str
    symbol: str | None = None  # of the points; without one, a line is drawn. A wide line makes a bar.
    size: float = 6  # of the symbol, or the line's width, in points
    dash: str = "solid"


INK, GREY, NAVY, RULE = "1F2933", "5F6B78", "1F3A5F", "9AA8B6"
# Okabe and Ito's colours, which colour-blind readers can tell apart. Shapes and dashes differ too, for grey print.
BLUE, VERMILION = "0072B2", "D55E00"
LEVEL_LOOKS = (
    Look(BLUE, "circle"),
    Look("E69F00", "square", dash="dash"),
    Look("009E73", "triangle", dash="sysDash"),
    Look("CC79A7", "diamond", dash="dashDot"),
    Look("56B4E9", "square", dash="sysDot"),
    Look("000000", "triangle", dash="lgDash"),
)
FITTED, GUIDE = Look(NAVY, size=1.5), Look(RULE, size=1.25, dash="dash")
CONFIDENCE, PREDICTION = Look(BLUE, size=1), Look(GREY, size=1, dash="dash")
UNSEEN = Look("", "none")  # for points that only carry labels
