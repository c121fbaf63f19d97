"""LibreOffice Calc reaches xlreg through an extension, and a Python process that the extension starts."""
