"""Use `refresh_reports`."""

from collections.abc import Sequence

from xlreg.files.ooxml.parts import ZippedParts


def inspect(parts: ZippedParts, sheets: Sequence[str]) -> ZippedParts:
    return parts
