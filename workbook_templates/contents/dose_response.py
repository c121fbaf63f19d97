from workbook_templates.contents import Example

TITLE = "Dose response"

# Simulated from 4PLs with Bottom 5, Top 100 and Hill 1.2, EC50s of 2 and 3.2, and a scatter of 2.
ROWS = [
    ["Dose", "Standard 1", "Standard 2", "Test 1", "Test 2"],
    [0.03, 5.7, 8.3, 7.8, 4.3],
    [0.1, 6.9, 6.5, 7.6, 6.3],
    [0.3, 15.3, 10.1, 13.4, 10.0],
    [1, 35.2, 33.5, 23.1, 24.8],
    [3, 65.5, 63.4, 50.4, 52.0],
    [10, 86.2, 84.9, 81.5, 79.4],
    [30, 92.6, 94.8, 93.0, 91.6],
    [100, 96.2, 99.2, 100.3, 98.0],
]
LONG = 'REG.STACK(A1:E9, 1), "Value", "Group"'
DOSE_RESPONSE = Example(
    "Data",
    "Two dose responses: their EC50s, and the relative potency",
    "Simulated data: a standard and a test lot, each measured twice at eight doses. The curve is a 4PL, which needs no "
    "starting values.",
    ROWS,
    {
        "A curve for each lot": f'REG.GROUPS({LONG}, "curve", "4PL")',
        "The relative potency": f"REG.POTENCY({LONG})",
        "The standard's curve, with its limits": 'REG.COEF(A1:A9, B1:C9, "curve", "4PL", "replicates", TRUE)',
    },
    options={"task": "curve"},
)
SHEETS = [DOSE_RESPONSE]
