"""Many roots are found at once. Importing scipy.optimize would double the time of a small report."""

from collections.abc import Callable

import numpy as np

from xlreg.numerics.precise import Array, Indices

Function = Callable[[Array, Indices], Array]  # of points, and of which problem each belongs to


def find_roots(function: Function, start: Array, end: Array, tolerance: float) -> Array:
    """Use the Illinois method. With no change of sign the root is NaN. Towards `end`, the function may be undefined."""
    roots = np.full(len(start), np.nan)
    which = np.flatnonzero(np.isfinite(start + end))
    if not len(which):
        return roots
    a, b = start[which], end[which]
    fa, fb = function(a, which), function(b, which)
    for _ in range(200):
        closed = np.abs(b - a) <= tolerance + 4e-16 * np.abs(b)
        found = (fa == 0) | (fb == 0) | (closed & (np.sign(fa) == -np.sign(fb)))
        roots[which[found]] = np.where(fa == 0, a, b)[found]
        going = ~(found | closed | np.isnan(fa) | (np.sign(fa) == np.sign(fb)))
        if not going.any():
            break
        which, a, b, fa, fb = (values[going] for values in (which, a, b, fa, fb))
        x = np.where(np.isfinite(fa - fb), b - (b - a) * (fb / (fb - fa)), a / 2 + b / 2)
        fx = function(x, which)
        crossed = np.isfinite(fb) & (np.sign(fx) == -np.sign(fb))
        short = ~np.isfinite(fb) & (np.sign(fx) == np.sign(fa))  # still this side of the root, on the way to the edge
        a, fa = np.where(crossed, b, np.where(short, x, a)), np.where(crossed, fb, np.where(short, fx, fa / 2))
        b, fb = np.where(short, b, x), np.where(short, fb, fx)
    return roots
