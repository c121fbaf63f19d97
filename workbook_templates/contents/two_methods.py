from workbook_templates.contents import Example

TITLE = "Two methods"

# fmt: off
PAIRS = [
    [3.1, 3.4], [3.9, 3.9], [4.4, 4.8], [4.8, 4.9], [5.2, 5.5], [5.5, 5.5], [5.9, 6.2], [6.3, 6.8], [6.8, 6.9],
    [7.4, 7.6], [7.9, 7.8], [8.6, 8.9], [9.2, 9.4], [10.1, 10.5], [11.0, 11.1], [11.8, 12.0], [12.9, 13.2],
    [14.2, 14.3], [15.5, 15.9], [17.1, 17.3],
]
# fmt: on
AGREEMENT = Example(
    "Data",
    "Does the new method agree with the old?",
    "Made-up data: 20 samples, each measured by both methods. They agree if the slope is 1 and the difference is 0.",
    [["old", "new"], *PAIRS],
    {"The lines, and the limits of agreement": "REG.AGREEMENT(A1:A21, B1:B21)"},
    options={"task": "agreement"},
)
SHEETS = [AGREEMENT]
