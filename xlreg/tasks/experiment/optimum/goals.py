"""Goals are read as people type them: "max", a number, or "Yield max; Viscosity 62 to 68; Cost < 5"."""

import math
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from xlreg.errors import XlregError, match_name, name_key, quoted
from xlreg.options.readers import read_number

EXAMPLE = '"Yield max; Viscosity 62 to 68; Cost < 5"'
_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d\d?)?%?"
_AIM = r"(?P<aim>max|min)(?:imum|imi[sz]e)?"
_FORMS = [
    rf"(?P<name>|.*[\s:]){_AIM}",
    rf"(?P<name>|.*?[\s:=])(?:from |between )?(?P<low>{_NUMBER}) (?:to|and) (?P<high>{_NUMBER})",
    rf"(?P<low>{_NUMBER}) ?(?:<=?|≤)(?P<name>.+?)(?:<=?|≤) ?(?P<high>{_NUMBER})",
    rf"(?P<name>.*?)(?:<=?|≤) ?(?P<high>{_NUMBER})",
    rf"(?P<name>.*?)(?:>=?|≥) ?(?P<low>{_NUMBER})",
    rf"(?P<name>|.*?[\s:=])(?:target )?(?P<target>{_NUMBER})",
    rf"{_AIM}\s(?P<name>.+)",
]
LONGEST_GOAL = 300  # characters for one response


class Goal(NamedTuple):
    """A response may have an aim, limits, or both."""

    aim: str | float | None = None  # "max", "min" or a target
    low: float = -math.inf
    high: float = math.inf

    @property
    def has_limits(self) -> bool:
        return math.isfinite(self.low) or math.isfinite(self.high)


def names_in(text: Any) -> list[str]:
    """List the responses that a goal names, as typed."""
    return [name for name, _ in _parts(text) if name]


def read_goals(text: Any, responses: Sequence[str]) -> dict[str, Goal]:
    """The goals are keyed by response. With one response, its name may be left out."""
    goals: dict[str, Goal] = {}
    for typed, new in _parts(text):
        if not typed and len(responses) > 1:
            raise XlregError(f"There are several responses, so goal must name them, as in {EXAMPLE}.")
        name = match_name(typed, responses, "response") if typed else responses[0]
        old = goals.get(name, Goal())
        if old.aim is not None and new.aim is not None:
            raise XlregError(f"goal gives {quoted(name)} two aims. Keep one, and any limits.")
        goals[name] = goal = Goal(
            old.aim if new.aim is None else new.aim, max(old.low, new.low), min(old.high, new.high)
        )
        if goal.low >= goal.high or (isinstance(goal.aim, float) and not goal.low <= goal.aim <= goal.high):
            raise XlregError(f"The goals for {quoted(name)} contradict each other. Write the lower limit first.")
    return goals


def _parts(text: Any) -> list[tuple[str, Goal]]:
    if isinstance(text, str):
        lines = [" ".join(line.split()) for line in re.split(r"[;\n]", text) if line.strip()]
        return list(map(_part, lines or [text]))
    try:
        return [("", Goal(read_number("goal", text)))]
    except XlregError:
        raise _refusal(quoted(text) if isinstance(text, float | int) else "a range") from None


def _part(line: str) -> tuple[str, Goal]:
    matches = (re.fullmatch(form, line, re.IGNORECASE) for form in _FORMS)
    if len(line) > LONGEST_GOAL or not (match := next(filter(None, matches), None)):
        raise _refusal(quoted(line))
    found = match.groupdict()
    numbers = {key: _number(found[key]) for key in ("target", "low", "high") if found.get(key)}
    aim = name_key(found["aim"]) if "aim" in found else numbers.pop("target", None)
    return found["name"].strip(" :="), Goal(aim, **numbers)


def _refusal(found: str) -> XlregError:
    return XlregError(f'goal must be "max", "min" or a number to aim for, or be like {EXAMPLE}, not {found}.')


def _number(text: str) -> float:
    """A spreadsheet stores 5% as 0.05."""
    return float(text[:-1]) / 100 if text.endswith("%") else float(text)
