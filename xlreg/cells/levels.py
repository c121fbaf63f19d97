"""Several spellings may be one level of a category, and the levels have a natural order."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

from xlreg.cells import vocabulary

_GENOTYPE = vocabulary.Words(r"(?:([a-z]\d?)[/ ]?\1[ ;]?)+")  # letters in pairs, such as Aa or AaBb
_NUMBER = re.compile(r"-?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?")


def level_key(text: str) -> str:
    """Return the text without its case, its spacing, a last full stop, or the width of its letters."""
    return _plain(text).casefold()


def level_keys(texts: Sequence[str]) -> list[str]:
    """Return what the spellings of one level share. In a code, such as Co, CO or Aa, the case has a meaning."""
    joined = "\0".join(texts) + "\0"  # one look at them all spares a call for each
    are_plain = joined.isascii() and not any(sign in joined for sign in (".\0", "  ", "\n", "\t", "\r"))
    plain = texts if are_plain else list(map(_plain, texts))
    keys = list(map(str.casefold, plain))
    if len(keys) < 50 and vocabulary.SAME_ANSWERS.keys() >= set(keys):
        return [vocabulary.SAME_ANSWERS[key] for key in keys]
    if len(distinct := set(keys)) == len(keys):
        return keys
    # UK and uk are one word, typed twice. Co and mW are written so on purpose.
    mixed = {key for text, key in zip(plain, keys, strict=True) if len(key) == 2 and text not in (key, key.upper())}

    def is_code(key: str) -> bool:
        is_short = key in mixed or (len(key) <= 2 and len(distinct) == 1)  # A and a alone can only be two levels
        if is_short and key.isalpha():
            return key not in vocabulary.YES and key not in vocabulary.NO
        return bool(len(key) < 50 and _GENOTYPE.fullmatch(key))

    return [text if is_code(key) else key for text, key in zip(plain, keys, strict=True)]


def places_among(levels: Sequence[str], texts: Sequence[str]) -> list[float]:
    """Return the position of the level that each text spells, or NaN. Codes that differ only in case stay apart."""
    keys, uses = level_keys([*levels, *texts]), Counter(map(level_key, levels))
    known = {level_key(level): code for code, level in enumerate(levels) if uses[level_key(level)] == 1}
    exact = {key: code for code, key in enumerate(keys[: len(levels)])}
    return [exact.get(key, known.get(level_key(key), math.nan)) for key in keys[len(levels) :]]


def _plain(text: str) -> str:
    narrow = text if text.isascii() else unicodedata.normalize("NFKC", text)
    return " ".join(narrow.split()).removesuffix(".")


def is_level_among(words: Sequence[str], mark: str) -> bool:
    """Tell whether a missing mark is one more of these codes: NA beside EU, Na beside Cl, or - beside +."""
    if mark == "NA":
        if not vocabulary.REGIONS.isdisjoint(words):
            return True
        are_answers = all(word.lower() in vocabulary.YES | vocabulary.NO or _GENOTYPE.fullmatch(word) for word in words)
        are_capitals = all(re.fullmatch("[A-Z]{2,5}", word) for word in words)
        return are_capitals and not are_answers and any(len(word) == 2 for word in words)
    if mark in ("Na", "Nan"):
        return all(word.istitle() and word.lower() not in vocabulary.YES | vocabulary.NO for word in words)
    return mark in ("-", "–") and "+" in words


def likely_event(values: Sequence[str]) -> int:
    """The value of y that counts is a word for yes, else the one that is no negation, else the later."""
    first, second = map(level_key, values)
    if (first in vocabulary.YES) != (second in vocabulary.YES):
        return int(second in vocabulary.YES)
    return int(_negates(first, second) or not _negates(second, first))


def _negates(value: str, other: str) -> bool:
    """Tell whether a value is a negation, as No, Not fraud and Unpaid are beside Churned, Fraud and Paid."""
    letters, others = (re.sub(r"[\W_]", "", text) for text in (value, other))
    has_prefix = any(letters == prefix + others for prefix in vocabulary.NEGATING_PREFIXES)
    return has_prefix or value in vocabulary.NO or bool(vocabulary.NEGATION.fullmatch(value.replace("_", " ")))


def plain_order(levels: Sequence[str]) -> list[str]:
    """Order ratings from the lowest up, if each has its own step of a known scale, or they are numbered in turn."""
    keys = {level: level_key(level.replace("_", " ")) for level in levels}
    scales = [
        {word: float(at) for at, step in enumerate(scale.split(", ")) for word in step.split("/")}
        for scale in vocabulary.RATING_SCALES
    ]
    numbers = {key: float(found[0]) for key in keys.values() if (found := _NUMBER.match(key))}
    if numbers and max(numbers.values()) - min(numbers.values()) == len(levels) - 1:  # unlike 3 days and 1 week
        scales.insert(0, numbers)
    for steps in scales:
        if len({steps[key] for key in keys.values() if key in steps}) == len(levels):
            return sorted(levels, key=lambda level: steps[keys[level]])
    return []


def sorted_positions(levels: Sequence[str]) -> list[int]:
    """Months and days sort by the calendar. Otherwise numbers sort by size, and then text as in a dictionary."""
    for calendar in (vocabulary.MONTHS, vocabulary.WEEKDAYS):
        if all(level_key(level) in calendar for level in levels):
            return sorted(range(len(levels)), key=lambda at: calendar[level_key(levels[at])])
    return sorted(range(len(levels)), key=lambda at: _dictionary_key(levels[at]))


def _dictionary_key(level: str) -> tuple[float, str, str, str]:
    size = float(level) if len(level) < 100 and _NUMBER.fullmatch(level) else math.inf
    key = unicodedata.normalize("NFKD", level.casefold())
    bare = key if key.isascii() else "".join(letter for letter in key if not unicodedata.combining(letter))
    return size, bare, key, level.swapcase()
