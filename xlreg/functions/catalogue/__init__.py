"""The worksheet functions have a module for each topic. Every host's wrappers and help are made from these."""

# Importing a module registers its functions.
from xlreg.functions.catalogue import choosing, laboratory, other_fits, tables  # noqa: F401
from xlreg.functions.registry import CATALOGUE, GROUPS

# Menus and help list them group by group.
for _function in sorted(CATALOGUE.values(), key=lambda function: GROUPS.index(function.group)):
    CATALOGUE[_function.name] = CATALOGUE.pop(_function.name)
