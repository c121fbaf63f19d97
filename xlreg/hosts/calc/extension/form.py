"""The one dialog of Report and of Insert formula, made from the fields that the action sends.

The first section, with y and x, is always in sight. The others, which nobody has to fill in, share the space below.
"""

# mypy: allow-subclassing-any

from __future__ import annotations

from functools import partial
from typing import Any, Callable, Sequence

from com.sun.star.sheet import XRangeSelectionListener
from unohelper import Base

from . import dialogs
from .addresses import address_of, box_of, boxes_in, text_of
from .dialogs import LINE, MARGIN, ROW, Dialog, On
from .engine import EngineError
from .office import ENGINE, logged, properties, soon
from .workbook import Workbook

WIDTH, SECTIONS, LABEL, PICK = 300, 78, 44, 30
LETTERS = 78  # that surely fit on a line

Field = Any  # a dict of the fields of xlreg.actions.form.Field


class Form(Base, XRangeSelectionListener):
    def __init__(
        self, document: Any, title: str, fields: Sequence[Field], notes: Sequence[str], then: Callable[[Any], None]
    ) -> None:
        """`then` gets the answers, or None after Cancel."""
        self._document, self._then, self._workbook = document, then, Workbook(document)
        self._controller = document.getCurrentController()
        self._home = self._controller.getActiveSheet().getRangeAddress().Sheet
        self._fields = {field["name"]: field for field in fields}
        self._boxes: dict[str, Any] = {}  # the control of each field
        self._picking = ""  # the field whose cells the user has left the dialog to pick
        self._proposed = {field["name"]: self._text(field["value"]) for field in fields}
        self.typed: dict[str, str] = {}
        self._dialog = Dialog(document, title, WIDTH + 2 * MARGIN)
        self._lay_out(fields, notes)

    def show(self, typed: dict[str, str]) -> None:
        for name, box in self._boxes.items():
            box.setText(typed.get(name, self._proposed[name]))
        self._run()

    def _lay_out(self, fields: Sequence[Field], notes: Sequence[str]) -> None:
        sections: dict[str, list[Field]] = {}
        for field in fields:
            sections.setdefault(field["section"], []).append(field)
        first, *others = sections
        top = self._add_fields(sections[first], MARGIN, MARGIN, 0)
        if notes:
            height = LINE * sum(len(note) // LETTERS + 1 for note in notes)
            self._dialog.add(
                "FixedText", MARGIN, top, WIDTH, height, Label="\n".join(notes), MultiLine=True, NoLabel=True
            )
            top += height + 4
        if others:
            self._dialog.add("FixedLine", MARGIN, top, WIDTH, LINE, Label="Options, none of which is needed")
            top += LINE + 4
            height = ROW * max(len(sections[name]) for name in others)
            listed = self._dialog.add("ListBox", MARGIN, top, SECTIONS, height - 3, StringItemList=tuple(others))
            listed.addItemListener(On(lambda: setattr(self._dialog.model, "Step", listed.getSelectedItemPos() + 1)))
            for page, name in enumerate(others, 1):
                self._add_fields(sections[name], SECTIONS + 2 * MARGIN, top, page)
            top += height
        lines = 2 if any(field["help"] for field in fields) else 0
        self._help = self._dialog.add("FixedText", MARGIN, top, WIDTH, lines * LINE, MultiLine=True, NoLabel=True)
        self._dialog.model.Step = 1
        self._dialog.finish(top + lines * LINE)
        if others:
            listed.selectItemPos(0, True)

    def _add_fields(self, fields: Sequence[Field], left: int, top: int, page: int) -> int:
        """On page 0 they are always in sight. Gives the height at which they end."""
        add, right = partial(self._dialog.add, Step=page), MARGIN + WIDTH
        for field in fields:
            name, width = field["name"], right - left - LABEL - PICK - 4
            add("FixedText", left, top + 2, LABEL, LINE, Label=name)
            if field["suggestions"]:
                listing = {"StringItemList": tuple(field["suggestions"]), "Dropdown": True, "LineCount": 12}
                box = add("ComboBox", left + LABEL, top, width, 13, HelpText=field["help"], **listing)
            else:
                box = add("Edit", left + LABEL, top, width, 13, HelpText=field["help"])
            box.addFocusListener(On(partial(self._explain, name), partial(self._follow, name)))
            if field["takes_cells"]:
                button = add("Button", right - PICK, top, PICK, 13, Label="Pick", HelpText=f"Pick the cells for {name}")
                button.addActionListener(On(partial(self._leave_to_pick, name)))
            self._boxes[name] = box
            top += ROW
        return top

    def _explain(self, name: str) -> None:
        self._help.setText(self._fields[name]["help"] and f"{name}: {self._fields[name]['help']}")

    def _run(self) -> None:
        self._picking = ""
        while is_ok := self._dialog.run():
            self.typed = {name: box.getText() for name, box in self._boxes.items()}
            answers = {name: self._answer(name, text) for name, text in self.typed.items()}
            if not any(self._fields[name].get("only_cells") and isinstance(it, str) for name, it in answers.items()):
                break
            dialogs.warn(self._document, "Type the address of a cell, such as F2, or press Pick.")
        if self._picking:
            self._controller.addRangeSelectionListener(self)
            title = f"Drag over the cells for {self._picking}"
            self._controller.startRangeSelection(properties(Title=title, CloseOnMouseRelease=True))
        else:
            self._dialog.dispose()
            self._then(answers if is_ok else None)

    def _answer(self, name: str, text: str) -> Any:
        field = self._fields[name]
        boxes = field["takes_cells"] and boxes_in(self._workbook, text, self._home, not field.get("only_cells"))
        return [address_of(self._workbook, self._workbook.trimmed(box)) for box in boxes] if boxes else text

    def _text(self, answer: Any) -> str:
        if isinstance(answer, str):
            return answer
        return text_of(self._workbook, [box_of(self._workbook, cells) for cells in answer], self._home)

    def _follow(self, name: str) -> None:
        """With another y, x becomes the table's other columns, unless the user has set it."""
        if name != "y" or "x" not in self._boxes or self._boxes["x"].getText() != self._proposed["x"]:
            return
        y, table = (
            self._answer("y", self._boxes["y"].getText()),
            [*self._fields["x"]["value"], *self._fields["y"]["value"]],
        )
        if isinstance(y, list) and self._proposed["x"] and self._boxes["y"].getText() != self._proposed["y"]:
            try:
                x = self._text(ENGINE.ask("x beside", y[0], table))
            except EngineError:
                return  # OK will say so
            self._proposed.update(x=x, y=self._boxes["y"].getText())
            self._boxes["x"].setText(x)

    # Picking cells. The dialog would keep the mouse from the sheet, so it is closed meanwhile.

    def _leave_to_pick(self, name: str) -> None:
        self._picking = name
        self._boxes[name].setFocus()  # so that afterwards Enter means OK
        self._dialog.leave()

    @logged()
    def done(self, event: Any) -> None:
        if boxes := boxes_in(self._workbook, event.RangeDescriptor, self._home):
            self._boxes[self._picking].setText(text_of(self._workbook, boxes, self._home))
            self._follow(self._picking)
        self.aborted(event)

    def aborted(self, _event: Any) -> None:
        self._controller.removeRangeSelectionListener(self)
        soon(self._come_back)()

    def _come_back(self) -> None:
        self._controller.setActiveSheet(self._workbook.sheets[self._home])
        self._run()

    def disposing(self, _event: Any) -> None:
        pass
