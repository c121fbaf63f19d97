"""Workbooks and text files are read here, and a workbook gets its new sheet and is saved safely."""
