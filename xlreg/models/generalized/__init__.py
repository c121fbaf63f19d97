"""These models fit a yes or no, events out of trials, counts, ratings and choices by maximum likelihood."""
