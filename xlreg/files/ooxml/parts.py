"""The parts of a workbook are found through their relationships, and any damage gets one message."""

import posixpath
import struct
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from io import BytesIO
from typing import NamedTuple
from urllib.parse import unquote
from xml.etree.ElementTree import Element
from xml.parsers.expat import ExpatError
from zipfile import BadZipFile, ZipFile

from xlreg import limits
from xlreg.errors import XlregError
from xlreg.files.ooxml.archive import DeflateError, Entry, copied, inflated
from xlreg.files.ooxml.xml_document import Document

CONTENT_TYPES = "[Content_Types].xml"
CHUNK = 1 << 18

# What the libraries raise for bytes that are not what they claim to be.
_DAMAGE = (BadZipFile, DeflateError, EOFError, ExpatError, LookupError, OSError, RuntimeError, ValueError, struct.error)


class Relationship(NamedTuple):
    id: str
    kind: str  # the last word of its type, which strict files share: worksheet, styles, table, ...
    target: str  # the part's name, with no leading slash


def damaged(cause: object) -> XlregError:
    return XlregError(f"The workbook is damaged ({cause}). Let Excel repair it (File > Open > Open and Repair).")


@contextmanager
def naming_damage(*others: type[Exception]) -> Iterator[None]:
    try:
        yield
    except _DAMAGE + others as error:
        raise damaged(error) from error


def relationships_name(part: str) -> str:
    """Return the part that holds the relationships of this one. The package's own are those of ""."""
    folder, name = posixpath.split(part)
    return posixpath.join(folder, "_rels", f"{name}.rels")


def relationship_id(element: Element) -> str:
    """Return an element's r:id, with whichever prefix."""
    return next((value for name, value in element.items() if name.endswith(":id")), "")


class ZippedParts:
    """The parts of a file are found by name. Each is unpacked only when it is read."""

    def __init__(self, content: bytes) -> None:
        with naming_damage(), ZipFile(BytesIO(content)) as archive:
            self.comment = archive.comment
            self.entries: dict[str, Entry] = {info.filename: copied(content, info) for info in archive.infolist()}
        size = sum(entry.info.file_size for entry in self.entries.values())
        if size > limits.UNPACKED_BYTES:
            raise XlregError(
                f"The workbook unpacks to {size:,} bytes; the limit is {limits.UNPACKED_BYTES:,}. "
                "Copy the data into a workbook of its own, or save it as CSV."
            )
        self._names = {_key(name): name for name in self.entries}
        self._relationships: dict[str, list[Relationship]] = {}

    def find(self, part: str) -> str | None:
        """Return a part's name as the workbook spells it."""
        return part if part in self.entries else self._names.get(_key(part))

    def chunks(self, part: str) -> Iterator[bytes]:
        if not (name := self.find(part)):
            raise damaged(f"{part} is missing")
        with naming_damage():
            yield from inflated(self.entries[name], CHUNK)

    def read(self, part: str) -> bytes:
        return b"".join(self.chunks(part))

    def text(self, part: str) -> str:
        return self.read(part).decode(errors="replace")

    def document(self, part: str) -> Document:
        with naming_damage():
            return Document(self.read(part))

    def xml(self, part: str) -> Element:
        """Search it with "{*}tag", which matches whatever the prefix."""
        return self.document(part).root

    def relationships(self, part: str) -> list[Relationship]:
        """Return the part's relationships that point into the package."""
        if part not in self._relationships:
            name = self.find(relationships_name(part))
            self._relationships[part] = [
                Relationship(link.get("Id", ""), link.get("Type", "").rpartition("/")[2], self._target(part, link))
                for link in (self.xml(name).iterfind("{*}Relationship") if name else ())
                if link.get("TargetMode") != "External"
            ]
        return self._relationships[part]

    def related(self, part: str, kind: str) -> list[str]:
        return [link.target for link in self.relationships(part) if link.kind == kind]

    def reached_from(self, start: str, avoiding: Iterable[str] = ()) -> set[str]:
        """Return the part and every one that its links lead to, by way of none of those to avoid."""
        seen, waiting = set(avoiding), [start]
        reached = set()
        while waiting:
            if (part := waiting.pop()) not in seen and (not part or part in self.entries):
                seen.add(part)
                reached.add(part)
                waiting += (link.target for link in self.relationships(part))
        return reached

    @cached_property
    def sheets(self) -> dict[str, str]:
        """Return the part of each sheet, by the sheet's name, in the order of the tabs."""
        targets = {link.id: link.target for link in self.relationships(self.workbook)}
        listed = self.xml(self.workbook).iterfind("{*}sheets/{*}sheet")
        return {sheet.get("name", ""): targets.get(relationship_id(sheet), "") for sheet in listed}

    @cached_property
    def workbook(self) -> str:
        for part in [*self.related("", "officeDocument"), "xl/workbook.xml"]:
            if name := self.find(part):
                return name
        raise XlregError("The file is a zip archive that holds no workbook. Unpack it, and give the file inside.")

    def _target(self, part: str, link: Element) -> str:
        path = posixpath.join("/", posixpath.dirname(part), link.get("Target", "").replace("\\", "/"))
        target = posixpath.normpath(path).lstrip("/")
        return self.find(target) or target


def _key(name: str) -> str:
    return unquote(name).replace("\\", "/").lstrip("/").lower()
