"""This has moved to `saving`."""

from xlreg.files.saving import copy_download_mark

__all__ = ["copy_download_mark"]
