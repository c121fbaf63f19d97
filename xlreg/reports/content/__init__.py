"""What a model's report holds: its first screen, and its sections."""

from importlib import import_module

from xlreg.models.kinds import folder_of
from xlreg.models.model import Model
from xlreg.results.report import Section, Summary


def summary_of(model: Model) -> Summary:
    summary: Summary = import_module(f"xlreg.reports.content.{folder_of(model)}").summary(model)
    return summary


def sections_of(model: Model) -> list[Section]:
    sections: list[Section] = import_module(f"xlreg.reports.content.{folder_of(model)}").sections_of(model)
    return sections
