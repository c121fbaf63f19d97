"""The card, the sentences, the plots and a job's steps ask many of the same questions, so each is answered once."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])


def once(function: F) -> F:
    """Keep each result with the first argument, a model or a study, so that it goes when that does."""

    @wraps(function)
    def remembering(subject: Any, *arguments: Any) -> Any:
        known, key = vars(subject).setdefault("worked_out", {}), (function, *arguments)
        if key not in known:
            known[key] = function(subject, *arguments)
        return known[key]

    return cast(F, remembering)
