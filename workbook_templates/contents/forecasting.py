from workbook_templates import data
from workbook_templates.contents import Example

TITLE = "Forecasting"

SALES = Example(
    "Sales",
    "What will we sell next year?",
    "Simulated data: four years of monthly sales. The forecast follows the recent level and season. "
    "Put your own months and sales in columns A and B, and widen the ranges to hold them.",
    data.SALES,
    {
        "The next twelve months": "REG.AHEAD(A1:A49, B1:B49, 12)",
        "How far off it would have been last year": "REG.VALIDATE(A1:A49, B1:B49, 12)",
    },
)
WEATHER = '"terms", "below(Temp,62) + above(Temp,64)"'
ENERGY = Example(
    "Energy",
    "How much did the refit save?",
    "Simulated data: a building's use for two years before a refit, and one year after. The first two years give its "
    "use at each temperature. The difference is what the last year would have used, less what it did.",
    data.ENERGY,
    {"The saving, with its interval": f"REG.VALIDATE(A1:B37, C1:C37, 12, {WEATHER})"},
    options={"task": "savings", "validate": "12"},
)
STORES = Example(
    "Stores",
    "What does a higher price do to sales?",
    "Simulated data: 40 stores for four years. Stores in better places charge more and sell more, so a plain line has "
    "the wrong sign. Absorbing the stores compares each one only with itself.",
    data.STORES,
    {
        "A plain line": 'REG.COEF(A1:D161, "Sales", "terms", "Price")',
        "Within stores and years": 'REG.COEF(A1:D161, "Sales", "absorb", "Store + Year", "cluster", "Store")',
    },
    options={"task": "explain", "absorb": "Store + Year", "cluster": "Store"},
)
SHEETS = [SALES, ENERGY, STORES]
