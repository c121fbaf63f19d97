"""How the stand-in Excel calls a custom function, in each of the ways that users have reported."""

import re
from dataclasses import replace
from itertools import count

from openpyxl.formula.tokenizer import Token, Tokenizer

from xlreg.cells.references import split_sheet
from xlreg.hosts.browser.manifest import functions_metadata

TAKES_ERRORS = 4
THROWN = {1: "#N/A", 5: "#DIV/0!", 6: "#NUM!", 7: "#VALUE!"}
PARAMETERS = {each["name"]: len(each["parameters"]) for each in functions_metadata()["functions"]}


class Calculation:
    def __init__(self, blank=0, gives_addresses=True):
        self.blank, self.gives_addresses = blank, gives_addresses
        self.calls, self.waiting, self.causes, self.numbers = [], {}, {}, count(1)

    def take_calls(self):
        calls, self.calls = self.calls, []
        return calls

    def enter(self, cell, formula):
        """The formula must be one REG call. Any other function in it gives an array of its last argument's values."""
        tokens = [token for token in Tokenizer(formula).items if token.type != Token.WSPACE]
        name = re.fullmatch(r"REG\.(\w+)\(", tokens.pop(0).value)[1]
        arguments = self._list(tokens, cell.worksheet)[0]
        arguments += [None] * (PARAMETERS[name] - len(arguments))
        addresses = [getattr(each, "address", "") if self.gives_addresses else "" for each in arguments]
        number, at = next(self.numbers), (cell.top, cell.left)
        self.calls.append([number, name, [*map(self._sent, arguments)], cell.address, TAKES_ERRORS, addresses])
        self.waiting[number], cell.worksheet.formulas[at] = cell, formula
        if not (self.on_web and at in cell.worksheet.stored):  # the web may keep the old value meanwhile
            cell.worksheet.stored[at] = "#BUSY!"

    def set_invocation_array_results(self, results):
        for number, succeeded, value, code, *_ in results:
            cell = self.waiting.pop(number)
            self.causes[cell.top, cell.left] = None if succeeded else value
            if self.on_web:
                cell.worksheet.passing_zeros.add((cell.top, cell.left))
            rows = value if succeeded else [[THROWN[code]]]
            for down, row in enumerate(rows):
                for across, each in enumerate(row):
                    shown = each["code"] if isinstance(each, dict) else 0 if each is None else each
                    cell.worksheet.stored[cell.top + down, cell.left + across] = shown
            if (spill := replace(cell, bottom=cell.top + len(rows) - 1, right=cell.left + len(rows[0]) - 1)) != cell:
                cell.worksheet.spills[cell.top, cell.left] = spill

    def _list(self, tokens, sheet):
        """Rows of items, up to the closing bracket."""
        rows = [[None]]
        while (token := tokens.pop(0)).subtype != Token.CLOSE:
            if token.value == ",":
                rows[-1].append(None)
            elif token.value == ";":
                rows.append([None])
            else:
                rows[-1][-1] = self._item(token, tokens, sheet)
        return rows

    def _item(self, token, tokens, sheet):
        if token.subtype == Token.OPEN:
            rows = self._list(tokens, sheet)
            if token.type == Token.FUNC:
                return self._sent(rows[0][-1])
            return rows if token.type == Token.ARRAY else rows[0][0]  # of a union, only the first part is sent
        if token.type == Token.OP_PRE:
            return -self._item(tokens.pop(0), tokens, sheet)
        if token.subtype == Token.RANGE:
            for defined in [*sheet.own_names, *self.names]:
                if defined.name == token.value:
                    return self._list(Tokenizer(f"=({defined.formula[1:]})").items[1:], sheet)[0][0]
            name, cells = split_sheet(token.value)
            return (self.worksheets.get_item(name) if name else sheet).get_range(cells)
        if token.subtype == Token.NUMBER:
            return float(token.value)
        if token.subtype == Token.TEXT:
            return token.value[1:-1].replace('""', '"')
        return token.value == "TRUE" if token.subtype == Token.LOGICAL else token.value

    def _sent(self, argument):
        if argument is None:
            return None
        rows = argument.each(argument.value) if hasattr(argument, "address") else argument
        return [[*map(self._sent_cell, row)] for row in (rows if isinstance(rows, list) else [[rows]])]

    def _sent_cell(self, value):
        if isinstance(value, str) and value.startswith("#"):
            return {"type": "CustomFunctionError", "code": value}
        return self.blank if value is None else value
