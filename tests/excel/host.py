"""An Excel for the built add-in to run in: pyOpenVBA's interpreter and worksheet model, with what the model lacks.

All of the add-in's VBA runs here but the module Dll. The user's replies are those of tests/actions/user.py.
"""

import re
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from pyopenvba import ExcelFile, VBAModuleKind
from pyopenvba.apps.excel import ExcelApplication, SheetView
from pyopenvba.apps.excel import _model as model
from pyopenvba.apps.excel._engine_book import scalar
from pyopenvba.apps.excel._io import save_workbook
from pyopenvba.apps.excel._worksheet_functions import answer
from pyopenvba.formula._calc import nodes, values
from pyopenvba.formula._calc.evaluator import Context
from pyopenvba.interpreter._objects import MemberSpec, VBAObject, member
from pyopenvba.interpreter._values import EMPTY, MISSING, NOTHING, VBAArray, VBAErrorValue, error

from tests.actions.user import User
from tests.excel.forms import UserForm, without_forms
from tests.excel.marshalling import InProcess, to_vba
from xlreg.functions import CATALOGUE
from xlreg.hosts.excel.wire import ERRORS

DLL_STAND_IN = """
Public Function StartServer(ByVal commandLine As String) As Object
    Set StartServer = Application.StartServer(commandLine, DllFolder())
End Function
Public Sub EndServer(ByVal commandLine As String)
    Application.EndServer commandLine
End Sub
"""
FORMATS = {".csv": 6, ".xls": 56, ".xlsm": 52, ".xltx": 54}
ALL_MACROS, BY_TRUST_CENTER = 1, 2


class Excel(ExcelApplication):
    def __init__(self, addin, server=InProcess):
        super().__init__()
        self.application.host = self
        self.start_server, self.servers = server, {}
        self.user = User()
        self.knows_dotted_names, self.macro_security = True, ALL_MACROS
        self.scratch = TemporaryDirectory()
        self.copied = []  # the bytes of each workbook whose sheets were copied

        itself = self.application._this_workbook = model.Workbook(self.application, Path(addin).name)
        itself.add_sheet("Sheet1")
        self.cancel_key, self.program_folder = 1, r"C:\Program Files\Microsoft Office\root\Office16"
        itself.path, itself.code_name = str(Path(addin).parent), "ThisWorkbook"
        with ExcelFile(addin) as file:
            modules = [module for module in file.vba_project().modules if module.name not in ("Sheet1", "EmptyForm")]
        for module in sorted(modules, key=lambda module: module.name == "ThisWorkbook"):  # its classes come first
            source = DLL_STAND_IN if module.name == "Dll" else without_forms(module.source)
            source = re.sub(r"(?m)^Attribute .*\n|WithEvents ", "", source)  # a test raises the events itself
            kind = "standard" if module.kind is VBAModuleKind.standard else "class"
            self.add_module(source, name=module.name, kind="document" if module.name == "ThisWorkbook" else kind)

    def new(self, rows=(), at="A1"):
        self.add_workbook()
        if rows:
            self.put(at, rows)
        return self

    def range(self, address):
        return self.application.vba_get("Range", [address])

    def put(self, at, rows):
        """Rows, as if they were typed."""
        grid = to_vba([["" if cell is None else cell for cell in row] for row in rows])
        self.range(at).Resize(len(rows), len(rows[0])).vba_set("Value2", grid)

    def do(self, statement):
        self.add_module(f"Sub Once()\n{statement}\nEnd Sub", name="Typed")
        self.run("Once")

    def shown(self, address):
        """What the cells show; for one cell, all that its formula spills."""
        cells = self.range(address)
        cells.vba_get("Value2")
        found = (cells.vba_get("SpillingToRange") if cells.single and cells.vba_get("HasSpill") else cells).Value2()
        return _rows(found, plain) if isinstance(found, VBAArray) else plain(found)

    def formula(self, text, at="AA1"):
        self.range(at).vba_set("Formula2", text)
        return self.shown(at)

    def click(self, tag, *replies):
        """Press a button. Gives the text of the message boxes, and of a dialog that had no reply."""
        self.user = User(replies)
        self.dialogs.clear()
        self.run("XlregClicked", Control(tag))
        assert not self.user.replies
        return [text for _, text, *_ in self.dialogs] + ([self.user.refusal] if self.user.refusal else [])

    def end_macros(self):
        """What End does, which Esc offers where it is not trapped: every variable is cleared."""
        self.interpreter.initialise()
        for module in (self.interpreter.modules[name] for name in ["wire"]):
            for declaration in (each for group in module.parsed.variables for each in group.decls):
                module.variables[declaration.name.lower()] = self.interpreter.make_slot(declaration, module)
        self.application._this_workbook.vba_document.variables["app"].value = NOTHING

    def is_listening(self):
        return self.application._this_workbook.vba_document.variables["app"].value is self.application

    def event(self, handler, *arguments):
        document = self.application._this_workbook.vba_document
        self.interpreter.initialise()
        self.interpreter.call(document.module.procedure(handler), document.module, list(arguments), {}, me=document)


class Control(VBAObject):
    def __init__(self, tag):
        self.tag = tag

    @member
    def Tag(self):
        return self.tag


def _rows(array, convert):
    (top, bottom), (left, right) = array.bounds
    return [[convert(array.get([r, c])) for c in range(left, right + 1)] for r in range(top, bottom + 1)]


def plain(value):
    return ERRORS[value.number] if isinstance(value, VBAErrorValue) else None if value is EMPTY else value


def lacking(kind):
    """Give a class of the model the member that this function is."""

    def add(function):
        names = function.__code__.co_varnames[1 : function.__code__.co_argcount]
        spec = MemberSpec(function.__name__, "method" if names else "property", function, parameters=names)
        kind._vba_members[spec.name.lower()] = spec

    return add


@lacking(model.Application)
def StartServer(app, command, folder):
    app.host.servers[command] = None
    server = app.host.servers[command] = app.host.start_server(Path(folder), command)
    return server


@lacking(model.Application)
def EndServer(app, command):
    app.host.servers[command].end()


@lacking(model.Application)
def InputBox(app, prompt, title, default, Type):
    assert len(prompt) <= 255 and app.screen_updating and Type == 8
    reply = app.host.user.replies.popleft()
    return app.host.range(reply) if reply else False


@lacking(model.Application)
def GetSaveAsFilename(app, proposed, kinds):
    return app.host.user.replies.popleft() or False


@lacking(model.Application)
def NewForm(app, _):
    return UserForm(app.host.user)


@lacking(model.Application)
def Range(app, address):
    """The model's own takes no workbook's name."""
    book = re.search(r"\[(.*?)\](?=.*!)", address)
    owner = app.workbooks_.Item(book[1].replace("''", "'")) if book else app.active_book
    return owner.active_sheet.Range(address.replace(book[0], "") if book else address)


@lacking(model.Application)
def AutomationSecurity(app):
    return app.host.macro_security


model.Application._vba_members["automationsecurity"].setter = lambda app, to: setattr(app.host, "macro_security", to)


@lacking(model.Application)
def EnableCancelKey(app):
    return app.host.cancel_key


model.Application._vba_members["enablecancelkey"].setter = lambda app, to: setattr(app.host, "cancel_key", to)
model.Application._vba_members["path"] = MemberSpec("Path", "property", lambda app: app.host.program_folder)


@lacking(model.Application)
def OperatingSystem(app):
    return "a model"


@lacking(model.Range)
def CurrentRegion(cells):
    if cells.sheet.protection:
        raise error(1004, "You cannot use this command on a protected sheet.")
    return cells.CurrentRegion()


@lacking(model.Range)
def Address(cells, RowAbsolute, ColumnAbsolute, ReferenceStyle, External):
    """Excel puts the workbook's name inside the apostrophes, and the model does not."""
    local, sheet = cells.Address(RowAbsolute, ColumnAbsolute), f"[{cells.sheet.book.name}]{cells.sheet.name}"
    prefix = sheet if re.fullmatch(r"[][\w.]+", sheet) else "'" + sheet.replace("'", "''") + "'"
    return f"{prefix}!{local}" if External is True else local


@lacking(model.Workbook)
def Date1904(book):
    return getattr(book, "date1904", False)


@lacking(model.Workbook)
def FileFormat(book):
    return FORMATS.get(Path(book.name).suffix, 51)


@lacking(model.Workbook)
def LinkSources(book, kind):
    return to_vba(book.links) if getattr(book, "links", None) else EMPTY


@lacking(model.Workbook)
def ChangeLink(book, old, new, kind):
    if any(sheet.protection for sheet in book.sheets_):
        raise error(1004)
    book.links[book.links.index(old)] = new
    book.saved = False


@lacking(model.Workbook)
def SaveCopyAs(book, path):
    save_workbook(book, Path(path))


@lacking(model.Workbooks)
def Open(books, path, UpdateLinks, IgnoreReadOnlyRecommended):
    assert books.application.host.macro_security == BY_TRUST_CENTER
    return books.Open(path)


@lacking(model.Workbooks)
def Add(books, template):
    if template is MISSING:
        return books.Add()
    copy = Path(books.application.host.scratch.name, f"{Path(template).stem}{len(books.books) + 1}.xlsx")
    return books.Open(str(shutil.copy(template, copy)))


@lacking(model.Sheets)
def Copy(sheets, After):
    """The cells only: the model copies no chart."""
    After.book.application.host.copied.append(Path(sheets.book.path, sheets.book.name).read_bytes())
    for sheet in sheets.book.sheets_:
        assert sheet.name.casefold() not in [taken.name.casefold() for taken in After.book.sheets_]
        copy = After.book.add_sheet(sheet.name)
        for row, cells in enumerate(SheetView(sheet).rows(), 1):
            for column, cell in enumerate(cells, 1):
                if isinstance(cell, str | int | float):
                    copy.Cells(row, column).vba_set("Value2", f"'{cell}" if isinstance(cell, str) else cell)
        copy.Activate()


def _call(context, node, builtin=Context._call):
    """A cell's call of a function in VBA, which loses to a defined name."""
    found = re.fullmatch(r"REG([._])(\w+)", node.function)
    if not found or context.book.defined_name(node.function, None):
        return builtin(context, node)
    book = context.book.calculator.book
    host = book.application.host
    module = host.interpreter.modules["reg" if found[1] == "." else "twins"]
    if found[2] not in CATALOGUE or (found[1] == "." and not host.knows_dotted_names):
        return values.NAME
    arguments = [_argument(context, book, argument) for argument in node.args]
    host.interpreter.initialise()
    result = host.interpreter.call(module.procedure(found[2] if found[1] == "." else found[0]), module, arguments, {})
    return values.Array(_rows(result, scalar)) if isinstance(result, VBAArray) else scalar(result)


def _argument(context, book, node):
    value = MISSING if isinstance(node, nodes.Missing) else context.evaluate_array(node)
    if isinstance(value, values.Reference):
        areas = [model.Area(area.top, area.left, area.bottom, area.right, area.sheet) for area in value.areas]
        return model.Range(book.sheet_named(areas[0].sheet), areas)
    return value if value is MISSING else answer(value)


Context._call = _call
