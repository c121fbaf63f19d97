"""Planning an experiment goes from the factors, to the designs that fit, to a run sheet."""
