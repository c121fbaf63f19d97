import re

import numpy as np

import xlreg
from workbook_templates.data import CHURN, DEFECTS, DROP_TEST
from xlreg.models.generalized.phrases import in_hundreds
from xlreg.wording import ratio_text


def test_the_sentences_give_the_adjusted_means_and_then_the_odds_ratio():
    model = xlreg.fit(CHURN, "churn")
    sentences = model.explain()
    two_year, monthly = (round(100 * model.means("contract").cell(level, "Mean")) for level in ("Two year", "Monthly"))
    assert sentences[1].startswith(
        f"When contract is Monthly rather than Two year, churn is Yes for {monthly} in 100, against {two_year} in 100 "
        f"(odds ratio {1 / model.value('Odds ratio of contract=Two year'):.2g}, 95% Tukey interval"
    )
    assert 'The model\'s accuracy is 77 in 100, against 74 in 100 for always guessing "No".' in sentences


def test_counts_are_told_as_rates():
    sentence = xlreg.fit(DEFECTS, "defects", exposure="hours").explain()[1]
    assert sentence.startswith("When line is B rather than A, defects averages 10 per 100 hours, against 4.37 per 100")


def test_the_even_chance_is_that_of_calibrate():
    model = xlreg.fit(DROP_TEST, "cracked", trials="dropped")
    told = re.findall(r"\d{3}", next(each for each in model.explain() if "are even" in each))
    assert list(map(float, told)) == list(map(round, model.calibrate(0.5).body()[0][2:5]))


def test_small_numbers_keep_their_meaning():
    assert in_hundreds([0.002, 0.0061]) == ["2 in 1,000", "6 in 1,000"]
    assert in_hundreds([0.001, 0.999]) == ["under 1 in 100", "over 99 in 100"]
    assert list(map(ratio_text, [0.0388, 0.971, 1.0021, 1.34, 66.1])) == ["0.039", "0.971", "1.0021", "1.34", "66"]


def test_a_probit_has_no_odds_ratio():
    logistic, probit = (xlreg.fit(CHURN, "churn", model=kind).explain()[1] for kind in ("logistic", "probit"))
    assert "odds ratio" in logistic and "ratio" not in probit
    assert probit.startswith("When contract is Monthly rather than Two year, churn is Yes for 4")


def test_two_columns_that_each_separate_the_outcomes_are_not_called_chance():
    y = np.repeat([0, 1], 20)
    mass, length, width = np.random.default_rng(0).normal(size=(3, 40)) + np.outer([0, 9, 9], y)
    text = " ".join(xlreg.fit({"mass": mass, "length": length, "width": width}, y, model="logistic").explain())
    assert "They overlap, so the data cannot tell which of them carries it." in text and "chance" not in text
    assert "separates the outcomes" in text
