"""The add-in starts this process, which answers its calls as xlwings' COM server."""

import ctypes
import os
import sys
from pathlib import Path

from xlreg.hosts.threads import use_one_thread

MAX_PATH, LOCAL_APP_DATA = 260, 0x1C


def serve(class_id: str) -> None:
    use_one_thread()
    if sys.platform == "win32":
        # xlwings' DLL passes the environment as ANSI text, which spoils a user's name in another alphabet.
        local = ctypes.create_unicode_buffer(MAX_PATH)
        ctypes.oledll.shell32.SHGetFolderPathW(None, LOCAL_APP_DATA, None, 0, local)
        folder = Path(local.value, "Temp")
        folder.mkdir(exist_ok=True)
        os.environ.update(TEMP=str(folder), TMP=str(folder))
    import xlwings  # only now, because it imports numpy and writes in TEMP

    xlwings.serve(class_id)  # type: ignore[call-arg,unused-ignore]  # off Windows it is a stub
