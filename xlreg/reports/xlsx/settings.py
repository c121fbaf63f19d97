"""Settings has moved to `workbook`."""

from xlreg.reports.xlsx.workbook import Settings

__all__ = ["Settings"]
