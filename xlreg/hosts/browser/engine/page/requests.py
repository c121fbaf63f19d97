"""The web page asks to open a file, change a choice, show what follows, and hand the workbook back."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import PurePath

from xlreg import limits
from xlreg.actions.form import form_spelling, stated_options
from xlreg.errors import XlregError
from xlreg.files.readers.workbooks import is_workbook
from xlreg.hosts.browser.engine.page.choices import MENDED, Chosen, changed, exclude_with_row_toggled, terms_for
from xlreg.hosts.browser.engine.page.controls import MORE_OPTIONS, more_controls, task_controls
from xlreg.hosts.browser.engine.page.reading import OpenFile, Reading
from xlreg.hosts.browser.engine.page.sheet import row_labels, sheet_view, with_rows_left_out
from xlreg.hosts.browser.engine.view import View, choice_view, report_view
from xlreg.options import TASKS
from xlreg.results.report import Source
from xlreg.spelling import Spelling, spelled
from xlreg.tasks.compose import compose
from xlreg.tasks.offers import questions
from xlreg.tasks.run import fit_study
from xlreg.tasks.task import task_named

MENDED_NOTE = "Your changes to cells hold only on this page, where the workbook's formulas are not calculated again."
UNREAD: View = {"tasks": [], "task": "", "inputs": [], "sheets": [], "sheet": "", "data": None, "download": ""}


@dataclass
class Page:
    """It holds the file. The choices stay in the browser, which can then stop this and start it again."""

    name: str = ""
    content: bytes = b""
    book: OpenFile | None = None
    reading: Reading | None = None  # of the last choices
    refused: tuple[str, ...] = ()  # the addresses of cells

    def open(self, name: str, size: float, content: bytes = b"") -> View:
        """A text file is read only when it is shown, so that the user can still set its encoding."""
        self.name, self.content, self.book, self.reading = name, content, None, None
        if size > limits.BROWSER_FILE_BYTES:
            most = limits.BROWSER_FILE_BYTES
            raise XlregError(
                f"The file has {size:,.0f} bytes; in a browser the limit is {most:,}. Use the xlreg command."
            )
        if not content or is_workbook(content):
            self.book = OpenFile(name, content)
        return {}

    def change(self, chosen: Chosen, change: Chosen) -> View:
        """Beside the options, a change may have a `row`, to leave out or to bring back."""
        change = dict(change)
        if "row" in change:
            change["exclude"] = exclude_with_row_toggled(chosen, self._read(chosen).data, int(change.pop("row")))
            if any(map(str.isalpha, chosen.get("exclude", ""))):  # a column that marked rows must not join x now
                change |= self._as_shown(chosen, "x")
        elif "terms" in chosen and isinstance(change.get("x", change.get("y")), list):
            change |= self._terms_after(chosen, change)
        if "x" in change and "y" not in {*chosen, *change} and not self._has_replicates(chosen):
            change |= self._as_shown(chosen, "y")
        if isinstance(y := change.get("y"), list) and len(y) > 1 and self._has_replicates(chosen):
            change["replicates"] = "TRUE"  # xlreg proposed that, and would now fit each column on its own
        return {"chosen": changed(chosen, change)}

    def show(self, chosen: Chosen, fits: bool = True, first_row: float = 0) -> View:
        """Return all that the page draws. After a refusal there are still the controls and the data."""
        view: View = {"report": None, "labels": {}, "formula": "", "notes": [], "failure": "", "choices": []}
        self.refused = ()
        try:
            reading = self._read(chosen)
            if reading.sheet and chosen.keys() <= {"sheet"}:  # the user has chosen nothing on this sheet yet
                chosen = dict(chosen) | stated_options(reading.book.sheet(reading.sheet))
                reading = self._read(chosen)
            if fits:
                view |= self._fitted(reading)
        except XlregError as error:
            self.refused = error.places
            view |= {"failure": str(error), "choices": [*map(choice_view, error.choices)]}
        view["more"] = more_controls(chosen, self.reading)
        if not self.reading:
            return UNREAD | view | {"chosen": chosen, "failure": f"{self.name}: {view['failure']}"}
        reading = self.reading
        # What was guessed is now a choice, so that a later click cannot turn to another sheet or question.
        settled = {"sheet": reading.sheet, "task": view["report"] and reading.offer.task}
        reading.chosen = dict(chosen) | {name: value for name, value in settled.items() if value}
        return view | {
            "chosen": reading.chosen,
            "tasks": list(questions().items()),
            "task": reading.offer.task,
            "inputs": task_controls(reading) if reading.sheet else [],
            "sheets": list(dict.fromkeys([*reading.book.visible_sheets, *filter(None, [reading.sheet])])),
            "sheet": reading.sheet or "",
            "download": _download_note(reading.book),
            **self.rows(first_row),
        }

    def rows(self, first_row: float) -> View:
        return {"data": self.reading and sheet_view(self.reading, self.refused, int(first_row))}

    def download(self, chosen: Chosen) -> View:
        from xlreg.files.attach import attach_report  # the first answer need not wait for the writer

        book = self._read(chosen).book
        # The sheet is read in a spreadsheet, where the page's controls are not, so its advice is spelt as in a formula.
        study = fit_study(Reading(book, chosen).selection_to_fit())
        report = compose(study, Source(self.name))
        with spelled(lambda name, _: f"the xlreg command's option “{name}”"):
            result = attach_report(book, study, report)
        return {"name": f"{PurePath(self.name).stem}-report{result.suffix}", "file": result.content()}

    def _read(self, chosen: Chosen) -> Reading:
        if not self.reading or self.reading.chosen != chosen:
            self.reading = None
            with spelled(_spelling(task_named(chosen.get("task", TASKS[0])).inputs)):
                if not self.book or (self.book.kind == "csv" and self.book.encoding != chosen.get("encoding")):
                    self.book = OpenFile(self.name, self.content, chosen.get("encoding"))
                self.book.mend(chosen.get("sheet"), chosen.get(MENDED, {}))
                self.reading = Reading(self.book, chosen)
        return self.reading

    def _fitted(self, reading: Reading) -> View:
        with spelled(_spelling({each.name: each.label for each in reading.offer.inputs})):
            study = fit_study(reading.selection_to_fit())
            report = compose(study, Source(self.name))
        report = report.with_summary(plot=with_rows_left_out(report.summary.plot, reading))
        labels = row_labels(report, study.model.data)
        notes = [*study.notes, MENDED_NOTE] if reading.book.mended and reading.book.kind != "csv" else study.notes
        return {"report": report_view(report), "labels": labels, "formula": report.formula, "notes": notes}

    def _terms_after(self, chosen: Chosen, change: Chosen) -> Chosen:
        """The ticks of x show the columns that `terms` uses, so a click on one changes the terms."""
        reading = self._read(chosen)
        if not reading.data:
            return {}
        names = {column.typed: column.name for column in reading.columns}
        x = [names[each] for each in change["x"]] if "x" in change else reading.columns_of_terms or []
        y = [names[each] for each in change.get("y", ())]
        if "y" in change and not set(x) & set(y):
            return {}
        return {"terms": terms_for(reading.data, [name for name in x if name not in y])}

    def _has_replicates(self, chosen: Chosen) -> bool:
        selection = self._read(chosen).selection
        return bool(selection and selection.options.replicates)

    def _as_shown(self, chosen: Chosen, name: str) -> Chosen:
        """Return the columns that xlreg proposed for y or x, as a choice that stands."""
        picked = {each["name"]: each.get("picked") for each in task_controls(self._read(chosen))}.get(name)
        return {name: picked} if picked else {}


def _spelling(labels: Mapping[str, object]) -> Spelling:
    """Advice names an option as its control is labelled just now."""
    in_view = {name: label for name, label in labels.items() if isinstance(label, str)}
    return form_spelling(in_view | {"sheet": "Sheet"}, MORE_OPTIONS)


def _download_note(book: OpenFile) -> str:
    if book.parts:
        return ""
    if book.kind == "csv":
        return "The download is a new workbook, with your data and the report."
    cause, cure = f"An {book.kind} file cannot take a new sheet", "save it as xlsx"
    if book.mended:
        cause, cure = "You have changed cells here", "change them in your spreadsheet"
    return (
        f"{cause}, so the download is a new workbook, with the report and only the cells that it uses. "
        f"Keep {book.name}, which has the rest. To get it back whole, with all its sheets, {cure} first."
    )


PAGE = Page()
