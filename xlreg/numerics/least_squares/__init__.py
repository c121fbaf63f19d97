"""The least squares solver is here, with the statistics that follow from its fit."""
