"""Formulas and advice are spelt for Calc with semicolons, which it takes in every language."""

import re

from xlreg.spelling import Setting, in_a_formula

_TEXT = r'"(?:[^"]|"")*"'
_SHEET = r"(?:'(?:[^']|'')+'|[^\W\d][\w.]*)!"
_TOKEN = re.compile(rf"{_TEXT}|{_SHEET}|\[(?:[^\[\]]|\[[^\[\]]*\])*\]|[\w.]*\(|[)}}{{;]|, *")
_CALL_IN_PROSE = re.compile(rf"REG\.\w+\((?:{_TEXT}|\{{[^{{}}]*\}}|\([^()]*\)|[^()\"])*\)")


def in_calc(name: str, value: Setting) -> str:
    return in_a_formula(name, value, ";")


def calc_formula(formula: str) -> str:
    """Translate from the form that an xlsx file holds to the one that Calc's interface takes."""
    brackets: list[str] = []

    def translated(match: re.Match[str]) -> str:
        token, inside = match[0], brackets[-1] if brackets else ""
        if token[-1] == "!":
            return f"${token[:-1]}." if token[0] == "'" or "." not in token else f"$'{token[:-1]}'."
        if token[-1] in "({":
            brackets.append(token)
        elif token in ")}" and brackets:
            brackets.pop()
        elif token[0] == ",":
            return "~" if inside == "(" else ";"
        return "|" if token == ";" else token

    return _TOKEN.sub(translated, formula)


def with_semicolons(text: str) -> str:
    """Put semicolons in the REG formulas that a sentence shows."""

    def respelt(call: re.Match[str]) -> str:
        return re.sub(rf"{_TEXT}|,", lambda token: ";" if token[0] == "," else token[0], call[0])

    return _CALL_IN_PROSE.sub(respelt, text) if "REG." in text else text
