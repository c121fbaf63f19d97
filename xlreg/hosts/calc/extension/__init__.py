"""This folder runs inside LibreOffice. It moves values between Calc and xlreg's own process, and computes nothing.

LibreOffice's Python may be as old as 3.8, and has neither xlreg nor numpy, so these modules import only each other,
`uno` and the standard library.
"""
