"""This has moved to `job`."""

from xlreg.hosts.cli.job import report

__all__ = ["report"]
