"""Faults become findings here. Each fault's remedy is tried, and is judged by what it does to the answer.

A fault that another's remedy cures too is a symptom of that one, and gets no verdict of its own.
"""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from xlreg.checks.bend import check_bend
from xlreg.checks.consequences import consequence
from xlreg.checks.faults import BELOW_A_PROBLEM, MATTERS, NOTICEABLE, Between, Change, Check, Fault, Remedy
from xlreg.checks.rows import check_outliers
from xlreg.checks.sample import trial_sample
from xlreg.checks.spread_and_normality import check_normality, check_spread
from xlreg.errors import Choice, XlregError
from xlreg.models.model import Model, Quantity
from xlreg.results.card import CAUTION, CAUTION_P, NOT_TESTED, OK, PROBLEM, PROBLEM_P, Card, Finding, Verdict
from xlreg.results.field import Field
from xlreg.spelling import option_text

# A remedy must not cure one of these by bringing on another.
RESIDUAL_CHECKS: tuple[Check, ...] = (check_bend, check_spread, check_normality, check_outliers)
# Where two remedies cure the same faults, the earlier kind is the likelier cause.
KINDS = (
    {"weights"},
    {"exclude"},
    {"terms", "transform", "curve", "fix", "model"},
    {"errors", "lags", "cluster", "random"},
)
OF_ERRORS = KINDS[-1]
# Two remedies that each set an option of one of these would undo one another.
RIVALS = (KINDS[1], KINDS[2], KINDS[0] | OF_ERRORS)
MOST_LEFT = 0.75  # of a fault's size, for a remedy to count as a step towards its cure
AFTERWARDS = "See to {} first, and then check again."


class Purpose(NamedTuple):
    """What the fit is for decides the changes that count, and the remedies that make sense."""

    predicts: bool = False  # its answer is predictions and their intervals, and not coefficients
    barred: frozenset[str] = frozenset()  # options that no remedy may set
    between: Between | None = None  # where its answer is gaps, and not coefficients


class Trial(NamedTuple):
    remedy: Remedy
    model: Model
    cured: set[Field]


class Verdicts:
    def __init__(self, model: Model, purpose: Purpose, checks: Mapping[Field, Check], faults: Mapping[Field, Fault]):
        self.model, self.purpose, self.checks, self.faults = model, purpose, checks, faults
        # What each remedy cures, by its options, since several faults may propose the same. A wide fit is large, so
        # the fits themselves are not kept.
        self.cures: dict[str, set[Field]] = {}

    def findings(self) -> Card:
        remedies = {line: each for line in self.faults if (each := self._best_remedy(line))}
        ranked = sorted(remedies, key=lambda line: (not self._is_clear(line), _kind(remedies[line])))
        left, card = set(self.faults), {}
        while best := self._widest_cure({line: remedies[line] for line in ranked if line in left}, left):
            cause, trial = best
            alike = {line for line, remedy in remedies.items() if remedy.options == trial.remedy.options}
            symptoms = (trial.cured | alike) & left - {cause}
            card[cause] = self._judged(cause, trial, symptoms)
            card |= {line: self._symptom(line, cause, trial, card[cause]) for line in symptoms}
            left -= card.keys()
            if card[cause].result == PROBLEM and not trial.remedy.options.keys() <= OF_ERRORS:
                card |= {line: waiting(self.faults[line], cause) for line in left}
                left = set()
        return _without_rivals(card | {line: by_size(self.faults[line]) for line in left})

    def _is_clear(self, line: Field) -> bool:
        return self.faults[line].p < PROBLEM_P

    @cached_property
    def sample(self) -> Model:
        return trial_sample(self.model)

    def _best_remedy(self, line: Field) -> Remedy | None:
        """The best is the first that leaves no trouble, or else the one that leaves least."""
        remedies = self._remedies(line)
        check = self.checks[line]
        if check not in (check_bend, check_spread, check_normality):
            return next(remedies, None)
        before = _sizes(self.sample)
        best, least = None, _trouble(before, check)
        for remedy in remedies:
            with suppress(XlregError):  # such as the log of zero, or too few rows for one more term
                after = _sizes(remedy.refit(self.sample))
                # Weights and named curves have a meaning, so one that serves is not outdone by a tidier card.
                if not after or (remedy.options.keys() & {"weights", "curve"} and check not in after):
                    return remedy
                if _trouble(after, check) < least and after.get(check, 0) <= MOST_LEFT * before.get(check, 0):
                    best, least = remedy, _trouble(after, check)
        return best

    def _remedies(self, line: Field) -> Iterator[Remedy]:
        with suppress(XlregError):  # proposing one may take a refit, which can fail
            yield from filter(self._makes_sense, self.faults[line].remedies(self.sample))

    def _makes_sense(self, remedy: Remedy) -> bool:
        """Robust errors do nothing for the interval of one new measurement."""
        is_idle = self.purpose.predicts and self.model.quantity is Quantity.MEASUREMENT
        return not (self.purpose.barred & remedy.options.keys() or (is_idle and remedy.options.keys() <= OF_ERRORS))

    def _widest_cure(self, remedies: Mapping[Field, Remedy], left: set[Field]) -> tuple[Field, Trial] | None:
        best, most = None, 0.0
        for line, remedy in remedies.items():
            with suppress(XlregError):
                trial = self._tried(remedy)
                cured = trial.cured & left
                score = sum(1 if self._is_clear(each) else 0.25 for each in cured) + 0.1
                if score > most:
                    best, most = (line, trial), score
                if cured == left:
                    break
        return best

    def _tried(self, remedy: Remedy) -> Trial:
        key, after = repr(remedy.options), remedy.refit(self.model)
        if key not in self.cures:
            after.require_fit()
            self.cures[key] = {line for line, each in self.faults.items() if _is_cured(each, self.checks[line], after)}
        return Trial(remedy, after, self.cures[key])

    def _judged(self, line: Field, trial: Trial, symptoms: Iterable[Field]) -> Finding:
        fault, remedy = self.faults[line], trial.remedy
        change = consequence(self.model, trial.model, self.purpose.predicts, self.purpose.between)
        faults = [fault, *(self.faults[each] for each in symptoms)]
        own = fault.size if line not in trial.cured else min(fault.size, BELOW_A_PROBLEM)
        evidence = f"{fault.evidence} {remedy.words}, {change.text}." if change.text else fault.evidence
        narrow = Change() if self.purpose.predicts else fault.narrowness(self.purpose.between)
        if change.size < MATTERS <= narrow.size:
            change, evidence = narrow, f"{fault.evidence} So {narrow.text}."
        p = min(each.p for each in faults)
        # Wider intervals cost little where they were not needed, so it takes less evidence to call for them.
        is_cheap = narrow.size >= MATTERS or remedy.options.keys() <= OF_ERRORS
        result = _verdict(0 if is_cheap and p < CAUTION_P else p, max(change.size, own))
        if line in trial.cured and change.size < MATTERS:
            if change.text:
                evidence += " Nothing changes." if change.size < NOTICEABLE else f" {change.if_modest}"
            elif self.model.values:  # with random effects alone, nothing was compared
                evidence += f" {remedy.words}, nothing changes."
        if result == OK:
            return Finding(OK, evidence)
        typed = ", ".join(option_text(*option) for option in remedy.options.items() if option[1] != "")
        choice = Choice(f"Fit again {remedy.words[0].lower()}{remedy.words[1:]}", remedy.options)
        return Finding(result, evidence, remedy.advice.replace("{}", typed), is_cause=True, remedy=choice)

    def _symptom(self, line: Field, cause: Field, trial: Trial, finding: Finding) -> Finding:
        cure = f"{trial.remedy.words}, that goes away. " if line in trial.cured else ""
        evidence = f"{self.faults[line].evidence} {cure}See {cause.label}."
        return Finding(NOT_TESTED if finding.severity else OK, evidence, is_symptom=bool(finding.severity))


def _is_cured(fault: Fault, check: Check, after: Model) -> bool:
    if (found := check(after)) is None:  # a robust fit has no line for the spread, though its predictions assume one
        return check is not check_spread
    return not isinstance(found, Fault) or fault.p < CAUTION_P <= found.p


def _verdict(p: float, size: float) -> Verdict:
    if size >= MATTERS:
        return PROBLEM if p < PROBLEM_P else CAUTION
    return CAUTION if size >= NOTICEABLE and p < CAUTION_P else OK


def by_size(found: Finding | Fault) -> Finding:
    """Where no remedy can be tried, the size of a fault must stand for its consequence."""
    if isinstance(found, Finding):
        return found
    if (result := _verdict(found.p, found.size)) == OK:
        return Finding(OK, f"{found.evidence} That is too small to matter.")
    return Finding(result, found.evidence, found.advice, remedy=found.choice)


def _kind(remedy: Remedy) -> int:
    return next(place for place, options in enumerate(KINDS) if options & remedy.options.keys())


def _sizes(model: Model) -> dict[Check, float]:
    model.require_fit()
    return {check: found.size for check in RESIDUAL_CHECKS if isinstance(found := check(model), Fault)}


def _trouble(sizes: Mapping[Check, float], own: Check) -> float:
    """The fault that a remedy is for counts most."""
    return sum((NOTICEABLE + min(size, 3)) * (3 if check is own else 1) for check, size in sizes.items())


def waiting(fault: Fault, cause: Field) -> Finding:
    """Mending the cause will change the fit, so this fault cannot be judged yet."""
    if by_size(fault).result == PROBLEM:
        return Finding(CAUTION, fault.evidence, AFTERWARDS.format(cause.label))
    return Finding(NOT_TESTED, f"{fault.evidence} {AFTERWARDS.format(cause.label)}", is_symptom=True)


def _without_rivals(card: Card) -> Card:
    """Of two remedies that cannot both be followed, only that of the graver finding is given."""
    given: dict[int, Field] = {}
    for line, finding in sorted(card.items(), key=lambda each: -each[1].severity):
        if finding.remedy:
            kinds = [place for place, options in enumerate(RIVALS) if options & finding.remedy.options.keys()]
            if first := next((given[kind] for kind in kinds if kind in given), None):
                card[line] = finding._replace(advice=AFTERWARDS.format(first.label), is_cause=False, remedy=None)
            else:
                given |= dict.fromkeys(kinds, line)
    return card
