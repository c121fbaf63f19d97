from workbook_templates import data
from workbook_templates.contents import Example

TITLE = "Comparing groups"

STAFF = "A1:C37, D1:D37"
PAY = Example(
    "Data",
    "A pay study: how do the groups differ, like for like?",
    "Simulated data: the pay of 36 people. The men earn more on the whole, but more of them are in the higher grades. "
    "An adjusted mean holds the other columns the same.",
    data.PAY,
    {
        "The gap, like for like": f'REG.PAIRS({STAFF}, "sex")',
        "The pay of each grade": f'REG.MEANS({STAFF}, "grade")',
        "What matters most": f"REG.IMPORTANCE({STAFF})",
        "The gap, before and after adjusting": f'REG.MODELS({STAFF}, {{"sex";"sex + years";"sex + years + grade"}})',
    },
    options={"task": "compare", "between": "sex"},
)
SHEETS = [PAY]
