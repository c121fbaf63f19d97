"""Many numbers go to text and back with every digit. Only this module imports orjson, which a browser lacks."""

import json
from typing import Any

import numpy as np
from numpy.typing import NDArray

try:
    import orjson
except ImportError:
    orjson = None  # type: ignore[assignment]


def exact_texts(numbers: NDArray[Any]) -> list[bytes]:
    """Return the shortest text that reads back as each finite number. orjson is many times as fast at that as repr."""
    if orjson is None:
        return [repr(number).encode() for number in numbers.tolist()]
    texts = orjson.dumps(np.ascontiguousarray(numbers), option=orjson.OPT_SERIALIZE_NUMPY)[1:-1]
    return texts.split(b",") if texts else []


def numbers_from(json_array: str) -> list[Any]:
    """Text that is no JSON raises ValueError."""
    return list((orjson or json).loads(json_array))
