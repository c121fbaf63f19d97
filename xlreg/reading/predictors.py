"""Which columns of x the model uses, and which of them cannot be meant."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from xlreg.cells.contents import Kind
from xlreg.cells.scan import Mask
from xlreg.errors import Choice, XlregError, full_name, listed, name_key, quoted
from xlreg.language.equation import equation_columns
from xlreg.language.terms import Factor, Term, columns_read, distinct, parse_terms, typed_name
from xlreg.language.time_terms import Derived, derived
from xlreg.language.tokens import TOKEN
from xlreg.options import Options
from xlreg.reading.column_kinds import TEXT_KINDS, ColumnKind, holds_codes, is_identifier, is_ticked
from xlreg.reading.columns import Column, Variable
from xlreg.reading.gaps import FILL
from xlreg.reading.layout import Layout
from xlreg.reading.values import Context, read_category, read_numbers, with_compact_dates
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
    offer = _Offer(layout, options, flags)
    terms, takes_all = offer.terms()
    factors = [factor for term in terms for factor in term]
    direct = {factor.column for factor in factors if not isinstance(factor.column, Derived)}
    names = columns_read(terms)
    used = [column for column in offer.columns if column.name in names]
    typed = called(offer.words, used)
    return Predictors(
        terms,
        columns=used,
        unnamed=[column for column in used if takes_all and column.name in direct and column not in typed],
        labels=[column for column in offer.labels if column.name not in names],
        factors={factor.column for factor in factors if factor.function == "factor"},
        only_derived={column for column in used if column.name not in direct},
    )


class _Offer:
    """The columns that the terms can draw on."""

    def __init__(self, layout: Layout, options: Options, flags: Column | None) -> None:
        self.layout, self.options = layout, options
        self.columns = [*layout.x, *layout.beside]
        self.words = typed_words(options.terms) if isinstance(options.terms, str) else []
        taken = [column for role, column in layout.roles if role not in ("weights", "slopes")] + (
            [flags] if flags else []
        )
        self.free = [column for column in layout.x if not any(map(column.same_cells, taken))]
        self.labels = _row_labels([column for column in self.free if column.name not in options.categories])
        passed_over = {*self.labels, *_spacers(self.free)}
        self.likely = [column.name for column in self.free if column not in passed_over]

    def terms(self) -> tuple[tuple[Term, ...], bool]:
        """The terms, and whether they take in columns that nobody named."""
        layout, options = self.layout, self.options
        if isinstance(options.terms, tuple):
            return options.terms, False
        if options.random and (
            options.terms.strip() == "1" if options.terms else not layout.x
        ):  # only the variances are wanted
            return (), False
        has_no_x = not layout.x and all(column.role == "y" for column in layout.y)
        if options.terms or has_no_x:
            names = [column.name for column in self.columns]
            terms = parse_with_x(options.terms or "trend()", names, self.likely, self.everything, self.y_name())
            return terms, "." in self.words
        in_equation = self.in_equation(options.curve) if options.curve else None
        return tuple((Factor(name),) for name in in_equation or self.everything()), not in_equation

    def everything(self) -> list[str]:
        """What the term . stands for. That includes a column of labels that the terms go on to drop."""
        dropped = called([word for before, word in pairwise(self.words) if before == "-"], self.free)
        wanted = {*self.likely, *(column.name for column in dropped)}
        # Smoothing reads labels such as 2021 Q1 as periods, and random effects need no predictor.
        if not (wanted or self.options.model == "smoothing" or self.options.random):
            raise _no_predictor(self.labels)
        return [column.name for column in self.free if column.name in wanted]

    def y_name(self) -> str | None:
        """What lag() calls y. Each of several responses is y in its turn, and replicates have no one past."""
        if len(self.layout.y) == 1:
            return self.layout.y[0].name
        return "y" if self.layout.y and not (self.options.replicates or self.options.stacked) else None

    def in_equation(self, curve: str) -> Sequence[str] | None:
        offered = self.likely if len(self.likely) == 1 else [column.name for column in self.free]
        return equation_columns(curve, offered, self.y_name() or "y", self.options.start, self.options.fix)


def typed_words(text: str | None) -> list[str]:
    """The names and the signs in terms or an equation."""
    return [token.strip("[]").replace("]]", "]") for token in TOKEN.findall(text or "")]


def called(typed: Sequence[str], columns: Sequence[Column]) -> list[Column]:
    """The columns that these words name. A name in another case counts only if no column has it exactly."""
    if not typed:
        return []
    names = {column.name for column in columns}
    keys = {name_key(full_name(word, names)) for word in set(typed) - names}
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
    gains_level = context.options.missing == "fill" and column.scan.present & Kind.MISSING
    needs_text = is_factor and (column.kind == ColumnKind.STRAY or holds_codes(column.scan) or gains_level)
    if column.kind in TEXT_KINDS or column.name in context.options.categories or needs_text:
        return read_category(column)
    cure, choices = "", []
    if column.scan.present & Kind.TEXT:
        name = typed_name(column.name)
        cure = f", or make the column a category with factor({name[:60]}) in {option_text('terms')}"
        if column in predictors.unnamed and 2 * len(column.scan.levels[1]) <= len(column.cells):
            choices = [_with_terms(f"Make {quoted(column.name)} a category", f"- {name} + factor({name})", context)]
    variable = read_numbers(column, context, cure, choices)
    return variable if is_factor else with_compact_dates(variable, column, context.date1904)


def _with_terms(label: str, change: str, context: Context) -> Choice:
    terms = context.options.terms
    return Choice(label, {"terms": f"{terms if isinstance(terms, str) else '.'} {change}"})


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


def refuse_unlikely(
    predictors: Predictors, variables: dict[Column, Variable], candidates: Mask, context: Context
) -> None:
    """A column that would wreck the fit must be asked for by name. `candidates` are the rows that have a y."""
    for column in predictors.unnamed:
        if column.kind == ColumnKind.CROWDED and column.name not in context.options.categories:
            problem = f"has {len(column.scan.levels[1]):,} levels, more than half as many as there are rows"
            raise _unlikely(column, problem, context)
    if context.options.missing == "fill":
        return
    for column in predictors.columns:
        if is_ticked(column.scan) and (empty := column.scan.where(Kind.EMPTY) & candidates).any():
            raise XlregError(
                f"{column.holding(column.scan.first(Kind.VALUES | Kind.TEXT))}, and the column's other cells are the "
                f"same or empty, as at {column.place(int(empty.argmax()))}. If empty means no, write the column "
                f"as 1 and 0. To go without it, use {option_text('terms', f'. - {typed_name(column.name)[:60]}')}.",
                [_without(column, context)] if column in predictors.unnamed else [],
                column.places(empty),
            )
    gappy = [column for column in predictors.unnamed if column.scan.present & Kind.MISSING]
    if not gappy or len(predictors.columns) == 1:
        return
    missing = {column: np.isnan(variables[column].values) for column in predictors.columns}
    rows = candidates & ~np.all(list(missing.values()), axis=0)
    for column in gappy:
        if 2 * (cost := np.count_nonzero(missing[column] & rows)) > rows.sum():
            problem = f"is missing in {cost:,} of {rows.sum():,} rows, which would all be left out"
            raise _unlikely(column, problem, context, FILL)


def _without(column: Column, context: Context) -> Choice:
    return _with_terms(f"Go without {quoted(column.name)}", f"- {typed_name(column.name)}", context)


def _unlikely(column: Column, problem: str, context: Context, *others: Choice) -> XlregError:
    place, name = f" ({column.address})" if column.origin else "", typed_name(column.name)
    return XlregError(
        f"The column {quoted(column.name)}{place} {problem}. Use {option_text('terms', f'. - {name[:60]}')} "
        f"to go without it, or {option_text('terms', f'. + {name[:60]}')} to use it all the same.",
        [_without(column, context), _with_terms("Use it all the same", f"+ {name}", context), *others],
    )
