"""One pass over a column tells the kind of each cell."""

import re
from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress, count
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from xlreg.cells.area import Cell, Cells
from xlreg.cells.contents import Kind, Word, cell_text, reader_of, text_kind
from xlreg.cells.levels import is_level_among, level_keys
from xlreg.cells.text.dates import DAYS_TO_1904, date_text, is_date
from xlreg.cells.text.numerals import SPACES
from xlreg.cells.vocabulary import TITRE_HEADER, UNDILUTED
from xlreg.limits import DESIGN_CELLS

Mask: TypeAlias = NDArray[np.bool_]
_Key = TypeVar("_Key", bound=Hashable)
_PLAIN_TYPES = {float, int, type(None)}
_DILUTION = re.compile(r"1 ?: ?([1-9]\d{0,14})")
_LONGEST_SHAPE = 200  # any longer text is a word
# These two are views of one value, so a clean column costs no memory.
_ALL_NUMBERS = np.broadcast_to(np.uint16(Kind.NUMBER), DESIGN_CELLS)
_NO_SHAPES = np.broadcast_to(np.intp(0), DESIGN_CELLS)
_ONES = bytes.maketrans(b"0123456789\xfe", b"11111111110")


@dataclass(eq=False, repr=False)
class Scan:
    cells: Cells
    kinds: NDArray[np.uint16]
    present: int  # the kinds that occur
    numbers: NDArray[np.float64]  # NaN for text but TRUE and FALSE; dates count from 1900
    shapes: Sequence[str]  # the texts with ones for digits. A million numerals have a handful, each judged once.
    shape_codes: NDArray[np.intp]  # each cell's position in `shapes`; 0 if it is no text
    # This keeps what text was read as: numerals by their decimal mark, and dates by the cells that were read.
    converted: dict[str | bytes, NDArray[np.float64]] = field(default_factory=dict)

    def where(self, kinds: int) -> Mask:
        return (self.kinds & kinds).astype(bool)

    def first(self, kinds: int) -> int:
        return int(self.where(kinds).argmax())

    def picked(self, mask: Mask) -> list[Any]:
        return list(compress(self.cells, mask.tobytes()))

    def relabelled(self, mask: Mask, kind: int) -> "Scan":
        kinds = np.where(mask, np.uint16(kind), self.kinds)
        return replace(self, kinds=kinds, present=int(np.bitwise_or.reduce(kinds)))

    @cached_property
    def spellings(self) -> tuple[NDArray[np.intp], list[str]]:
        """Return each cell's position among the distinct texts, or -1 if it is missing; and those texts, as met."""
        filled = self.where(Kind.VALUES | Kind.TEXT)
        cell_codes, cells = factorize(self.picked(filled))
        positions = np.empty(len(cells), np.intp)
        positions[cell_codes] = np.flatnonzero(filled)
        texts = [cell.strip(SPACES) if type(cell) is str else cell_text(cell) for cell in cells]
        for code in np.flatnonzero(self.kinds[positions] == Kind.DATE):
            texts[code] = date_text(self.numbers.item(positions[code]))
        codes = np.full(len(self.kinds), -1)
        codes[filled] = cell_codes
        return codes, texts

    @cached_property
    def levels(self) -> tuple[NDArray[np.intp], list[str]]:
        """Do as `spellings` does, but merge the spellings of one level under the commonest."""
        codes, texts = self.spellings
        key_codes, keys = factorize(level_keys(texts))
        if len(keys) == len(texts):
            return codes, texts
        rarest_first = np.argsort(-np.bincount(codes[codes >= 0]), kind="stable")[::-1].tolist()
        commonest = {key_codes.item(at): texts[at] for at in rarest_first}
        return np.append(key_codes, -1)[codes], [commonest[code] for code in range(len(keys))]

    def shapes_of(self, kinds: int) -> list[int]:
        return list(np.flatnonzero(np.bincount(self.shape_codes[self.where(kinds)])).tolist())


class ScannedOnce(list[Cell]):
    """These cells keep their scan, so that reading does not repeat what finding has done."""

    @cached_property
    def scan(self) -> Scan:
        return _scan(self)


def scan(cells: Cells, dated: bool = False, date1904: bool = False) -> Scan:
    """`dated` says that the numbers are formatted as dates."""
    scanned = cells.scan if isinstance(cells, ScannedOnce) else _scan(cells)
    if not dated:
        return scanned
    days = scanned.where(Kind.NUMBER)
    numbers = np.where(days, scanned.numbers + DAYS_TO_1904, scanned.numbers) if date1904 else scanned.numbers
    return replace(scanned.relabelled(days, Kind.DATE), numbers=numbers)


def with_dilutions(scanned: Scan, header: str) -> Scan:
    """1:100 is 100, in a column of such cells, if the header says so or one of them can be no time and no score."""
    texts = Kind.WORD | Kind.TIME_TEXT
    if not scanned.present & texts or scanned.present & ~(texts | Kind.MISSING):
        return scanned
    if not (TITRE_HEADER.fullmatch(header) or "1:111" in scanned.shapes):
        return scanned
    codes, spellings = scanned.spellings
    found = [_DILUTION.fullmatch("1:1" if text.lower() in UNDILUTED else text) for text in spellings]
    factors = [float(each[1]) for each in found if each]
    if len(factors) < len(found):
        return scanned
    return replace(scanned.relabelled(codes >= 0, Kind.DILUTION), numbers=np.array([*factors, np.nan])[codes])


def factorize(keys: Sequence[_Key]) -> tuple[NDArray[np.intp], list[_Key]]:
    """Return each key's position among the distinct keys, and those, in the order met."""
    firsts: dict[_Key, int] = {}
    first_positions = np.fromiter(map(firsts.setdefault, keys, count()), np.intp, len(keys))
    ranks = np.empty(len(keys), np.intp)
    ranks[list(firsts.values())] = np.arange(len(firsts))
    return ranks[first_positions], list(firsts)


def _scan(cells: Cells) -> Scan:
    types: set[type] = {float} if isinstance(cells, np.ndarray) else set(map(type, cells))
    numbers = _numbers(cells, float) if types <= _PLAIN_TYPES else np.full(len(cells), np.nan)
    if 0 < len(cells) <= DESIGN_CELLS and np.count_nonzero(np.isfinite(numbers)) == len(cells):
        return Scan(cells, _ALL_NUMBERS[: len(cells)], Kind.NUMBER, numbers, [""], _NO_SHAPES[: len(cells)])
    kinds, shapes, shape_codes = np.full(len(cells), Kind.NUMBER, np.uint16), [""], np.zeros(len(cells), np.intp)
    for cell_type, at, subset in () if types <= _PLAIN_TYPES else _by_type(cells, types):
        if cell_type is Word:
            kinds[at] = Kind.WORD
        elif issubclass(cell_type, str):
            codes, found = _shapes(subset)
            kinds[at], numbers[at] = _read_texts(subset, codes, found)
            shape_codes[at] = codes + len(shapes)
            shapes += found
        else:
            kinds[at], numbers[at] = reader_of(cell_type)[0], _numbers(subset, cell_type)
    kinds[np.isnan(numbers) & (kinds & (Kind.NUMBER | Kind.DATE | Kind.TIME) > 0)] = Kind.EMPTY
    kinds[np.isinf(numbers)] = Kind.ERROR
    scanned = Scan(cells, kinds, int(np.bitwise_or.reduce(kinds)), numbers, shapes, shape_codes)
    return _with_marks_as_levels(scanned) if scanned.present & Kind.MARK and scanned.present & Kind.WORD else scanned


def _with_marks_as_levels(scanned: Scan) -> Scan:
    if scanned.where(Kind.VALUES).sum() > scanned.where(Kind.WORD).sum():
        return scanned
    words = [scanned.shapes[code].strip() for code in scanned.shapes_of(Kind.WORD)]
    levels = [code for code in scanned.shapes_of(Kind.MARK) if is_level_among(words, scanned.shapes[code].strip())]
    return scanned.relabelled(np.isin(scanned.shape_codes, levels), Kind.WORD) if levels else scanned


def _by_type(cells: Cells, types: set[type]) -> Iterator[tuple[type, Mask | slice, Any]]:
    """Yield the cells of each type, and where they are."""
    if len(types) == 1:
        yield next(iter(types)), slice(None), cells
        return
    codes, met = factorize(list(map(type, cells)))
    for code, cell_type in enumerate(met):
        yield cell_type, codes == code, list(compress(cells, (codes == code).tobytes()))


def _numbers(cells: Any, cell_type: type) -> NDArray[np.float64]:
    if cell_type not in _PLAIN_TYPES:
        return np.fromiter(map(reader_of(cell_type)[1], cells), np.float64, len(cells))
    with suppress(OverflowError):  # an int beyond every float
        return np.asarray(cells, np.float64)
    return np.array([reader_of(type(cell))[1](cell) for cell in cells])


def _shapes(texts: Sequence[str]) -> tuple[NDArray[np.intp], list[str]]:
    """A zero before a mark stays in the shape, because 0,123 cannot be thousands."""
    if max(map(len, texts)) > _LONGEST_SHAPE:  # a file may repeat one huge text, which must not be copied each time
        texts = [text if len(text) <= _LONGEST_SHAPE else "" if text.isspace() else "text" for text in texts]
    joined = "\0".join(texts)
    if joined.count("\0") >= len(texts):
        joined = "\0".join(text.replace("\0", "?") for text in texts)
    masked = joined.encode(errors="replace").replace(b"0.", b"\xfe.").replace(b"0,", b"\xfe,").translate(_ONES)
    codes, shapes = factorize(masked.decode().split("\0"))
    if " - " in shapes and any(shape[:1] == " " == shape[-1:] and "1" in shape for shape in shapes):
        shapes[shapes.index(" - ")] = " -   "  # among padded numbers, the zero of an accounting format with no decimals
    return codes, shapes


def _read_texts(
    texts: Sequence[str], codes: NDArray[np.intp], shapes: list[str]
) -> tuple[NDArray[np.uint16], NDArray[np.float64]]:
    shape_kinds = np.fromiter(map(text_kind, shapes), np.uint16, len(shapes))
    truths = np.full(len(shapes), np.nan)
    for code in np.flatnonzero(shape_kinds == Kind.BOOLEAN):
        truths[code] = "true" in shapes[code].lower()
    kinds = shape_kinds[codes]
    sample = [texts[position] for position in np.flatnonzero(kinds == Kind.DATE_TEXT)[:20]]
    if 2 * sum(map(is_date, sample)) < len(sample):  # codes such as 40-47-84 only have the shape of dates
        kinds[kinds == Kind.DATE_TEXT] = Kind.WORD
    return kinds, truths[codes]
