"""A transform takes y to the scale of the fit, and back."""

from dataclasses import dataclass

import numpy as np

from xlreg.numerics.precise import Array


@dataclass(frozen=True)
class Transform:
    kind: str | float | None  # none, ln, log10, sqrt, or the power of (y^power - 1) / power

    def __bool__(self) -> bool:
        return self.kind is not None

    def label(self, name: str) -> str:
        if isinstance(self.kind, float):
            power = f"{self.kind:.15g}"
            return f"({name}^{power} - 1)/{power}"
        return f"{self.kind}({name})" if self.kind else name

    def forward(self, y: Array) -> Array:
        """Return the transformed y, which is not finite where y is outside the domain."""
        if isinstance(self.kind, float):
            return np.where(y > 0, np.expm1(self.kind * np.log(y)) / self.kind, np.nan)
        return {"ln": np.log, "log10": np.log10, "sqrt": np.sqrt}[self.kind](y) if self.kind else y

    def back_formula(self, z: str) -> str:
        """Write `back` as a worksheet formula."""
        if isinstance(self.kind, float):
            return f"MAX(1+({self.kind!r})*({z}),0)^(1/({self.kind!r}))"
        return {None: z, "ln": f"EXP({z})", "log10": f"10^({z})", "sqrt": f"MAX({z},0)^2"}[self.kind]

    def back(self, z: Array) -> Array:
        """Past the end of the transform's range, y stays at its own end: zero, or infinity for a negative power."""
        if isinstance(self.kind, float):
            return np.exp(np.log1p(np.maximum(self.kind * z, -1)) / self.kind)
        if self.kind == "sqrt":
            return np.maximum(z, 0) ** 2
        return np.exp(z) if self.kind == "ln" else 10.0**z if self.kind else z
