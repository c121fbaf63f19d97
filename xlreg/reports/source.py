"""Where a report came from."""

from typing import NamedTuple


class Source(NamedTuple):
    file: str
    command: str = ""  # that reproduces the report
