from workbook_templates import data
from workbook_templates.contents import Example

TITLE = "Designed experiment"

RUNS, SURFACE = "A1:D17, E1:E17", "A1:B14, C1:C14"
QUADRATIC = '"terms", "quadratic(temp, pressure)"'
FACTORIAL = Example(
    "Factorial",
    "A factorial experiment: which factors matter?",
    "Simulated data: the strength of a moulded part, in 16 runs that try every mix of four factors at two settings. "
    "No run is repeated, so the errors are Lenth's. A factor's effect, from low to high, is twice its coefficient.",
    data.MOULDING,
    {
        "The strongest part": f'REG.OPTIMUM({RUNS}, "max", "terms", "temp*pressure + gate")',
        "Each factor and product": f'REG.COEF({RUNS}, "terms", "temp*pressure*cooling*gate", "coded", TRUE)',
    },
)
RESPONSE_SURFACE = Example(
    "Surface",
    "A response surface: where is the peak?",
    "Simulated data: a central composite design in two factors, with five runs at the centre. Squares let the surface "
    "bend, so that it can have a peak.",
    data.MOULDING_SURFACE,
    {
        "The strongest part": f'REG.OPTIMUM({SURFACE}, "max", {QUADRATIC})',
        "The surface": f'REG.COEF({SURFACE}, {QUADRATIC}, "coded", TRUE)',
    },
    options={"goal": "max"},
)
LIMITS = Example(
    "Limits",
    "Two responses: the strongest part that shrinks little",
    "Simulated data: the runs of the sheet Surface, with a second response. The goal keeps shrinkage within its limit.",
    data.MOULDING_LIMITS,
    {"The best setting": f'REG.OPTIMUM(A1:B14, C1:D14, "strength max; shrinkage < 1.5", {QUADRATIC})'},
    options={"goal": "strength max; shrinkage < 1.5"},
)
SHEETS = [FACTORIAL, RESPONSE_SURFACE, LIMITS]
