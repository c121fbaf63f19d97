"""These are the named curves. An entry here is all that a new one needs."""

from typing import Literal, NamedTuple

# What kind of thing a parameter is, which decides the values that its search tries first.
Grid = Literal[
    "place",
    "corner",
    "dose",
    "half saturation",
    "width",
    "steepness",
    "fine steepness",
    "hill",
    "hill of logs",
    "asymmetry",
    "rate",
    "positive rate",
    "power",
]


class Derived(NamedTuple):
    """This is a figure that follows from the parameters.

    If it follows from several, its limits need the curve written with it as a parameter. `instead` has the text for
    each parameter that it displaces, and `helpers` defines any further parameter that those texts bring in.
    """

    equation: str
    instead: dict[str, str] = {}  # noqa: RUF012
    helpers: dict[str, str] = {}  # noqa: RUF012


class Named(NamedTuple):
    equation: str
    grids: dict[str, Grid]  # for each parameter that does not enter linearly
    meanings: dict[str, str]  # of the figures that users report, the main one first
    logged: tuple[str, ...] = ()  # the parameters and figures that cannot pass through zero
    starts: int = 3  # how many of the grid's hollows are followed
    derived: dict[str, Derived] = {}  # noqa: RUF012
    of_doses: bool = False  # x cannot be negative
    place: str = ""  # the parameter that is a value of x, and should lie among the data
    plateaus: tuple[str, ...] = ()  # the parameters that are values of y, at which the curve levels off
    shape: tuple[str, ...] = ()  # parameters that users seldom report, and that good data often leaves loose
    mirrored: bool = False  # it is the same curve with its plateaus swapped and the sign of Hill changed
    rates: tuple[str, ...] = ()  # two that could change places, the slower first


_OF_A_DOSE_CURVE = {"EC50": "the {x} at which {y} is halfway between its plateaus", "Bottom": "", "Top": "", "Hill": ""}
_PEAK_OF_ONE = "(1 - KFall/KRise)*(KFall/KRise)^(KFall/(KRise - KFall))"

NAMED = {
    "4PL": Named(
        "Bottom + (Top - Bottom)/(1 + (EC50/x)^Hill)",
        {"EC50": "dose", "Hill": "hill"},
        _OF_A_DOSE_CURVE,
        logged=("EC50", "Hill"),
        starts=2,
        of_doses=True,
        place="EC50",
        plateaus=("Bottom", "Top"),
        shape=("Hill",),
        mirrored=True,
    ),
    "log 4PL": Named(
        "Bottom + (Top - Bottom)/(1 + 10^((LogEC50 - x)*Hill))",
        {"LogEC50": "place", "Hill": "hill of logs"},
        _OF_A_DOSE_CURVE | {"EC50": "the dose at which {y} is halfway between its plateaus"},
        logged=("Hill", "EC50"),
        starts=2,
        derived={"EC50": Derived("10^LogEC50")},
        place="LogEC50",
        plateaus=("Bottom", "Top"),
        shape=("Hill",),
        mirrored=True,
    ),
    "5PL": Named(
        "Bottom + (Top - Bottom)/(1 + (C/x)^Hill)^Asymmetry",
        {"C": "dose", "Hill": "hill", "Asymmetry": "asymmetry"},
        _OF_A_DOSE_CURVE,
        logged=("C", "Hill", "Asymmetry", "EC50"),
        starts=10,
        derived={"EC50": Derived("C/(2^(1/Asymmetry) - 1)^(1/Hill)", {"C": "EC50*(2^(1/Asymmetry) - 1)^(1/Hill)"})},
        of_doses=True,
        place="EC50",
        plateaus=("Bottom", "Top"),
        shape=("C", "Hill", "Asymmetry"),
    ),
    "michaelis-menten": Named(
        "Vmax*x/(Km + x)",
        {"Km": "half saturation"},
        {"Km": "the {x} at which {y} is half of Vmax", "Vmax": "at which {y} levels off"},
        place="Km",
        plateaus=("Vmax",),
    ),
    "decay": Named(
        "Plateau + (Y0 - Plateau)*EXP(-K*x)",
        {"K": "rate"},
        {"Half-life": "in {units}", "K": "the rate", "Plateau": ""},
        logged=("Half-life",),
        derived={"Half-life": Derived("LN(2)/K")},
        plateaus=("Plateau",),
        shape=("Y0",),
    ),
    "two-phase decay": Named(
        "Plateau + Fast*EXP(-KFast*x) + Slow*EXP(-KSlow*x)",
        {"KFast": "positive rate", "KSlow": "positive rate"},
        {"Slow half-life": "in {units}", "Fast half-life": "in {units}", "Slow": "", "Fast": "", "Plateau": ""},
        logged=("KFast", "KSlow", "Fast half-life", "Slow half-life"),
        starts=6,
        derived={"Fast half-life": Derived("LN(2)/KFast"), "Slow half-life": Derived("LN(2)/KSlow")},
        plateaus=("Plateau",),
        rates=("KSlow", "KFast"),
    ),
    "rise and fall": Named(
        "A*(EXP(-KFall*x) - EXP(-KRise*x))",
        {"KFall": "positive rate", "KRise": "positive rate"},
        {"Peak time": "the {x} at which {y} turns", "Peak": "{y} at that time", "Half-life": "of the fall, in {units}"},
        logged=("KFall", "KRise", "Ratio", "Peak time", "Half-life"),
        starts=4,
        derived={
            "Peak time": Derived(
                "LN(KRise/KFall)/(KRise - KFall)",
                {"KFall": "LN(Ratio)/(Ratio - 1)/[Peak time]", "KRise": "Ratio*LN(Ratio)/(Ratio - 1)/[Peak time]"},
                {"Ratio": "KRise/KFall"},
            ),
            "Peak": Derived(f"A*{_PEAK_OF_ONE}", {"A": f"Peak/({_PEAK_OF_ONE})"}),
            "Half-life": Derived("LN(2)/KFall"),
        },
        of_doses=True,
        place="Peak time",
        shape=("A", "KRise"),
        rates=("KFall", "KRise"),
    ),
    "growth": Named(
        "Y0*EXP(K*x)",
        {"K": "rate"},
        {"Doubling time": "in {units}", "K": "the rate of growth"},
        logged=("Y0", "Doubling time"),
        derived={"Doubling time": Derived("LN(2)/K")},
    ),
    "sigmoid": Named(
        "Top/(1 + EXP(-K*(x - Midpoint)))",
        {"K": "steepness", "Midpoint": "place"},
        {"Midpoint": "the {x} at which {y} changes fastest", "Top": "the plateau", "K": "the rate"},
        logged=("K",),
        place="Midpoint",
        plateaus=("Top",),
        shape=("K",),
    ),
    "gompertz": Named(
        "Top*EXP(-EXP(-K*(x - Midpoint)))",
        {"K": "fine steepness", "Midpoint": "place"},
        {"Midpoint": "the {x} at which {y} changes fastest", "Top": "the plateau", "K": "the rate"},
        logged=("K",),
        starts=10,
        place="Midpoint",
        plateaus=("Top",),
        shape=("K",),
    ),
    "power": Named(
        "A*x^B",
        {"B": "power"},
        {"B": "the power", "A": "{y} where {x} is 1"},
        logged=("A",),
        of_doses=True,
    ),
    "gaussian": Named(
        "Base + Height*EXP(-(x - Centre)^2/(2*Width^2))",
        {"Centre": "place", "Width": "width"},
        {"Centre": "the {x} of the peak or dip", "Height": "from the base", "Width": "as a standard deviation"},
        logged=("Width",),
        starts=10,
        place="Centre",
        plateaus=("Base",),
    ),
    "broken line": Named(
        "Level + Before*MIN(x - Knot, 0) + After*MAX(x - Knot, 0)",
        {"Knot": "corner"},
        {"Knot": "the {x} at which the line bends", "Before": "the slope up to there", "After": "the slope from there"},
        starts=8,
        place="Knot",
    ),
}
