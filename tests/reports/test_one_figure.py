"""A report gives one p and one interval for each comparison, whichever of its tables has it."""

import re
from itertools import combinations

import numpy as np
import pytest

import xlreg
from tests.studies import reported, staff
from xlreg.options import Questions
from xlreg.results import glossary
from xlreg.results.glossary import comparisons, titles
from xlreg.wording import p_text

STAFF = staff(60)
X = {name: STAFF[name] for name in ("grade", "site", "years")}
WEAK = STAFF["pay"] + np.random.default_rng(3).normal(0, 9, 60)
MODELS = {
    "linear": (WEAK, {}),
    "logged": (WEAK, {"transform": "ln"}),
    "HC3": (WEAK, {"errors": "HC3"}),
    "robust": (WEAK, {"model": "robust"}),
    "logistic": (1.0 * (np.median(WEAK) < WEAK), {"model": "logistic"}),
    "separated": (1.0 * ((np.median(WEAK) < WEAK) | (X["site"] == "west")), {"model": "logistic"}),
    "poisson": (np.round(WEAK / 5), {"model": "poisson"}),
    "ordinal": (np.round(WEAK / 15), {"model": "ordinal"}),
}
QUESTIONS = {
    "explain": Questions(task="explain"),
    "compare": Questions(task="compare", between="grade"),
    "control": Questions(task="compare", between="grade", control="b"),
    "two levels": Questions(task="compare", between="site"),
}


def rows_with_a_test(report):
    """Each gives the size of a gap, its p, and the width of its interval."""
    for table in report.tables():
        for size in {glossary.COEFFICIENT, comparisons.DIFFERENCE, comparisons.EFFECT} & {*table.fields}:
            for row in table.records():
                figures = [row.get(field) for field in (size, glossary.P, glossary.LOWER, glossary.UPPER)]
                if all(isinstance(each, float) for each in figures):
                    yield abs(figures[0]), figures[1], figures[3] - figures[2]


def assert_one_test_for_each_gap(report):
    rows = list(rows_with_a_test(report))
    assert len(rows) > 2
    for first, second in combinations(rows, 2):
        if first[0] == pytest.approx(second[0], rel=1e-7):
            assert first == pytest.approx(second, rel=1e-4)


@pytest.mark.parametrize("question", QUESTIONS)
@pytest.mark.parametrize("model", MODELS)
def test_a_gap_has_one_p_and_one_interval(model, question):
    y, options = MODELS[model]
    _, report = reported(X | {"y": y}, QUESTIONS[question], **options)
    assert_one_test_for_each_gap(report)
    assert not any("Tukey" in sentence for sentence in report.summary.sentences)


def test_so_it_has_in_an_experiment():
    data = {"grade": X["grade"], "site": X["site"], "y": WEAK}
    _, report = reported(data, Questions(task="experiment"), terms="grade + site")
    assert_one_test_for_each_gap(report)
    assert comparisons.PAIR in {field for table in report.tables() for field in table.fields}


def test_a_comparison_keeps_the_coefficients_and_only_the_tests_that_it_has_nowhere_else():
    _, report = reported(X | {"y": WEAK}, QUESTIONS["compare"])
    shown, whole = report.table(titles.COEFFICIENTS), xlreg.fit(X | {"y": WEAK}, "y").coef()
    assert shown[glossary.COEFFICIENT] == whole[glossary.COEFFICIENT]
    assert shown[glossary.P] == [
        "" if term.startswith("grade") else p for term, p in zip(whole[glossary.TERM], whole[glossary.P], strict=True)
    ]
    assert shown.notes[0].startswith("The levels of grade are tested in the other tables.")


@pytest.mark.parametrize("question", ["explain", "control"])
def test_letters_are_left_out_where_the_report_does_not_test_every_pair(question):
    _, report = reported({"grade": X["grade"], "y": WEAK}, QUESTIONS[question])
    fields = {field for table in report.tables() for field in table.fields}
    assert comparisons.ADJUSTED_MEAN in fields
    assert comparisons.LETTERS not in fields


def test_levels_that_could_be_chance_get_the_p_of_their_term():
    _, report = reported({"grade": X["grade"], "y": np.random.default_rng(0).normal(size=60)})
    p = report.table(titles.EFFECTS).cell("grade", glossary.P)
    assert report.summary.sentences[1].endswith(f"between. Chance could explain how its levels differ ({p_text(p)}).")


@pytest.mark.parametrize("question", ["explain", "two levels"])
@pytest.mark.parametrize("model", ["logistic", "poisson", "ordinal"])
def test_a_lone_slope_has_one_p(model, question):
    y, options = MODELS[model]
    study, report = reported({"site": X["site"], "y": y}, QUESTIONS[question], **options)
    wald, ratio = study.model.p[study.model.names.index("site=west")], study.model.overall.p
    assert wald != pytest.approx(ratio, rel=1e-6)
    numbers = [*report.summary.figures.values(), *(each for table in report.tables() for row in table for each in row)]
    assert pytest.approx(wald, rel=1e-9) in numbers
    assert pytest.approx(ratio, rel=1e-9) not in numbers
    assert not any("chance alone" in sentence for sentence in report.summary.sentences)


def test_the_card_quotes_dunnetts_p_where_there_is_a_control():
    quoted = []
    for seed in range(12):
        random = np.random.default_rng(seed)
        dose = np.repeat(["none", "low", "mid", "top"], 8)
        y = random.normal(size=32) + 2.0 * (dose == "low") + 7 * (np.arange(32) == 0)
        study, report = reported({"dose": dose, "y": y}, Questions(task="compare", between="dose", control="none"))
        pairs = list(study.answers.values())[-1]
        for finding in report.card.values():
            if found := re.search(r"the gap (\w+ - \w+) [^(]*significant \(.*; now (p [^)]*)\)", finding.evidence):
                quoted.append((found[2], p_text(pairs.cell(found[1], glossary.P))))
    assert quoted
    assert all(told == shown for told, shown in quoted)
