"""The page's examples: each template, set up to ask what its own formulas ask."""

from typing import Any

from openpyxl.formula.tokenizer import Token

from xlreg.actions.examples import example_path, examples
from xlreg.actions.form import REPORT_OPTIONS
from xlreg.files.book import Book, open_book
from xlreg.functions import CATALOGUE
from xlreg.hosts.browser.engine.columns import named_columns
from xlreg.hosts.browser.engine.references import Call, calls, tokens_of
from xlreg.options import MODEL_OPTIONS
from xlreg.options.roles import ROLES

EMPTY = "blank"
# A function's own arguments, and some functions themselves, by what a report calls the same thing.
AS_QUESTIONS = {"new_y": "calibrate", "periods": "ahead", "test": "validate", "group": "group", "curve": "curve"}
IMPLIED = {"LOGISTIC": {"model": "logistic"}, "AGREEMENT": {"agreement": "TRUE"}}


def page_examples() -> list[dict[str, Any]]:
    return [_example(name, title) for name, title in examples().items() if name != EMPTY]


def _example(name: str, title: str) -> dict[str, Any]:
    book = open_book(example_path(name))
    sheet = book.sheet_name(None)
    columns = book.sheet(sheet).columns
    words = next(column for column in columns if any(str(cell).startswith("=REG.") for cell in column))
    formulas = [_given(list(calls(tokens_of(text)))[-1]) for text in map(str, words) if text.startswith("=REG.")]
    first = formulas[0]
    # Later formulas may ask more of the same model, or turn to another.
    same = [given for given in formulas if first.items() <= given.items()]
    settings = {key: text for given in reversed(same) for key, text in given.items() if key in REPORT_OPTIONS}
    y, x = _ranges(book, first, settings)
    choice = {"sheet": sheet, "y": y, "x": x or None, "settings": settings}
    return {"name": name, "title": title, "about": words[0], "choice": choice}


def _ranges(book: Book, given: dict[str, str], settings: dict[str, str]) -> tuple[list[str], list[str]]:
    """The addresses of y and x. A formula's x may also hold y, and the columns that its options name."""
    areas = book.range(given["x"]).areas if "x" in given else ()
    columns = {name: str(place) for place, name in named_columns(areas)}
    y = given.get("y", "")
    taken = [settings.get(name) for name, option in MODEL_OPTIONS.items() if name in ROLES and option.takes_cells]
    x = [place for name, place in columns.items() if name != y and name not in taken]
    return [columns.get(y, y)] if y else [], x


def _given(call: Call) -> dict[str, str]:
    """x, y and the options, as they would be typed in the page's form."""
    texts = ["".join(map(_typed, argument)) for argument in call.arguments]
    given = dict(IMPLIED.get(call.function, {}))
    for argument in CATALOGUE[call.function].arguments:
        if texts and not (argument.optional and texts[0] in REPORT_OPTIONS):
            given[AS_QUESTIONS.get(argument.name, argument.name)] = texts.pop(0)
    given |= zip(texts[::2], texts[1::2], strict=False)
    return {key: text for key, text in given.items() if text and (key in REPORT_OPTIONS or key in ("x", "y"))}


def _typed(token: Token) -> str:
    if token.subtype == Token.TEXT:
        return str(token.value[1:-1].replace('""', '"'))
    return "" if token.type == Token.ARRAY or token.value == "&" else str(token.value)
