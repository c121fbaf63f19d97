"""A document's XML can be edited and written back with nothing else changed.

ElementTree's own parser and writer rename prefixes and drop the namespaces that no tag uses. Excel then calls the file
damaged, because attributes such as mc:Ignorable name prefixes in their values. So namespaces are left unresolved here:
x:sheet has the tag {x}sheet, which a search for {*}sheet finds, and each xmlns is an attribute like any other.
"""

from collections.abc import Container
from functools import lru_cache
from typing import Any, NoReturn
from xml.etree.ElementTree import Comment, Element, ProcessingInstruction, SubElement, TreeBuilder
from xml.parsers import expat

_DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_TEXT_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", "\r": "&#13;"}
_IN_TEXT = str.maketrans(_TEXT_ESCAPES)
_IN_ATTRIBUTE = str.maketrans(_TEXT_ESCAPES | {'"': "&quot;", "\n": "&#10;", "\t": "&#9;"})


class Document:
    def __init__(self, xml: bytes) -> None:
        """Anything but well-formed XML with no DOCTYPE raises ExpatError."""
        builder, parser = TreeBuilder(insert_comments=True, insert_pis=True), expat.ParserCreate()
        parser.StartElementHandler = lambda name, attributes: builder.start(_tag(name), attributes)
        parser.EndElementHandler = builder.end
        parser.CharacterDataHandler = builder.data
        parser.CommentHandler = builder.comment
        parser.ProcessingInstructionHandler = builder.pi
        parser.StartDoctypeDeclHandler = _refuse_doctype
        self._top = builder.start("document", {})  # holds the root, and any comments around it
        parser.Parse(xml, True)
        (self.root,) = children(self._top)

    @property
    def namespace(self) -> str:
        return self.root.get(f"xmlns:{prefix_of(self.root)}".removesuffix(":"), "")

    def serialized(self) -> bytes:
        return (_DECLARATION + "".join(map(_text, self._top))).encode()


def local_name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def children(parent: Element) -> list[Element]:
    """Return the element's children, without comments."""
    return [child for child in parent if isinstance(child.tag, str)]


def add(parent: Element, name: str, /, **attributes: str) -> Element:
    """Append a child in its parent's namespace."""
    return SubElement(parent, parent.tag.removesuffix(local_name(parent)) + name, attributes)


def placed_child(parent: Element, name: str, after: Container[str]) -> Element:
    """Return the child of that name. One that is missing is made, behind the last of those that must come before it."""
    child = parent.find(f"{{*}}{name}")
    if child is None:
        earlier = [each for each in children(parent) if local_name(each) in after]
        child = add(parent, name)
        parent.remove(child)
        parent.insert(list(parent).index(earlier[-1]) + 1 if earlier else 0, child)
    return child


def element_text(element: Element) -> str:
    """Return the element's XML, without the white space that follows it."""
    return _text(element).rstrip()


def prefix_of(element: Element) -> str:
    return element.tag.rpartition("}")[0].removeprefix("{")


def _refuse_doctype(*_: Any) -> NoReturn:
    raise expat.ExpatError("a part has a DOCTYPE, which no workbook may have")


@lru_cache(maxsize=1024)
def _tag(name: str) -> str:
    return "{" + name.replace(":", "}", 1) if ":" in name else name


@lru_cache(maxsize=4096)  # most attributes of a workbook are repeats
def _attribute(pair: tuple[str, str]) -> str:
    return f' {pair[0]}="{pair[1].translate(_IN_ATTRIBUTE)}"'


def _text(node: Any) -> str:
    tail = node.tail.translate(_IN_TEXT) if node.tail else ""
    if node.tag is Comment:
        return f"<!--{node.text}-->{tail}"
    if node.tag is ProcessingInstruction:
        return f"<?{node.text}?>{tail}"
    name, attributes = node.tag.removeprefix("{").replace("}", ":"), "".join(map(_attribute, node.items()))
    if not (node.text or len(node)):
        return f"<{name}{attributes}/>{tail}"
    return f"<{name}{attributes}>{(node.text or '').translate(_IN_TEXT)}{''.join(map(_text, node))}</{name}>{tail}"
