"""Rendered sheets are added to a workbook, and nothing of it is lost.

A library that loads and saves a workbook drops whatever it does not know. Here only four parts are opened: the content
types, the workbook, its relationships and the styles. All others are copied as they are.
"""

import posixpath
import re
from collections.abc import Container, Iterable, Sequence
from itertools import count
from xml.etree.ElementTree import Element

from xlreg.errors import XlregError
from xlreg.files.ooxml.archive import Entry, deflated
from xlreg.files.ooxml.parts import CONTENT_TYPES, ZippedParts, damaged, naming_damage, relationships_name
from xlreg.files.ooxml.sheet_xml import sheet_part
from xlreg.files.ooxml.styles import MergedStyles
from xlreg.files.ooxml.xml_document import Document, add, children, placed_child
from xlreg.reports.xlsx.markup import LINKS, MAIN, SCHEMAS, element, on_sheet
from xlreg.reports.xlsx.workbook import Part, Sheet, Workbook, link_id
from xlreg.spelling import option_text

RELATIONSHIPS_TYPE = "application/vnd.openxmlformats-package.relationships+xml"
_TYPES = {
    kind: f"application/vnd.openxmlformats-officedocument.{name}+xml"
    for kind, name in {
        "styles": "spreadsheetml.styles",
        "worksheet": "spreadsheetml.worksheet",
        "table": "spreadsheetml.table",
        "drawing": "drawing",
        "chart": "drawingml.chart",
    }.items()
}
WORKBOOK_TYPES = {
    ".xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet.main+xml",
    ".xlsm": "application/vnd.ms-excel.sheet.macroEnabled.main+xml",
}
_NO_STYLES = f'<styleSheet xmlns="{MAIN}"/>'.encode()
PACKAGE = f"{SCHEMAS}/package/2006"
_STRICT = "http://purl.oclc.org/ooxml"  # a Strict Open XML workbook has namespaces of its own
_TRANSITIONAL = rf'( (?:xmlns(?::\w+)?|Type|uri)="){SCHEMAS}/(spreadsheetml|drawingml|officeDocument)/2006/'
_BEFORE_NAMES = ("sheets", "functionGroups", "externalReferences")  # in the workbook part


class TargetWorkbook:
    """This workbook takes new sheets. Its own come first and stay selected, so no index shifts."""

    def __init__(self, parts: ZippedParts) -> None:
        self._parts = parts
        self._opened: dict[str, Document] = {}
        self._written: dict[str, Entry] = {}
        self._dropped: set[str] = set()
        self._workbook = self._open(parts.workbook)
        self._links = self._open(relationships_name(parts.workbook))
        self._types = self._open(CONTENT_TYPES)
        self._refuse_if_locked()
        self._strict = self._opened[parts.workbook].namespace.startswith(_STRICT)
        self._link_namespace = f"{_STRICT}/officeDocument/relationships" if self._strict else LINKS
        # A content type is declared for a part's name, or else for its extension.
        self._declarations = {
            (entry.get("PartName") or entry.get("Extension", "")).lower(): entry for entry in children(self._types)
        }
        # Numbers above all in use, because some writers leave links to parts that they never wrote.
        numbers = re.findall(r"(\d+)\.xml", " ".join([*parts.entries, *self._declarations]), re.IGNORECASE)
        self._numbers = count(max(map(int, numbers), default=0) + 1)
        self._styles_part, self._styles = self._open_styles()

    @property
    def sheet_names(self) -> list[str]:
        return [sheet.get("name", "") for sheet in self._sheet_entries()]

    @property
    def can_hold_macros(self) -> bool:
        return any("macroEnabled.main" in entry.get("ContentType", "") for entry in self._declarations.values())

    def graft(self, new: Workbook) -> None:
        for sheet in new.sheets.values():
            self._list_sheet(sheet.name, self._adopt(sheet_part(sheet, self._styles)))
            self._add_names(sheet)

    def replace(self, old: Sequence[str], new: Workbook) -> None:
        """The first new sheet takes the place of the first old one, with its tab. The other old ones are deleted."""
        before = self._sheet_entries()
        first, *others = new.sheets.values()
        entry, position = before[self.sheet_names.index(old[0])], self.sheet_names.index(old[0])
        self._drop_parts([self._parts.sheets[name] for name in old])
        part = sheet_part(first, self._styles)
        # The macros of a workbook know a sheet by its code name.
        if code_name := re.search(rb' codeName="[^"]+"', next(self._parts.chunks(self._parts.sheets[old[0]]))):
            head, *rest = part.xml
            part = part._replace(xml=[head.replace(b"<sheetPr", b"<sheetPr" + code_name[0], 1), *rest])
        link = next(name for name in entry.attrib if name.endswith(":id"))
        entry.set(link, self._link("worksheet", self._adopt(part)))
        self._unlist([each for each in before if each.get("name") in old[1:]], forgetting=position)
        self._add_names(first)
        self.graft(Workbook(sheets={sheet.name: sheet for sheet in others}))

    def _sheet_entries(self) -> list[Element]:
        return self._workbook.findall("{*}sheets/{*}sheet")

    def _drop_parts(self, sheets: Sequence[str]) -> None:
        """Drop the parts, all that only they use, and the order of calculation, which Excel makes anew."""
        starts = [*sheets, *self._parts.related(self._parts.workbook, "calcChain")]
        dropped = set().union(*map(self._parts.reached_from, starts)) - self._parts.reached_from("", avoiding=starts)
        links = {link.id for link in self._parts.relationships(self._parts.workbook) if link.target in dropped}
        self._links[:] = [link for link in self._links if link.get("Id") not in links]
        for part in (*dropped, *map(relationships_name, dropped)):
            self._dropped.add(self._parts.find(part) or part)
            if (declared := self._declarations.pop(f"/{part.lower()}", None)) is not None:
                self._types.remove(declared)

    def _unlist(self, deleted: Sequence[Element], forgetting: int) -> None:
        """Names and views know a sheet by its position. Those names that belong to these sheets go with them."""
        kept = [at for at, entry in enumerate(self._sheet_entries()) if entry not in deleted]
        moved = {str(old): str(new) for new, old in enumerate(kept)}
        for sheets in self._workbook.iterfind("{*}sheets"):
            sheets[:] = [entry for entry in sheets if entry not in deleted]
        for view in self._workbook.iterfind("{*}bookViews/*"):
            for key in view.attrib.keys() & {"activeTab", "firstSheet"}:
                view.set(key, moved.get(view.attrib[key], moved[str(forgetting)]))
        del moved[str(forgetting)]
        for names in self._workbook.iterfind("{*}definedNames"):
            names[:] = [name for name in names if name.get("localSheetId") in (None, *moved)]
            for name in names.iterfind("*[@localSheetId]"):
                name.set("localSheetId", moved[name.attrib["localSheetId"]])

    def open_on(self, name: str, hiding: Container[str]) -> None:
        """Select the sheet. No other tab may be selected, or both would be."""
        for view in self._workbook.iterfind("{*}bookViews/*"):
            view.set("activeTab", str(self.sheet_names.index(name)))
        for sheet in self._sheet_entries():
            if sheet.get("name") in hiding and sheet.get("name") != name:
                sheet.set("state", "hidden")

    def set_type(self, suffix: str) -> None:
        """Excel opens a file only if its type agrees with its name. A template so becomes a workbook."""
        if suffix != ".xlsm" and self.can_hold_macros:
            raise XlregError(
                "The workbook can hold macros, which .xlsx cannot. "
                f"Give {option_text('output')} a name that ends in .xlsm."
            )
        self._declare(self._parts.workbook, WORKBOOK_TYPES[suffix])

    def entries(self) -> list[Entry]:
        with naming_damage():
            opened = {name: deflated(name, [document.serialized()]) for name, document in self._opened.items()}
        opened[self._styles_part] = deflated(self._styles_part, [self._styles.xml()])
        entries = self._parts.entries | opened | self._written
        return [entry for name, entry in entries.items() if name not in self._dropped]

    def _open(self, part: str) -> Element:
        document = self._opened[self._parts.find(part) or part] = self._parts.document(part)
        return document.root

    def _refuse_if_locked(self) -> None:
        way_out = f"or put the report into another workbook with {option_text('into')}."
        if self._parts.related("", "origin"):
            raise XlregError(
                "The workbook is signed, and a new sheet would void the signature. "
                f"Remove it from a copy (File > Info > View Signatures), {way_out}"
            )
        if any(lock.get("lockStructure") in ("1", "true") for lock in self._workbook.iterfind("{*}workbookProtection")):
            raise XlregError(
                "The workbook's structure is protected, so no sheet may be added. "
                f"Unprotect it (Review > Protect Workbook), {way_out}"
            )

    def _open_styles(self) -> tuple[str, MergedStyles]:
        """Open the workbook's own part, or else a new one."""
        (part, *_) = self._parts.related(self._parts.workbook, "styles") or [self._link_styles()]
        if self._parts.find(part):
            own = self._parts.read(part)
        else:
            own = self._in_own_namespaces(_NO_STYLES)
            self._declare(part, _TYPES["styles"])
        with naming_damage():
            return part, MergedStyles(own)

    def _link_styles(self) -> str:
        usual = posixpath.join(posixpath.dirname(self._parts.workbook), "styles.xml")  # some readers look only there
        part = self._free_part("styles") if self._parts.find(usual) else usual
        self._link("styles", part)
        return part

    def _free_part(self, stem: str) -> str:
        return posixpath.join(posixpath.dirname(self._parts.workbook), f"{stem}{next(self._numbers)}.xml")

    def _adopt(self, part: Part) -> str:
        """Add a new part under a free name, with all the parts that it links to."""
        name = self._free_part(f"{part.kind}s/{part.kind.removeprefix('work')}")
        self._add(name, _TYPES[part.kind], part.xml)
        links = []
        for target in part.links:
            if isinstance(target, str):
                links.append({"Type": f"{LINKS}/hyperlink", "Target": target, "TargetMode": "External"})
            else:  # every new part is in a folder beside the others'
                folder, file = self._adopt(target).split("/")[-2:]
                links.append({"Type": f"{LINKS}/{target.kind}", "Target": f"../{folder}/{file}"})
        if links:
            self._add(relationships_name(name), RELATIONSHIPS_TYPE, [relationships_xml(*links).encode()])
        return name

    def _add(self, part: str, content_type: str, xml: Iterable[bytes]) -> None:
        self._written[part] = deflated(part, map(self._in_own_namespaces, xml))
        self._declare(part, content_type)

    def _in_own_namespaces(self, xml: bytes) -> bytes:
        return re.sub(_TRANSITIONAL.encode(), rf"\1{_STRICT}/\2/".encode(), xml) if self._strict else xml

    def _declare(self, part: str, content_type: str) -> None:
        name = f"/{part.lower()}"
        declared = self._declarations.get(name, self._declarations.get(name.rpartition(".")[2]))
        if declared is not None and declared.get("PartName"):
            declared.set("ContentType", content_type)
        elif declared is None or declared.get("ContentType") != content_type:
            self._declarations[name] = add(self._types, "Override", PartName=f"/{part}", ContentType=content_type)

    def _link(self, kind: str, part: str) -> str:
        taken = {link.get("Id") for link in self._links}
        taken |= {link.id for link in self._parts.relationships(self._parts.workbook)}  # those that were dropped too
        free = next(f"rId{number}" for number in count(len(taken) + 1) if f"rId{number}" not in taken)
        target = posixpath.relpath(f"/{part}", posixpath.dirname(f"/{self._parts.workbook}"))
        add(self._links, "Relationship", Id=free, Type=f"{self._link_namespace}/{kind}", Target=target)
        return free

    def _list_sheet(self, name: str, part: str) -> None:
        if (sheets := self._workbook.find("{*}sheets")) is None:
            raise damaged("it lists no sheets")
        sheet_id = max((int(sheet.get("sheetId", 0)) for sheet in children(sheets)), default=0) + 1
        entry = add(sheets, "sheet", name=name, sheetId=str(sheet_id))
        if sheets.get("xmlns:r", self._workbook.get("xmlns:r")) != self._link_namespace:
            entry.set("xmlns:r", self._link_namespace)
        entry.set("r:id", self._link("worksheet", part))

    def _add_names(self, sheet: Sheet) -> None:
        """Add the print area and the filtered cells. A workbook keeps them as names of that sheet."""
        for name, cells, hidden in ("Print_Area", sheet.print_area, "0"), ("_FilterDatabase", sheet.filtered, "1"):
            if cells:
                names = placed_child(self._workbook, "definedNames", _BEFORE_NAMES)
                position = self.sheet_names.index(sheet.name)
                entry = add(names, "definedName", name=f"_xlnm.{name}", localSheetId=str(position), hidden=hidden)
                entry.text = on_sheet(sheet.name, re.sub(r"[A-Z]+|\d+", r"$\g<0>", str(cells)))


def relationships_xml(*links: dict[str, str]) -> str:
    listed = (element("Relationship", Id=link_id(position), **link) for position, link in enumerate(links))
    return element("Relationships", *listed, xmlns=f"{PACKAGE}/relationships")
