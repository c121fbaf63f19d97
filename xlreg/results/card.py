"""On the check card, a fault is a Problem when it is clear, and its remedy changes the answer by enough to matter."""

from enum import StrEnum
from typing import NamedTuple, TypeAlias

from xlreg.errors import Choice
from xlreg.results.field import Field
from xlreg.results.glossary import diagnosis
from xlreg.results.table import Table

CAUTION_P, PROBLEM_P = 0.02, 0.005


class Verdict(StrEnum):
    OK = "OK"
    CAUTION = "Caution"
    PROBLEM = "Problem"
    NOT_TESTED = "Not tested"


OK, CAUTION, PROBLEM, NOT_TESTED = Verdict
SEVERITY = {NOT_TESTED: 0, OK: 0, CAUTION: 1, PROBLEM: 3}


class Finding(NamedTuple):
    result: Verdict
    evidence: str
    advice: str = ""
    is_cause: bool = False  # it upsets other checks too, as one wild row or a curve does
    is_symptom: bool = False  # it was found, but another line has its cause
    remedy: Choice | None = None  # the advice, as options that one click applies

    @property
    def severity(self) -> int:
        return SEVERITY[self.result]


Card: TypeAlias = dict[Field, Finding]


def card_table(card: Card) -> Table:
    fields = [diagnosis.CHECK, diagnosis.RESULT, diagnosis.EVIDENCE, diagnosis.ADVICE]
    return Table.of_rows(
        fields, [(check, str(each.result), each.evidence, each.advice) for check, each in card.items()]
    )


def card_lines(card: Card) -> list[tuple[str, Finding]]:
    """A report shows the worst first, and then the checks that pass in one line."""
    flagged = sorted(card.items(), key=lambda line: (-line[1].severity, not line[1].is_cause))
    lines = [(check.label, finding) for check, finding in flagged if finding.severity]
    passed = [check.label for check, finding in card.items() if finding.result == OK]
    symptoms = [check.label for check, finding in card.items() if finding.is_symptom]
    untested = [
        check.label for check, finding in card.items() if finding.result == NOT_TESTED and not finding.is_symptom
    ]
    lists = {"": passed, "To judge once that is mended: ": symptoms, "Not tested: ": untested}
    if text := " ".join(f"{start}{', '.join(names)}." for start, names in lists.items() if names):
        lines.append(("Other checks" if lines else "Checks", Finding(OK if passed else NOT_TESTED, text)))
    return lines


def worst(card: Card) -> tuple[Field, Finding]:
    """Among equals, a cause goes before its symptoms."""
    return max(card.items(), key=lambda line: (line[1].severity, line[1].is_cause))


def closing_sentence(card: Card) -> str:
    check, finding = worst(card)
    if finding.severity:
        return f"{finding.result} ({check.label.lower()}): {finding.evidence}"
    return "The checks found nothing to worry about."
