"""The report's first screen shows what was fitted, the picture, the answer in plain sentences, and the check card."""

from xlreg.cells.address import Address
from xlreg.finding.past_output import SIGNATURE
from xlreg.reports.xlsx.charts import Placed, least_height
from xlreg.reports.xlsx.markup import safe_text
from xlreg.reports.xlsx.measure import TALLEST_ROW
from xlreg.reports.xlsx.page import Page, Piece
from xlreg.reports.xlsx.styles import LABEL, LINK, NOTE, REMARK, RESULTS, TEXT, TINT, TITLE
from xlreg.results.card import CAUTION, PROBLEM, Card, card_lines, closing_sentence
from xlreg.results.cell_formats import figure_format
from xlreg.results.plot_colours import GREY, INK, NAVY
from xlreg.results.report import Report
from xlreg.results.table import as_value
from xlreg.wording import counted

LEFT_HALF = 5  # columns
PICTURE_HEIGHT, BETWEEN_SENTENCES = 240, 6  # points
CARD_SPANS = 1, 1, 5, 4
LONGEST_SENTENCE = 400
HEADLINE = TEXT.but(size=12, bold=True, colour=NAVY, fill=TINT, indent=1)
FIGURE_NAME = NOTE.but(fill=TINT, indent=1, down="bottom")
FIGURE = HEADLINE.but(bold=False, colour=INK, wrap=False, down="top")


def add_title(page: Page, report: Report) -> None:
    """The card may lie below the first screen, so a badge beside the title counts its worst findings."""
    results = [finding.result for finding in report.card.values()]
    worst = PROBLEM if PROBLEM in results else CAUTION
    badge = [Piece(counted(results.count(worst), worst.lower()), RESULTS[worst])] if worst in results else []
    title = Piece(report.title, TITLE.but(wrap=True), len(page.widths) - 1 - len(badge))
    page.line([title, *badge, Piece(SIGNATURE, NOTE.but(across="right"))], least=30)
    page.text("   ·   ".join(report.facts), TEXT.but(colour=GREY))


def add_links(page: Page, row: int) -> None:
    """Link to the sections, once they are written. If one row cannot hold all, those just before About go without."""
    *first, last = page.headings
    titles = [*first[: len(page.widths) - 1], last]
    has_label = len(titles) < len(page.widths)
    if has_label:
        page.sheet.put(row, 1, "Go to", TEXT.but(colour=GREY))
    for column, title in enumerate(titles, 1 + has_label):
        page.sheet.put(row, column, title, LINK.but(across="center" if column > 1 else "left"))
        page.sheet.link(row, column, page.name, page.headings[title])


def add_summary(page: Page, report: Report) -> Placed:
    """Return the picture, placed in the room to the left of the answer."""
    summary, top, left, span = report.summary, page.row, LEFT_HALF + 1, len(page.widths) - LEFT_HALF
    page.line([Piece(summary.headline, HEADLINE, span)], left, least=27)
    if figures := {field: as_value(value) for field, value in summary.figures.items()}:
        each = span // len(figures)
        styles = (
            FIGURE.but(number_format=figure_format(*pair, report.formats) or "General") for pair in figures.items()
        )
        page.line((Piece(field.label, FIGURE_NAME, each) for field in figures), left, least=0)
        page.line((Piece(value, style, each) for value, style in zip(figures.values(), styles, strict=True)), left)
    page.space(3)
    for sentence in summary.sentences:
        if report.card and sentence == closing_sentence(report.card):  # the card, just below, says the same
            continue
        page.line([Piece(safe_text(sentence, LONGEST_SENTENCE), TEXT.but(indent=1), span)], left)
        page.heights[page.row - 1] = page.height_from(page.row - 1) + BETWEEN_SENTENCES
    height = max(PICTURE_HEIGHT, least_height(summary.plot))
    page.space(min(max(3, round(height - page.height_from(top))), TALLEST_ROW))
    return Placed(summary.plot, Address(top, 1, page.row - 1, LEFT_HALF), page.height_from(top))


def add_card(page: Page, card: Card) -> None:
    """Where there is nothing to do, the evidence takes that room too."""
    page.space(6)
    page.start_part()
    for label, (result, evidence, advice, *_) in card_lines(card):
        spans = CARD_SPANS if advice else (1, 1, len(page.widths) - 2)
        page.line(map(Piece, (label, str(result), evidence, advice), (LABEL, RESULTS[result], REMARK, REMARK), spans))
