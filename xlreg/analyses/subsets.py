"""REG.SUBSETS finds the best linear models of each size."""

import numpy as np

from xlreg import limits
from xlreg.analyses.stepwise import candidates
from xlreg.errors import FitError, XlregError
from xlreg.language.terms import terms_source
from xlreg.models.linear import LinearModel
from xlreg.numerics.least_squares import measures
from xlreg.numerics.least_squares.subsets import TooLong, best_subsets
from xlreg.results import glossary
from xlreg.results.glossary import SELECTION_NOTE, choosing
from xlreg.results.table import Table, Value
from xlreg.wording import notes

USE_STEPWISE = "Use REG.STEPWISE, or name fewer terms."
TOO_COLLINEAR = 1e11  # a VIF past which the search's sums of squares lose their order


def subsets_table(model: LinearModel, best: int) -> Table:
    """Return the best models of each size, by exact search."""
    terms, columns, needs = candidates(model, "SUBSETS")
    categories = sum(len(own) > 1 for own in columns)
    if len(terms) > limits.SUBSET_TERMS or categories > limits.SUBSET_CATEGORIES or best > limits.SUBSETS_OF_A_SIZE:
        raise XlregError(
            f"An exact search of {len(terms)} terms would take too long. The limits are {limits.SUBSET_TERMS} terms, "
            f"{limits.SUBSET_CATEGORIES} of them categories, and the best {limits.SUBSETS_OF_A_SIZE}. {USE_STEPWISE}"
        )
    fit, full = model.fit, model.measures
    if (
        fit.dependencies
        or measures.variance_inflation(model.centred()[1].fit if fit.recentring else fit).max() > TOO_COLLINEAR
    ):
        cause = " ".join(model.dependency_notes()[:1]) or "Some terms all but determine others."
        raise FitError(f"SUBSETS needs terms that are independent. {cause} {USE_STEPWISE}")
    fixed = [0] if fit.intercept else []
    try:
        found = best_subsets(fit.compressed, fixed, columns, needs, best)
    except TooLong:
        raise XlregError(
            f"Too many models are nearly as good as the best for an exact search. {USE_STEPWISE}"
        ) from None

    rows: list[list[Value]] = []
    sources = [terms_source([term]) for term in terms]
    models = [fixed + [column for term in chosen for column in columns[term]] for chosen in found]
    for chosen, own, (residual_length, press_length) in zip(
        found, models, measures.submodels(fit, models), strict=True
    ):
        each = full.of_smaller(len(own), residual_length)
        shares_explained = each.r_squared, each.adjusted_r_squared, 1 - each.share(press_length)
        figures: list[float] = [*shares_explained, each.mallows_cp(full), each.s]
        figures += [each.criterion("AICc"), each.criterion("BIC")]
        rows.append([len(chosen), " + ".join(sources[term] for term in chosen), *figures])
    aicc, bic = np.nan_to_num(np.array([row[-2:] for row in rows]), nan=np.inf).argmin(axis=0)
    remarks = {bic: notes("Lowest BIC", SELECTION_NOTE)}
    remarks[aicc] = notes("Lowest AICc", remarks.get(aicc, ""))
    rows = [[*row, remarks.get(place, "")] for place, row in enumerate(rows)]
    shares = glossary.R_SQUARED, glossary.ADJUSTED_R_SQUARED, glossary.PREDICTED_R_SQUARED
    others = choosing.MALLOWS_CP, model.s_field, glossary.AICC, glossary.BIC
    return Table.of_rows([choosing.SIZE, glossary.TERMS, *shares, *others, glossary.NOTE], rows)
