"""An equation is written back as a worksheet would read it."""

from collections.abc import Sequence

from xlreg.language.equation import Equation

_SUM, _PRODUCT, _POWER, _ATOM = range(4)  # how tightly each binds
_SIGNS = {"+": (" + ", _SUM), "-": (" - ", _SUM), "*": ("*", _PRODUCT), "/": ("/", _PRODUCT), "^": ("^", _POWER)}


def equation_text(equation: Equation, parameters: Sequence[str], columns: Sequence[str]) -> str:
    """Write the equation with this text, such as a name or an address, in the place of each parameter and column."""
    written: list[tuple[str, int]] = []

    def bracketed(position: int, least: int) -> str:
        text, binding = written[position]
        return text if binding >= least else f"({text})"

    for operation, operands, value in equation.steps:
        if operation == "number":
            written.append((repr(value).upper().removesuffix(".0"), _ATOM))
        elif operation in ("parameter", "column"):
            text = (parameters if operation == "parameter" else columns)[int(value)]
            written.append((text, _SUM if text.startswith("-") else _ATOM))
        elif operation == "negative":  # a worksheet reads -x^2 as (-x)^2
            written.append(("-" + bracketed(operands[0], _ATOM), _PRODUCT))
        elif operation in _SIGNS:
            sign, binding = _SIGNS[operation]
            left, right = bracketed(operands[0], binding + (operation == "^")), bracketed(operands[1], binding + 1)
            written.append((left + sign + (f"({right})" if right.startswith("-") else right), binding))
        else:
            written.append((f"{operation}({', '.join(written[operand][0] for operand in operands)})", _ATOM))
    return written[-1][0]
