"""A fit in a few plain sentences."""

from importlib import import_module

from xlreg.models.kinds import folder_of
from xlreg.models.model import Model


def explain(model: Model) -> list[str]:
    sentences: list[str] = import_module(f"xlreg.sentences.by_model.{folder_of(model)}").explain(model)
    return sentences
