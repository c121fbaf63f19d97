"""One range in place of an x in several pieces, which Calc cannot hand to a function. See extension/turned_away.py."""

import math
from collections.abc import Sequence
from contextlib import suppress
from itertools import chain
from typing import Any

from xlreg.actions.host import as_rows
from xlreg.cells.area import Range
from xlreg.errors import XlregError
from xlreg.functions import compute
from xlreg.hosts.calc import wire
from xlreg.language.formula import argument_text
from xlreg.language.terms import Factor, terms_source
from xlreg.options import Options
from xlreg.reading.layout import lay_out


def options_to_join(name: str, pieces: Sequence[wire.Sent], span: wire.Sent, others: Sequence[Any]) -> list[str] | None:
    """What to add to the call so that it gives the same figures from `span`, which holds the pieces; else None."""
    x, whole = _range(*pieces), _range(span)
    rest = [_range(each) if isinstance(each, dict) else each for each in others]
    with suppress(XlregError):
        right, names = compute(name, x, *rest), {it.number: it.name for it in lay_out(whole, None, Options()).x}
        named = {each for each in rest if isinstance(each, str)}  # as y or a group, and so no predictor
        chosen = [names[column.number] for column in lay_out(x, None, Options()).x]
        terms = terms_source((Factor(each),) for each in chosen if each not in named)
        for options in (["terms", terms], []):
            with suppress(XlregError):
                if _have_same_figures(compute(name, whole, *rest, *options), right):
                    return [*map(argument_text, options)]
    return None


def _range(*sent: wire.Sent) -> Range:
    return Range(tuple(wire.area_of(each, *each["possible_formats"]) for each in sent))


def _have_same_figures(one: Any, other: Any) -> bool:
    """Sentences may differ, as one about the columns that were passed over does."""
    first, second = ([*chain(*as_rows(result))] for result in (one, other))
    return len(first) == len(second) and all(
        math.isclose(a, b, rel_tol=1e-12) if isinstance(a, float) and isinstance(b, float) else type(a) is type(b)
        for a, b in zip(first, second, strict=True)
    )
