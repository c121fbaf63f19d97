"""What COM does to values between the interpreted VBA and Python: in this process, or for real under Wine."""

from pyopenvba.interpreter._objects import VBAObject, method
from pyopenvba.interpreter._values import EMPTY, NULL, VBAArray, VBAErrorValue, VBAInt, error

from xlreg.errors import CellError
from xlreg.hosts.excel import entry
from xlreg.hosts.excel.wire import ERROR_NUMBERS

PYTHON_EXCEPTION, SERVER_UNAVAILABLE, CANNOT_CALL_OUT = -2147467259, 462, -2147417843
ERROR_CODE = 0x800A0000 - 2**32


def to_vba(value):
    """A sequence that starts with a sequence is a matrix."""
    if not isinstance(value, list | tuple):
        if isinstance(value, CellError):
            return VBAErrorValue(ERROR_NUMBERS[value.text])
        assert value is None or isinstance(value, str | float | int), value
        return NULL if value is None else VBAInt(value, "Long") if type(value) is int else value
    if value and isinstance(value[0], list | tuple):
        items = [to_vba(item) for column in zip(*value, strict=True) for item in column]
        return VBAArray([(0, len(value) - 1), (0, len(value[0]) - 1)], items=items)
    return VBAArray([(0, len(value) - 1)], items=[to_vba(item) for item in value])


def from_vba(value, array=lambda kind, items: tuple(items)):
    if isinstance(value, VBAArray):
        assert value.dimensions == 1
        return array(value.element_type, [from_vba(item, array) for item in value.items])
    if isinstance(value, VBAErrorValue):
        return ERROR_CODE + value.number
    assert value is EMPTY or isinstance(value, str | float | int), value
    return None if value is EMPTY else int(value) if isinstance(value, VBAInt) else value


class InProcess(VBAObject):
    def __init__(self, folder, command):
        self.failure, self.calls = None, 0

    @method
    def CallUDF(self, module, function, arguments):
        assert module == entry.__name__
        if self.failure:
            raise error(self.failure)
        self.calls += 1
        try:
            result = getattr(entry, function)(*from_vba(arguments))
        except Exception as failure:  # as the COM server does
            raise error(PYTHON_EXCEPTION, f"{type(failure).__name__}: {failure}") from failure
        assert isinstance(result, list) and len(result) > 1  # xlwings would unwrap anything else
        return to_vba(result)

    def end(self):
        self.failure = SERVER_UNAVAILABLE


def cannot_start(folder, command):
    raise error(1001, "Could not activate Python COM server")


class ThroughCom(VBAObject):
    """The real DLL and server. Windows only."""

    def __init__(self, folder, command):
        from xlreg.hosts.excel.doctor import Server

        self.server = Server(folder, command)
        self.end = self.server.end

    def call(self, module, function, arguments):
        return self.server.call_udf(module, function, arguments)

    @method
    def CallUDF(self, module, function, arguments):
        import pythoncom

        try:
            return to_vba(self.call(module, function, as_variant(arguments)))
        except pythoncom.com_error as failure:
            code, text, exception, _ = failure.args
            raise (error(exception[5], exception[2]) if exception else error(code, text)) from failure


def as_variant(value):
    """With the types that VBA sends. pywin32 can send no cell's error, so it goes as the int that it arrives as."""
    import pythoncom
    from win32com.client import VARIANT

    kinds = {"Double": pythoncom.VT_R8, "Long": pythoncom.VT_I4, "Variant": pythoncom.VT_VARIANT}
    return from_vba(value, lambda kind, items: VARIANT(pythoncom.VT_ARRAY | kinds[kind], items))
