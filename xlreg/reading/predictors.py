"""Which columns of x the model uses, and which of them cannot be meant."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from xlreg.cells.contents import Kind
from xlreg.cells.scan import Mask
from xlreg.errors import XlregError, name_key, quoted
from xlreg.language.equation import equation_columns
from xlreg.language.terms import Factor, Term, columns_read, distinct, parse_terms, typed_name
from xlreg.language.time_terms import Derived, derived
from xlreg.language.tokens import TOKEN
from xlreg.options import Options
from xlreg.reading.column_kinds import TEXT_KINDS, ColumnKind, is_identifier, is_ticked
from xlreg.reading.columns import Column
from xlreg.reading.compact_dates import with_compact_dates
from xlreg.reading.layout import Layout
from xlreg.reading.receipt import listed
from xlreg.reading.values import Context, read_category, read_numbers
from xlreg.reading.variable import Variable
from xlreg.spelling import option_text


@dataclass(frozen=True)
class Predictors:
    terms: tuple[Term, ...]
    columns: list[Column]  # in input order
    unnamed: list[Column]  # those that are there only because all columns are
    labels: list[Column]  # row labels, which are no predictors
    factors: set[str]  # the names inside factor()
    only_derived: set[Column]  # read for a lag or the calendar, which judge their gaps


def choose_predictors(layout: Layout, options: Options, flags: Column | None = None) -> Predictors:
    """`flags` is the TRUE/FALSE column of `exclude`."""
    taken = [column for role, column in layout.roles if role != "weights"] + [flags] * bool(flags)
    free = [column for column in layout.x if not any(other and column.same_cells(other) for other in taken)]
    text = options.terms if isinstance(options.terms, str) else None
    tokens = typed_words(text)
    dropped = called([token for before, token in pairwise(tokens) if before == "-"], free)
    labels = _row_labels(free)
    passed_over = {*labels, *_spacers(free)}
    likely = [column.name for column in free if column not in passed_over]
    columns = [*layout.x, *layout.beside]

    def everything() -> list[str]:
        names = [column.name for column in free if column not in passed_over or column in dropped]
        if not names:
            raise _no_predictor(labels)
        return names

    # Where each of several responses is fitted on its own, lag() calls it y. Replicates have no one past.
    y = layout.y[0].name if len(layout.y) == 1 else "y" if layout.y and not options.replicates else None
    y_is_named = any(column.role != "y" for column in layout.y)
    in_equation = None
    if options.curve and not options.terms:
        offered = likely if len(likely) == 1 else [column.name for column in free]
        in_equation = equation_columns(options.curve, offered, y or "y", options.start, options.fix)
    if isinstance(options.terms, tuple):
        terms = options.terms
    elif text or not (layout.x or y_is_named):
        terms = parse_with_x(text or "trend()", [column.name for column in columns], likely, everything, y)
    else:
        terms = tuple((Factor(name),) for name in in_equation or everything())
    factors = [factor for term in terms for factor in term]
    direct = {factor.column for factor in factors if not isinstance(factor.column, Derived)}
    names = columns_read(terms)
    used = [column for column in columns if column.name in names]
    unnamed = direct if not (isinstance(options.terms, tuple) or in_equation) and (not text or "." in tokens) else set()
    typed = called(tokens, used)
    return Predictors(
        terms,
        used,
        [column for column in used if column.name in unnamed and column not in typed],
        [column for column in labels if column.name not in names],
        {factor.column for factor in factors if factor.function == "factor"},
        {column for column in used if column.name not in direct},
    )


def typed_words(text: str | None) -> list[str]:
    """The names and the signs in terms or an equation."""
    return [token.strip("[]").replace("]]", "]") for token in TOKEN.findall(text or "")]


def called(typed: Sequence[str], columns: Sequence[Column]) -> list[Column]:
    """The columns that these words name. A name in another case counts only if no column has it exactly."""
    if not typed:
        return []
    keys = set(map(name_key, set(typed) - {column.name for column in columns}))
    return [column for column in columns if column.name in typed or name_key(column.name) in keys]


def parse_with_x(
    text: str, names: list[str], likely: list[str], everything: Callable[[], list[str]], y: str | None
) -> tuple[Term, ...]:
    """With one likely predictor, or one column in all, x names it whatever its header."""
    only = likely or names
    if len(only) != 1 or "x" in map(name_key, names) or "x" not in map(name_key, typed_words(text)):
        return parse_terms(text, names, everything, y)

    def renamed(name: str) -> str:
        if isinstance(name, Derived):
            return derived(name.function, renamed(name.column), name.periods)
        return only[0] if name == "x" else name

    terms = parse_terms(text, [*names, "x"], everything, y)
    return tuple(distinct(tuple(replace(each, column=renamed(each.column)) for each in term) for term in terms))


def read_predictor(column: Column, predictors: Predictors, context: Context) -> Variable:
    is_factor = column.name in predictors.factors
    if column.kind in TEXT_KINDS or (column.kind == ColumnKind.STRAY and is_factor):
        return read_category(column)
    cure = ""
    if column.scan.present & Kind.TEXT:
        cure = f", or make the column a category with factor({typed_name(column.name)[:60]}) in {option_text('terms')}"
    variable = read_numbers(column, context, cure)
    return variable if is_factor else with_compact_dates(variable, column, context.date1904)


def _row_labels(columns: Sequence[Column]) -> list[Column]:
    texts = [column for column in columns if column.kind == ColumnKind.LABELS]
    numbers = [column for column in columns if is_identifier(column.scan, column.header)]
    return texts + numbers if len(texts) + len(numbers) < len(columns) else texts


def _spacers(columns: Sequence[Column]) -> list[Column]:
    """Columns with nothing in them at all, in a table that has headers."""
    bare = [column for column in columns if not column.header]
    return [column for column in bare if column.scan.present == Kind.EMPTY] if len(bare) < len(columns) else []


def _no_predictor(labels: Sequence[Column]) -> XlregError:
    if not labels:
        return XlregError("x has no column left to be a predictor. Widen it.")
    return XlregError(
        f"No predictor is left: no value repeats in the text of {listed([column.name for column in labels])}, "
        f"so it is taken for row labels. {labels[0].holding(labels[0].scan.first(Kind.TEXT))}. "
        "Give x a column of numbers, dates or categories."
    )


def refuse_unlikely(predictors: Predictors, variables: dict[Column, Variable], candidates: Mask) -> None:
    """A column that would wreck the fit must be asked for by name. `candidates` are the rows that have a y."""
    for column in predictors.unnamed:
        if column.kind == ColumnKind.CROWDED:
            problem = f"has {len(column.scan.levels[1]):,} levels, more than half as many as there are rows"
            raise _unlikely(column, problem)
    for column in predictors.columns:
        if is_ticked(column.scan) and (empty := column.scan.where(Kind.EMPTY) & candidates).any():
            raise XlregError(
                f"{column.holding(column.scan.first(Kind.VALUES | Kind.TEXT))}, and the column's other cells are the "
                f"same or empty, as at {column.place(int(empty.argmax()))}. If empty means no, write the column "
                f"as 1 and 0. To go without it, use {option_text('terms', f'. - {typed_name(column.name)[:60]}')}."
            )
    gappy = [column for column in predictors.unnamed if column.scan.present & Kind.MISSING]
    if not gappy or len(predictors.columns) == 1:
        return
    missing = {column: np.isnan(variables[column].values) for column in predictors.columns}
    rows = candidates & ~np.all(list(missing.values()), axis=0)
    for column in gappy:
        if 2 * (cost := np.count_nonzero(missing[column] & rows)) > rows.sum():
            raise _unlikely(column, f"is missing in {cost:,} of {rows.sum():,} rows, which would all be left out")


def _unlikely(column: Column, problem: str) -> XlregError:
    place, name = f" ({column.address})" if column.origin else "", typed_name(column.name)
    return XlregError(
        f"The column {quoted(column.name)}{place} {problem}. Use {option_text('terms', f'. - {name[:60]}')} "
        f"to go without it, or {option_text('terms', f'. + {name[:60]}')} to use it all the same."
    )
