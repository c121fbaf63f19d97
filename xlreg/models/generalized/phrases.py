"""A probability or a count is put into words."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from xlreg.wording import number

SCALES = (100, 1_000, 10_000, 100_000, 1_000_000)


class Phrases(NamedTuple):
    quantity: str  # what is predicted, as a title
    link: str  # what the terms add up to
    opening: str  # the first sentence, which says what counts
    amounts: Callable[[Sequence[float]], list[str]]  # all on one scale, so that they can be compared
    stated: Callable[[str], str]  # an amount, as a clause
    observed: str = ""  # what the residuals' table shows, if it is not y itself
    none: str = "has no events"  # of a level whose rows are all alike
    all: str = "has only events"


def in_hundreds(probabilities: Sequence[float]) -> list[str]:
    """Write chances as in "3 in 100", or in 1,000 or more where that would hide how two of them differ."""
    furthest = max(min(each, 1 - each) for each in probabilities)
    is_apart = max(probabilities) - min(probabilities) > 0.1
    scale = next((scale for scale in SCALES if is_apart or furthest * scale >= 2.5), SCALES[-1])

    def amount(probability: float) -> str:
        count = round(probability * scale)
        if 0 < probability < 1 and count in (0, scale):
            return f"over {scale - 1:,} in {scale:,}" if count else f"under 1 in {scale:,}"
        return f"{count:,} in {scale:,}"

    return list(map(amount, probabilities))


def per_exposure(rates: Sequence[float], exposure: str | None) -> list[str]:
    if exposure is None:
        return list(map(number, rates))
    if max(rates) >= 0.5:
        return [f"{number(rate)} per unit of {exposure}" for rate in rates]
    scale = next((scale for scale in SCALES if max(rates) * scale >= 1), SCALES[-1])
    return [f"{number(rate * scale)} per {scale:,} {exposure}" for rate in rates]


def total_text(total: float) -> str:
    """Weights can make a sum of counts fractional."""
    return f"{total:,.0f}" if total % 1 == 0 else number(total)
