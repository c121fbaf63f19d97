"""Which of a table's columns is y, which are predictors, and which are passed over."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from xlreg.cells.vocabulary import MEAN_HEADER, WORKING_HEADER
from xlreg.errors import XlregError, quoted
from xlreg.finding.passed_over import Why, is_hidden, never_used, unwanted
from xlreg.finding.response import are_beyond_doubt, likely_y, replicates_of
from xlreg.language.equation import is_curve_name
from xlreg.language.terms import Factor
from xlreg.language.time_terms import derived
from xlreg.options import Options
from xlreg.options.roles import ROLES
from xlreg.reading.column_kinds import TEXT_KINDS, are_periods, is_identifier
from xlreg.reading.columns import Column
from xlreg.reading.header import default_names
from xlreg.reading.layout import given_roles
from xlreg.reading.predictors import called, typed_words
from xlreg.spelling import option_text
from xlreg.wording import joined


@dataclass(frozen=True)
class Roles:
    y: list[Column]  # several are replicates
    x: list[Column]
    beside: list[Column]
    passed_over: dict[Column, Why]
    options: Options
    notes: tuple[str, ...]


def assign_roles(
    columns: Sequence[Column],
    options: Options,
    y: Sequence[Column],
    x: Sequence[Column],
    taken: Sequence[Column],
    is_series: bool,
) -> Roles:
    """Choose what is not given. The columns `taken` serve an option. A series can do without a predictor."""
    has_headers = any(column.header for column in columns)
    absorbed = _named_by_options(options, columns)
    free = [c for c in columns if c not in (*taken, *absorbed) and (c.header or never_used(c) != Why.EMPTY)]
    typed = _typed_words(options)
    named = called(typed, columns) if has_headers else []
    y, repeats, notes = _choose_y(y, [c for c in free if c not in x], named, columns, options, bool(x))
    if both := [column for column in y if column in x]:
        raise XlregError(f"{quoted(both[0].name)} is y, so it cannot also be among x.")
    options = replace(options, replicates=len(y) > 1) if options.replicates or notes else options
    free, named = [c for c in free if c not in y], [c for c in named if c not in y]

    passed: dict[Column, Why] = {}
    if named and "." not in typed:
        predictors = list(dict.fromkeys([*x, *named]))
    elif x:
        predictors = list(x)
    else:
        passed = repeats | unwanted([column for column in free if column not in repeats], y, options)
        predictors = [column for column in free if column not in passed]
    if not (options.terms or options.curve):
        predictors, options = _with_terms(predictors, bool(x), passed, options)
    if not (predictors or named or is_series or options.terms):
        why = "".join(f"; {quoted(column.name)} is passed over ({why})" for column, why in list(passed.items())[:3])
        cure = f"Give {option_text('y')} and {option_text('x')}."
        raise XlregError(f"No predictor is left in {y[0].area.address}: y is {quoted(y[0].name)}{why}. {cure}")
    needed = {*named, *absorbed}
    beside = [c for c in columns if c not in (*y, *predictors) and (c in needed or not (is_hidden(c) or c in taken))]
    passed = {column: why for column, why in passed.items() if column not in (*named, *predictors)}
    roles = Roles(y, predictors, beside, passed, options, notes)
    return roles if has_headers else _named_by_position(roles)


def _named_by_options(options: Options, columns: Sequence[Column]) -> list[Column]:
    """The columns that an option such as absorb names in its text. They stay beside x, for the cell rules to find."""
    headers = [column.name for column in columns]
    texts = {role: text for role, text in given_roles(options).items() if isinstance(text, str)}
    return called([name for role, text in texts.items() for name in ROLES[role].names_in(text, headers)], columns)


def _typed_words(options: Options) -> list[str]:
    """Those of the terms or the equation, but for a name that may well be y's: in lag(), or before an =."""
    if options.curve and not is_curve_name(options.curve) and not options.terms:
        return typed_words(options.curve.rpartition("=")[2])
    if not isinstance(options.terms, str):
        return [factor.column for term in options.terms or () for factor in term]
    typed = typed_words(options.terms)
    return [word for at, word in enumerate(typed) if "".join(typed[max(at - 2, 0) : at]).lower() != "lag("]


def _choose_y(
    given: Sequence[Column],
    free: Sequence[Column],
    named: Sequence[Column],
    table: Sequence[Column],
    options: Options,
    x_is_given: bool,
) -> tuple[list[Column], dict[Column, Why], tuple[str, ...]]:
    """y, the columns that only say it again, and a note."""
    free = [column for column in free if column not in named]
    y = list(given) or [likely_y(free, table)]
    run = y if len(y) > 1 else replicates_of(y[0], table if x_is_given and not given else free, options.replicates)
    run = [column for column in run if column in free or column in y]
    if len(run) < 2:
        return y, {}, ()
    names = joined(quoted(column.name) for column in run)
    y_is_their_mean = y[0] not in run
    if not (options.replicates or options.curve or y_is_their_mean or are_beyond_doubt(run)):
        if given:
            return y, {}, ()
        raise XlregError(
            f"{names} agree closely in each row. If they repeat one measurement, add "
            f"{option_text('replicates', True)}. If not, give {option_text('y')}."
        )
    notes: tuple[str, ...] = ()
    if not given or (options.replicates and len(given) == 1):
        y = run
        notes = (f"{names} are stacked, as replicates of y. For one of them alone, give {option_text('y')}.",)
    figures = [
        c for c in free if c not in y and (MEAN_HEADER.fullmatch(c.header) or WORKING_HEADER.fullmatch(c.header))
    ]
    figures = [column for column in figures if column.index > run[0].index]
    repeats = dict.fromkeys([column for column in run if column not in y], Why.REPLICATE)
    return y, repeats | dict.fromkeys(figures, Why.WORKED_OUT), notes


def _with_terms(
    predictors: list[Column], are_given: bool, passed: dict[Column, Why], options: Options
) -> tuple[list[Column], Options]:
    """The terms are written out where the cell rules would take a predictor for row labels."""
    if are_given and any(is_identifier(column.scan, column.header) for column in predictors):
        wanted = [column for column in predictors if column.kind not in TEXT_KINDS or not never_used(column)]
        return predictors, replace(options, terms=tuple((Factor(column.name),) for column in wanted))
    unusable = predictors if are_given else [column for column, why in passed.items() if why != Why.HIDDEN]
    periods = [column for column in unusable if never_used(column) and are_periods(column.scan)]
    if periods and len(predictors) == are_given:
        return periods[:1], replace(options, terms=((Factor(derived("trend", periods[0].name)),),))
    return predictors, options


def _named_by_position(roles: Roles) -> Roles:
    """With no header, the predictors are x, or x1, x2, ..., as in a formula."""

    def named(columns: Sequence[Column], stem: str) -> list[Column]:
        return list(map(Column.named, columns, default_names(len(columns), stem)))

    def by_place(column: Column) -> Column:
        return column.named(f"column {column.index + 1}")

    x, options = named(roles.x, "x"), roles.options
    if isinstance(options.terms, tuple) and len(x) == 1 and x[0].kind in TEXT_KINDS:
        options = replace(options, terms=((Factor(derived("trend", "x")),),))
    passed = {by_place(column): why for column, why in roles.passed_over.items()}
    return Roles(named(roles.y, "y"), x, list(map(by_place, roles.beside)), passed, options, roles.notes)
