"""Numbers and lists are written in one way in every sentence."""

import math
import re
from collections.abc import Iterable

LONGEST_NAME = 60  # in a title


def number(value: float, digits: int = 3) -> str:
    """Write so many significant digits, but no exponent at everyday sizes."""
    if not math.isfinite(value):
        return "undefined" if math.isnan(value) else "infinite"
    return f"{value:,.0f}" if 10 ** (digits - 1) <= abs(value) < 1e9 else f"{value:.{digits}g}"


def earned_digits(value: float, width: float, most: int = 6) -> int:
    """Return three significant digits, or as many more as it takes to show an interval of this width."""
    return min(most, max(3, int(math.log10(abs(value) / width) + 2.5))) if 0 < width < abs(value) < math.inf else 3


def percent(share: float, digits: int = 3) -> str:
    """A share below 1 is never rounded up to 100%."""
    return "over 99.9%" if 0.999 < share < 1 else f"{number(100 * share, max(digits, 3) if share > 0.99 else digits)}%"


def ratio_text(ratio: float) -> str:
    """A ratio has two digits, and more as it nears 1, so that its distance from 1 still shows."""
    gap = abs(ratio - 1)
    if not 0 < gap < 1:
        return number(ratio, 2)
    return number(ratio, 2) if ratio < 0.1 else f"{ratio:.{2 if gap >= 0.05 else 3 if gap >= 0.005 else 4}f}"


def level_text(level: float) -> str:
    return f"{100 * level:.10g}%"


def interval_text(level: float, lower: str, upper: str) -> str:
    return f"{level_text(level)} interval {lower} to {upper}"


def p_text(p: float) -> str:
    return "p < 0.0001" if p < 1e-4 else "p > 0.99" if p > 0.99 else f"p = {number(p, 2)}"


def counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def capitalized(text: str) -> str:
    """Unlike `str.capitalize`, it leaves the rest of a user's name as it was typed."""
    return text[:1].upper() + text[1:]


def shortened(text: str, most: int = LONGEST_NAME) -> str:
    """A number is kept whole or not at all, since its first digits would read as another number."""
    if len(text) <= most:
        return text
    numbers = (found for found in re.finditer(r"\d(?:[.,]?\d)*", text[: most + 2]) if found.end() >= most)
    return text[: next((found.start() for found in numbers), most - 1) or most - 1] + "…"


def notes(*parts: str) -> str:
    return "; ".join(filter(None, parts))


def joined(names: Iterable[str], most: int = 5) -> str:
    """Join names as in "a, b and c"."""
    texts = list(names)
    if len(texts) > most + 1:
        texts[most:] = [f"{len(texts) - most:,} more"]
    return " and ".join(filter(None, [", ".join(texts[:-1]), *texts[-1:]]))
