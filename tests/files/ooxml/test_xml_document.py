from xml.parsers.expat import ExpatError

import pytest
from lxml import etree

from xlreg.files.ooxml.xml_document import Document, add

ODD = """<?xml version="1.0" encoding="{}"?><!-- before --><?program mine?>
<x:book xmlns:x="urn:x" xmlns:unused="urn:u" xmlns:mc="urn:mc" mc:Ignorable="unused" a='"&#10;&#9;&lt;&amp;é'>
 <x:name xml:space="preserve"> a&#13;&#10;<![CDATA[<b>]]> 𝄞 </x:name>tail<!-- in --><other xmlns="urn:o"><c/></other>
</x:book><!-- after -->"""


def canonical(xml):
    return etree.tostring(etree.fromstring(xml).getroottree(), method="c14n")


@pytest.mark.parametrize("encoding", ["UTF-8", "UTF-16"])
def test_another_parser_finds_nothing_changed(encoding):
    xml = ODD.format(encoding).encode(encoding)
    assert canonical(Document(xml).serialized()) == canonical(xml)


def test_a_new_element_is_in_its_parents_namespace():
    document = Document(ODD.format("UTF-8").encode())
    add(document.root, "sheet", name='<a & "b">')
    added = etree.fromstring(document.serialized())[-1]
    assert (document.namespace, added.tag, added.get("name")) == ("urn:x", "{urn:x}sheet", '<a & "b">')


def test_no_entity_is_expanded():
    with pytest.raises(ExpatError, match="DOCTYPE"):
        Document(b'<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>')
