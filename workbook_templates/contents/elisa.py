from workbook_templates.contents import Example

TITLE = "ELISA"

# Simulated from a 4PL with Bottom 0.05, Top 3.1, EC50 420 and Hill 1.1, and a scatter of 2% of the reading.
READINGS = [
    ["OD", *range(1, 13)],
    ["A", 2.223, 2.244, 0.317, 0.311, 1.755, 1.814, 0.04, 0.04, 0.039, 0.04, 0.04, 0.041],
    ["B", 1.732, 1.738, 0.99, 1.066, 0.431, 0.458, 0.04, 0.039, 0.039, 0.039, 0.04, 0.04],
    ["C", 1.185, 1.109, 2.025, 1.989, 1.2, 1.132, 0.04, 0.04, 0.039, 0.041, 0.04, 0.041],
    ["D", 0.7, 0.673, 2.571, 2.602, 1.578, 1.581, 0.039, 0.04, 0.039, 0.04, 0.04, 0.04],
    ["E", 0.4, 0.38, 0.544, 0.553, 0.072, 0.073, 0.04, 0.041, 0.039, 0.041, 0.04, 0.04],
    ["F", 0.219, 0.218, 1.403, 1.379, 0.911, 0.917, 0.039, 0.041, 0.039, 0.039, 0.042, 0.04],
    ["G", 0.126, 0.134, 0.163, 0.168, 1.852, 1.874, 0.039, 0.038, 0.039, 0.04, 0.041, 0.042],
    ["H", 0.049, 0.051, 0.742, 0.749, 0.234, 0.234, 0.039, 0.039, 0.04, 0.039, 0.041, 0.04],
]
STANDARDS = [1000, 500, 250, 125, 62.5, 31.25, 15.625, "Blank"]
SAMPLES = [*(f"S{number}" for number in range(1, 15)), "S15 1:10", "S16 1:10"]
MAP = [
    ["Map", *range(1, 13)],
    *([row, *[STANDARDS[at]] * 2, *[SAMPLES[at]] * 2, *[SAMPLES[at + 8]] * 2] for at, row in enumerate("ABCDEFGH")),
]

WELLS, OPTIONS = "REG.PLATE(B2:M9, B13:M20)", '"terms", "Standard", "curve", "4PL", "weights", "1/y"'
ELISA = Example(
    "Data",
    "An ELISA plate, with its map",
    "Simulated data: seven standards, a blank and sixteen samples, each in two wells. The map below the readings says "
    "what each well holds. Report finds both grids, and chooses the curve and its weights.",
    READINGS,
    {
        "The samples' concentrations": f'REG.CALIBRATE({WELLS}, "Reading", {WELLS}, {OPTIONS})',
        "The curve": f'REG.COEF({WELLS}, "Reading", {OPTIONS})',
        "The wells, as a list": WELLS,
    },
    MAP,
    is_plate=True,
)
SHEETS = [ELISA]
