"""The lines of the check card that need no residuals."""

from xlreg.models.model import Model
from xlreg.reading.left_out import Cause
from xlreg.results.card import CAUTION, OK, PROBLEM, Finding
from xlreg.wording import counted, percent

MOST_MISSING = 0.2  # past a fifth of the rows, those that are left may well differ from the whole


def rows_used(model: Model) -> str:
    total = len(model.data.rows)
    return f"All {total:,} rows were used." if model.n == total else f"{model.n:,} of {total:,} rows were used."


def check_missing(model: Model) -> Finding:
    missing = len(model.data.left_out_for(Cause.MISSING))
    share = missing / len(model.data.rows)
    if share > MOST_MISSING:
        advice = "REG.DATA lists them. If they differ from the rest, the fit does not speak for them."
        return Finding(CAUTION, f"{rows_used(model)} {percent(share)} were missing a value.", advice)
    return Finding(OK, rows_used(model))


def check_sample_size(model: Model) -> Finding:
    """Below these sizes, the simulations show the other checks missing most faults."""
    spare, rank = model.residual_df, model.n - model.residual_df
    evidence = f"{counted(model.n, 'row')} for {counted(rank, 'coefficient')}."
    advice = "Gather more rows" + (", or use fewer terms." if len(model.values) > 1 or rank > 2 else ".")
    if spare < 3:
        return Finding(PROBLEM, f"{evidence} That leaves too little to measure the scatter.", advice, is_cause=True)
    if model.n < max(10, 3 * rank) and spare < 30:
        evidence += " With so few, the other checks can miss a real fault."
        return Finding(CAUTION, evidence, advice, is_cause=True)
    return Finding(OK, evidence)
