"""A dialog has a few inputs that are filled in already, one More options, and buttons for a refusal's cures."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import groupby
from typing import TypeAlias

from xlreg.actions.conversation import translated
from xlreg.actions.form import MORE, Filled, Form, Page, Pick, as_typed, form_spelling, label_for, option_fields
from xlreg.actions.open_book import OpenBook
from xlreg.actions.steps import Cancelled, Steps, T
from xlreg.errors import XlregError
from xlreg.finding.picking import listed_names
from xlreg.options.readers import Option

Typed: TypeAlias = dict[str, str]  # the user's choices by name, all as text

FIELDS_ON_A_PAGE = 6  # a laptop's screen has room for no more


def confirm(question: str, verb: str) -> Steps[None]:
    """Cancel ends the action."""
    yield from Form("xlreg", question, buttons=[verb])


def choose(title: str, pages: Sequence[Page], message: str = "") -> Steps[int]:
    return (yield from Form(title, message if len(pages) > 1 else pages[0].title, pages)).page


class Dialog:
    """Each page, such as a task's, is made from what the user has chosen so far, and fills in the rest itself."""

    def __init__(
        self,
        book: OpenBook,
        title: str,
        pages: Mapping[str, Callable[[Typed], Page]],
        options: Mapping[str, Option],
        given: Typed,
        prompt: str = "",
    ) -> None:
        self._book, self._title, self._makers, self._options, self._prompt = book, title, pages, options, prompt
        self._shared = dict(given)  # what holds for every page
        self._own: dict[str, Typed] = {key: {} for key in pages}  # the fields that the user has changed
        self._made: dict[tuple[object, ...], Page] = {}

    def run(self, chosen: str, finish: Callable[[str, Typed], Steps[T]], typed: Typed | None = None) -> Steps[T]:
        """Show the dialog until `finish` takes the page's key and the choices. What it refuses loses nothing typed."""
        self._own[chosen] |= typed or {}
        keys, message = list(self._makers), self._prompt
        while True:
            pages = []
            for key in keys:
                page = yield from self._page(key)
                pages.append(replace(page, note=page.note.replace(message, "")))  # a refusal is shown once
            form = Form(self._title, message, pages, keys.index(chosen), ["OK", MORE] if self._options else ["OK"])
            filled = yield from self._shown(form)
            for key, page, texts in zip(keys, pages, filled.texts, strict=True):
                self._own[key] |= _changed(page, texts)
            chosen, page, message = keys[filled.page], pages[filled.page], self._prompt
            seen = {field.name: text for field, text in zip(page.fields, filled.texts[filled.page], strict=True)}
            if filled.button == 1:
                yield from self._more_options(set(seen))
            elif filled.button == 0 and (surprise := _surprise(seen, (yield from self._page(chosen)))):
                message = f"{surprise} has been filled in again. Press OK if it is right."
            elif filled.button == 0:
                try:
                    return (yield from self._finished(chosen, finish))
                except XlregError as error:
                    message = str(error)

    def _asked(self, key: str) -> Typed:
        asked = self._shared | self._own[key]
        if not self._own[key].get("group", "none").strip():
            asked["group"] = "none"  # any other box that is emptied is filled in again
        return {name: text for name, text in asked.items() if text.strip()}

    def _page(self, key: str) -> Steps[Page]:
        asked = self._asked(key)
        if (state := (key, *asked.items())) not in self._made:
            making = self._book.reading(partial(self._makers[key], asked))
            self._made[state] = yield from translated(making, spelling=form_spelling({}, self._options))
        page = self._made[state]
        names = {field.name for field in page.fields} | {"sheet"}
        others = [f"{label_for(name)} {text}" for name, text in asked.items() if name not in names]
        return replace(page, note=f"{MORE}: {'; '.join(others)}.\n{page.note}") if others else page

    def _shown(self, form: Form) -> Steps[Filled]:
        """The address of any cells that were picked comes as if it had been typed."""
        filled = yield from form
        texts = [[*map(self._book.in_excels_spelling, page)] for page in filled.texts]
        if filled.picking is not None:
            field = form.pages[filled.page].fields[filled.picking]
            if cells := (yield from Pick(self._book.name, f"Drag over the cells for: {field.label}")):
                texts[filled.page][filled.picking] = self._book.text_of(cells)
        return replace(filled, texts=texts)

    def _more_options(self, in_view: set[str]) -> Steps[None]:
        options = {name: option for name, option in self._options.items() if name not in in_view}
        typed, chosen = dict(self._shared), 0
        with suppress(Cancelled):
            while True:
                pages = _sections(options, typed)
                filled = yield from self._shown(Form(MORE, "", pages, chosen))
                for page, texts in zip(pages, filled.texts, strict=True):
                    typed |= {field.name: text for field, text in zip(page.fields, texts, strict=True)}
                chosen = filled.page
                if filled.button is not None:
                    self._shared = typed
                    return

    def _finished(self, key: str, finish: Callable[[str, Typed], Steps[T]]) -> Steps[T]:
        while True:
            fields = (yield from self._page(key)).fields
            spelling = form_spelling({field.name: field.label for field in fields}, self._options)
            try:
                return (yield from translated(finish(key, self._asked(key)), spelling=spelling))
            except XlregError as error:
                cures = [cure for cure in error.choices if str(cure.options.get("task", key)) in self._makers]
                if not cures:
                    raise
                pressed = (yield from Form(self._title, str(error), buttons=[*(c.label for c in cures), "Back"])).button
                if pressed is None or pressed == len(cures):
                    raise
            options = {name: as_typed(value) for name, value in cures[pressed].options.items()}
            key = options.pop("task", key)
            self._shared |= options
            self._own[key] = {name: text for name, text in self._own[key].items() if name not in options}


def _changed(page: Page, texts: Sequence[str]) -> Typed:
    """Return the boxes that the user has changed. Another x leaves y as it is shown, unless x now names it."""
    typed = {field.name: text for field, text in zip(page.fields, texts, strict=True)}
    changed = {field.name: typed[field.name] for field in page.fields if typed[field.name] != field.value}
    keeps_y = "x" in changed and "y" in typed and typed["y"] not in listed_names(typed["x"])
    return changed | {"y": typed["y"]} if keeps_y else changed


def _surprise(seen: Typed, again: Page) -> str:
    """Name an input that would now hold something that the user has not seen, as x does after a change of y."""
    for field in again.fields:
        if {*listed_names(field.value)} - {"none", *listed_names(seen.get(field.name, ""))}:
            return f"“{field.label}”"
    return ""


def _sections(options: Mapping[str, Option], typed: Typed) -> list[Page]:
    pages = []
    for section, grouped in groupby(option_fields(options, typed), lambda field: field.section):
        fields = list(grouped)
        for start in range(0, len(fields), FIELDS_ON_A_PAGE):
            pages.append(Page(f"{section}, continued" if start else section, fields[start : start + FIELDS_ON_A_PAGE]))
    return pages
