"""By a seal, xlreg knows an output of its own again, and what it was made from.

It is the zip's comment: a tag for each origin, then a digest of every byte before the digest. A spreadsheet drops the
comment on saving, and any other edit breaks the digest.
"""

import os
from collections.abc import Iterable
from hashlib import sha256
from pathlib import Path
from zipfile import ZipFile

from xlreg.files.ooxml.archive import Entry, zip_chunks

_MARK = b"xlreg "
_DIGEST_SIZE = len(_MARK) + 64
_MOST_TAGS = 3_000  # of 17 bytes each, in a comment that can hold 65,535


def sealed_zip(entries: Iterable[Entry], output: Path, origins: Iterable[Path]) -> list[bytes | memoryview]:
    tags = b"".join(tag + b" " for tag in sorted(_tags(output, origins))[:_MOST_TAGS])
    *body, _ = zip_chunks(entries, bytes(len(tags) + _DIGEST_SIZE))
    return [*body, tags, _digest([*body, tags])]


def is_sealed(path: Path) -> bool:
    """Return whether the file is as xlreg left it."""
    try:
        with path.open("rb") as file:
            body_size = file.seek(-_DIGEST_SIZE, os.SEEK_END)
            digest = file.read()
            file.seek(0)
            return digest.startswith(_MARK) and digest == _digest([file.read(body_size)])
    except OSError:  # unreadable, or shorter than a seal
        return False


def is_made_from(sealed: Path, origins: Iterable[Path]) -> bool:
    """Return whether all that a sealed file was made from is among these."""
    with ZipFile(sealed) as archive:
        tags = set(archive.comment[:-_DIGEST_SIZE].split())
    return bool(tags) and tags <= _tags(sealed, origins)


def _tags(output: Path, origins: Iterable[Path]) -> set[bytes]:
    """Tag the way from the output to each origin, so that a folder with both can be moved. A tag shows no name."""
    folder = output.resolve().parent
    ways = (
        os.path.relpath(real, folder) if real.drive == folder.drive else real for real in map(Path.resolve, origins)
    )
    return {sha256(os.fsencode(Path(way).as_posix())).hexdigest()[:16].encode() for way in ways}


def _digest(chunks: Iterable[bytes | memoryview]) -> bytes:
    digest = sha256()
    for chunk in chunks:
        digest.update(chunk)
    return _MARK + digest.hexdigest().encode()
