"""Planning an experiment: from the factors, to the designs that fit, to a run sheet."""
