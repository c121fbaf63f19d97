"""The version stands apart, because the package's own `__init__` leads to the whole engine."""

__version__ = "0.3.0"
