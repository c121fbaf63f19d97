"""These are the questions that are put to a fitted model: its means, groups, hypotheses, predictions and searches."""
