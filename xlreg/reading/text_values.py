"""Numbers, dates and times that were typed as text are read by the column, which settles what a cell leaves open."""

import re
from collections.abc import Iterable, Mapping
from itertools import combinations

import numpy as np

from xlreg.cells.contents import Kind, cell_text, text_kind
from xlreg.cells.scan import Scan, factorize
from xlreg.cells.text.dates import ORDERS, date_text, date_values, doubtful_years, swapped, time_value
from xlreg.cells.text.numerals import CURRENCY, Numeral, numeral, numeral_values
from xlreg.cells.vocabulary import MINUTES_HEADER, RATIO_HEADER, TITRE_HEADER
from xlreg.errors import Choice, XlregError, quoted
from xlreg.numerics.precise import Array, Mask
from xlreg.reading.column_kinds import TEXT_KINDS
from xlreg.reading.columns import Column
from xlreg.spelling import option_text


def decimal_mark(column: Column, given: str | None, usual: str | None, neighbours: Iterable[Column]) -> str | None:
    """The option decides, else the column, `usual`, its neighbours or the file. None means that it is no matter."""
    shown = {mark: _first_of(column.scan, code) for mark, code in _shown_marks(column.scan).items()}
    if given and (other := shown.keys() - {given}):
        option = option_text("decimal", given)
        own = other.pop()
        choice = Choice(f"Take {quoted(own)} for the decimal mark", {"decimal": own})
        raise column.refusal(_only_with(column.scan, own), f", which does not fit {option}. Change one.", [choice])
    if len(shown) == 2:
        rarer, commoner = sorted(",.", key=lambda mark: np.count_nonzero(_only_with(column.scan, mark)))
        other_place = column.place(shown[commoner])
        problem = f", but {other_place} has the other decimal mark. Use one decimal mark in the column."
        raise column.refusal(_only_with(column.scan, rarer), problem)
    doubtful = [code for code, written in _numerals(column.scan).items() if written.ambiguous]
    if (mark := given or next(iter(shown), usual)) or not doubtful:
        return mark
    others = {mark for other in neighbours if other.kind not in TEXT_KINDS for mark in _shown_marks(other.scan)}
    if mark := others.pop() if len(others) == 1 else column.area.decimal:
        return mark
    raise XlregError(
        f"{column.holding(_first_of(column.scan, doubtful[0]))}, which may have thousands or decimals. "
        f"Name the decimal mark, with {option_text('decimal', '.')} or with {option_text('decimal', ',')}.",
        [
            Choice("1,234.5 has a decimal point", {"decimal": "."}),
            Choice("1.234,5 has a decimal comma", {"decimal": ","}),
        ],
        column.places(np.isin(column.scan.shape_codes, doubtful)),
    )


def number_format(column: Column) -> str | None:
    """Return the format of cells that show money, a percentage or a date. Text such as $1,200 or 12% implies one."""
    if code := column.number_format:
        shown = re.sub(r"\[\$-[^\]]*\]", "", code)  # [$-409] names a language, not a currency
        if column.dated or re.search(f"%|{CURRENCY}", shown):
            return code
    if not column.scan.present & Kind.NUMERAL:
        return None
    for position, written in _numerals(column.scan).items():
        if written.unit and not written.dash:
            shape = column.scan.shapes[position]
            decimals = re.search(r"[.,](\d\d?)(?!\d)", shape)
            digits = "0" + ("." + "0" * len(decimals[1]) if decimals else "")
            if written.unit == "%":
                return digits + "%"
            is_after = not re.search(r"\d", shape.partition(written.unit)[2])
            return f'#,##{digits} "{written.unit}"' if is_after else f'"{written.unit}"#,##{digits}'
    return None


def _numerals(scanned: Scan) -> dict[int, Numeral]:
    """Return the ways in which the column's numerals are written, by their shape's code."""
    return {code: written for code in scanned.shapes_of(Kind.NUMERAL) if (written := numeral(scanned.shapes[code]))}


def _first_of(scanned: Scan, shape_code: int) -> int:
    return int(((scanned.shape_codes == shape_code) & scanned.where(Kind.NUMERAL)).argmax())


def _only_with(scanned: Scan, mark: str) -> Mask:
    """Return the numerals that can be read with this decimal mark alone."""
    codes = [code for code, written in _numerals(scanned).items() if written.marks == mark]
    return np.isin(scanned.shape_codes, codes) & scanned.where(Kind.NUMERAL)


def _shown_marks(scanned: Scan) -> dict[str, int]:
    """Return the decimal marks that some numeral can only be read with, each with that numeral's shape."""
    return {written.marks: code for code, written in reversed(_numerals(scanned).items()) if len(written.marks) == 1}


def convert_numerals(scanned: Scan, mark: str, values: Array) -> None:
    """Put the numerals into `values`. Those in excluded rows count too, since a totals row may include them."""
    ways = [numeral(shape) if text_kind(shape) == Kind.NUMERAL else None for shape in scanned.shapes]
    dashes = np.array([bool(way and way.dash) for way in ways])[scanned.shape_codes]
    fitting = np.array([bool(way and mark in way.marks and not way.dash) for way in ways])[scanned.shape_codes]
    values[dashes] = 0
    if fitting.any():
        if mark not in scanned.converted:
            scanned.converted[mark] = numeral_values(scanned.picked(fitting), mark, {way.unit for way in ways if way})
        values[fitting] = scanned.converted[mark]


def plain_numbers(scanned: Scan) -> Array:
    """Read a column's numbers, typed as text or not, for a rule that only looks. All else is NaN, and never refused."""
    if scanned.present == Kind.NUMBER:
        return scanned.numbers
    numbers = np.where(scanned.where(Kind.NUMBER), scanned.numbers, np.nan)
    if scanned.present & Kind.NUMERAL:
        convert_numerals(scanned, next(iter(_shown_marks(scanned)), "."), numbers)
    return np.where(scanned.where(Kind.NUMBER | Kind.NUMERAL) & np.isfinite(numbers), numbers, np.nan)


def convert_times(column: Column, header: str, values: Array) -> None:
    """1:30 is hours and minutes, as in Excel, unless the header says mm:ss."""
    at = column.scan.where(Kind.TIME_TEXT)
    codes, texts = factorize(column.scan.picked(at))
    if RATIO_HEADER.fullmatch(header) or TITRE_HEADER.fullmatch(header):
        raise column.refusal(at, ", which is a ratio. Write it as one number.")
    parts = 60 if MINUTES_HEADER.fullmatch(header) else 1
    values[at] = np.array([time_value(text) / (parts if text.count(":") == 1 else 1) for text in texts])[codes]


def convert_dates(column: Column, given: str | None, usual: str | None, values: Array) -> str | None:
    """Return the order of day and month, if it matters: the option, else the column's own or `usual`."""
    at = column.scan.where(Kind.DATE_TEXT)
    codes, texts = factorize(column.scan.picked(at))
    if (key := at.tobytes()) not in column.scan.converted:
        column.scan.converted[key] = np.array(list(map(date_values, texts))).T
    readings = dict(zip(ORDERS, column.scan.converted[key], strict=True))

    def cells(among: Mask) -> Mask:
        found = at.copy()
        found[at] = among[codes]
        return found

    invalid = {order: np.isnan(days) for order, days in readings.items()}
    if (never := invalid["dmy"] & invalid["mdy"]).any():
        raise column.refusal(cells(never), ", which is no date. Correct or clear it.")
    possible = [order for order in ([given] if given else ORDERS) if not invalid[order].any()]
    if not possible:
        order = given or min(ORDERS, key=lambda order: invalid[order].sum())
        source = f"{option_text('dates')} says" if given else "other dates in the column are"
        raise column.refusal(cells(invalid[order]), f", but {source} {order}. Write all the dates in one order.")
    settled = possible[0] if len(possible) == 1 else usual
    differ = readings["dmy"] != readings["mdy"]
    if not settled and differ.any() and not (settled := _monthly_order(readings)):
        raise XlregError(
            f"{column.holding(int(cells(differ).argmax()))}, which may have the day or the month first. "
            f"Say which, with {option_text('dates', 'dmy')} or with {option_text('dates', 'mdy')}.",
            [Choice("The day comes first", {"dates": "dmy"}), Choice("The month comes first", {"dates": "mdy"})],
            column.places(cells(differ)),
        )
    if not given and (doubt := doubtful_years(texts)):
        raise XlregError(
            f"{column.holding(int(at.argmax()))}, which may be {doubt}. Write the dates in full, "
            f"as in 2024-03-01, or give {option_text('dates')} if they are right.",
            [Choice("The dates end in their year", {"dates": "dmy"})],
            column.places(at),
        )
    values[at] = readings[settled or "dmy"][codes]
    if not given and (invalid["dmy"] | invalid["mdy"]).all():
        _refuse_half_converted(column, settled or "dmy", values)
    return settled


def _monthly_order(readings: Mapping[str, Array]) -> str | None:
    """Find the order that gives the firsts of months over more than a year. The other gives days of each January."""
    for order, days in readings.items():
        texts = [date_text(day) for day in days[:1000].tolist()]
        if np.ptp(days) > 365 and len({text[5:7] for text in texts}) > 3 and all(t.endswith("-01") for t in texts):
            return order
    return None


def _refuse_half_converted(column: Column, order: str, values: Array) -> None:
    """Excel, set to the other order, leaves 13/03 as text but turns 02/03 into 3 February. The column then jumps."""
    real, dates = column.scan.where(Kind.DATE), column.scan.where(Kind.DATES)
    mended = values.copy()
    mended[real] = [swapped(days) for days in values[real].tolist()]
    if 2 * np.abs(np.diff(mended[dates])).sum() < np.abs(np.diff(values[dates])).sum():
        raise XlregError(
            f"{column.holding(column.scan.first(Kind.DATE_TEXT))} as text, and the real dates around it seem to have "
            f"day and month swapped. Import the column again, or give {option_text('dates')} if they are right.",
            [Choice("The dates are right", {"dates": order})],
            column.places(real),
        )


def refuse_two_scales(column: Column, values: Array) -> None:
    scanned = column.scan

    def refuse(some: Mask, others: Mask, mixture: str) -> None:
        if some.any() and others.any():
            one, other = int(some.argmax()), int(others.argmax())
            raise XlregError(
                f"{column.holding(one)}, but {column.place(other)} holds {quoted(cell_text(column.cells[other]))}. "
                f"{mixture} may be on two scales: write the whole column in one way.",
                places=column.places(min(some, others, key=np.count_nonzero)),
            )

    if scanned.present & Kind.DATES:
        refuse(scanned.where(Kind.DATES), scanned.where(Kind.VALUES & ~Kind.DATES), "Dates and plain numbers")
    if not scanned.present & (Kind.TIME_TEXT | Kind.NUMERAL):
        return
    sized = scanned.where(Kind.VALUES) & (values != 0)  # zero is the same on every scale
    refuse(scanned.where(Kind.TIME_TEXT), sized & ~scanned.where(Kind.TIME | Kind.TIME_TEXT), "Times and plain numbers")
    numerals = _numerals(scanned)
    units = {
        unit: sized & np.isin(scanned.shape_codes, [code for code, way in numerals.items() if way.unit == unit])
        for unit in sorted({way.unit for way in numerals.values()} - {""})
    }
    if "%" in units:
        refuse(units["%"], sized & ~units.pop("%"), "Percentages and plain numbers")
    for one, other in combinations(units.values(), 2):
        refuse(one, other, "Two currencies")
