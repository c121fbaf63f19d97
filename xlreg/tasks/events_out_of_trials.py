"""A y that counts events out of a column such as Total is a share, for which a straight line is the wrong model."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from xlreg.cells.area import Range
from xlreg.cells.vocabulary import TRIALS_HEADER
from xlreg.errors import XlregError, quoted
from xlreg.finding.book import Book
from xlreg.finding.calculated_columns import sources_of
from xlreg.finding.find import Asked
from xlreg.finding.selection import Selection
from xlreg.models.kinds import IMPLIED_BY
from xlreg.reading.dataset import Dataset
from xlreg.spelling import option_text

Finder = Callable[[Book, Asked], Selection]
OTHER_MODELS = {*IMPLIED_BY, "model", "transform", "through", "weights", "replicates"}  # options that ask for one


def finding_trials(find: Finder) -> Finder:
    """Take a column for the trials where that is beyond doubt, and offer it where it is only possible."""

    def with_trials(book: Book, asked: Asked) -> Selection:
        plain = find(book, asked)
        if asked.keys() & OTHER_MODELS or not (name := _headed_as_trials(plain, asked)):
            return plain
        try:
            shares = find(book, {**asked, "trials": name})
            data, *others = shares.read()
        except XlregError:
            return plain
        if others or not (data.y and _could_be_shares(data)):
            return plain
        counts = f"{quoted(data.y.name)} counts events out of {quoted(name)}"
        if not _are_surely_shares(data):
            return replace(plain, notes=(*plain.notes, f"If {counts}, give {option_text('trials', name)}."))
        note = f"{counts}, so the model is logistic. For a straight line, give {option_text('model', 'linear')}."
        return replace(shares, notes=(*shares.notes, note), asked={"trials": name})

    return with_trials


def _headed_as_trials(plain: Selection, asked: Asked) -> str | None:
    """Return the one such column to which the user gave no other role."""
    x = () if asked.keys() & {"x", "terms"} else plain.x.areas
    y = plain.y.areas if isinstance(plain.y, Range) and "y" not in asked else ()
    names = [name for area in (*plain.x.beside, *x, *y) for name in area.names or () if TRIALS_HEADER.fullmatch(name)]
    return names[0] if len(names) == 1 and not plain.options.stacked else None


def _could_be_shares(data: Dataset) -> bool:
    """Both columns are whole numbers, y is more than a yes or no, and it never passes the trials."""
    assert data.y and data.trials
    events, trials = data.y.values, data.trials.values
    are_counts = not (data.y.levels or data.replicates > 1 or (np.append(events, trials) % 1).any())
    return bool(are_counts and events.min() >= 0 and events.max() > 1 and (events <= trials).all())


def _are_surely_shares(data: Dataset) -> bool:
    """In some row y reaches the trials, and those are no sum of other columns, as a total of sales would be."""
    assert data.y and data.trials
    events, trials = data.y.values, data.trials.values
    others = [each.values for each in data.predictors.values()]
    others += [each.values[data.used] for each in data.spare.values()]
    return bool(((events == trials) & (trials > 0)).any()) and not sources_of(trials, [*others, events])
