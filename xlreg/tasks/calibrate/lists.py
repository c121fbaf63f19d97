"""Standards and samples are found here when they are tables, and no plate."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from xlreg import limits
from xlreg.cells import vocabulary as words
from xlreg.cells.area import Area, Range
from xlreg.cells.contents import Kind
from xlreg.cells.sheet_column import crop
from xlreg.errors import Choice, XlregError, name_key, quoted
from xlreg.finding.book import Book
from xlreg.finding.find import Asked, find
from xlreg.finding.picking import cells_or_values
from xlreg.finding.selection import Selection
from xlreg.finding.table import columns_in, overlap
from xlreg.finding.which_table import plain_tables, tables_in, whole_table
from xlreg.options import Options
from xlreg.reading.columns import Column
from xlreg.reading.samples import is_dilution, names_samples, stem
from xlreg.spelling import option_text
from xlreg.wording import joined


class Listing(NamedTuple):
    """A listing is a table, as its headers describe it."""

    area: Area
    columns: list[Column]

    @classmethod
    def of(cls, area: Area) -> "Listing":
        # One sample is too few rows to have been read as a table, and would seem to run across.
        is_one_row = area.height == 2 and not area.names and all(isinstance(each[0], str) for each in area.columns)
        try:
            return cls(area, columns_in(area, Options(header=is_one_row or None)))
        except XlregError:  # such as a table that runs across, which is then no standards and no samples
            return cls(area, [])

    @property
    def measured(self) -> list[Column]:
        """List the columns that could be amounts or readings."""
        numeric = (column for column in self.columns if column.scan.present & Kind.VALUES)
        return [column for column in numeric if not (names_samples(column) or is_dilution(column))]

    @property
    def readings(self) -> list[Column]:
        return [column for column in self.measured if not _is_aside(column)]

    @property
    def is_of_samples(self) -> bool:
        return bool(words.UNKNOWNS_HEADER.fullmatch(self.columns[0].header))

    @property
    def amount(self) -> Column | None:
        return next((column for column in self.measured if _is_amount(column)), None)


def _is_amount(column: Column) -> bool:
    return bool(words.AMOUNT_HEADER.fullmatch(column.header) and not words.RESPONSE_HEADER.fullmatch(column.header))


def _is_aside(column: Column) -> bool:
    """Such a column is worked out from the readings, or is a fact about the sample."""
    asides = words.MEAN_HEADER, words.NO_RESPONSE_HEADER, words.NOMINAL_HEADER
    return _is_amount(column) or any(each.fullmatch(column.header) for each in asides)


def _is_reading(column: Column) -> bool:
    return bool(words.RESPONSE_HEADER.fullmatch(column.header) or words.REPEAT_HEADER.fullmatch(column.header))


def _is_like(column: Column, others: Sequence[Column]) -> bool:
    """It is if it holds the same kind of reading as one of the others."""
    has_stem = bool(column.header) and stem(column.header) in {stem(other.header) for other in others}
    return has_stem or (_is_reading(column) and any(map(_is_reading, others)))


def _holds_samples(table: Listing, standards: Listing) -> bool:
    """It has only readings such as the standards have, and it lacks their amounts or calls its rows samples."""
    readings = table.readings
    if overlap(table.area, standards.area) or not readings:
        return False
    has_amounts = table.amount and not words.NOMINAL_HEADER.fullmatch(table.amount.header)
    is_named = [table.is_of_samples, standards.is_of_samples]
    could_be_x = [column for column in standards.measured if _is_amount(column) or not _is_aside(column)]
    return (
        all(_is_like(column, standards.measured) for column in readings)
        and any(not _is_like(column, readings) for column in could_be_x)
        and (is_named == [True, False] or not (has_amounts or is_named == [False, True]))
    )


def pairs_in(book: Book, asked: Asked) -> list[tuple[Listing, Listing]]:
    """List each table of standards that has a table of samples, with that table, which may be on any sheet."""
    sheets = [name for name in book.visible_sheets if book.sheet(name).height <= limits.SEARCHED_ROWS]
    if len(tables := plain_tables(book, sheets, Options())) < 2:
        return []
    others = [Listing.of(table.area) for table in tables]
    return [(own, other) for own in _candidates(book, asked) for other in others if _holds_samples(other, own)]


def _candidates(book: Book, asked: Asked) -> list[Listing]:
    """List the tables that could be the standards."""
    if asked.get("range"):
        tables = [whole_table(book.range(asked["range"], asked.get("sheet")).areas[0], Options())]
    else:
        sheets = [book.sheet_name(asked["sheet"])] if asked.get("sheet") else book.visible_sheets
        tables = tables_in(book, sheets, (), Options())
    listings = (Listing.of(table.area) for table in tables if table.numeric_columns > 1 and table.area.height > 1)
    return [listing for listing in listings if len(listing.measured) > 1]


def list_selection(book: Book, asked: Asked) -> Selection:
    """What the user gave stands. The rest is filled in where the headers leave no doubt."""
    if any(isinstance(asked.get(name), Range) for name in ("x", "y")) and asked.get("calibrate"):
        return find(book, asked)
    found: dict[str, Any] = {}
    notes = []
    if given := asked.get("calibrate"):
        cells = cells_or_values(book, given, asked.get("sheet")) if isinstance(given, str) else given
        samples = Listing.of(cells.areas[0]) if isinstance(cells, Range) and cells.areas[0].width > 1 else None
        areas = [area for area in cells.areas if area.left] if isinstance(cells, Range) else []
        candidates = [each for each in _candidates(book, asked) if not any(overlap(each.area, area) for area in areas)]
        standards = candidates[0] if len(candidates) == 1 else None
    elif pairs := pairs_in(book, asked):
        standards, samples = _only(pairs)
        found["calibrate"] = Range((samples.area,))
        found["range"] = str(standards.area.address)
        notes.append(f"The samples are at {samples.area.address}.")
    else:
        candidates, samples = _candidates(book, asked), None
        standards = candidates[0] if len(candidates) == 1 else None
        found |= _unknown_rows(standards) if standards else {}
        samples = Listing.of(found["calibrate"].areas[0]) if found else None
    if standards and not asked.keys() & {"x", "y", "terms"}:
        found |= _roles(standards, samples)
    may_group = not asked.keys() & {"group", "terms"}
    if standards and may_group and (group := _group(standards, samples, found | dict(asked))):
        found["group"] = group
        notes.append(f"Each {quoted(group)} has a curve of its own.")
    selection = find(book, found | dict(asked))
    return replace(selection, notes=(*notes, *selection.notes))


def _only(pairs: Sequence[tuple[Listing, Listing]]) -> tuple[Listing, Listing]:
    if len(pairs) == 1:
        return pairs[0]
    places = [(str(standards.area.address), str(samples.area.address)) for standards, samples in pairs]
    raise XlregError(
        f"There are several tables of standards or samples: {joined(dict.fromkeys(sum(places, ())))}. "
        f"Choose with {option_text('range')} and {option_text('calibrate')}.",
        [Choice(f"Read {new} from {known}", {"range": known, "calibrate": new}) for known, new in places],
    )


def _roles(standards: Listing, samples: Listing | None) -> dict[str, Any]:
    """The amount is x and the readings are y, in whichever order they stand."""
    known, rest = samples.readings if samples else [], standards.readings
    stems = {stem(column.header) for column in known if column.header}
    readings = [column for column in rest if stem(column.header) in stems]
    readings = readings or [column for column in rest if words.RESPONSE_HEADER.fullmatch(column.header)]
    others = [column for column in rest if column not in readings]
    amount = standards.amount or (others[0] if len(others) == 1 and known else None)
    if not amount or len({stem(column.header) for column in readings}) != 1:
        return {}
    roles: dict[str, Any] = {"x": amount.name, "y": "; ".join(column.name for column in readings)}
    return roles | ({"replicates": True} if len(readings) > 1 else {})


def _group(standards: Listing, samples: Listing | None, asked: Asked) -> str | None:
    """A column such as Plate tells several sets of standards apart. Samples must then say which is theirs."""
    theirs = {name_key(column.header): column for column in samples.columns if column.header} if samples else {}
    for column in standards.columns:
        levels, other = set(column.scan.levels[1]), theirs.get(name_key(column.header))
        if not 1 < len(levels) <= len(column.cells) / 3 or is_dilution(column) or _is_amount(column):
            continue
        if other and (named := set(other.scan.levels[1])) and named <= levels:
            return column.name
        if words.RUN_HEADER.fullmatch(column.header) and column.name != asked.get("x"):
            if other or not asked.get("calibrate"):
                return column.name
            raise XlregError(
                f"The standards are in {len(levels)} sets, by {quoted(column.name)}. Give the samples such a column "
                f"too, so that each is read from its own. For one curve through them all, "
                f"give {option_text('group', 'none')}.",
                [Choice("Use one curve for them all", {"group": "none"})],
            )
    return None


def _unknown_rows(table: Listing) -> dict[str, Any]:
    """The samples may stand among the standards, as the rows that have a reading and no amount."""
    amount = table.amount or table.measured[0]
    readings = [column for column in table.readings if column is not amount]
    has_reading = np.any([~column.scan.where(Kind.EMPTY) for column in readings], axis=0)
    (rows,) = np.nonzero(amount.scan.where(Kind.MISSING) & has_reading)
    if not (len(rows) and table.area.names):
        return {}
    kept = [column for column in table.columns if column is not amount]
    columns = [[column.cells[row] for row in rows.tolist()] for column in kept]
    cells = Area(columns, names=[column.name for column in kept], decimal=table.area.decimal)
    found: dict[str, Any] = {"calibrate": Range((cells,))}
    if rows[0] + len(rows) == table.area.height:  # without them, an ND among the samples is no fault in the standards
        found["range"] = str(crop(table.area, range(rows[0]), range(table.area.width)).address)
    return found
