"""The text of `start` and `fix`: values for a curve's parameters."""

import math
import re

from xlreg.errors import name_key, quoted
from xlreg.language.tokens import BRACKETED, NUMBER, WORD, Tokens, unbracketed

_SETTING_TOKEN = re.compile(rf"{BRACKETED}|[-+]?(?:\d+,(?=\d))?{NUMBER}|{WORD}|\S")


def parse_settings(text: str | None, option: str) -> dict[str, float]:
    """Return the names and values in `start` or `fix`, such as "K = 0.5; Top = 100"."""
    tokens, settings = Tokens((text or "").replace("−", "-"), option, _SETTING_TOKEN), dict[str, float]()
    while tokens.token:
        name = unbracketed(tokens.token)
        if not re.fullmatch(f"{WORD}|{BRACKETED}", tokens.token):
            tokens.fail('a parameter\'s name was expected, as in "K = 0.5; Top = 100".')
        if name_key(name) in map(name_key, settings):
            tokens.fail(f"{quoted(name)} is given twice.")
        tokens.take()
        tokens.expect("=")
        if re.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}", tokens.token):
            tokens.fail(f"the comma in {tokens.token} could mark thousands or decimals. Write it with no comma.")
        typed = tokens.token.replace(",", ".")  # "K = "&B1 has a decimal comma in much of the world
        if not re.fullmatch(rf"[-+]?{NUMBER}", typed) or math.isinf(float(typed)):
            tokens.fail("a number was expected.")
        settings[name] = float(typed)
        tokens.take()
        tokens.accept_comma()
    return settings
