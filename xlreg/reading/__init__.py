"""Ranges of cells become a data set and its receipt."""
