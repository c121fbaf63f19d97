"""Each part of a chart is written as XML, with its elements in the order that the file format demands.

What is cached here is the same from one report to the next.
"""

from collections.abc import Sequence
from functools import cache, lru_cache

import numpy as np

from xlreg.cells.address import Address
from xlreg.cells.text.exact_numbers import exact_texts
from xlreg.reports.xlsx.markup import LINKS, SCHEMAS, element, escaped, values
from xlreg.reports.xlsx.styles import HAIRLINE, TYPEFACE, WHITE
from xlreg.results.plot import Axis, Floats
from xlreg.results.plot_colours import GREY, INK, NAVY, RULE, Look

_DRAWING = f"{SCHEMAS}/drawingml/2006"
_EMU_PER_POINT = 12_700
_X_AXIS, _Y_AXIS = 1, 2
_LEVEL, _UPRIGHT, _ONE_LINE = "<a:bodyPr/>", '<a:bodyPr rot="-5400000" vert="horz"/>', '<a:bodyPr wrap="none"/>'


def drawing(anchors: Sequence[str]) -> str:
    prefixes = f'xmlns:a="{_DRAWING}/main" xmlns:c="{_DRAWING}/chart" xmlns:r="{LINKS}"'
    return f'<wsDr xmlns="{_DRAWING}/spreadsheetDrawing" {prefixes}>{"".join(anchors)}</wsDr>'


def anchor(number: int, cells: Address, alt_text: str, link: str) -> str:
    corner = "<col>{}</col><colOff>0</colOff><row>{}</row><rowOff>0</rowOff>".format
    start, end = corner(cells.left - 1, cells.top - 1), corner(cells.right, cells.bottom)
    names = element("cNvPr", id=number, name=f"Chart {number}", descr=alt_text)
    return (
        f"<twoCellAnchor><from>{start}</from><to>{end}</to>"
        f"<graphicFrame><nvGraphicFramePr>{names}<cNvGraphicFramePr/></nvGraphicFramePr><xfrm/>"
        f'<a:graphic><a:graphicData uri="{_DRAWING}/chart"><c:chart r:id="{link}"/></a:graphicData></a:graphic>'
        "</graphicFrame><clientData/></twoCellAnchor>"
    )


def chart(title: str, area: str, series: Sequence[str], axes: str, legend: str, date1904: bool) -> str:
    """Hidden cells are plotted too, since a reader may hide the working."""
    return (
        f'<chartSpace xmlns="{_DRAWING}/chart" xmlns:a="{_DRAWING}/main">'
        f'<date1904 val="{date1904:d}"/><roundedCorners val="0"/><chart>{_title(title, _font(11, NAVY, bold=True))}'
        f'<plotArea>{area}<scatterChart><scatterStyle val="lineMarker"/><varyColors val="0"/>{"".join(series)}'
        f'<axId val="{_X_AXIS}"/><axId val="{_Y_AXIS}"/></scatterChart>{axes}{_shape()}</plotArea>{legend}'
        f'<plotVisOnly val="0"/><dispBlanksAs val="gap"/></chart>{_shape(fill=WHITE)}</chartSpace>'
    )


@lru_cache(maxsize=64)
def area(left: float, top: float, width: float, height: float) -> str:
    """The place of the plot is given in shares of the chart."""
    place = values(layoutTarget="inner", xMode="edge", yMode="edge", x=left, y=top, w=width, h=height)
    return element("layout", element("manualLayout", place))


def axis(axis: Axis, title: str, upright: bool) -> str:
    scale, (own, other) = axis.scale, (_Y_AXIS, _X_AXIS) if upright else (_X_AXIS, _Y_AXIS)
    log = '<logBase val="10"/>' if axis.is_log else ""
    grid = element("majorGridlines", _shape(line=HAIRLINE, width=0.5)) if upright and not axis.levels else ""
    return (
        f'<valAx><axId val="{own}"/>'
        f'<scaling>{log}<orientation val="minMax"/><max val="{scale.high}"/><min val="{scale.low}"/></scaling>'
        f'<delete val="0"/><axPos val="{"l" if upright else "b"}"/>{grid}{_title(title, _font(10, INK), upright)}'
        f'<numFmt formatCode="{escaped(scale.number_format)}" sourceLinked="0"/>'
        f'<majorTickMark val="{"none" if axis.levels else "out"}"/><minorTickMark val="none"/><tickLblPos val="low"/>'
        f'{_shape(line=RULE)}{_lettering(GREY)}<crossAx val="{other}"/><crosses val="min"/><crossBetween val="midCat"/>'
        f"{values(majorUnit=scale.step or None)}</valAx>"
    )


def series(number: int, name: str, name_cell: str, look: Look, labels: str, x: str, y: str) -> str:
    return (
        f'<ser><idx val="{number}"/><order val="{number}"/><tx><strRef><f>{escaped(name_cell)}</f>'
        f'<strCache><ptCount val="1"/><pt idx="0"><v>{escaped(name)}</v></pt></strCache></strRef></tx>'
        f'{_line_and_marker(look)}{labels}<xVal>{x}</xVal><yVal>{y}</yVal><smooth val="0"/></ser>'
    )


def numbers(cells: str, shown: Floats) -> str:
    """A series' cells come with a copy of their numbers, which previews draw from. A gap has no point."""
    is_known = np.isfinite(shown)
    points = _points_pattern(is_known.tobytes()) % tuple(exact_texts(shown[is_known]))  # no Python runs per number
    return (
        f"<numRef><f>{escaped(cells)}</f><numCache><formatCode>General</formatCode>"
        f'<ptCount val="{len(shown)}"/>{points.decode()}</numCache></numRef>'
    )


@lru_cache(maxsize=64)
def _points_pattern(is_known: bytes) -> bytes:
    return b"".join([b'<pt idx="%d"><v>%%b</v></pt>' % place for place, known in enumerate(is_known) if known])


def labels(texts: Sequence[str], side: str) -> str:
    """Label the first points, and no others."""
    each = [
        f'<dLbl><idx val="{point}"/>{_words(text, _font(9, INK), _ONE_LINE)}{_lettering(INK, _ONE_LINE)}'
        f'<dLblPos val="{side}"/>{_label_shows(True)}</dLbl>'
        for point, text in enumerate(texts)
    ]
    return element("dLbls", *each, _label_shows(False)) if each else ""


@cache
def _label_shows(value: bool) -> str:
    return values(showLegendKey=0, showVal=value, showCatName=0, showSerName=0, showPercent=0, showBubbleSize=0)


def legend(shown: Sequence[bool]) -> str:
    if not any(shown):
        return ""
    left_out = (
        element("legendEntry", values(idx=at, delete=True)) for at, is_shown in enumerate(shown) if not is_shown
    )
    return element("legend", values(legendPos="b"), *left_out, values(overlay=False), _lettering(GREY))


@lru_cache(maxsize=256)  # a bar's width differs from plot to plot
def _line_and_marker(look: Look) -> str:
    line = _shape() if look.symbol else _shape(line=look.colour, width=look.size, dash=look.dash)
    if look.symbol in (None, "none"):
        return line + element("marker", values(symbol="none"))
    dot = _shape(fill=look.colour, line=look.colour, width=0.25)
    return line + element("marker", values(symbol=look.symbol, size=int(look.size)), dot)


@lru_cache(maxsize=256)
def _shape(fill: str = "", line: str = "", width: float = 0.75, dash: str = "solid") -> str:
    outline = element(
        "a:ln", _paint(line), element("a:prstDash", val=dash), w=round(width * _EMU_PER_POINT), cap="flat"
    )
    return element("spPr", _paint(fill), outline)


def _paint(colour: str) -> str:
    return f'<a:solidFill><a:srgbClr val="{colour}"/></a:solidFill>' if colour else "<a:noFill/>"


@cache
def _font(size: int, colour: str, bold: bool = False, tag: str = "a:rPr") -> str:
    return element(tag, _paint(colour), element("a:latin", typeface=TYPEFACE), sz=100 * size, b=bold)


def _lettering(colour: str, body: str = _LEVEL) -> str:
    return f"<txPr>{body}<a:p><a:pPr>{_font(9, colour, tag='a:defRPr')}</a:pPr></a:p></txPr>"


def _words(text: str, font: str, body: str) -> str:
    return f"<tx><rich>{body}<a:p><a:r>{font}<a:t>{escaped(text)}</a:t></a:r></a:p></rich></tx>"


def _title(text: str, font: str, upright: bool = False) -> str:
    return f'<title>{_words(text, font, _UPRIGHT if upright else _LEVEL)}<overlay val="0"/></title>' if text else ""
