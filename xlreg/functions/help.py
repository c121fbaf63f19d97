"""Help that spills into cells."""

from xlreg.errors import match_name, name_key
from xlreg.functions.registry import CATALOGUE, Function
from xlreg.results.glossary import choosing
from xlreg.results.table import Rows, Table, padded


def find(name: str) -> Function:
    """Find a function by any of its spellings: ANOVA, REG.ANOVA or REG_ANOVA."""
    bare = name_key(name).removeprefix("=").removeprefix("reg.").removeprefix("reg_")
    return CATALOGUE[match_name(bare.upper(), CATALOGUE, "function")]


def overview() -> Table:
    rows = [(f"REG.{each.name}", each.usage, each.summary) for each in CATALOGUE.values()]
    return Table.of_rows([choosing.FUNCTION, choosing.USAGE, choosing.GIVES], rows)


def help_rows(name: str) -> Rows:
    each = find(name)
    rows: Rows = [[f"REG.{each.name}", f"{each.summary} {each.details}".strip()], ["Usage", each.usage]]
    rows += [["Example", each.example], ["Arguments"]]
    rows += [[argument.name, argument.help] for argument in each.arguments]
    if each.options:
        rows += [["Options", "Pairs of a name and a value, or one range with a pair in each row."]]
        rows += [[option, described.help] for option, described in each.options.items()]
    return padded(rows)
