"""The card, the sentences and the plots ask many of the same questions of a model."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast
from weakref import WeakKeyDictionary

F = TypeVar("F", bound=Callable[..., Any])


def once_for_a_model(function: F) -> F:
    """Keep each result for as long as the model is kept. It must not refer to the model, or neither would ever go."""
    results: WeakKeyDictionary[Any, dict[Any, Any]] = WeakKeyDictionary()

    @wraps(function)
    def remembering(model: Any, *arguments: Any) -> Any:
        known = results.setdefault(model, {})
        if arguments not in known:
            known[arguments] = function(model, *arguments)
        return known[arguments]

    return cast(F, remembering)
