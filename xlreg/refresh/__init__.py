"""Refresh makes a report again from its recipe, and replaces the old one only if the user loses nothing by that."""
