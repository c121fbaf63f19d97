"""Running an action one step at a time, for a host that performs each step elsewhere."""

from collections.abc import Callable
from typing import Any
from uuid import uuid4

from xlreg.actions.steps import Cancelled, Done, Step, Steps, T
from xlreg.errors import XlregError
from xlreg.spelling import Spelling, current_spelling, spelled

DONE, FAILED, INTERRUPTED = "done", "failed", "interrupted"  # how a step may end

_under_way: dict[str, tuple[Steps[None], Spelling]] = {}  # several formulas may be calculating at once


def begin(action: Steps[None], spelling: Spelling) -> tuple[str, Step[Any]]:
    """Return the key by which the host goes on with the action, and its first step."""
    key = uuid4().hex
    _under_way[key] = action, spelling
    return key, proceed(key, DONE, None)


def proceed(key: str, ending: str, outcome: Any) -> Step[Any]:
    """Take the last step's reply, or the cause of its failure, and give the next step. The last one is Done."""
    if key not in _under_way:
        return Done("Python ended on the way, and was started again. Please try once more.")
    action, spelling = _under_way.pop(key)
    try:
        with spelled(spelling):
            if ending == DONE:
                step = action.send(outcome)
            else:
                step = action.throw(XlregError(outcome) if ending == FAILED else Cancelled())
    except (StopIteration, Cancelled):
        return Done()
    except (XlregError, OSError) as error:
        return Done(str(error))
    _under_way[key] = action, spelling
    return step


def translated(
    action: Steps[T], perform: Callable[[Step[Any]], Steps[Any]] = Step.__iter__, spelling: Spelling | None = None
) -> Steps[T]:
    """Replace each step of the action by the steps of `perform`, which returns its reply.

    So a host can keep its quirks in Python, and define steps of its own. To leave a step as it is, `perform` returns
    `(yield from step)`. Part of an action gets a `spelling` of its own here, as other actions run between its steps.
    """
    resume: Callable[[Any], Step[Any]] = action.send
    outcome: Any = None
    while True:
        try:
            with spelled(spelling or current_spelling()):
                step = resume(outcome)
        except StopIteration as end:
            result: T = end.value
            return result
        try:
            resume, outcome = action.send, (yield from perform(step))
        except (XlregError, OSError, Cancelled) as error:
            resume, outcome = action.throw, error
