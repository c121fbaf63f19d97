"""Which factors matter, and which setting is best? Experiments are also planned here."""
