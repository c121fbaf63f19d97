"""Fits by maximum likelihood are here, with the statistics that follow from them."""
