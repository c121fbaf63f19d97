"""A field is a column, statistic, check or section. Logic knows it by its key, and readers by its label."""

from dataclasses import dataclass, replace
from enum import Enum, auto

from xlreg.wording import level_text


class Units(Enum):
    """Numbers in the same units share their decimals. Those of y and x also keep the format of their cells."""

    Y = auto()
    X = auto()
    FIT = auto()  # of y after any transform
    COEFFICIENT = auto()


@dataclass(frozen=True, eq=False)
class Field:
    key: str
    label: str
    meaning: str = ""
    units: Units | None = None
    decimals: int | None = None  # for a ratio, which is read alike whatever its size
    format: str | None = None  # a spreadsheet's number format, where one always suits
    by_row: bool = False  # a column of different statistics, each in its own format
    other_names: tuple[str, ...] = ()  # that REG.VALUE takes

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Field) and self.key == other.key

    def __hash__(self) -> int:
        return hash(self.key)

    def labelled(self, label: str) -> "Field":
        return replace(self, label=label)

    def at(self, level: float) -> "Field":
        """Lower becomes Lower 95%."""
        return self.labelled(f"{self.label} {level_text(level)}")

    def in_units(self, units: Units | None) -> "Field":
        return replace(self, units=units)


def named(name: str, units: Units | None = None) -> Field:
    """Make a Field for a column or row that carries one of the user's own names."""
    return Field(f"named {name}", name, units=units)
