"""Named curves and typed equations are fitted by nonlinear least squares, with no starting values."""
