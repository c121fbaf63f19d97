"""Advice names an option as the page's form labels it."""

from xlreg.actions.form import label_for
from xlreg.spelling import Setting

ONLY_IN_THE_COMMAND = ("into", "output")


def in_a_form(name: str, value: Setting) -> str:
    """Spell an option as a form shows it, such as Errors “HC3”."""
    if name in ONLY_IN_THE_COMMAND:
        return f"the xlreg command's option “{name}”"
    label = label_for(name)
    return label if value is None else f"{label} “{value if isinstance(value, str) else str(value).upper()}”"
