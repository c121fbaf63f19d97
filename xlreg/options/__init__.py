"""Each option has one name, one line of help and one reader, for formulas, the command line and Python."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

from xlreg.cells.area import Range
from xlreg.errors import XlregError, match_name, name_key
from xlreg.language.curves import NAMED
from xlreg.options.readers import (
    Option,
    choice,
    flag,
    is_blank,
    one_of,
    read_cells,
    read_column,
    read_count,
    read_number,
    read_test_rows,
    read_text,
    refusal,
    single,
)
from xlreg.spelling import option_text

if TYPE_CHECKING:
    from xlreg.language.terms import Term

# The variable of each, and its power. s is the standard deviation of the replicates.
WEIGHT_RULES = {"1/x": ("x", 1), "1/x^2": ("x", 2), "1/y": ("y", 1), "1/y^2": ("y", 2), "1/s^2": ("s", 2)}
ERRORS = ("classical", "HC0", "HC1", "HC2", "HC3", "newey-west", "quasi")
# Each model, with what its y may hold besides numbers: no words, two words such as Yes and No, or any number of levels.
NO_WORDS, TWO_WORDS, LEVELS = range(3)
MODELS = {
    "linear": NO_WORDS,
    "robust": NO_WORDS,
    "logistic": TWO_WORDS,
    "probit": TWO_WORDS,
    "poisson": NO_WORDS,
    "negative binomial": NO_WORDS,
    "ordinal": LEVELS,
    "multinomial": LEVELS,
    "smoothing": NO_WORDS,
}
DESIGNS = ("factorial", "screening", "central composite", "face-centred", "box-behnken")
# Each is a folder of xlreg/tasks. Where several seem to suit a sheet, the last is preselected.
TASKS = (
    "explain",
    "compare",
    "predict",
    "forecast",
    "savings",
    "curve",
    "calibrate",
    "agreement",
    "shelf life",
    "experiment",
)
BANDS = ("prediction", "confidence")
PERIODS = ("day", "week", "month", "quarter", "year")
SHOWN = ("Coefficient", "Std error", "t", "p", "Lower", "Upper")
SHRINKS = ("lasso", "ridge", "none")
TRANSFORMS = ("ln", "log10", "sqrt")


@dataclass(frozen=True)
class Options:
    terms: "str | tuple[Term, ...] | None" = None  # as typed, or parsed already
    intercept: bool = True
    through: float | None = None
    weights: Range | str | None = None  # cells, a column's name, or one of WEIGHT_RULES
    transform: str | float | None = None
    level: float = 0.95
    errors: str = "classical"
    lags: int | None = None
    exclude: Range | None = None
    header: bool | None = None
    totals: str | None = None
    decimal: str | None = None
    dates: str | None = None
    hidden: str | None = None
    model: str | None = None
    event: str | float | None = None
    order: str | None = None
    trials: Range | str | None = None
    exposure: Range | str | None = None
    curve: str | None = None
    start: str | None = None
    fix: str | None = None
    replicates: bool = False
    cluster: Range | str | None = None
    absorb: str | None = None
    random: str | None = None
    coded: bool = False
    shrink: str | None = None
    penalty: float | None = None
    missing: str | None = None  # rows with gaps are dropped, but a report asks first if that is most of them
    sum: str | None = None
    categories: tuple[str, ...] = ()  # columns of numbers that a report takes for categories. Users say so in `terms`.
    stacked: tuple[str, ...] = ()  # the group of each column of y, where a report stacks them. Users have REG.STACK.

    def __post_init__(self) -> None:
        if self.lags is not None and self.errors != "newey-west":
            raise XlregError(f"lags has a meaning only with {option_text('errors', 'newey-west')}.")
        if self.cluster is not None and self.errors != "classical":
            raise XlregError("cluster gives robust errors of its own. Give either cluster or errors.")
        if self.penalty is not None and not (self.shrink and self.penalty > 0):
            raise XlregError(f"penalty must be above 0, and needs {option_text('shrink', 'lasso')} or ridge.")
        if self.missing == "fill" and self.curve:
            raise XlregError(f"A curve has no term for a gap, so it cannot use {option_text('missing', 'fill')}.")
        if self.through is not None and not self.intercept:
            raise XlregError("through fixes the intercept, and intercept FALSE removes it. Give one of the two.")


@dataclass(frozen=True)
class Questions:
    predict: Range | None = None
    calibrate: Range | None = None
    plate: Range | None = None
    map: Range | None = None
    share: str | None = None
    limit: float | None = None
    between: str | None = None
    control: str | None = None
    band: str = "prediction"
    ahead: int | None = None
    validate: Range | str | int | None = None
    group: Range | str | None = None
    agreement: bool = False
    ratio: float = 1.0
    goal: str | float | None = None
    task: str | None = None


def _read_level(name: str, value: Any) -> float:
    level = read_number(name, value.strip().removesuffix("%") if isinstance(value, str) else value)
    level = level / 100 if level > 1 else level
    if not 0.5 <= level < 1:
        raise refusal(name, "a confidence level from 0.5 to below 1, such as 0.95 or 95", value)
    return level


def _read_transform(name: str, value: Any) -> str | float | None:
    if isinstance(value, str) and value.strip()[:1].isalpha():
        if name_key(value) == "none":  # what BOXCOX suggests for a y that needs none
            return None
        if name_key(value) == "log":
            raise XlregError('For transform, write "ln" or "log10": log means one thing in Excel and another in R.')
        return choice(*TRANSFORMS)(name, value)
    power = read_number(name, value)
    if abs(power) > 10:
        raise refusal(name, "ln, log10, sqrt or a power from -10 to 10", value)
    return power or "ln"


def _read_shrink(name: str, value: Any) -> str | None:
    """The word none declines a lasso that a report proposes."""
    chosen = choice(*SHRINKS)(name, value)
    return None if chosen == "none" else chosen


def _read_event(name: str, value: Any) -> str | float:
    return value if isinstance(value, str | bool) else read_number(name, value)


def _read_label(name: str, value: Any) -> str:
    """A level may be a number, such as a dose of 0."""
    return value if isinstance(value, str) else str(_read_event(name, value)).removesuffix(".0")


def marking(test: Range | str | int | None) -> dict[str, Any]:
    """Where a column marks the test rows, it must be read with the data."""
    return {"test": test} if isinstance(test, Range | str) else {}


def _read_weights(name: str, value: Any) -> Range | str:
    if not isinstance(value, str):
        return read_cells(name, value)
    rule = name_key(value).replace(" ", "").replace("²", "^2")
    return rule if rule in WEIGHT_RULES else value


_read_count_from_0 = partial(read_count, least=0)

MODEL_OPTIONS = {
    "terms": Option('The model, such as "a + b + a:b", "poly(x,2)" or "ln(x) + factor(site)".', read_text),
    "model": one_of(
        "linear, robust, logistic or probit (a yes or no), poisson or negative binomial (a count), "
        "ordinal (a rating), multinomial (a choice) or smoothing (a forecast).",
        *MODELS,
    ),
    "curve": Option("A curve's name, such as 4PL or decay, or an equation, such as a*EXP(-k*x).", read_text, (*NAMED,)),
    "intercept": flag("TRUE (default), or FALSE for a fit through the origin."),
    "through": Option("A fixed value for the intercept.", read_number),
    "weights": Option(
        "Inverse variances: a range, a column's name, 1/x, 1/x^2, 1/y, 1/y^2, or 1/s^2 from replicates.",
        _read_weights,
        (*WEIGHT_RULES,),
        True,
    ),
    "transform": Option("Of y: ln, log10, sqrt or a Box-Cox power.", _read_transform, TRANSFORMS),
    "level": Option("The confidence level: 0.95 by default; 95 means the same.", _read_level, ("90%", "95%", "99%")),
    "errors": one_of("Standard errors: classical (default), HC0 to HC3, newey-west, or quasi for counts.", *ERRORS),
    "lags": Option("The number of lags for newey-west.", _read_count_from_0),
    "event": Option("Which of y's two values counts. By default 1, TRUE or a word for yes.", _read_event),
    "order": Option('The levels of a rating, lowest first, such as "Low; Medium; High".', read_text),
    "trials": Option("The trials of which y counts the events: a range or a name.", read_column, takes_cells=True),
    "exposure": Option("The time or size that each count is of: a range or a name.", read_column, takes_cells=True),
    "start": Option('Where the search for a curve begins, such as "K = 0.5; Top = 100". None is needed.', read_text),
    "fix": Option('Parameters of a curve that are held at a value, such as "Bottom = 0".', read_text),
    "replicates": flag("TRUE: the columns of y are repeats of one measurement."),
    "cluster": Option('Groups whose rows go together: a range, a name, or "firm + year".', read_column, (), True),
    "absorb": Option('Categories that are fitted but not listed, such as "firm + year".', read_text),
    "random": Option('Random effects, such as "Subject", "Block/Plot" or "Days | Subject".', read_text),
    "coded": flag("TRUE: each numeric predictor runs from -1 to 1, as in a designed experiment."),
    "sum": one_of("For a forecast, add up the rows of each day, week, month, quarter or year.", *PERIODS),
    "shrink": Option("lasso or ridge, for many predictors or ones that overlap; or none.", _read_shrink, SHRINKS),
    "penalty": Option("How hard to shrink. By default it is what predicts unseen rows best.", read_number),
    "missing": one_of("drop (default) the rows that lack a predictor, or fill their gaps.", "drop", "fill"),
    "exclude": Option("Rows to leave out: a TRUE/FALSE column, row labels, or row numbers.", read_cells, (), True),
    "header": flag("TRUE or FALSE: whether the first row holds names."),
    "hidden": one_of("keep or drop: what to do with hidden and filtered rows. Formulas keep them.", "keep", "drop"),
    "totals": one_of("keep or drop: what to do with a row that looks like a total.", "keep", "drop"),
    "decimal": one_of("The decimal mark of numbers typed as text: . or ,", ".", ","),
    "dates": one_of("The order of dates typed as text: dmy or mdy.", "dmy", "mdy"),
}
# Each of these belongs to one function, or a few.
OWN_OPTIONS = {
    "ss": one_of("adjusted (type II, the default) or sequential (type I).", "adjusted", "sequential"),
    "best": Option("How many models of each size to show: 1 by default.", read_count),
    "direction": one_of("both (default), forward or backward.", "both", "forward", "backward"),
    "by": one_of("What decides each step: AICc (default), AIC, BIC or p.", "AICc", "AIC", "BIC", "p"),
    "band": one_of("prediction (default), or confidence for standard addition and shelf life.", *BANDS),
    "per": one_of("A line for each row (default), each level, or each weighting.", "row", "level", "weighting"),
    "show": one_of("Coefficient (default), Std error, t, p, Lower or Upper.", *SHOWN),
    "control": Option("A level with which each of the others is compared, by Dunnett's method.", _read_label),
    "share": Option('The parameters of a curve that all groups have in common, as "Bottom; Top; Hill".', read_text),
    "ratio": Option("For Deming's line, the variance of y's errors over that of x's: 1 by default.", read_number),
    "runs": Option("The runs of a fraction, such as 16, before centres and repeats.", read_count),
    "centres": Option("The runs at the centre, in each block.", _read_count_from_0),
    "repeats": Option("How many times the design is run: 1 by default.", read_count),
    "blocks": Option("The days or batches that the runs are shared among: 1 by default.", read_count),
    "seed": Option("Another number gives another order: 1 by default.", _read_count_from_0),
    "group": Option("A column of groups, each of which gets its own answer.", read_column, takes_cells=True),
}
QUESTIONS = {
    "task": one_of(f"What you want to know: {', '.join(TASKS)}.", *TASKS),
    "predict": Option("Cells of new x values, to predict y at each.", read_cells, takes_cells=True),
    "calibrate": Option("Cells of new y values, to estimate x from each.", read_cells, takes_cells=True),
    "plate": Option("The cells of a plate's readings.", read_cells, takes_cells=True),
    "map": Option("The cells of its map: amounts, Blank, and samples' names. new adds one.", read_cells, (), True),
    "between": Option("The category whose levels are compared.", read_text),
    "control": OWN_OPTIONS["control"],
    "share": OWN_OPTIONS["share"],
    "limit": Option("For a shelf life, the least or the most that the specification allows.", read_number),
    "band": OWN_OPTIONS["band"],
    "ahead": Option("The number of periods to forecast.", read_count),
    "validate": Option("Rows to test on: a number of last rows, or a TRUE/FALSE column.", read_test_rows, (), True),
    "group": OWN_OPTIONS["group"],
    "agreement": flag("TRUE: x and y are two methods that measure the same thing."),
    "ratio": OWN_OPTIONS["ratio"],
    "goal": Option(
        '"max", "min" or a target. For several responses, such as "Yield max; Viscosity 62 to 68; Cost < 5".',
        lambda _, value: single(value),
        ("max", "min"),
    ),
}


def read_options(pairs: Iterable[tuple[Any, Any]], known: dict[str, Option] = MODEL_OPTIONS) -> dict[str, Any]:
    """Check each name and value. An empty value leaves the default."""
    values: dict[str, Any] = {}
    for typed, given in pairs:
        name, value = match_name(read_text("An option's name", single(typed)), known, "option"), single(given)
        if is_blank(value):
            continue
        if name in values:
            raise XlregError(f"The option {name} is given twice.")
        values[name] = known[name].read(name, value)
    return values


def model_options(**given: Any) -> Options:
    return Options(**read_options(given.items()))
