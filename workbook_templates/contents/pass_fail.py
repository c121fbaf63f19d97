from workbook_templates.contents import Example
from workbook_templates.data import DEFECTS, DROP_TEST

TITLE = "Failures and defects (counts)"

DROPS, TRIALS = 'A1:C9, "cracked"', '"trials", "dropped"'
LINES = 'A1:C16, "defects"'
SHEETS = [
    Example(
        "Drops",
        "From what height does a housing crack?",
        "Made-up data: 30 housings were dropped from each height, in centimetres. With trials, y counts the events.",
        DROP_TEST,
        {
            "In plain words": f"REG.EXPLAIN({DROPS}, {TRIALS})",
            "The heights at which 1%, 10% and half crack": f"REG.CALIBRATE({DROPS}, {{0.01;0.1;0.5}}, {TRIALS})",
            "The whole fit": f"REG.LOGISTIC({DROPS}, {TRIALS})",
        },
        options={"trials": "dropped"},
    ),
    Example(
        "Defects",
        "Does one line make more defects?",
        "Made-up data: five runs on each of three lines. Longer runs have more defects, so the hours are the exposure.",
        DEFECTS,
        {
            "In plain words": f'REG.EXPLAIN({LINES}, "exposure", "hours")',
            "The rate ratios": f'REG.COEF({LINES}, "exposure", "hours")',
        },
        options={"exposure": "hours"},
    ),
]
