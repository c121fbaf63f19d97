"""A report gives one p and one interval for each comparison, whichever of its tables has it."""

import re
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from statsmodels.formula.api import ols
from statsmodels.stats.anova import anova_lm

import xlreg
from tests.samples import sheet
from tests.studies import reported, staff
from xlreg.options import Questions
from xlreg.results import glossary
from xlreg.results.glossary import comparisons, diagnosis, titles
from xlreg.results.report import Charts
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


@pytest.mark.parametrize("terms", ["grade*site + years", "grade + site*years"])
@pytest.mark.parametrize("model", MODELS)
def test_beside_a_product_two_levels_have_one_p(model, terms):
    y, options = MODELS[model]
    study, report = reported(X | {"y": y}, QUESTIONS["two levels"], terms=terms, **options)
    (p,) = list(study.answers.values())[-1][glossary.P]
    assert report.summary.figures[glossary.P] == pytest.approx(p)
    assert report.table(titles.EFFECTS).cell("site", glossary.P) == pytest.approx(p)
    assert report.table(titles.COEFFICIENTS).cell("site=west", glossary.P) == ""
    assert report.summary.headline.startswith("Chance could explain") == (p > 0.05)


@pytest.mark.parametrize("model", ["linear", "robust", "logistic", "poisson", "ordinal", "multinomial"])
def test_beside_a_product_the_sentences_quote_the_table_of_effects(model):
    y = np.random.default_rng(2).integers(0, 2 if model == "logistic" else 3, 60)
    _, report = reported(X | {"y": y}, terms="grade*years + site*years", model=model)
    shown = {p_text(p) for p in report.table(titles.EFFECTS)[glossary.P]}
    told = [each for each in report.summary.sentences if "That is an average" in each]
    assert len(told) == 3
    assert all(re.search(r"\((p . [\d.]+)\)", sentence)[1] in shown for sentence in told)


def test_the_average_effect_of_a_category_is_the_third_type_of_test():
    data = pd.DataFrame(X | {"y": WEAK})
    expected = anova_lm(ols("y ~ C(grade, Sum)*C(site, Sum)", data).fit(), typ=3)
    _, report = reported(X | {"y": WEAK}, QUESTIONS["compare"], terms="grade*site")
    effects = report.table(titles.EFFECTS)
    for name in "grade", "site":
        found = [effects.cell(name, field) for field in (glossary.SS, glossary.DF, glossary.F, glossary.P)]
        assert found == pytest.approx(list(expected.loc[f"C({name}, Sum)"]))
    assert report.summary.figures[glossary.P] == effects.cell("grade", glossary.P)


def test_a_predictor_that_has_no_average_effect_keeps_the_usual_test():
    data = {name: each[(X["grade"] != "b") | (X["site"] != "west")] for name, each in (X | {"y": WEAK}).items()}
    _, report = reported(data, terms="grade*site")
    usual = xlreg.fit(data, "y", terms="grade*site").effects().cell("site", glossary.P)
    assert report.table(titles.EFFECTS).cell("site", glossary.P) == pytest.approx(usual)


@pytest.mark.parametrize(("bend", "words"), [(0, "Its bend could be chance ({})."), (0.04, " ({}).")])
def test_a_bend_is_told_with_the_p_of_its_square(bend, words):
    x = np.arange(30.0)
    y = x + bend * x**2 + np.random.default_rng(1).normal(0, 4, 30)
    study, report = reported({"x": x, "y": y}, terms="x + x^2")
    p, sentence = study.model.p[2], report.summary.sentences[1]
    assert sentence.endswith(words.format(p_text(p)))
    assert ("bends" in sentence) == (p <= 0.05) == bool(bend)


def test_walds_test_is_named_where_it_stands_in_for_the_likelihood_ratio(monkeypatch):
    y, options = MODELS["logistic"]
    assert "Wald" not in str(reported(X | {"y": y}, **options)[1].table(titles.EFFECTS).notes)
    monkeypatch.setattr("xlreg.limits.EFFECTS_WORK", 0)
    _, report = reported(X | {"y": y}, QUESTIONS["compare"], **options)
    effects = report.table(titles.EFFECTS)
    assert "is Wald's" in " ".join(effects.notes)
    assert report.summary.figures[glossary.P] == effects.cell("grade", glossary.P)
    assert "is Wald's" in str(xlreg.call("EXPLAIN", sheet(**X, y=y), "y", "model", "logistic"))


@pytest.mark.parametrize(("question", "is_drawn"), [("explain", True), ("compare", False)])
def test_no_chart_has_a_second_interval_for_a_pair(question, is_drawn):
    y, options = MODELS["poisson"]
    _, report = reported(X | {"y": y}, QUESTIONS[question], **options)
    blocks = [block for section in report.sections for block in section.blocks if isinstance(block, Charts)]
    plots = [report.summary.plot, *(plot for block in blocks for plot in block.plots)]
    (ratios,) = (plot for plot in plots if plot.title.startswith("Rate ratios"))
    assert ("grade:" in str(ratios)) == is_drawn


def test_an_experiment_has_one_test_for_each_gap():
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


def test_the_card_names_the_scale_of_a_gap_that_is_not_in_the_units_of_y():
    rng, arm = np.random.default_rng(0), np.repeat(["drug", "none"], 200)
    x = rng.normal(size=400) * np.where(arm == "drug", 1.5, 0.5)
    y = 1.0 * (rng.logistic(size=400) < 2 * x**2 - 1 - (arm == "drug"))
    _, report = reported({"arm": arm, "x": x, "y": y}, Questions(task="compare", between="arm"), model="logistic")
    assert "the gap none - drug, in the log odds, " in str(report.card)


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


def test_a_number_with_two_values_has_no_bend_to_tell():
    _, report = reported({"dose": np.resize([1.0, 2.0], 60), "y": WEAK}, terms="dose + dose^2")
    assert report.summary.sentences[1].startswith("When dose is 2 rather than 1, y is ")


def test_no_group_is_left_out_of_the_test_because_it_has_an_empty_cell():
    data = {name: each[(X["grade"] != "c") | (X["site"] != "west")] for name, each in (X | {"y": WEAK}).items()}
    _, report = reported(data, QUESTIONS["compare"], terms="grade*site")
    usual = xlreg.fit(data, "y", terms="grade*site").effects()
    assert report.summary.figures[glossary.P] == pytest.approx(usual.cell("grade", glossary.P))
    assert report.table(titles.EFFECTS).cell("grade", glossary.DF) == 2
    assert "type III" not in str(report.table(titles.EFFECTS).notes)


def test_an_experiment_tests_a_category_as_a_comparison_does():
    data = {"grade": X["grade"], "site": X["site"], "y": WEAK}
    study, _ = reported(data, Questions(task="experiment"), terms="grade*site")
    _, compared = reported(data, QUESTIONS["compare"], terms="grade*site")
    assert next(iter(study.answers.values())).cell("grade", glossary.P) == compared.summary.figures[glossary.P]


def test_the_card_of_an_experiment_gives_no_second_interval_for_a_pair():
    level = np.resize([0, 1, 2], 36)
    y = 5 * level + np.random.default_rng(0).normal(size=36) * np.array([0.3, 0.3, 3])[level]
    _, report = reported({"kiln": np.array(list("abc"))[level], "y": y}, Questions(task="experiment"))
    evidence = report.card[diagnosis.EQUAL_SPREAD].evidence
    assert re.search(r"the interval of kiln=\w .* times as wide", evidence)
    assert "and not" not in evidence


def test_a_predictor_whose_average_effect_is_clear_is_not_listed_as_chance():
    rng = np.random.default_rng(10)
    data = dict(zip("abcdef", rng.normal(size=(6, 120)), strict=True)) | {"kind": np.resize(list("pqrstu"), 120)}
    y = data["a"] + data["b"] + data["c"] + data["d"] + 0.25 * data["f"] + rng.normal(size=120)
    study, report = reported(data | {"y": y}, terms="a + b + c + d + e + f*kind")
    assert report.table(titles.EFFECTS).cell("f", glossary.P) < 0.05 < study.model.test_of("f").p
    assert any(each.startswith("Smaller, but clear: f.") for each in report.summary.sentences)


def test_a_shape_that_was_given_is_not_told_as_a_bend_that_was_found():
    _, report = reported({"years": X["years"], "y": WEAK}, terms="years^2")
    assert report.summary.sentences[1].startswith("The link with years follows years^2: from")
