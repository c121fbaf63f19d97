"""A report's outcome is printed as text for a terminal, or as JSON for another program."""

import json
import os
from collections.abc import Sequence

from xlreg.errors import NA, Choice
from xlreg.files.request import Answer, Outcome
from xlreg.hosts.cli.command_text import flag, on_the_command_line

_NAMES_SHOWN, _CONVERSIONS_SHOWN, _ROWS_SHOWN = 12, 5, 24  # 24 is two years of a monthly forecast


def described(outcome: Outcome) -> str:
    """Say what was taken, what was found, and where the report went."""
    left_out = "".join(f"; {len(rows):,} left out ({reason})" for reason, rows in outcome.left_out.items())
    y = outcome.y or ""
    responses = [y] if y in outcome.addresses else y.split("; ")
    lines = [
        f"y: {_named(outcome, responses)}",
        f"x: {_named(outcome, outcome.x) or 'none'}",
        f"Rows: {outcome.rows_used:,} used{left_out}",
        *_first([f"Converted: {text}" for text in outcome.converted], _CONVERSIONS_SHOWN),
        *outcome.notes,
        *([f"Dropped, as the other terms determine them: {', '.join(outcome.dropped)}"] if outcome.dropped else []),
        outcome.headline,
        ", ".join(f"{label} {_shown(value)}" for label, value in outcome.figures.items()),
        *outcome.sentences,
        *(line for table in outcome.intervals for line in _answered(table)),
        f"Checks: {outcome.worst_check}. {outcome.finding}".strip(),
        *offered(outcome.choices),
        *(line for answer in outcome.answers.values() for line in _answered(answer)),
        f"Report: {outcome.output}, sheet {outcome.sheet}" if outcome.output else "Dry run: no file was written.",
    ]
    return "\n  ".join(map(printable, [str(outcome.input), *filter(None, lines)]))


def offered(choices: Sequence[Choice]) -> list[str]:
    """Spell each cure as flags to paste."""
    flags = [" ".join(on_the_command_line(*pair) for pair in choice.options.items()) for choice in choices]
    return [printable(f"{choice.label}:  {text}") for choice, text in zip(choices, flags, strict=True)]


def _flags(choice: Choice) -> list[str]:
    """Spell a choice as the words of a command, which need no quotes."""
    words = []
    for name, value in choice.options.items():
        words += [f"{flag(name)}={value}"] if str(value).startswith("-") else [flag(name), str(value)]
    return words


def json_line(outcome: Outcome) -> str:
    line = {name: value for name, value in vars(outcome).items() if name not in ("answers", "intervals")}
    line["choices"] = [{"label": choice.label, "flags": _flags(choice)} for choice in outcome.choices]
    answers = {key: answer.rows for key, answer in outcome.answers.items()}
    notes = {"notes": [*outcome.notes, *(note for answer in outcome.answers.values() for note in answer.notes)]}
    return json.dumps(line | answers | notes, allow_nan=False, default=os.fspath)


def printable(text: str) -> str:
    """A name from a file must not steer the terminal."""
    return text if text.isprintable() else "".join(letter if letter.isprintable() else " " for letter in text)


def _named(outcome: Outcome, names: Sequence[str]) -> str:
    return ", ".join(
        _first([f"{name} ({at})" if (at := outcome.addresses.get(name)) else name for name in names], _NAMES_SHOWN)
    )


def _first(texts: list[str], most: int) -> list[str]:
    return texts if len(texts) <= most else [*texts[:most], f"and {len(texts) - most:,} more"]


def _answered(answer: Answer) -> list[str]:
    """Lay out a small table. A batch's parent process prints it, and must not wait for numpy."""
    shown = answer.rows[:_ROWS_SHOWN]
    columns = [[label, *(_shown(row[label]) for row in shown)] for label in next(iter(shown), ())]
    columns = [[text.ljust(max(map(len, column))) for text in column] for column in columns if any(column[1:])]
    more = [f"and {len(answer.rows) - len(shown):,} more"] if len(answer.rows) > len(shown) else []
    lines = [*("  ".join(row).rstrip() for row in zip(*columns, strict=True)), *more, *answer.notes]
    return [f"{answer.title}:", *(f"  {line}" for line in lines)]


def _shown(value: float | str | None) -> str:
    return f"{value:.6g}" if isinstance(value, float) else str(NA if value is None else value)
