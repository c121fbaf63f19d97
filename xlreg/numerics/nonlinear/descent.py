"""A descent goes from a start to the nearest minimum, and then to its last digits."""

import numpy as np

from xlreg.numerics.nonlinear.problem import Problem, Trials
from xlreg.numerics.nonlinear.triangular import back_substitute, triangulate
from xlreg.numerics.precise import Array, Mask, lengths

SETTLED = 1e-9  # a step that promises less than this share of the sum of squares is not worth taking
LONGEST_LOG_STEP = 1.5  # so that no one step throws a parameter out to where the curve no longer feels it
POLISHED = 1e-11  # the step that is left, as a share of the residuals' length
POLISHING_STEPS = 150  # each gains at least a fifth of a digit on NIST's slowest sets


def descend(problem: Problem, trials: Trials, steps: int) -> Trials:
    """Use Levenberg and Marquardt's method on the nonlinear parameters, with Kaufman's (1975) projected derivatives."""
    return problem.in_batches(lambda batch: _descend(problem, batch, steps), trials)


def _descend(problem: Problem, trials: Trials, steps: int) -> Trials:
    found, moving = problem.projected(trials), problem.nonlinear
    found = found._replace(settled=np.isfinite(found.squares) & (not moving))
    which = np.flatnonzero(np.isfinite(found.squares) & ~found.settled)
    now = found.take(which)
    rounding = problem.rounding(now.response)
    scales, damping = np.zeros((len(moving), len(which))), np.full(len(which), 1e-3)
    growth, promised = np.full(len(which), 2.0), np.zeros(len(which))
    for _ in range(steps):
        if not len(which):
            break
        values, logged = now.parameters[:, moving].T, now.logged[:, moving].T
        r = triangulate(problem.linearized(now, problem.free))[len(problem.linear) :, len(problem.linear) :]
        r[:, :-1] *= np.where(logged, values, 1)
        scales = np.fmax(scales, lengths(r[:, :-1].transpose(1, 2, 0)))
        step = _bounded_step(r, scales * np.sqrt(damping), logged)
        change = (r[:, :-1] * step).sum(axis=1)
        before, promised = promised, (change * (2 * r[:, -1] - change)).sum(axis=0)
        worthless = SETTLED * now.squares + rounding
        # Under heavy damping a small promise means little, so it must also be shrinking.
        now.settled[:] = ((r[:, -1] ** 2).sum(axis=0) <= worthless) | ~(promised > np.minimum(worthless, before))

        parameters = now.parameters.copy()
        parameters[:, moving] = np.where(logged, values * np.exp(step), values + step).T
        tried = problem.projected(now._replace(parameters=parameters))
        kept = (now.squares - tried.squares) / promised
        better = tried.squares < now.squares
        now.parameters[better], now.squares[better] = tried.parameters[better], tried.squares[better]
        damping *= np.where(better, np.maximum(0.1, 1 - (2 * kept - 1) ** 3), growth)  # Nielsen's (1999) rule
        growth = np.where(better, 2, 2 * growth)
        if now.settled.any():
            found.put(which, now)
            going = ~now.settled
            now, scales, which, rounding = now.take(going), scales[:, going], which[going], rounding[going]
            damping, growth, promised = damping[going], growth[going], promised[going]
    found.put(which, now)
    return found


def _bounded_step(r: Array, penalties: Array, logged: Mask) -> Array:
    """A parameter that is running off takes its longest step, and the others then do their best, so as not to lag."""
    step = _damped_step(r, penalties)
    is_long = np.abs(step * logged) > LONGEST_LOG_STEP
    if len(r) > 1 and is_long.any():
        taken, rest = np.where(is_long, np.sign(step) * LONGEST_LOG_STEP, 0), r.copy()
        rest[:, -1] -= (r[:, :-1] * taken).sum(axis=1)
        rest[:, :-1] *= ~is_long
        step = np.where(is_long.sum(axis=0) == 1, taken + _damped_step(rest, penalties), step)
    return np.asarray(step / np.maximum(1, np.abs(step * logged).max(axis=0) / LONGEST_LOG_STEP))


def _damped_step(r: Array, penalties: Array) -> Array:
    count = len(r)
    columns = np.zeros((count + 1, r.shape[2], 2 * count))
    columns[:, :, :count] = r.transpose(1, 2, 0)
    columns[range(count), :, range(count, 2 * count)] = penalties
    return back_substitute(triangulate(columns))


def polish(problem: Problem, trials: Trials, steps: int) -> Trials:
    """Take Gauss-Newton steps while they shrink. The sum of squares cannot show the last half of the digits."""
    return problem.in_batches(lambda batch: _polish(problem, batch, min(steps, POLISHING_STEPS)), trials)


def _polish(problem: Problem, trials: Trials, most_steps: int) -> Trials:
    which = np.flatnonzero(np.isfinite(trials.squares))
    found = trials.take(np.arange(len(trials.squares)))
    # An exact fit may have residuals of many roundings each.
    ceiling = found.squares * (1 + SETTLED) + 1e4 * problem.rounding(found.response)
    steps, shortest, share = np.zeros_like(found.parameters), np.full(len(ceiling), np.inf), np.ones(len(ceiling))
    for _ in range(most_steps):
        if not len(which):
            break
        now = found.take(which)
        now.parameters[:] += share[which, None] * steps[which]
        columns = problem.linearized(now, problem.free)
        squares = problem.at_worst(np.vecdot(columns[-1], columns[-1]), now.parameters, now.response)
        r = triangulate(columns)
        length = np.sqrt((r[:, -1] ** 2).sum(axis=0))
        better = (length < shortest[which]) & (squares <= ceiling[which])
        kept = which[better]
        found.parameters[kept], found.squares[kept] = now.parameters[better], squares[better]
        steps[np.ix_(kept, problem.free)], shortest[kept] = back_substitute(r).T[better], length[better]
        share[which[~better]] /= 2  # whole steps overshoot where the residuals are large
        which = which[(shortest[which] > POLISHED * np.sqrt(found.squares[which])) & (share[which] > 0.1)]
    return found
