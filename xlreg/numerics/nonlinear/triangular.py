"""Many small least squares problems are solved at once. LAPACK takes them one by one, which is several times slower."""

import numpy as np

from xlreg.numerics.precise import Array, lengths

DEPENDENT = 1e-13  # a column with no more than this share of its length left is the others' rounding


def triangulate(columns: Array) -> Array:
    """Return R of the QR factors by modified Gram-Schmidt, which is stable for least squares (Björck, 1967).

    `columns` is terms and then a target × problems × rows. It is overwritten with Q and the target's residual.
    R is terms × terms and target × problems. A column that depends on those before it has a row of zeros.
    """
    count = len(columns) - 1
    r = np.zeros((count, count + 1, columns.shape[1]))
    whole = lengths(columns[:-1])
    for j, column in enumerate(columns[:-1]):
        left = lengths(column) if j else whole[0]
        is_new = left > DEPENDENT * whole[j]
        r[j, j] = np.where(is_new, left, 0)
        column /= np.where(is_new, left, np.inf)[:, None]
        r[j, j + 1 :] = np.vecdot(columns[j + 1 :], column)
        columns[j + 1 :] -= r[j, j + 1 :, :, None] * column
    return r


def back_substitute(r: Array) -> Array:
    """Return the coefficients, terms × problems. That of a dependent column is 0."""
    solution = r[:, -1].copy()
    for j in reversed(range(len(r))):
        solution[j] /= np.where(r[j, j] > 0, r[j, j], np.inf)
        solution[:j] -= r[:j, j] * solution[j]
    return solution


def inverse(r: Array) -> Array:
    """Invert R without its target. The result is terms × terms × problems, with zeros for a dependent column."""
    units = np.broadcast_to(np.eye(len(r))[:, :, None, None], (len(r), len(r), 1, r.shape[2]))
    solved = [back_substitute(np.concatenate([r[:, :-1], unit], axis=1)) for unit in units]
    return np.stack(solved, axis=1) if solved else r[:, :-1]
