"""The Dotted names button. A defined name wins over a function in VBA, and Excel completes it as it is typed."""

from xlreg.actions.host import active_book
from xlreg.actions.steps import Steps, Tell
from xlreg.errors import XlregError
from xlreg.functions import CATALOGUE
from xlreg.hosts.excel.modules import HELP_LENGTH, TWIN_PREFIX, parameters
from xlreg.hosts.excel.orders import vba


def define_names() -> Steps[None]:
    book = yield from active_book()
    yield from define_names_in(book.name)
    yield from Tell(f"Type =REG. in {book.name}, and Excel lists the {len(CATALOGUE)} functions.")


def define_names_in(book: str) -> Steps[None]:
    for function in CATALOGUE.values():
        names = list(parameters(function))
        body = f"=LAMBDA({','.join(f'[{name}]' for name in names)},{TWIN_PREFIX}{function.name}({','.join(names)}))"
        try:
            yield from vba("DefineName", book, f"REG.{function.name}", body, function.summary[:HELP_LENGTH])
        except XlregError as error:
            raise XlregError(
                f"Dotted names need Excel 2024 or 365, and a workbook that can be changed. {error}"
            ) from error
