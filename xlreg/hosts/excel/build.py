"""xlreg.xlam is built from text, and the same sources give the same bytes."""

import re
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile, ZipInfo

from pyopenvba import ExcelFile, VBAModuleKind  # type: ignore[import-untyped]
from pyopenvba.cfb import CFB  # type: ignore[import-untyped]

from xlreg.actions.buttons import BUTTONS, Button, items
from xlreg.functions import CATALOGUE
from xlreg.hosts.excel.modules import TWIN_PREFIX, modules, parameters
from xlreg.reports.xlsx.markup import element, escaped

FILE_NAME = "xlreg.xlam"
PROJECT_PART, RIBBON_PART = "xl/vbaProject.bin", "customUI/customUI14.xml"
RIBBON_TYPE = "http://schemas.microsoft.com/office/2007/relationships/ui/extensibility"
HELP_EXTENSION = {
    "uri": "{8193D73E-4604-4355-AFF4-8A2333D13BE4}",
    "xmlns:x14": "http://schemas.microsoft.com/office/spreadsheetml/2009/9/main",
}
FORM = "EmptyForm"  # vba/FormWindow.cls fills it
FORM_IDS = "{6B1F0C52-7A43-4E0B-9C55-2D8E1A47B390}{C94D27E8-15B6-4F7A-8E02-63A9F5D0714C}"
PROJECT_RENAMING = b"VBAProject", b"xlregAddin"  # of one length, so that no record has to move
NO_COMPILED_CODE = bytes.fromhex("CC61FFFF000000")  # as MS-OVBA 2.3.4.1 asks, so that any Excel compiles the source
RIBBON_NAMESPACE = "http://schemas.microsoft.com/office/2009/07/customui"
DOTTED_NAMES = Button("Dotted names", "Defines the REG names in this workbook, so that Excel completes them.")
# The buttons that are large, with one of Office's own pictures.
PICTURES = {
    "report": "ChartTypeXYScatterInsertGallery",
    "refresh": "Refresh",
    "insert": "FunctionWizard",
    "plan": "TableInsert",
    "example": "FileOpen",
}


def build(command: str, dll_folder: Path) -> bytes:
    """Return the add-in that starts Python with `command`, through the xlwings DLL in `dll_folder`."""
    parts = _parts_with_vba(modules(command, dll_folder))
    parts[RIBBON_PART] = _ribbon()
    link = element("Relationship", Id="ui", Type=RIBBON_TYPE, Target=RIBBON_PART)
    _append(parts, "_rels/.rels", "Relationships", link)
    _append(parts, "xl/workbook.xml", "extLst", _argument_help())
    parts["docProps/core.xml"] = re.sub(
        rb"(<dc:creator>|<cp:lastModifiedBy>)[^<]*", rb"\1xlreg", parts["docProps/core.xml"]
    )

    content = BytesIO()
    with ZipFile(content, "w") as archive:
        for name, part in parts.items():
            entry = ZipInfo(name)  # dated 1980, and not compressed: zlib's output differs by version
            entry.create_system = 0
            archive.writestr(entry, part)
    return content.getvalue()


def _parts_with_vba(sources: dict[str, str]) -> dict[str, bytes]:
    with TemporaryDirectory() as folder:
        path = Path(folder, FILE_NAME)
        with ExcelFile.create_new(path) as addin:
            project = addin.vba_project()
            project.delete_module("Module1")
            project.dir_raw = project.dir_raw.replace(*PROJECT_RENAMING)
            addin.add_form(FORM)
            # Its two class ids would otherwise be drawn anew at each build.
            addin.set_module(FORM, re.sub(r"(\{[-\w]{36}\}){2}", FORM_IDS, addin.get_module(FORM)))
            for file, source in sources.items():
                name, text = Path(file).stem, source.replace("\n", "\r\n")
                kind = VBAModuleKind.other if file.endswith(".cls") else VBAModuleKind.standard
                if name in project.module_names():
                    addin.set_module(name, text)
                else:
                    project.add_module(name, text, kind=kind).is_private = "Option Private Module" in source
            addin.save()
        with ZipFile(path) as archive:
            parts = {name: archive.read(name) for name in archive.namelist()}

    storage = CFB.from_bytes(parts[PROJECT_PART])
    storage.write_stream("PROJECT", storage.get_stream("PROJECT").replace(*PROJECT_RENAMING))
    storage.write_stream_in_storage("VBA", "_VBA_PROJECT", NO_COMPILED_CODE)
    return parts | {PROJECT_PART: storage.to_bytes()}


def _append(parts: dict[str, bytes], name: str, parent: str, xml: str) -> None:
    parts[name] = parts[name].replace(f"</{parent}>".encode(), f"{xml}</{parent}>".encode())


def _argument_help() -> str:
    """Return what Application.MacroOptions would store, for the Function Wizard."""
    names = []
    for function in CATALOGUE.values():
        texts = parameters(function).values()
        helps = [element("x14:argumentDescription", escaped(text), index=index) for index, text in enumerate(texts)]
        listed = element("x14:argumentDescriptions", *helps, count=len(helps))
        names.append(element("x14:definedName", listed, name=TWIN_PREFIX + function.name))
    return element("ext", element("x14:definedNames", *names), **HELP_EXTENSION)


def _ribbon() -> bytes:
    controls = {name: _control(name, button) for name, button in (BUTTONS | {"names": DOTTED_NAMES}).items()}
    fit = element("group", *map(controls.pop, PICTURES), id="fit", label="Fit")
    tools = element("group", *controls.values(), id="tools", label="Tools")
    tabs = element("tabs", element("tab", fit, tools, id="xlreg", label="Regression"))
    root = element("customUI", element("ribbon", tabs), xmlns=RIBBON_NAMESPACE)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{root}'.encode()


def _control(command: str, button: Button) -> str:
    looks = {"id": re.sub(r"\W", "_", command), "label": button.label, "supertip": button.tip}
    if command in PICTURES:
        looks |= {"size": "large", "imageMso": PICTURES[command]}
    if submenu := items(command):
        return element("menu", *map(_control, submenu, submenu.values()), **looks)
    return element("button", **looks, tag=command, onAction="XlregClicked")
