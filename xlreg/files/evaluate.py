"""A REG formula is read as Excel would read it. The text is parsed, never run as code."""

import re
from itertools import accumulate
from typing import Any, NoReturn

from openpyxl.formula.tokenizer import Token, Tokenizer, TokenizerError

from xlreg import limits
from xlreg.cells.area import Cell, Range
from xlreg.errors import CellError, XlregError, quoted
from xlreg.files.book import Book
from xlreg.functions import compute
from xlreg.language.formula import called
from xlreg.results.table import Rows, Value

_NUMBER = re.compile(r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:E[-+]?[0-9]+)?", re.IGNORECASE)
_LOGICAL = {"TRUE": True, "FALSE": False}
_END = Token("", Token.LITERAL)


def evaluate(book: Book, formula: str, sheet: str | None = None, *, longest_text: int | None = None) -> Value | Rows:
    """Return what the cells would show. Where that is an error, XlregError gives its cause."""
    parser = _Parser(book, formula, book.sheet_name(sheet))
    if parser.token.type != Token.FUNC:
        parser.fail("a function was expected, such as REG.COEF(A1:B26, C1:C26).")
    name, arguments = parser.call()
    if parser.token is not _END:
        parser.refuse()
    return compute(name, *arguments, longest_text=longest_text)


def _tokens(formula: str) -> list[tuple[int, Token]]:
    """Return each token that is no space, with its position in the text, counted from 1."""
    if len(formula) > limits.TERMS_LENGTH:
        raise XlregError(f"The formula has {len(formula):,} characters; the limit is {limits.TERMS_LENGTH:,}.")
    body = formula.lstrip().removeprefix("=")
    try:
        tokens = Tokenizer("=" + body.replace("\r\n", " \n")).items
    except (TokenizerError, IndexError) as error:  # the second is for a bracket that closes nothing
        raise XlregError("In the formula, a quotation mark or a bracket lacks its partner, or is misplaced.") from error
    rests = accumulate(tokens, lambda rest, token: rest.removeprefix(token.value).lstrip(" \r\n"), initial=body)
    placed = [(len(formula) - len(rest) + 1, token) for rest, token in zip(rests, [*tokens, _END], strict=True)]
    return [(position, token) for position, token in placed if token.type != Token.WSPACE]


class _Parser:
    def __init__(self, book: Book, formula: str, sheet: str) -> None:
        self.book, self.sheet, self.depth = book, sheet, 0
        self.pending = _tokens(formula)[::-1]
        # Many locales show semicolons. Commas are then refused, so that 0,99 cannot pass for two arguments.
        marks = "".join(token.value for _, token in reversed(self.pending) if len(token.value) == 1)
        self.separator = ";" if ";" in re.sub(r"\{[^{}]*", "", marks) else ","

    @property
    def token(self) -> Any:
        return self.pending[-1][1]

    def take(self) -> str:
        return str(self.pending.pop()[1].value)

    def accept(self, text: str) -> bool:
        return bool(self.token.value == text and self.take())

    def call(self) -> tuple[str, list[Any]]:
        if not (function := called(self.token.value)):
            name = self.token.value.removesuffix("(")
            self.fail(f"only REG functions can be evaluated, not {quoted(name)}. Put its result in cells.")
        return f"REG.{function}", self.bracketed()

    def bracketed(self) -> list[Any]:
        """Return the arguments of a call, or the areas of a union."""
        self.depth += 1
        if self.depth > limits.TERMS_NESTING:
            self.fail(f"brackets go deeper than the limit of {limits.TERMS_NESTING}.")
        self.take()
        items = []
        if self.token.value != ")":
            items.append(self.argument())
            while self.accept(self.separator):
                items.append(self.argument())
        if not self.accept(")"):
            self.refuse()
        self.depth -= 1
        return items

    def argument(self) -> Any:
        if self.token.value in (",", ";", ")"):
            return None
        if self.token.type == Token.FUNC:
            name, arguments = self.call()
            return compute(name, *arguments)
        if self.token.type == Token.PAREN:
            return self.union()
        if self.accept("{"):
            return self.array()
        if self.token.subtype == Token.RANGE and self.token.value.upper() not in _LOGICAL:
            return self.reference()
        return self.constant()

    def reference(self) -> Range:
        try:
            cells = self.book.range(self.token.value, self.sheet)
        except XlregError as error:
            self.fail(str(error))
        self.take()
        return cells

    def union(self) -> Any:
        items = self.bracketed()
        if len(items) == 1:
            return items[0]
        if not items or not all(isinstance(item, Range) for item in items):
            self.fail("the brackets before this may join only ranges, as in (A1:A26,C1:C26).")
        return Range(tuple(area for item in items for area in item.areas))

    def array(self) -> list[list[Cell]]:
        rows = [[self.constant()]]
        while self.token.type == Token.SEP:
            if self.take() == ";":
                rows.append([])
            rows[-1].append(self.constant())
        if len(set(map(len, rows))) > 1:
            self.fail("the rows of the array differ in length.")
        if not self.accept("}"):
            self.refuse()
        return rows

    def constant(self) -> Cell:
        if self.token.subtype == Token.TEXT:
            return self.text()
        if self.token.subtype == Token.ERROR:
            return CellError(self.take())
        if self.token.value.upper() in _LOGICAL:
            return _LOGICAL[self.take().upper()]
        sign = self.take() if self.token.type == Token.OP_PRE else ""
        if not _NUMBER.fullmatch(self.token.value):
            self.refuse()
        number = float(sign + self.take())
        return number / 100 if self.accept("%") else number

    def text(self) -> str:
        """Excel allows only short text between quotes, so long text comes in pieces that & joins."""
        pieces = [self.take()]
        while self.accept("&"):
            if self.token.subtype != Token.TEXT:
                self.refuse()
            pieces.append(self.take())
        return "".join(piece[1:-1].replace('""', '"') for piece in pieces)

    def refuse(self) -> NoReturn:
        if self.token is _END:
            self.fail("the formula ends too soon. Is a closing bracket missing?")
        self.fail(
            f"{quoted(self.token.value)} was not expected. An argument is a range, a name, a constant or a REG "
            "function; do any arithmetic in cells."
        )

    def fail(self, cause: str) -> NoReturn:
        raise XlregError(f"In the formula, at position {self.pending[-1][0]}: {cause}")
