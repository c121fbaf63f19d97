"""Each of a table's columns is y, or is a predictor, or is passed over."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from xlreg.cells.vocabulary import MEAN_HEADER, WORKING_HEADER
from xlreg.errors import Choice, XlregError, quoted
from xlreg.finding.passed_over import Why, is_numbered, never_used, unwanted
from xlreg.finding.response import are_beyond_doubt, likely_y, replicates_of
from xlreg.language.terms import Factor, derived, typed_name
from xlreg.language.tokens import is_curve_name
from xlreg.options import Options
from xlreg.options.roles import ROLES
from xlreg.reading.column_kinds import TEXT_KINDS, are_periods, is_identifier
from xlreg.reading.columns import Column
from xlreg.reading.header import default_names
from xlreg.reading.layout import given_roles
from xlreg.reading.predictors import called, typed_words
from xlreg.spelling import option_text
from xlreg.wording import joined


class Roles(NamedTuple):
    y: Sequence[Column]
    options: Options
    x: Sequence[Column] = ()
    beside: Sequence[Column] = ()
    passed_over: Mapping[Column, Why] = {}
    notes: tuple[str, ...] = ()


class Given:
    """These are a table's columns, and what the user has said of them. Those `taken` serve an option as cells."""

    def __init__(
        self, columns: list[Column], options: Options, y: list[Column], x: list[Column], taken: list[Column]
    ) -> None:
        self.columns, self.options, self.y, self.x, self.taken = columns, options, y, x, taken
        self.has_headers = any(column.header for column in columns)
        self.words = _words_of(options)
        self.in_terms = called(self.words, columns) if self.has_headers else []
        headers = [column.name for column in columns]
        texts = {role: text for role, text in given_roles(options).items() if isinstance(text, str)}
        names = [name for role, text in texts.items() for name in ROLES[role].names_in(text, headers)]
        self.in_options = called(names, columns)  # as absorb names them
        free = [column for column in columns if column not in (*taken, *self.in_options)]
        self.free = [column for column in free if column.header or never_used(column) != Why.EMPTY]  # but no spacers

    def beside(self, roles: Roles) -> list[Column]:
        """Return the other columns, which label rows or may be named. A hidden one must be asked for."""
        asked_for = {*self.in_terms, *self.in_options}
        others = [column for column in self.columns if column not in (*roles.y, *roles.x)]
        return [column for column in others if column in asked_for or not (column.is_hidden or column in self.taken)]


def _words_of(options: Options) -> list[str]:
    """Return the words of the terms or the equation, but for a name that may well be y's: in lag(), or before an =."""
    terms, curve = options.terms, options.curve
    if curve and not is_curve_name(curve) and not terms:
        return typed_words(curve.rpartition("=")[2])
    if not isinstance(terms, str):
        return [factor.column for term in terms or () for factor in term]
    typed = typed_words(terms)
    return [word for at, word in enumerate(typed) if "".join(typed[max(at - 2, 0) : at]).lower() != "lag("]


def assign_roles(given: Given, is_series: bool) -> Roles:
    """Choose what is not given. A series can do without a predictor."""
    roles = _with_predictors(_with_y(given), given)
    if not (given.options.terms or given.options.curve):
        roles = _with_labels_as_terms(roles, bool(given.x))
    if not (roles.x or is_series or roles.options.terms or roles.options.random):
        y, unused = roles.y[0], list(roles.passed_over.items())[:3]
        reasons = "".join(f"; {quoted(column.shown_name)} is passed over ({why})" for column, why in unused)
        raise XlregError(f"No predictor is left in {y.area.address}: y is {quoted(y.name)}{reasons}. Choose y and x.")
    used = {*given.in_terms, *roles.x}
    passed_over = {column: why for column, why in roles.passed_over.items() if column not in used}
    roles = roles._replace(beside=given.beside(roles), passed_over=passed_over)
    return roles if given.has_headers else _named_by_position(roles)


def _with_y(given: Given) -> Roles:
    """Return y, with its replicates. The columns that only say it again are passed over."""
    options = given.options
    free = [column for column in given.free if column not in (*given.x, *given.in_terms)]
    y = list(given.y) or [likely_y(free, given.columns)]
    neighbours = given.columns if given.x and not given.y else free
    run = y if len(y) > 1 else replicates_of(y[0], neighbours, options.replicates)
    run = [column for column in run if column in (*free, *y)]
    if len(run) < 2:
        return Roles(y, replace(options, replicates=False))

    y_is_their_mean = y[0] not in run
    if not (options.replicates or options.curve or y_is_their_mean or are_beyond_doubt(run)):
        if given.y:
            return Roles(y, options)
        alone = Choice(f"{quoted(y[0].name)} is y", {"y": y[0].header or str(y[0].address)})
        raise XlregError(
            f"{joined(quoted(column.name) for column in run)} agree closely in each row. If they repeat one "
            f"measurement, add {option_text('replicates', True)}. If not, say which is y.",
            [Choice("They repeat one measurement", {"replicates": True}), alone],
        )
    roles = Roles(y, options)
    if not given.y or (options.replicates and len(given.y) == 1):
        roles = as_replicates(run, options)
    figures = [column for column in free if column.index > run[0].index and is_figure(column)]
    reasons = dict.fromkeys(run, Why.REPLICATE) | dict.fromkeys(figures, Why.WORKED_OUT)
    return roles._replace(passed_over={column: why for column, why in reasons.items() if column not in roles.y})


def as_replicates(y: Sequence[Column], options: Options) -> Roles:
    names = joined(quoted(column.name) for column in y)
    note = f"{names} are stacked, as replicates of y. For one of them alone, choose it as y."
    return Roles(y, replace(options, replicates=True), notes=(note,))


def is_figure(column: Column) -> bool:
    """Tell whether its header calls it the mean, the SD or the like of other columns."""
    return bool(MEAN_HEADER.fullmatch(column.header) or WORKING_HEADER.fullmatch(column.header))


def _with_predictors(roles: Roles, given: Given) -> Roles:
    if both := [column for column in roles.y if column in given.x]:
        raise XlregError(f"{quoted(both[0].name)} is y, so it cannot also be among x.")
    named = [column for column in given.in_terms if column not in roles.y and "." not in given.words]
    if x := list(dict.fromkeys([*given.x, *named])):
        return roles._replace(x=x, passed_over={})
    free = [column for column in given.free if column not in (*roles.y, *roles.passed_over)]
    passed_over = {**roles.passed_over, **unwanted(free, roles.y, roles.options)}
    return roles._replace(x=[column for column in free if column not in passed_over], passed_over=passed_over)


def _with_labels_as_terms(roles: Roles, x_is_given: bool) -> Roles:
    """The terms are written out where the cell rules would take a predictor for row labels."""
    if x_is_given and any(is_identifier(column.scan, column.header) for column in roles.x):
        wanted = [column for column in roles.x if column.kind not in TEXT_KINDS or not never_used(column)]
        return roles._replace(options=replace(roles.options, terms=tuple((Factor(column.name),) for column in wanted)))
    if x_is_given:
        labels = roles.x if len(roles.x) == 1 else []
    else:
        labels = [] if roles.x else [column for column, why in roles.passed_over.items() if why != Why.HIDDEN]
    for column in labels:
        if never_used(column) and are_periods(column.scan):
            return roles._replace(x=[column], options=_trend_in(column.name, roles.options))
    return roles


def _trend_in(name: str, options: Options) -> Options:
    return replace(options, terms=((Factor(derived("trend", name)),),))


def with_numbered_categories(roles: Roles) -> Roles:
    """Blocks 1, 2 and 3 are no amounts. Terms that the user typed are taken at their word."""
    names = [column.name for column in roles.x if is_numbered(column)]
    if not names or isinstance(roles.options.terms, str) or roles.options.curve:
        return roles
    note = (
        f"The numbers in {joined(map(quoted, names))} name things, so they are fitted as categories. "
        f"For slopes, give {option_text('terms', ' + '.join(typed_name(column.name) for column in roles.x))}."
    )
    return roles._replace(options=replace(roles.options, categories=tuple(names)), notes=(*roles.notes, note))


def _named_by_position(roles: Roles) -> Roles:
    """With no header, the predictors are x, or x1, x2, ..., as in a formula."""

    def named(columns: Sequence[Column], stem: str) -> list[Column]:
        return list(map(Column.named, columns, default_names(len(columns), stem)))

    def by_place(column: Column) -> Column:
        return column.named(f"column {column.index + 1}")

    x, options = named(roles.x, "x"), roles.options
    if isinstance(options.terms, tuple) and len(x) == 1 and x[0].kind in TEXT_KINDS:
        options = _trend_in("x", options)
    passed_over = {by_place(column): why for column, why in roles.passed_over.items()}
    return Roles(named(roles.y, "y"), options, x, list(map(by_place, roles.beside)), passed_over, roles.notes)
