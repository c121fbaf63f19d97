"""xlreg and its peers side by side: python -m tests.benchmarks [SECTION...]

Each round has fresh data, and the answers must agree. A time is the median of the rounds, by the wall clock.
"""

import sys
from importlib import import_module

import pytest

# The module and the function of each section. A module is loaded only if it is run, since it needs its own peers.
SECTIONS = {
    "accuracy": ("accuracy", "run"),
    "reports": ("hosts.reports", "run"),
    "growth": ("hosts.reports", "growth"),
    "engine": ("engine", "run"),
    "large-category": ("engine", "large_category"),
    "outcomes": ("outcomes", "run"),
    "ratings": ("ratings", "run"),
    "lasso": ("shrinkage", "run"),
    "predict": ("shrinkage", "honesty"),
    "plate": ("curves", "plate"),
    "mixed": ("mixed_and_robust", "run"),
    "mixed-coverage": ("mixed_and_robust", "coverage"),
    "panel": ("series", "run"),
    "comparisons": ("comparisons", "run"),
    "functions": ("hosts.every_function", "run"),
    "excel": ("hosts.excel", "run"),
    "browser": ("hosts.browser", "run"),
    "outcome-card": ("outcomes", "run_card"),
    "coverage": ("coverage", "run"),
    "rating-coverage": ("ratings", "coverage"),
    "curve-search": ("curves", "search"),
    "curve-card": ("curves", "card"),
    "curve-coverage": ("laboratory", "parameters"),
    "sample-coverage": ("laboratory", "samples"),
    "chosen-coverage": ("laboratory", "chosen_weights"),
    "weights-coverage": ("laboratory", "replicate_weights"),
    "potency-coverage": ("laboratory", "potency_and_shelf_life"),
    "agreement-coverage": ("laboratory", "two_methods"),
    "wells": ("laboratory", "full_plate"),
    "forecast-accuracy": ("forecasts", "accuracy"),
    "forecast-speed": ("forecasts", "speed"),
    "forecast-card": ("forecasts", "card"),
    "forecast-coverage": ("forecasts", "coverage"),
}

for name in sys.argv[1:] or SECTIONS:
    print(f"\n## {name}\n")
    module, function = SECTIONS[name]
    try:
        for row in getattr(import_module(f"tests.benchmarks.{module}"), function)():
            print("|", " | ".join(row), "|", flush=True)
    except pytest.skip.Exception as reason:
        print(f"The rest is skipped: {reason}")
