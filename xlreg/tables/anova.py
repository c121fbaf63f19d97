"""The ANOVA splits the variation, or the deviance, by its source."""

from typing import Any

import numpy as np

from xlreg.errors import NA, XlregError
from xlreg.models.least_squares import LeastSquaresModel
from xlreg.models.model import Figures, Lacking, Model, Source
from xlreg.numerics.estimates import JointTest
from xlreg.numerics.least_squares import assumptions
from xlreg.results import glossary
from xlreg.results.field import Field
from xlreg.results.glossary import comparisons, titles
from xlreg.results.table import Table
from xlreg.spelling import option_text

SPLIT_NOTE = "Lack of fit and pure error split the residual, by the rows that repeat the same predictors."


def anova_table(model: Model, with_lack_of_fit: bool = False) -> Table:
    """A model that has no other test, such as a curve, always shows its lack of fit."""
    sources, note = model.sources, ""
    if not sources:
        raise Lacking(model.kind, "analysis of variance")
    is_tested = any(source.test for source in sources)
    if (with_lack_of_fit or not is_tested) and (split := _split_residual(model)):
        after = [source.name for source in sources].index(glossary.RESIDUAL) + 1
        sources, note = [*sources[:after], *split, *sources[after:]], SPLIT_NOTE
    records = [_record(model, source) for source in sources]
    if not (is_tested or note):
        records[0] |= {glossary.F: "", glossary.P: ""}
        note = "A test of lack of fit needs replicates."
    errors_note = model.errors_note if is_tested else ""
    return Table.of_records(records).with_notes(note, errors_note, *model.notes_on(titles.ANOVA))


def variances_table(model: Model) -> Table:
    if not model.variances:
        raise XlregError(f"VARIANCES needs random effects, such as {option_text('random', 'Batch')}.")
    fields = [glossary.SOURCE, comparisons.VARIANCE, comparisons.SD, comparisons.SHARE_PERCENT]
    rows = [(name, sd * sd, sd, "" if np.isnan(percent) else percent) for name, sd, percent in model.variances]
    note = "A grouping's percentage includes its slope's, on average over the rows."
    return Table.of_rows(fields, rows).with_notes(note if "slopes" in model.data.roles else "", model.scale_note)


def _record(model: Model, source: Source) -> dict[Field, Any]:
    record: dict[Field, Any] = {glossary.SOURCE: source.name, glossary.DF: source.df}
    if not isinstance(model, LeastSquaresModel):
        record[model.deviance_field] = source.deviance
    elif source.name == glossary.TOTAL:
        record[glossary.SS] = source.deviance
    else:
        record |= _squares(source.df, source.deviance)
    return record | test_cells(model, source.test) if source.test else record


def test_cells(model: Model, test: JointTest) -> Figures:
    squares = _squares(test.df, test.gain) if isinstance(model, LeastSquaresModel) else {}
    statistic = glossary.CHI_SQUARE if model.df == np.inf else glossary.F
    own_df = {} if test.own_df is None else {glossary.RESIDUAL_DF: test.own_df}
    return {glossary.DF: test.df, **own_df, **squares, statistic: test.statistic, glossary.P: test.p}


def _squares(df: int, total: float) -> Figures:
    return {glossary.SS: total, glossary.MS: total / df if df else NA}


def _split_residual(model: Model) -> list[Source]:
    """Split it into the gap between the fit and the means of repeated points, and their scatter, if any repeat."""
    if not (isinstance(model, LeastSquaresModel) and assumptions.is_testable(model.fit)):
        return []
    test = assumptions.lack_of_fit(model.fit, model.repeated_points)
    if not test.df:
        return []
    gap = JointTest(test.df, test.size * model.deviance, test.statistic, test.p)
    return [
        Source(glossary.LACK_OF_FIT, gap.df, gap.gain, gap),
        Source(glossary.PURE_ERROR, model.residual_df - gap.df, model.deviance - gap.gain),
    ]
