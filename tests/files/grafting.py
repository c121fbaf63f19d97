"""Helpers for the tests that write workbooks."""

import subprocess
import sys
from io import BytesIO
from zipfile import ZipFile

import openpyxl
from lxml import etree

from xlreg.examples import DELIVERY
from xlreg.files.ooxml.parts import ZippedParts, relationships_name


def write_book(path, rows=DELIVERY, titles=("Data",)):
    book = openpyxl.Workbook()
    book.active.title = titles[0]
    for row in rows:
        book.active.append(row)
    for title in titles[1:]:
        book.create_sheet(title)
    path.parent.mkdir(parents=True, exist_ok=True)
    book.save(path)
    return path


def edit_book(path):
    """As a user would: open it, type, save."""
    book = openpyxl.load_workbook(path)
    book.worksheets[-1]["Z1"] = "my remark"
    book.save(path)
    return path.read_bytes()


def sheet_names(path):
    return openpyxl.load_workbook(path).sheetnames


def unzipped(content):
    with ZipFile(BytesIO(content)) as archive:
        assert len({name.lower() for name in archive.namelist()}) == len(archive.namelist())
        return {name: archive.read(name) for name in archive.namelist()}


def rezipped(content, changes):
    """The zip with each named part replaced by `change(old bytes)`, or dropped if that is None."""
    parts = unzipped(content)
    parts |= {name: change(parts.get(name)) for name, change in changes.items()}
    result = BytesIO()
    with ZipFile(result, "w") as archive:
        for name, xml in parts.items():
            if xml is not None:
                archive.writestr(name, xml)
    return result.getvalue()


def assert_nothing_lost(before, after):
    """Four parts may differ, and even they keep each element that they had, in its order."""
    old = ZippedParts(before)
    four = {"[Content_Types].xml", old.workbook, relationships_name(old.workbook), *old.related(old.workbook, "styles")}
    new_parts = unzipped(after)
    for name, xml in unzipped(before).items():
        if name in four:
            remaining = iter(_elements(new_parts[name]))
            assert all(element in remaining for element in _elements(xml)), name
        else:
            assert new_parts[name] == xml, name


def _elements(xml):
    """As another parser sees them, with the prefixes that mc:Ignorable relies on."""
    nodes = etree.fromstring(xml).iter()
    return [(node.tag, node.nsmap, node.text, {**node.attrib, "count": None}) for node in nodes]


def run_xlreg(*arguments, first="", **options):
    """The real command in a process of its own, after the code `first`."""
    code = f"import os, sys\n{first}\nfrom xlreg.hosts.cli.main import main\nsys.exit(main())"
    command = [sys.executable, "-c", code, *map(str, arguments)]
    return subprocess.run(command, **{"capture_output": True, "text": True, "timeout": 120, **options})
