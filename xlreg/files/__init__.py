"""Reading workbooks and text files, adding a sheet to a workbook, and saving it safely."""
