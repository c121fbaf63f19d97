"""The dialogs of Excel and Calc cannot lay themselves out, so each control of a form is given its place here.

Sizes are in a dialog's own units, of which a letter is about 4 wide and 8 high.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from textwrap import wrap

from xlreg.actions.form import Filled, Form, Page
from xlreg.actions.steps import Question, Steps

MARGIN, GAP, LETTER, LINE, BOX, BUTTON, PICK = 8, 4, 4, 9, 14, 52, 30
WIDE, NARROW = 400, 290  # with a list of pages, and without
LIST_WIDTH, LISTED_AT_ONCE, NOTE_LINES = 180, 16, 12
EVERY_PAGE = -1


@dataclass(frozen=True)
class Control:
    kind: str  # text, label, box, list, button, default or cancel; the last two are the buttons for Enter and Esc
    left: int
    top: int
    width: int
    height: int
    text: str = ""
    page: int = EVERY_PAGE  # it shows only while the list is on this page
    items: Sequence[str] = ()


class Window(Question[tuple[int, int, list[str]]]):
    """The reply is the place of the pressed button among the controls, the page in view, and the text of each box."""

    title: str
    width: int
    height: int
    chosen: int
    controls: Sequence[Control]


def in_a_window(form: Form) -> Steps[Filled]:
    window = _laid_out(form)
    place, page, typed = yield from window
    boxes = iter(typed)
    texts = [[next(boxes) for _ in each.fields] for each in form.pages]
    kinds = [control.kind for control in window.controls[:place] if control.page == window.controls[place].page]
    if window.controls[place].page == EVERY_PAGE:
        return Filled(page, texts, button=kinds.count("default") + kinds.count("button"))
    return Filled(page, texts, picking=kinds.count("box") - 1)


def _laid_out(form: Form) -> Window:
    width = WIDE if len(form.pages) > 1 else NARROW
    controls = _text(form.message, MARGIN, MARGIN, width)
    left, top = MARGIN, _below(controls, MARGIN)
    titles = [page.title for page in form.pages]
    if len(titles) > 1:
        list_width = min(LETTER * max(map(len, titles)) + 2 * MARGIN, LIST_WIDTH)
        list_height = (LINE + 1) * min(len(titles), LISTED_AT_ONCE) + GAP
        controls.append(Control("list", left, top, list_width, list_height, items=titles))
        left += list_width + MARGIN
    for number, page in enumerate(form.pages):
        controls += _page(page, number, left, top, MARGIN + width - left)
    controls += _buttons(form.buttons, _below(controls, top) + GAP, width)
    return Window(form.title, width + 2 * MARGIN, _below(controls, top) + GAP, form.chosen, controls)


def _page(page: Page, number: int, left: int, top: int, width: int) -> list[Control]:
    controls: list[Control] = []
    box_width = width - PICK - GAP
    for field in page.fields:
        controls.append(Control("label", left, top, width, LINE, field.label, number))
        top += LINE + 1
        controls.append(Control("box", left, top, box_width, BOX, field.value, number, field.suggestions))
        if field.takes_cells:
            controls.append(Control("button", left + box_width + GAP, top, PICK, BOX, "Pick", number))
        controls += _text(field.help, left, top + BOX + 1, width, number)
        top = _below(controls, top)
    return controls + _text(page.note, left, top, width, number)


def _buttons(labels: Sequence[str], top: int, width: int) -> list[Control]:
    """The buttons stand in a row at the right or, if they are too long for that, one under another."""
    buttons = [("default", labels[0]), *(("button", label) for label in labels[1:]), ("cancel", "Cancel")]
    each = max(BUTTON, LETTER * max(map(len, labels)) + MARGIN)
    left = MARGIN + width - len(buttons) * (each + GAP) + GAP
    if left < MARGIN:
        return [
            Control(kind, MARGIN, top + at * (BOX + GAP), width, BOX, label) for at, (kind, label) in enumerate(buttons)
        ]
    return [Control(kind, left + at * (each + GAP), top, each, BOX, label) for at, (kind, label) in enumerate(buttons)]


def _text(text: str, left: int, top: int, width: int, page: int = EVERY_PAGE) -> list[Control]:
    lines = [line for paragraph in text.splitlines() for line in wrap(paragraph, width // LETTER) or [""]]
    if len(lines) > NOTE_LINES:  # the buttons must stay on the screen
        lines, text = lines[:NOTE_LINES], "\n".join(lines[:NOTE_LINES]) + " ..."
    return [Control("text", left, top, width, LINE * len(lines), text, page)] if lines else []


def _below(controls: Sequence[Control], top: int) -> int:
    return max((control.top + control.height + GAP for control in controls), default=top)
