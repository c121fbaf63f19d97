"""A report goes to static/report.js as plain data, with every number written out. static/types.d.ts has the types."""

import math
from base64 import b64encode
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from xlreg.errors import Choice
from xlreg.hosts.browser.engine.number_text import number_text
from xlreg.results.card import CAUTION, OK, PROBLEM, Card, Finding, card_lines, closing_sentence
from xlreg.results.cell_formats import cell_formats, figure_format, long_column_format
from xlreg.results.field import Units
from xlreg.results.formats import DATE
from xlreg.results.plot import Axis, Plot, Series
from xlreg.results.report import Block, Charts, Definitions, Paragraph, Report, RowTable
from xlreg.results.table import Table
from xlreg.wording import counted

SHOWN_ROWS = 50  # of a long table
NO_FORMATS: Mapping[Units, str] = {}

View = dict[str, Any]


def report_view(report: Report) -> View:
    summary = report.summary
    figures = {
        field.label: number_text(value, figure_format(field, value, report.formats), report.date1904)
        for field, value in summary.figures.items()
    }
    in_order = sorted(report.sections, key=lambda section: not section.is_answer)
    sections = [(section.title.label, list(_blocks(section.blocks, report))) for section in in_order]
    return {
        "title": report.title,
        "facts": report.facts,
        "plot": _plot(summary.plot, report),
        "headline": summary.headline,
        "figures": list(figures.items()),
        "sentences": [text for text in summary.sentences if not report.card or text != closing_sentence(report.card)],
        "below": list(_blocks(summary.below, report)),
        "verdict": _verdict(report.card),
        "card": [_check(*line) for line in card_lines(report.card)],
        "sections": [{"title": title, "blocks": blocks} for title, blocks in sections if blocks],
    }


def _verdict(card: Card) -> tuple[str, str]:
    """Return the worst result, as a key for its colour and in a few words."""
    for result in (PROBLEM, CAUTION):
        if count := sum(finding.result is result for finding in card.values()):
            return result.name, counted(count, result.lower())
    return OK.name, "No warnings"


def _check(name: str, finding: Finding) -> View:
    result, evidence, advice = finding.result, finding.evidence, finding.advice
    remedy = finding.remedy and choice_view(finding.remedy)
    return {
        "check": name,
        "key": result.name,
        "result": result,
        "evidence": evidence,
        "advice": advice,
        "remedy": remedy,
    }


def choice_view(choice: Choice) -> View:
    return {
        "label": choice.label,
        "options": {name: number_text(value, None) for name, value in choice.options.items()},
    }


def _blocks(blocks: Iterable[Block], report: Report) -> Iterator[View]:
    """The what-if block is left out: it is made of worksheet formulas."""
    for block in blocks:
        match block:
            case Table():
                yield table_view(block, report.formats, report.date1904)
            case RowTable():
                yield table_view(block.table, report.formats, report.date1904, is_long=True)
            case Paragraph():
                yield {"kind": "text", "text": block.text, "is_note": block.is_note}
            case Definitions():
                yield {"kind": "definitions", "pairs": list(block.texts.items())}
            case Charts():
                yield {"kind": "plots", "plots": [_plot(plot, report) for plot in block.plots]}


def table_view(
    whole: Table, units: Mapping[Units, str] = NO_FORMATS, date1904: bool = False, is_long: bool = False
) -> View:
    table = whole.first(SHOWN_ROWS) if is_long else whole
    columns = []
    for place, field in enumerate(table.fields):
        values = table.values(place)
        is_numeric = bool(place or field.units) and not all(isinstance(value, str) for value in values)
        if not is_numeric:
            formats: list[str | None] = [None] * len(values)
        elif is_long:
            formats = [long_column_format(table, place, units)] * len(values)
        else:
            formats = cell_formats(table, place, units)
        texts = [number_text(*pair, date1904) for pair in zip(values, formats, strict=True)]
        columns.append({"label": field.label, "meaning": field.meaning, "is_numeric": is_numeric, "texts": texts})
    cut = [f"These are the first {len(table):,} of {len(whole):,} rows."] if len(table) < len(whole) else []
    return {"kind": "table", "columns": columns, "notes": [*table.notes, *cut]}


def _plot(plot: Plot, report: Report) -> View:
    axes = {"x": _axis(plot.x, report), "y": _axis(plot.y, report)}
    return {"title": plot.title, "alt_text": plot.alt_text, **axes, "series": [*map(_series, plot.series)]}


def _axis(axis: Axis, report: Report) -> View:
    low, high, step, number_format = axis.scale
    if axis.levels:
        ticks = list(enumerate(map(str, axis.levels), 1))
    else:
        span = math.log(high / low, step) if axis.is_log else (high - low) / step
        steps = range(int(span + 1e-9) + 1)
        places = [low * step**count if axis.is_log else low + count * step for count in steps]
        if not axis.is_log:  # steps of 0.1 from -0.3 miss zero by a hair
            places = [0.0 if abs(place) < step * 1e-9 else place for place in places]
        ticks = [(place, number_text(place, number_format, report.date1904)) for place in places]  # type: ignore[misc]
    return {
        "title": axis.title,
        "low": low,
        "high": high,
        "is_log": axis.is_log,
        "has_levels": bool(axis.levels),
        "epoch": number_text(0, DATE, report.date1904) if axis.is_date else "",  # the day that dates count from
        "ticks": ticks,
    }


def _series(series: Series) -> View:
    def packed(values: Any) -> str:  # as JSON's digits, the points would take longer than the fit
        return b64encode(np.asarray(values[series.start : series.stop], "<f8").tobytes()).decode()

    return {
        "name": series.name,
        "x": packed(series.x),
        "y": packed(series.y),
        "rows": "" if series.rows is None else packed(series.rows),
        **series.look._asdict(),
        "names": series.names[series.start : series.stop],
        "labels": series.labels,
        "label_side": series.label_side,
        "in_legend": series.in_legend,
    }
