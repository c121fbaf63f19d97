from workbook_templates.contents import Example

TITLE = "Shelf life"

# Simulated from lines that start at 101.2, 100.1 and 100.8 and lose 0.24 a month, with a scatter of 0.3.
POTENCIES = {
    "A": [101.8, 99.7, 99.9, 98.9, 98.2, 96.8],
    "B": [99.5, 99.3, 98.4, 98.9, 97.3, 95.7],
    "C": [100.7, 99.9, 99.0, 98.5, 98.1, 96.4],
}
MONTHS = [0, 3, 6, 9, 12, 18]
ROWS = [[month, batch, each] for batch, own in POTENCIES.items() for month, each in zip(MONTHS, own, strict=True)]
STABILITY = Example(
    "Data",
    "A stability study: how long does it keep?",
    "Simulated data: three batches, whose potency must stay above 95. The batches are pooled as far as ICH Q1E allows.",
    [["Month", "Batch", "Potency"], *ROWS],
    {"The shelf life": "REG.SHELFLIFE(A1:A19, C1:C19, B1:B19, 95)"},
    options={"limit": "95"},
)
SHEETS = [STABILITY]
