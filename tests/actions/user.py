"""A user who answers forms from a list of replies. The stand-ins for each spreadsheet share this one."""

from collections import deque

from xlreg.actions.form import MORE, Filled

OK, CANCEL = {}, None


def more(**options):
    """The replies that set these options, and come back to the first dialog."""
    return MORE, options


class User:
    """A reply is a button's label, or else what to type in some boxes before pressing OK.

    A box goes by its name or its label. The key "page" has part of a page's title, "press" another button than OK, and
    "pick" the box whose Pick button is pressed. With no reply left, the user reads the message and presses Cancel.
    """

    def __init__(self, replies=()):
        self.replies, self.forms, self.refusal = deque(replies), [], ""

    def fill(self, form):
        self.forms.append(form)
        if not self.replies:
            self.refusal = form.message or "A dialog came that was not expected."
            return None
        if (reply := self.replies.popleft()) is CANCEL:
            return None
        typed = {"press": reply} if isinstance(reply, str) else dict(reply)
        title, pressed, picked = typed.pop("page", None), typed.pop("press", form.buttons[0]), typed.pop("pick", None)
        page = next(at for at, page in enumerate(form.pages) if title in page.title) if title else form.chosen
        texts = [[field.value for field in each.fields] for each in form.pages]
        for key, text in typed.items():
            on, at = _box(form, page, key)
            texts[on][at] = text
        if picked:
            page, at = _box(form, page, picked)
            return Filled(page, texts, picking=at)
        return Filled(page, texts, button=list(form.buttons).index(pressed))

    def shown(self, number=0):
        """What the boxes in view held in that form."""
        form = self.forms[number]
        return [field.value for field in form.pages[form.chosen].fields]


def _box(form, in_view, key):
    for on in range(len(form.pages)) if form.title == MORE else [in_view]:
        for at, field in enumerate(form.pages[on].fields):
            if key in (field.name, field.label, field.label.lower()) or field.label.endswith(f"({key})"):
                return on, at
    raise KeyError(key)
