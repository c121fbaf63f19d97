"""What do my samples hold? Standards give a curve, and each sample is read from it."""
