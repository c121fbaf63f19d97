"""Settings for a process of xlreg's own. Most of a small job's time is its start."""

import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from xlreg.hosts.threads import use_one_thread


@contextmanager
def tuned_process() -> Iterator[None]:
    """This is for a process of xlreg's own, before numpy is imported."""
    use_one_thread()
    gc.disable()  # searching the imported modules for garbage, as they load and at exit, is a fifth of a small job
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
