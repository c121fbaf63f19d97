"""The one rule for totals: a row sums up others when its numbers agree with theirs better than chance would.

A label such as Total or Mean makes less evidence enough, but is never enough alone.
"""

from collections.abc import Sequence

import numpy as np

from xlreg.cells.scan import Mask
from xlreg.errors import Choice, XlregError
from xlreg.reading.columns import Column
from xlreg.reading.totals import labelled, unlabelled
from xlreg.reading.totals.agreement import PERHAPS_STALE, SURELY_STALE, Figures
from xlreg.spelling import option_text


def total_rows(columns: Sequence[Column], judged: Sequence[Column], aside: Mask, choice: str | None) -> Mask:
    """The rows to leave out. Labelled ones at the foot go; any other is refused unless `choice` is drop.

    Any of the columns may hold a label. The numbers of `judged`, y first, decide. The rows `aside` are left out
    already, but a total may count them.
    """
    found = np.zeros(len(aside), bool)
    found[-1] = any(c.area.totals_row and not c.across and c.area.height - c.start == len(found) for c in columns)
    if choice == "keep":
        return found
    figures, first_row = Figures(judged, aside), columns[0].first_row

    def ask(rows: Mask, finding: str) -> None:
        if choice != "drop" and (doubtful := rows & ~aside & ~found).any():
            raise XlregError(
                f"{finding.format(first_row + int(doubtful.argmax()))}. Use {option_text('totals', 'drop')} "
                f"to leave such rows out, or {option_text('totals', 'keep')} if they are data.",
                [Choice("Leave the totals out", {"totals": "drop"}), Choice("They are data", {"totals": "keep"})],
                figures.columns[0].places(doubtful) if figures.columns else (),
            )
        found[rows] = True

    if (labels := labelled.labels_in(columns)).any():
        subtotals = labelled.subtotals(figures, labels, ~found)
        perhaps = labelled.foot(figures, labels, ~found, subtotals, PERHAPS_STALE)
        found |= labelled.foot(figures, labels, ~found, subtotals, SURELY_STALE)
        ask(perhaps, "Row {} is labelled like a total, and is large, but it is not the sum of the other rows")
        ask(labelled.head(figures, labels, ~found), "By its label and its numbers, row {} sums up the rows below")
        ask(subtotals, "The label of row {} calls it a total, and it sums up the rows next to it")
    if figures.columns:
        ask(unlabelled.subtotals(figures, ~found), "Row {} is the sum of a group of rows, and so are others")
        summary, with_it = unlabelled.at_either_end(figures, ~found)
        ask(summary, "Row {} is the sum, the mean or the SD of the other rows")
        found |= with_it
    return found
