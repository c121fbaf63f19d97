"""Which columns of x does the model use, and which of them cannot be meant?"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from xlreg.cells.contents import Kind, cell_text
from xlreg.cells.scan import Mask
from xlreg.cells.vocabulary import CONTROL_HEADER
from xlreg.errors import Choice, XlregError, full_name, listed, name_key, quoted
from xlreg.language.equation import parse_equation, parse_settings
from xlreg.language.terms import Derived, Factor, Term, columns_read, typed_name
from xlreg.language.terms_parser import parse_terms
from xlreg.language.tokens import TOKEN, is_curve_name
from xlreg.options import Options
from xlreg.reading.column_kinds import TEXT_KINDS, ColumnKind, holds_codes, is_identifier, is_ticked
from xlreg.reading.columns import Column, Variable
from xlreg.reading.gaps import FILL
from xlreg.reading.layout import Layout
from xlreg.reading.values import Context, read_category, read_numbers, with_compact_dates
from xlreg.spelling import option_text


class Predictors:
    """These are the terms, and the columns that they read. `flags` is the TRUE/FALSE column of `exclude`."""

    def __init__(self, layout: Layout, options: Options, flags: Column | None) -> None:
        self.layout, self.options = layout, options
        self.words = typed_words(options.terms) if isinstance(options.terms, str) else []
        taken = [column for role, column in layout.roles if role not in ("weights", "slopes")]
        self.free = [column for column in layout.x if not any(map(column.same_cells, filter(None, [*taken, flags])))]
        self.labels = _row_labels([column for column in self.free if column.name not in options.categories])
        passed_over = {*self.labels, *_spacers(self.free)}
        self.likely = [column.name for column in self.free if column not in passed_over]

        self.terms, takes_all = self._terms()
        names, factors = columns_read(self.terms), [factor for term in self.terms for factor in term]
        self.labels = [column for column in self.labels if column.name not in names]
        self.factors = {factor.column for factor in factors if factor.function == "factor"}
        self.columns = [column for column in (*layout.x, *layout.beside) if column.name in names]
        # The others are read only for a lag or the calendar, which judge their gaps.
        direct = {factor.column for factor in factors if not isinstance(factor.column, Derived)}
        self.direct = [column for column in self.columns if column.name in direct]
        typed = called(self.words, self.columns)
        self.unnamed = [column for column in self.direct if takes_all and column not in typed]

    def _terms(self) -> tuple[tuple[Term, ...], bool]:
        """Return the terms, and whether they take in columns that nobody named."""
        layout, options = self.layout, self.options
        if isinstance(options.terms, tuple):
            return options.terms, False
        wants_only_variances = options.terms.strip() == "1" if options.terms else not layout.x
        if options.random and wants_only_variances:
            return (), False
        y = None  # what lag() calls y. Each of several responses is y in its turn, and replicates have no one past.
        if len(layout.y) == 1:
            y = layout.y[0].name
        elif layout.y and not (options.replicates or options.stacked):
            y = "y"
        if options.terms or (not layout.x and all(column.role == "y" for column in layout.y)):
            names = [column.name for column in (*layout.x, *layout.beside)]
            return parse_terms(options.terms or "trend()", names, self._everything, y), "." in self.words
        if options.curve and not is_curve_name(options.curve):
            offered = self.likely if len(self.likely) == 1 else [column.name for column in self.free]
            declared = [*parse_settings(options.start, "start"), *parse_settings(options.fix, "fix")]
            equation = parse_equation(options.curve, offered, y or "y", declared)
            return tuple((Factor(name),) for name in equation.columns), False
        return tuple((Factor(name),) for name in self._everything()), True

    def _everything(self) -> list[str]:
        """Return what the term . stands for. That includes a column of labels that the terms go on to drop."""
        dropped = called([word for before, word in pairwise(self.words) if before == "-"], self.free)
        wanted = {*self.likely, *(column.name for column in dropped)}
        # Smoothing reads labels such as 2021 Q1 as periods, and random effects need no predictor.
        if wanted or self.options.model == "smoothing" or self.options.random:
            return [column.name for column in self.free if column.name in wanted]
        if not (labels := self.labels):
            raise XlregError("x has no column left to be a predictor. Widen it.")
        raise XlregError(
            f"No predictor is left: no value repeats in the text of {listed([column.name for column in labels])}, "
            f"so it is taken for row labels. {labels[0].holding(labels[0].scan.first(Kind.TEXT))}. "
            "Give x a column of numbers, dates or categories."
        )

    def read(self, column: Column, context: Context) -> Variable:
        is_factor = column.name in self.factors
        gains_level = self.options.missing == "fill" and column.scan.present & Kind.MISSING
        needs_text = is_factor and (column.kind == ColumnKind.STRAY or holds_codes(column.scan) or gains_level)
        if column.kind in TEXT_KINDS or column.name in self.options.categories or needs_text:
            return read_category(column)
        cure, choices = "", []
        if column.scan.present & Kind.TEXT:
            name = typed_name(column.name)
            cure = f", or make the column a category with factor({name[:60]}) in {option_text('terms')}"
            if CONTROL_HEADER.fullmatch(cell_text(column.cells[column.scan.first(Kind.TEXT)])):
                cure += ". For a dose of none, type 0"
            if column in self.unnamed and 2 * len(column.scan.levels[1]) <= len(column.cells):
                choices = [self._with_terms(f"Make {quoted(column.name)} a category", f"- {name} + factor({name})")]
        variable = read_numbers(column, context, cure, choices)
        return variable if is_factor else with_compact_dates(variable, column, context.date1904)

    def refuse_unlikely(self, candidates: Mask) -> None:
        """A column that would wreck the fit must be asked for by name. `candidates` are the rows that have a y."""
        for column in self.unnamed:
            if column.kind == ColumnKind.CROWDED and column.name not in self.options.categories:
                problem = f"has {len(column.scan.levels[1]):,} levels, more than half as many as there are rows"
                raise self._unlikely(column, problem)
        gappy = [column for column in self.columns if column.scan.present & Kind.MISSING]
        if not gappy or self.options.missing == "fill":
            return
        for column in gappy:
            if is_ticked(column.scan) and (empty := column.scan.where(Kind.EMPTY) & candidates).any():
                raise XlregError(
                    f"{column.holding(column.scan.first(Kind.VALUES | Kind.TEXT))}, and the column's other cells are "
                    f"the same or empty, as at {column.place(int(empty.argmax()))}. If empty means no, write the "
                    f"column as 1 and 0. To go without it, use {_terms_text('-', column)}.",
                    [self._without(column)] if column in self.unnamed else [],
                    column.places(empty),
                )
        rows = candidates & ~np.all([column.scan.where(Kind.MISSING) for column in self.columns], axis=0)
        for column in gappy:
            cost = np.count_nonzero(column.scan.where(Kind.MISSING) & rows)
            if 2 * cost > rows.sum() and column in self.unnamed:
                problem = f"is missing in {cost:,} of {rows.sum():,} rows, which would all be left out"
                raise self._unlikely(column, problem, FILL)

    def _unlikely(self, column: Column, problem: str, *others: Choice) -> XlregError:
        place = f" ({column.address})" if column.origin else ""
        return XlregError(
            f"The column {quoted(column.name)}{place} {problem}. Use {_terms_text('-', column)} to go without it, "
            f"or {_terms_text('+', column)} to use it all the same.",
            [self._without(column), self._with_terms("Use it all the same", f"+ {typed_name(column.name)}"), *others],
        )

    def _without(self, column: Column) -> Choice:
        return self._with_terms(f"Go without {quoted(column.name)}", f"- {typed_name(column.name)}")

    def _with_terms(self, label: str, change: str) -> Choice:
        terms = self.options.terms
        return Choice(label, {"terms": f"{terms if isinstance(terms, str) else '.'} {change}"})


def _terms_text(sign: str, column: Column) -> str:
    return option_text("terms", f". {sign} {typed_name(column.name)[:60]}")


def typed_words(text: str | None) -> list[str]:
    """Return the names and the signs in terms or an equation."""
    return [token.strip("[]").replace("]]", "]") for token in TOKEN.findall(text or "")]


def called(typed: Sequence[str], columns: Sequence[Column]) -> list[Column]:
    """Return the columns that these words name. A name in another case counts only if no column has it exactly."""
    if not typed:
        return []
    names = {column.name for column in columns}
    keys = {name_key(full_name(word, names)) for word in set(typed) - names}
    return [column for column in columns if column.name in typed or name_key(column.name) in keys]


def _row_labels(columns: Sequence[Column]) -> list[Column]:
    texts = [column for column in columns if column.kind == ColumnKind.LABELS]
    numbers = [column for column in columns if is_identifier(column.scan, column.header)]
    return texts + numbers if len(texts) + len(numbers) < len(columns) else texts


def _spacers(columns: Sequence[Column]) -> list[Column]:
    """Return the columns with nothing in them at all, in a table that has headers."""
    bare = [column for column in columns if not column.header]
    return [column for column in bare if column.scan.present == Kind.EMPTY] if len(bare) < len(columns) else []
