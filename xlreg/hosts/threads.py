"""A process of xlreg's own computes with one thread, unless the user has set another number."""

import os


def use_one_thread() -> None:
    """Call this before numpy is imported. A thread for each core holds memory, and slows a fit on a busy machine."""
    for variable in ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ.setdefault(variable, "1")
