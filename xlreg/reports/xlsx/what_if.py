"""In the sheet's what-if block, the reader types values and sees the prediction, with no add-in."""

from xlreg.reports.xlsx.markup import safe_text
from xlreg.reports.xlsx.page import Page, Piece
from xlreg.reports.xlsx.styles import ALERT, HEADER, INPUT, LABEL, NUMBER, REMARK
from xlreg.reports.xlsx.workbook import Highlight
from xlreg.results.plot_colours import GREY
from xlreg.results.what_if import Entry, Formula, WhatIf, Working
from xlreg.wording import level_text

OUTSIDE, WITHIN = "Outside the data", "None: these values lie within the data."
VALUE, LOW, HIGH, COMMENT = 2, 4, 6, 8  # the columns B, D, F and H, each merged with what follows it


class WhatIfCells:
    """The block is laid out at once. Its formulas follow in `connect`, when the working rows have their place."""

    def __init__(self, page: Page, block: WhatIf) -> None:
        self.page, self.block = page, block
        page.notes(["Type over the yellow cells. These are plain formulas, which work without xlreg."])
        self._header("Predictor", "Value", "Lowest in the data", "Highest in the data")
        self.rows = {entry.name: self._add_entry(entry) for entry in block.entries}
        page.space(9)
        level = level_text(block.level)
        self._header(safe_text(block.subject, 60), "Fitted", f"Lower {level}", f"Upper {level}")
        self.results_top = page.row
        for label in (*block.lines, "Warning"):
            page.line([Piece(label, LABEL)], least=21)
        page.notes(block.notes)

    def connect(self, working: Working) -> None:
        sheet = self.page.sheet
        calculation = self.block.calculate({name: f"B{row}" for name, row in self.rows.items()}, working)
        for name, choices in calculation.choices.items():
            sheet.choices[f"B{self.rows[name]}"] = choices.cells()

        style = NUMBER.but(size=12, number_format=self.block.number_format)
        for row, (value, lower, upper) in enumerate(calculation.results, self.results_top):
            sheet.put(row, VALUE, value, style.but(bold=True), 2)
            sheet.put(row, LOW, lower, style, 2)
            sheet.put(row, HIGH, upper, style, 2)
            sheet.put(row, COMMENT, "", LABEL, 4)
        self._add_warning(self.results_top + len(calculation.results), calculation.is_remote)

    def _header(self, first: str, *others: str) -> None:
        numbers = [Piece(label, HEADER.but(across="right"), 2) for label in others]
        self.page.line([Piece(first, HEADER), *numbers, Piece("", HEADER, 4)])

    def _add_entry(self, entry: Entry) -> int:
        row, shown = self.page.row, entry.number_format
        # A level is formatted as text, or Excel would make a date of one such as 1-2.
        style = (
            INPUT.but(number_format="@", wrap=True) if isinstance(entry.start, str) else INPUT.but(number_format=shown)
        )
        limits = [Piece(end, NUMBER.but(colour=GREY, number_format=shown), 2) for end in entry.ends or ("", "")]
        outside = Formula(f'IF(AND(ISNUMBER(B{row}),OR(B{row}<D{row},B{row}>F{row})),"{OUTSIDE}","")', "")
        comment = Piece(outside if entry.ends else "", REMARK.but(colour=ALERT, bold=True), 4)
        self.page.line([Piece(entry.name, LABEL), Piece(entry.start, style, 2), *limits, comment])
        return row

    def _add_warning(self, row: int, is_remote: str) -> None:
        comments = f"H{min(self.rows.values())}:H{max(self.rows.values())}"
        warning = (
            f'IF(ISERROR(B{self.results_top}),"No prediction: each predictor needs a value that the model can take.",'
            f'IF(COUNTIF({comments},"{OUTSIDE}")>0,"Extrapolation: a value is outside the data.",'
            f'IF({is_remote},"Extrapolation: this combination is further out than any row of the data.",'
            f'"{WITHIN}")))'
        )
        self.page.sheet.put(row, VALUE, Formula(warning, WITHIN), LABEL, 10)
        self.page.sheet.highlights.append(Highlight(f"B{row}", f'$B${row}<>"{WITHIN}"', ALERT))
