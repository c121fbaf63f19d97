"""The `xlreg` command works on files with no spreadsheet, and installs the other hosts."""
