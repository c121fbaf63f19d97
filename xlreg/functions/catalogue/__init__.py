"""The worksheet functions, a module for each topic. Every host's wrappers and help are made from these."""

from xlreg.functions.catalogue import (  # noqa: F401  # importing one registers its functions
    choosing,
    comparisons,
    diagnosis,
    forecasts,
    laboratory,
    many_fits,
    one_value,
    outcomes_and_curves,
    tables,
)
from xlreg.functions.registry import CATALOGUE, GROUPS

# Menus and help list them group by group.
for _function in sorted(CATALOGUE.values(), key=lambda function: GROUPS.index(function.group)):
    CATALOGUE[_function.name] = CATALOGUE.pop(_function.name)
