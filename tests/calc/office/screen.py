"""The mouse, the keyboard and the screen of an office. Controls are found as a screen reader finds them."""

import os
import re
import subprocess
import time
from contextlib import suppress
from pathlib import Path

from com.sun.star.accessibility import AccessibleRole, AccessibleStateType
from com.sun.star.uno import Exception as UnoError
from PIL import ImageGrab

from tests.calc.office.driver import until
from tests.needs import program

PICTURES = Path.home() / "screenshots"  # to look at after a run


class Screen:
    def __init__(self, office):
        self.office, self._toolkit = office, office.service("awt.Toolkit")

    def _xdotool(self, *arguments):
        environment = os.environ | {"DISPLAY": self.office.display}
        run = subprocess.run(
            [program("xdotool"), *map(str, arguments)], env=environment, capture_output=True, text=True
        )
        return run.stdout.strip()

    def _title(self):
        return self._xdotool("getactivewindow", "getwindowname")

    def _active_window(self):
        """For a moment there is none, while one window gives way to another."""
        return until(lambda: self._toolkit.ActiveTopWindow).AccessibleContext

    def window_frame(self):
        """Of the window that has the keyboard."""
        window = self._active_window()
        corner, size = window.LocationOnScreen, window.Size
        return corner.X, corner.Y, corner.X + size.Width, corner.Y + size.Height

    def key(self, *keys):
        self._xdotool("key", *keys)

    def type(self, text):
        self._xdotool("type", "--delay", 40, "--", text)

    def click(self, x, y):
        self._xdotool("mousemove", x, y, "click", 1)

    def drag(self, start, end):
        self._xdotool("mousemove", *start, "mousedown", 1, "sleep", 0.1, "mousemove", *end, "sleep", 0.2, "mouseup", 1)

    def wait_for(self, title):
        """Until the window with that in its title has the keyboard."""
        with suppress(AssertionError):
            until(lambda: title in self._title(), 20)
        assert title in self._title(), self.texts()
        self.office.rest()

    def maximize(self, book):
        self.wait_for(book.document.Title)
        self._xdotool("getactivewindow", "windowmove", 0, 0, "windowsize", "100%", "97%")
        window = book.document.CurrentController.Frame.ContainerWindow
        until(lambda: window.PosSize.Width >= 1200)

    def command(self, book, command):
        """As the menu gives it. It returns at once, as the command may open a dialog."""
        self.wait_for(book.document.Title)
        job = self.office.context.ServiceManager.createInstance("org.xlreg.Commands")
        return self.office.later(lambda: job.trigger(command))

    def _parts(self, context=None):
        """Of the window that has the keyboard."""
        context = context or self._active_window()
        yield context
        if context.AccessibleRole not in (AccessibleRole.TABLE, AccessibleRole.MENU_BAR):
            for index in range(context.AccessibleChildCount):
                yield from self._parts(context.getAccessibleChild(index).AccessibleContext)

    def texts(self):
        try:
            return [part.Text for part in self._parts() if hasattr(part, "Text") and part.Text]
        except (AttributeError, UnoError):  # one window is giving way to another
            return []

    def fields(self):
        """Each box in view, by the label before it. y and x go by those letters."""
        found, label = {}, None
        for part in filter(_is_showing, self._parts()):
            if part.AccessibleRole == AccessibleRole.LABEL:
                label = re.sub(r".*\((.)\)$", r"\1", part.Text)
            elif part.AccessibleRole == AccessibleRole.TEXT:
                found[label] = part
        return found

    def set_options(self, section, **typed):
        title = self._title()
        self.press("More options")
        self.wait_for("More options")
        self.press(section)
        for name, text in typed.items():
            until(lambda: name in self.fields())  # noqa: B023
            self.fill(name, text)
        self.picture("more-options")
        self.key("Return")
        self.wait_for(title)

    def fill(self, name, text):
        self.click(*middle(self.fields()[name]))
        self.key("ctrl+a")
        self.type(text)
        until(lambda: self.fields()[name].Text == text)

    def press(self, name, number=0):
        self.click(
            *middle([part for part in filter(_is_showing, self._parts()) if part.AccessibleName == name][number])
        )

    def pick(self, number, book, first, last):
        """With that one of the dialog's Pick buttons."""
        title = self._title()
        self.press("Pick", number)
        self.wait_for("Drag over")
        self.drag(self.cell(book, first), self.cell(book, last))
        self.wait_for(title)

    def message(self):
        self.wait_for("xlreg")
        return " ".join(until(self.texts))  # a window has its title a moment before its text can be read

    def finish(self, done, key="Return"):
        self.key(key)
        assert done.wait(60), self.texts()

    def until_said(self, words):
        until(lambda: words in " ".join(self.texts()))

    def until_filled(self, book, address, is_filled=True):
        until(lambda: bool(book[address].Formula) == is_filled)
        self.office.rest()

    def until_in_view(self, book, sheet):
        until(lambda: book.document.CurrentController.ActiveSheet.Name == sheet, 60)
        self.office.rest()

    def cell(self, book, address):
        """Where it is on the screen."""
        window = book.document.CurrentController.Frame.ContainerWindow.AccessibleContext
        grid = next(part for part in self._parts(window) if part.AccessibleRole == AccessibleRole.TABLE)
        place = book[address].CellAddress
        return middle(grid.getAccessibleCellAt(place.Row, place.Column).AccessibleContext)

    def picture(self, name):
        self.office.rest()
        PICTURES.mkdir(exist_ok=True)
        image, before = ImageGrab.grab(xdisplay=self.office.display), None
        for _ in range(8):  # until Calc has finished drawing, but a cursor may blink for ever
            time.sleep(0.7)
            image, before = ImageGrab.grab(xdisplay=self.office.display), image
            if image == before:
                break
        image.save(PICTURES / f"{name}.png")
        return image


def middle(part):
    corner, size = part.LocationOnScreen, part.Size
    return corner.X + size.Width // 2, corner.Y + size.Height // 2


def _is_showing(part):
    states = part.AccessibleStateSet  # a number from LibreOffice 7.5 on
    return (
        states & AccessibleStateType.SHOWING
        if isinstance(states, int)
        else states.contains(AccessibleStateType.SHOWING)
    )
