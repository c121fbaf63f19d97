"""A file is saved so that, whatever happens, its name holds either the old file or the whole new one.

A new file is no more readable, and no more trusted, than the one that it was made from.
"""

import os
import shutil
import stat
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from typing import BinaryIO

from xlreg.errors import XlregError
from xlreg.files.ooxml.archive import Entry, zip_chunks
from xlreg.files.own_output import is_made_from, is_sealed, sealed_zip
from xlreg.spelling import option_text

PATIENCE = 20.0  # seconds to wait for another run, which holds its turn only while it reads and renames one file
HAS_STREAMS = sys.platform == "win32"


class ChangedMeanwhile(XlregError):
    """The workbook is no longer the one that was read."""


def save_new(
    path: Path, entries: Sequence[Entry], *, sources: Sequence[Path], origins: Sequence[Path], force: bool
) -> None:
    """Write an output, which is no more readable or trusted than the `sources` that were read for it.

    Only a run on the same `origins` may replace it later.
    """
    with _naming_failure(path):
        originals = [source.stat() for source in filter(os.path.isfile, [*sources, path])]
        mode = 0o666
        for original in originals:
            mode &= original.st_mode | stat.S_IRWXU
        path.parent.mkdir(parents=True, exist_ok=True)
        with _replacing(path, mode, lambda: check_replaceable(path, origins, force)) as (file, temporary):
            _limit_group(temporary, originals)
            for source in sources:
                copy_download_mark(source, temporary)
            file.writelines(sealed_zip(entries, path, origins))


def save_in_place(path: Path, entries: Sequence[Entry], *, as_read: bytes, comment: bytes) -> None:
    """Replace the user's own workbook. It gets no seal, so no later run takes it for an output."""

    def check() -> None:
        _check_free(path)
        if path.read_bytes() != as_read:
            raise ChangedMeanwhile(f"{path} changed while the report was being made, and was left as it is. Run again.")

    with _naming_failure(path), _replacing(path, 0o600, check) as (file, temporary):
        _copy_permissions(path, temporary)
        copy_download_mark(path, temporary)
        file.writelines(zip_chunks(entries, comment))


def check_replaceable(path: Path, origins: Sequence[Path], force: bool) -> None:
    if not path.exists():
        return
    cure = f"Choose another name, or replace it with {option_text('force', True)}."
    if not (force or is_sealed(path)):
        raise XlregError(f"{path} exists, and is not as xlreg left it. {cure}")
    if not (force or is_made_from(path, origins)):
        raise XlregError(f"{path} exists, and may hold the report of another input. {cure}")
    _check_free(path)


def _check_free(path: Path) -> None:
    real = path.resolve()
    if not (real.is_file() and os.access(real, os.W_OK)):
        raise XlregError(f"{path} is read-only, or not a file. Put the report elsewhere with {option_text('output')}.")
    # Where the system would let an open workbook be replaced, its next save would undo that.
    for lock in (f"~${real.name}", f".~lock.{real.name}#"):
        if os.path.lexists(real.with_name(lock)):
            raise XlregError(f"{path} is open in a spreadsheet. Close it; if it is not open, delete {lock} beside it.")


@contextmanager
def _replacing(path: Path, mode: int, check: Callable[[], None]) -> Iterator[tuple[BinaryIO, Path]]:
    """Yield a temporary file. Once it is whole and `check` has passed, it takes the name, or the one linked to."""
    real = Path(os.path.realpath(path))
    temporary = real.with_name(f".xlreg-{os.urandom(8).hex()}.tmp")
    try:
        with open(temporary, "x+b", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            yield file, temporary
            file.flush()
            os.fsync(file.fileno())
        with _turn(real):
            check()
            temporary.replace(real)
    finally:
        with suppress(OSError):  # it is gone if all went well, and otherwise the first failure is the one to tell
            temporary.unlink()


@contextmanager
def _turn(path: Path) -> Iterator[None]:
    """Keep other runs from replacing the file between this one's check and its renaming.

    Only one process can make a folder of a given name, on every system and on network drives too.
    """
    lock = path.with_name(f".xlreg-{sha256(os.fsencode(path.name.casefold())).hexdigest()[:16]}.lock")
    deadline = time.monotonic() + PATIENCE
    while True:
        with suppress(FileExistsError):
            lock.mkdir()
            break
        if time.monotonic() > deadline:
            raise XlregError(f"Another run of xlreg is saving {path}. If none is, delete {lock.name} beside it.")
        time.sleep(0.01)
    try:
        yield
    finally:
        with suppress(OSError):  # the file is saved, and the next run will say what to delete
            lock.rmdir()


@contextmanager
def _naming_failure(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cure = f" Close it if it is open in Excel, or choose another folder with {option_text('output')}."
        raise XlregError(
            f"{path} could not be written, and nothing was changed: {error.strerror or error}."
            + (cure if isinstance(error, PermissionError) else "")
        ) from error


def copy_download_mark(source: Path, target: Path) -> None:
    """Windows marks a download or an attachment in a second stream of the file, by which Office blocks its macros."""
    if HAS_STREAMS:
        with suppress(OSError):  # most files have no mark, and a file system such as FAT can keep none
            mark = Path(f"{source.resolve()}:Zone.Identifier").read_bytes()
            Path(f"{target.resolve()}:Zone.Identifier").write_bytes(mark)


def _limit_group(path: Path, originals: Sequence[os.stat_result]) -> None:
    """A group that is not the originals' own may do only what everyone may."""
    new = path.stat()
    if any(original.st_gid != new.st_gid for original in originals):
        mode = stat.S_IMODE(new.st_mode)
        with suppress(PermissionError):  # a file system such as FAT has no modes to set
            path.chmod(mode & (~stat.S_IRWXG | (mode & stat.S_IRWXO) << 3))


def _copy_permissions(original: Path, new: Path) -> None:
    if sys.platform == "win32":
        import win32security

        access = win32security.DACL_SECURITY_INFORMATION
        with suppress(win32security.error):  # a file system such as FAT has no access lists
            win32security.SetFileSecurity(str(new), access, win32security.GetFileSecurity(str(original), access))
    else:
        status = original.stat()
        for owner in (-1, status.st_uid):  # a member may keep the group; only root may keep another's name
            with suppress(PermissionError):
                os.chown(new, owner, status.st_gid)
        with suppress(PermissionError):
            shutil.copystat(original, new)
        _limit_group(new, [status])
