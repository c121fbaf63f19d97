"""A block of cells becomes a table once its titles, its rows of names and units, and its footnotes are known."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from itertools import accumulate, compress

import numpy as np

from xlreg.cells.area import Area
from xlreg.cells.contents import Kind, cell_kind
from xlreg.cells.scan import Mask
from xlreg.cells.sheet_column import crop
from xlreg.cells.vocabulary import NO_RESULT, YEAR
from xlreg.finding.blocks import DATA, Block, Kinds, of_kind
from xlreg.finding.table import FoundTable, passed_over
from xlreg.options import Options
from xlreg.reading.column_kinds import names_a_period
from xlreg.reading.columns import header_text
from xlreg.reading.header import are_units
from xlreg.reading.left_out import row_spans

MARGIN = 100  # rows that are searched at either end of a table
MOST_HEADER_ROWS = 4  # groups, names, units and descriptions
Texts = list[str]  # of one row


def _heading(
    cells: Kinds, numeric: Mask, texts: Callable[[int], Texts], header: bool | None
) -> tuple[Texts, list[int], int]:
    """Return the names, if there are any, the rows that gave them, and the first row of data."""
    rows, start = _text_rows(cells, numeric, header)
    if not rows:
        return [], [], start
    while len(rows) > 1 and all(NO_RESULT.fullmatch(text) for text in compress(texts(rows[-1]), numeric) if text):
        start = rows.pop()  # such as Blank, ND
    if _has_years_below(*(list(compress(texts(row), numeric)) for row in (rows[-1], start))):
        rows, start = [*rows, start], start + 1
    if _numbers_the_replicates(texts(rows[-1]), texts(start)):
        pairs = zip(texts(rows[-1]), texts(start), strict=True)
        return [above or ("" if below.isdecimal() else below) for above, below in pairs], [rows[-1], start], start + 1
    if _numbers_the_columns(texts(start)):
        start += 1
    names, used = _names(list(map(texts, rows)))
    return names, rows[used], start


def _text_rows(cells: Kinds, numeric: Mask, header: bool | None) -> tuple[list[int], int]:
    """Return the last rows of text above the data, and the first row below them."""
    rows = np.flatnonzero((cells != Kind.EMPTY).any(axis=0))[:MARGIN]
    top = cells[:, rows][numeric]
    values, texts, words = (of_kind(top, kinds).sum(axis=0) for kinds in (DATA, Kind.TEXT, Kind.WORD))
    is_data = (2 * values > values.max()) & (values > 3 * texts)
    # A line such as "Batch, 12" may look like data, but two in a row hardly do.
    guesses = is_data[:-1] & is_data[1:], is_data, values > 0
    first = next((int(guess.argmax()) for guess in guesses if guess.any()), 0)
    is_text = (values == 0) & (texts > 0)
    is_text[1:] &= (words[1:] > 0) | (texts[:-1] < len(top))  # under a full header, "560 ft" is faulty data
    for last in reversed(np.flatnonzero(is_text[:first]).tolist() if header is not False else []):
        run = [last]
        while run[0] and len(run) < MOST_HEADER_ROWS and is_text[run[0] - 1] and rows[run[0] - 1] + 1 == rows[run[0]]:
            run.insert(0, run[0] - 1)
        named = int(of_kind(top[:, run[-2:]], Kind.TEXT).any(axis=1).sum())
        # Working columns often have no header, so two names will do right above the data.
        is_enough = 2 * named >= len(top) or of_kind(cells[:, rows[last]], Kind.TEXT).sum() > 1
        if 2 * named > len(top) or (is_enough and is_data[last + 1]):
            return rows[run].tolist(), int(rows[last + 1])
    while first and values[first - 1] and rows[first - 1] == rows[first] - 1:
        first -= 1
    # R saves its row numbers with no name, so beside words they are all the numbers that there are.
    named = of_kind(cells[~numeric, rows[first - 1]], Kind.TEXT).sum() if first and header is not False else 0
    if named == len(cells) - 1 > 1:
        return [int(rows[first - 1])], int(rows[first])
    return [], int(rows[first])


def _numbers_the_columns(row: Texts) -> bool:
    """Tell whether a row is (1), (2), (3), as in official tables. They would be read as negative numbers."""
    texts = list(filter(None, row))
    return len(texts) > 1 and texts == [f"({number + 1})" for number in range(len(texts))]


def _numbers_the_replicates(upper: Texts, lower: Texts) -> bool:
    """Tell whether the lower row counts 1, 2, 3 under each name that is merged over its columns."""
    counts = list(accumulate(upper, lambda count, text: 1 if text else count + 1, initial=0))[1:]
    numbers = [(text, str(count)) for text, count in zip(lower, counts, strict=True) if cell_kind(text) & Kind.VALUES]
    return [text for text, _ in numbers].count("2") > 1 and all(text == count for text, count in numbers)


def _has_years_below(upper: Texts, lower: Texts) -> bool:
    """Tell whether the lower row holds years, as when Sales is merged over 2023 and 2024."""
    return not all(upper) and sum(map(bool, lower)) > 1 and all(YEAR.fullmatch(text) for text in lower if text)


def _names(rows: Sequence[Texts]) -> tuple[Texts, slice]:
    """The lowest row that does not merely describe the one above has the names. Return them and the rows used."""
    at = len(rows) - 1
    while at and not _is_title(rows[at - 1]):
        is_below_units = at > 1 and are_units(rows[at - 1]) and not _is_title(rows[at - 2])
        are_tags = at + 1 < len(rows) and all(re.search(r"\d", text) for text in rows[at]) and all(rows[at - 1])
        is_below_descriptions = at > 1 and _describes(rows[at - 1], rows[at - 2]) and _describes(rows[at], rows[at - 2])
        if not (is_below_units or is_below_descriptions or are_tags or _describes(rows[at], rows[at - 1])):
            break
        at -= 1
    names = rows[at]
    if at and not _is_title(upper := rows[at - 1]):
        # A merged cell keeps its text in its first column.
        groups = list(accumulate(upper, lambda group, text: text or group, initial=""))[1:]
        names = [below or above for above, below in zip(upper, names, strict=True)]
        return _told_apart(names, groups, "{other} {name}"), slice(at - 1, at + 1)
    return _told_apart(names, rows[min(at + 1, len(rows) - 1)], "{name} {other}"), slice(at, at + 1)


def _is_title(row: Texts) -> bool:
    return row[0].endswith(":") or row[0].startswith("# ") or bool(row[0] and not any(row[1:]))


def _describes(lower: Texts, upper: Texts) -> bool:
    """Tell whether the lower row has units, repeats itself, or is far wordier, as no row of names does."""
    if not all(compress(upper, lower)):
        return False
    names, texts = list(filter(None, upper)), list(filter(None, lower))
    is_no_header = len(set(texts)) < len(names) or len("".join(texts)) > 2 * len("".join(names))
    return are_units(lower) or (len(set(names)) == len(names) and is_no_header)


def _told_apart(names: Texts, others: Texts, form: str) -> Texts:
    uses = Counter(names)
    return [
        form.format(name=name, other=other).strip() if name and name != other and uses[name] > 1 else name
        for name, other in zip(names, others, strict=True)
    ]


def without_margins(area: Area, kinds: Kinds, block: Block, options: Options) -> FoundTable:
    cells = block.of(kinds)
    values = of_kind(cells, DATA | Kind.MEASURE)
    counts = values.sum(axis=1)
    # A column of data has several values, a fifth as many as the fullest, and is not mostly words.
    numeric = (counts > max(1, counts.max(initial=0) // 5)) & (2 * counts >= of_kind(cells, Kind.WORD).sum(axis=1))

    @cache
    def texts(row: int) -> list[str]:
        return [header_text(area.columns[column][block.rows[row]]) for column in block.columns]

    if not numeric.any():
        row = int(values.any(axis=0).argmax())
        if row and all(map(names_a_period, texts(row - 1)[1:] or [""])):  # one series, which runs across
            return FoundTable(crop(area, block.rows[row - 1 : row + 1], block.columns), (), 1, int(counts.sum()))
        return FoundTable(crop(area, block.rows, block.columns), (), 0, 0)
    names, header_rows, start = ([], [], 0) if area.names else _heading(cells, numeric, texts, options.header)
    stop = max(_foot(cells, numeric, options.totals), start + 1)
    while stop < len(block.rows) and any(map(names_a_period, texts(stop))):
        stop += 1  # such a row waits for a forecast
    table = crop(area, block.rows[start:stop], block.columns)
    if names:
        table = replace(table, names=names, header_rows=start - header_rows[0])
    filled = np.flatnonzero((cells != Kind.EMPTY).any(axis=0))
    margins = {
        "above": np.array([row for row in filled[filled < start] if row not in header_rows], int),
        "below": filled[filled >= stop],
    }
    top = area.top + block.rows.start
    notes = [f"{row_spans(top + rows)} ({side} the data)" for side, rows in margins.items() if len(rows)]
    return FoundTable(table, passed_over(notes), int(numeric.sum()), int(values[numeric, start:stop].sum()))


def _foot(cells: Kinds, numeric: Mask, totals: str | None) -> int:
    """Return where the footnotes start, or the labelled figures below an empty row. The cell rules deal with totals."""
    rows = np.flatnonzero(of_kind(cells, DATA | Kind.MEASURE).any(axis=0))
    stop = int(rows[-1]) + 1
    body = of_kind(cells[:, rows[1 : (len(rows) + 1) // 2]], Kind.WORD)
    wordless = numeric | ~body.any(axis=1)
    for row in reversed(rows[-MARGIN:].tolist() if totals != "keep" else []):
        label = int((cells[:, row] != Kind.EMPTY).argmax())
        if not (cells[label, row] == Kind.WORD and wordless[label] and row > rows[0]):
            break
        if not of_kind(cells[:, row - 1], DATA | Kind.MEASURE).any():
            stop = int(rows[rows < row][-1]) + 1
    while stop < cells.shape[1] and of_kind(cells[numeric, stop], Kind.MARK | Kind.NA).any():
        stop += 1  # a last row of data that only says that its numbers are missing
    return stop
