"""The compression of a zip's parts. isal is three times as fast as zlib, but a browser and some machines have none."""

from typing import Any

try:
    from isal import isal_zlib as zlib
except ImportError:
    import zlib  # type: ignore[no-redef]

_NO_HEADER = -15  # a zip holds the bare stream

DeflateError: Any = zlib.error
crc32 = zlib.crc32


def compressor() -> Any:
    return zlib.compressobj(1, wbits=_NO_HEADER)


def decompressor() -> Any:
    return zlib.decompressobj(_NO_HEADER)
