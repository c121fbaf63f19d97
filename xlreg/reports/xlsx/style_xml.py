"""A style as the entries of a workbook's styles part. openpyxl makes each once."""

from functools import cache
from typing import Any

from openpyxl.styles import Alignment, Border, Font, PatternFill, Side
from openpyxl.styles.cell_style import CellStyle
from openpyxl.styles.differential import DifferentialStyle
from openpyxl.styles.numbers import NumberFormat

from xlreg.reports.xlsx.stencil import Stencil, xml_of
from xlreg.reports.xlsx.styles import NORMAL, TYPEFACE, Style

_FONT_ORDER = ("b", "u", "sz", "color", "name", "family")  # Microsoft's validator rejects openpyxl's

number_format = Stencil(NumberFormat(0, "{code}").to_tree("numFmt"), id="@numFmtId")


@cache
def first_entries() -> dict[str, list[bytes]]:
    """What every styles part starts with, by section. Excel reserves the two fills."""
    return {
        "fonts": [font(NORMAL)],
        "fills": [fill(None), xml_of(PatternFill("gray125").to_tree())],
        "borders": [border(None)],
        "cellStyleXfs": [xml_of(CellStyle().to_tree())],
        "cellXfs": [xml_of(CellStyle(xfId=0).to_tree())],
        "cellStyles": [b'<cellStyle name="Normal" xfId="0" builtinId="0"/>'],
    }


def font(style: Style) -> bytes:
    return _font(style.size, style.bold, style.underlined, style.colour)


@cache
def fill(colour: str | None) -> bytes:
    return xml_of((PatternFill("solid", "FF" + colour) if colour else PatternFill()).to_tree())


@cache
def border(colour: str | None) -> bytes:
    return xml_of((Border(bottom=Side("thin", "FF" + colour)) if colour else Border()).to_tree())


def cell_format(style: Style) -> Stencil:
    """The stencil is to be filled with the ids of its `number_format`, `font`, `fill` and `border`."""
    return _cell_format(style.across, style.down, style.wrap, style.indent, style.quoted)


@cache
def highlight(colour: str) -> bytes:
    """The bold text of a conditional format."""
    tree = DifferentialStyle(Font(bold=True, color="FF" + colour)).to_tree()
    _in_order(tree.find("font"))
    return xml_of(tree)


@cache
def _font(size: float, bold: bool, underlined: bool, colour: str) -> bytes:
    described = Font(TYPEFACE, size, bold, u="single" if underlined else None, color="FF" + colour, family=2)
    return xml_of(_in_order(described.to_tree()))


def _in_order(font: Any) -> Any:
    font[:] = sorted(font, key=lambda element: _FONT_ORDER.index(element.tag))
    return font


@cache
def _cell_format(across: str, down: str, wrap: bool, indent: int, quoted: bool) -> Stencil:
    """Every part is applied, so that nothing shows through from the workbook's own Normal style."""
    applied = dict.fromkeys(("applyNumberFormat", "applyFont", "applyFill", "applyBorder"), True)
    alignment = Alignment(across, down, wrap_text=wrap, indent=indent)
    tree = CellStyle(xfId=0, quotePrefix=quoted or None, alignment=alignment, **applied).to_tree()
    return Stencil(tree, number_format="@numFmtId", font="@fontId", fill="@fillId", border="@borderId")
