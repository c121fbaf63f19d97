"""The Python that runs in the browser, tried here without one."""

import json
from base64 import b64encode
from io import BytesIO
from zipfile import ZipFile

import numpy as np
import pytest

from xlreg.actions.examples import example_path
from xlreg.cells.arrays import as_range
from xlreg.errors import NA
from xlreg.files.new_workbook import zipped
from xlreg.finding.selection import Selection
from xlreg.hosts.browser.engine import charts, references
from xlreg.hosts.browser.engine.number_text import number_text
from xlreg.hosts.browser.engine.page.requests import Page
from xlreg.hosts.browser.engine.pane import for_the_web
from xlreg.hosts.browser.engine.requests import respond
from xlreg.hosts.browser.site import page_examples
from xlreg.options import Options
from xlreg.reports.xlsx.render import render
from xlreg.results.formats import DATE, DATE_AND_TIME, P_VALUE, PERCENT, SCIENTIFIC
from xlreg.results.report import Source
from xlreg.tasks.compose import compose
from xlreg.tasks.run import fit_study

NAMES = {"both": "=S!$A$1:$A$9,S!$C$1:$C$9", "Other!alias": "=both", "one": "=S!$A$1:$A$9", "loop": "=loop+one"}


@pytest.mark.parametrize(
    ("value", "number_format", "text"),
    [
        (-12345.678, "#,##0.00", "−12,345.68"),
        (-0.0001, "0.00", "0.00"),
        (0.00001, P_VALUE, "< 0.0001"),
        (0.0442, P_VALUE, "0.0442"),
        (14.56, PERCENT, "14.6%"),
        (0.1456, "0.0%", "14.6%"),
        (-5.5, '"$"0.00', "−$5.50"),
        (5.5, '0.0" €"', "5.5 €"),
        (1.5e-7, SCIENTIFIC, "1.500E-07"),
        (0, "0.0E+00;-0.0E+00;0", "0"),
        (0.001, "General", "0.001"),
        (45292, DATE, "2024-01-01"),
        (45292.75, DATE_AND_TIME, "2024-01-01 18:00"),
        (45292, "mmm yyyy", "Jan 2024"),
        (3.5, '0.0" days"', "3.5 days"),
        (NA, "0.00", "#N/A"),
        (123456, None, "123456"),
    ],
)
def test_a_number_is_written_as_its_cell_would_show_it(value, number_format, text):
    assert number_text(value, number_format) == text


@pytest.mark.parametrize(
    ("formula", "is_union"),
    [
        ("=REG.COEF((A1:A9,C1:C9), B1:B9)", True),
        ("=LET(u, (A1:A9, C1:C9), REG.COEF(u, B1:B9))", True),
        ("=REG.COEF(Other!ALIAS, B1:B9)", True),
        ('=REG.COEF(INDIRECT("both"), B1:B9)', True),
        ('=REG.COEF(one, F2#, "terms", "(a,b) + both", "exclude", {1,2})', False),
        ("=REG.COEF('a,(b'!A1:A9, T[[#All],[a]:[b]], (loop+1)*MAX(1,2))", False),
    ],
)
def test_a_union_is_found_wherever_it_is_written(formula, is_union):
    assert references.has_union(references.expanded(references.tokens_of(formula), NAMES)) == is_union


@pytest.mark.parametrize(
    ("formula", "cells"),
    [
        ("=REG.SLOPE({0,1;2,3}, B1:B9)", []),
        ("=1+REG.SLOPE(HSTACK(one, LN(C1:C9)), B1:B9)", ["C1:C9", "S!$A$1:$A$9"]),
        ("=REG.SLOPE(D1:D9*1, B1:B9) / reg.slope(E1:E9*1, B1:B9)", ["D1:D9", "E1:E9"]),
        ("=REG.SLOPE(OFFSET(A1,0,0,9)*1, B1:B9)", None),
    ],
)
def test_the_cells_behind_a_computed_argument(formula, cells):
    written = references.written_for("SLOPE", 0, [references.tokens_of(formula)])
    assert references.references_in([token for argument in written for token in argument], NAMES) == cells


def test_a_variable_is_not_taken_for_the_defined_name_that_it_hides():
    assert references.written_for("SLOPE", 0, [references.tokens_of("=LET(one, C1:C9, REG.SLOPE(one*1, B1:B9))")]) == []


def test_a_formula_whose_own_text_cannot_be_read_is_refused():
    def step(name, **parameters):
        return json.loads(respond(name, json.dumps(parameters))[0])["value"]

    first = step("begin", action="formula", parameters={"name": "SLOPE", "cell": "S!E1", "addresses": ["S!A1:A9"]})
    answer = step("proceed", key=first["key"], ending="failed", outcome="Excel is busy.")
    assert (answer["step"], answer["rows"]) == ("Answer", [[{"text": "#VALUE!"}]])


@pytest.mark.parametrize("example", page_examples(), ids=lambda example: example["name"])
def test_the_charts_to_draw_on_the_web_are_the_reports_own(example):
    page, path = Page(), example_path(example["name"])
    page.open(path.name, 1, path.read_bytes())
    view = page.show(example["chosen"])["report"]
    blocks = [*view["below"], *(block for section in view["sections"] for block in section["blocks"])]
    plots = [view["plot"], *(plot for block in blocks for plot in block.get("plots", ()))]
    xlsx = zipped(render(compose(fit_study(page.reading.selection), Source(path.name)), "Regression"))
    for chart, plot in zip(charts.charts_of(xlsx), plots, strict=True):
        assert (chart["frame"].sheet, chart["title"]) == ("Regression", plot["title"])
        assert chart["x"]["is_log"] == plot["x"]["is_log"]
        assert (chart["y"]["low"], chart["y"]["high"]) == pytest.approx((plot["y"]["low"], plot["y"]["high"]))
        for drawn, series in zip(chart["series"], plot["series"], strict=False):  # named levels add a series
            assert (drawn["name"], drawn["line"] == "None") == (series["name"], bool(series["symbol"]))
            assert len(drawn["labels"]) == len(series["labels"])
    assert not [name for name in ZipFile(BytesIO(charts.without_charts(xlsx))).namelist() if "chart" in name]


def test_a_long_report_is_cut_to_what_excel_on_the_web_takes():
    x = np.random.default_rng(1).normal(size=(30_000, 12))
    selection = Selection(as_range(x[:, 1:]), as_range(x.sum(axis=1)), Options())
    xlsx = zipped(render(for_the_web(compose(fit_study(selection), Source("a"))), "Regression"))
    assert len(b64encode(charts.without_charts(xlsx))) < 5_000_000
