"""A p, a VIF and a probability are read by these customary thresholds."""

SIGNIFICANT, NOT_SIGNIFICANT = 0.05, 0.20
HIGH_VIF, SEVERE_VIF = 5, 10
USUAL_CUTOFF = 0.5
