from workbook_templates.contents import CHECK_WIDTHS, Example
from workbook_templates.data import CHURN

TITLE = "Who will leave? (yes or no)"

CELLS = 'A1:E401, "churn"'
SHEETS = [
    Example(
        "Data",
        "Which customers will leave?",
        "Simulated data: 400 customers, with their contract, their months with the firm, their monthly bill and their "
        "calls to support. A y of two words gets a logistic regression, which Excel does not have.",
        CHURN,
        {
            "In plain words": f"REG.EXPLAIN({CELLS})",
            "The odds ratios": f"REG.COEF({CELLS})",
            "A monthly customer of 3 months, a bill of 80 and 2 calls": f'REG.PREDICT({CELLS}, {{"Monthly",3,80,2}})',
            "If we ring everyone whose probability is 30% or more": f"REG.CLASSIFY({CELLS}, 0.3)",
        },
    ),
    Example(
        "Check",
        "Should the fit be believed?",
        "These are the checks that matter for a yes or no.",
        [],
        {"The check card": f"REG.CHECK(Data!{CELLS})"},
        widths=CHECK_WIDTHS,
    ),
]
