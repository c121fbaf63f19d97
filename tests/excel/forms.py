"""As much of a UserForm as the add-in uses. It follows Microsoft's documentation, and draws nothing."""

import re

from pyopenvba.interpreter._objects import VBAObject, method

from xlreg.actions.form import Field, Form, Page

SHARED = {"tag": "", "visible": True}
PROPERTIES = {
    "Forms.Label.1": {"caption": ""},
    "Forms.TextBox.1": {"text": ""},
    "Forms.ComboBox.1": {"text": "", "matchentry": 1},
    "Forms.ListBox.1": {"listindex": -1, "integralheight": True},
    "Forms.CommandButton.1": {"caption": "", "default": False, "cancel": False},
}


def without_forms(source):
    """The interpreter has neither forms nor events. So a control is told which object has its handlers."""
    for name in re.findall(r"WithEvents (\w+) As MSForms", source):
        source = re.sub(rf"Set {name} = (\w+)", rf'\g<0>: \1.Sink Me, "{name}"', source)
        source = source.replace(f"Private Sub {name}_", f"Public Sub {name}_")
    source = re.sub(r"MSForms\.\w+", "Object", source).replace("New EmptyForm", "Application.NewForm(0)")
    return re.sub(r"Unload (\w+)", r"\1.Discard", source)


class Thing(VBAObject):
    """It has only the properties that it is given."""

    def __init__(self, **properties):
        self.properties = properties

    def vba_get(self, name, args=(), named=None):
        return self.properties[name.lower()] if name.lower() in self.properties else super().vba_get(name, args, named)

    def vba_set(self, name, value, *_, **__):
        assert name.lower() in self.properties, name
        self.properties[name.lower()] = value

    def __getitem__(self, name):
        return self.properties[name]


class Control(Thing):
    def __init__(self, kind):
        super().__init__(**SHARED, **PROPERTIES[kind], font=Thing(bold=False))
        self.kind, self.items = kind.split(".")[1], []

    @method
    def Move(self, left, top, width, height):
        self.frame = left, top, left + width, top + height

    @method
    def AddItem(self, text):
        assert self.kind in ("ComboBox", "ListBox")
        self.items.append(text)

    @method
    def Sink(self, sink, variable):
        self.raise_event = lambda event: sink.vba_call(f"{variable}_{event}")


class Controls(VBAObject):
    def __init__(self):
        self.all = []

    @method
    def Add(self, kind):
        self.all.append(Control(kind))
        return self.all[-1]

    def vba_iterate(self):
        return iter(self.all)


class UserForm(Thing):
    def __init__(self, user):
        super().__init__(
            caption="", width=240.0, insidewidth=228.0, height=180.0, insideheight=151.0, controls=Controls()
        )
        self.user, self.is_shown = user, False

    @method
    def Hide(self):
        self.is_shown = False

    @method
    def Discard(self):
        self.properties = {}

    @method
    def Show(self):
        self.is_shown, controls = True, self["controls"].all
        (listed,) = [each for each in controls if each.kind == "ListBox"] or [None]
        count = len(listed.items) if listed else int(any(each["tag"] == "0" for each in controls))
        on_pages = [[each for each in controls if each["tag"] == str(page)] for page in range(count)]
        always = [each for each in controls if each["tag"] == "-1"]
        *buttons, cancel = (each for each in always if each.kind == "CommandButton")
        assert buttons[0]["default"] and cancel["cancel"]
        pages = [_page(listed.items[at] if listed else "", own) for at, own in enumerate(on_pages)]
        chosen, labels = listed["listindex"] if listed else 0, [each["caption"] for each in buttons]
        filled = self.user.fill(Form(self["caption"], _texts(always), pages, chosen, labels))
        if filled is None:
            return self.Discard()  # by the cross in its corner
        if listed:
            listed.vba_set("ListIndex", filled.page)
            listed.raise_event("Change")
        self._check_layout(controls, always + (on_pages[filled.page] if pages else []))
        for own, texts in zip(on_pages, filled.texts, strict=True):
            for box, text in zip(_boxes(own), texts, strict=True):
                box.vba_set("Text", text)
        if filled.picking is None:
            buttons[filled.button].raise_event("Click")
        else:
            controls[controls.index(_boxes(on_pages[filled.page])[filled.picking]) + 1].raise_event("Click")
        assert not self.is_shown

    def _check_layout(self, controls, in_view):
        """Just these show, inside the form, and none over another."""
        assert {id(each) for each in controls if each["visible"]} == set(map(id, in_view))
        for at, (left, top, right, bottom) in enumerate(frames := [each.frame for each in in_view]):
            assert right <= self["width"] - 12 and bottom <= self["height"] - 29 and self["height"] < 540
            for other in frames[:at]:
                assert min(right - other[0], other[2] - left, bottom - other[1], other[3] - top) < 0.01


def _boxes(controls):
    return [each for each in controls if "text" in each.properties]


def _texts(controls):
    return " ".join(each["caption"] for each in controls if each.kind == "Label" and not each["font"]["bold"])


def _page(title, controls):
    labels = [each["caption"] for each in controls if each["font"]["bold"]]
    boxes = zip(labels, _boxes(controls), strict=True)
    fields = [Field("", "", suggestions=box.items, value=box["text"], label=label) for label, box in boxes]
    return Page(title, fields, _texts(controls))
