"""A zip's entries stay compressed, which zipfile does not offer, so old parts are copied and never packed again.

The records are those of PKWARE's APPNOTE.TXT, section 4.3.
"""

import struct
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipInfo

try:  # isal is three times as fast as zlib, but a browser and some machines have none
    from isal import isal_zlib as zlib
except ImportError:
    import zlib  # type: ignore[no-redef]

DeflateError: Any = zlib.error
ZIP_MARK = b"PK\x03\x04"
LARGEST_PLAIN = 2**31 - 1  # of a size or an offset; a larger one needs the zip64 records
_MOST_PLAIN_ENTRIES = 2**16 - 2
_LOCAL_HEADER = struct.Struct("<4s22xHH")  # ends with the lengths of the name and of the extra field
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
_PLAIN_VERSION, _ZIP64_VERSION = 20, 45
_SEE_ZIP64 = 0xFFFFFFFF
_PIECE = 1 << 16
_NO_HEADER = -15  # a zip holds the bare stream


class Entry(NamedTuple):
    """An entry is a part of a zip, still compressed."""

    info: ZipInfo
    chunks: list[bytes | memoryview]


def deflated(name: str, chunks: Iterable[bytes]) -> Entry:
    entry, packer = Entry(ZipInfo(name), []), zlib.compressobj(1, wbits=_NO_HEADER)
    info = entry.info
    info.compress_type, info.CRC, info.flag_bits = ZIP_DEFLATED, 0, 0 if name.isascii() else _UTF8_NAME
    for chunk in chunks:
        info.CRC = zlib.crc32(chunk, info.CRC)
        info.file_size += len(chunk)
        entry.chunks.append(packer.compress(chunk))
    entry.chunks.append(packer.flush())
    info.compress_size = sum(map(len, entry.chunks))
    return entry


def copied(content: bytes, info: ZipInfo) -> Entry:
    """Return an entry of the zip whose bytes are `content`."""
    name = info.header_offset + _LOCAL_HEADER.size
    header = content[max(info.header_offset, 0) : name].ljust(_LOCAL_HEADER.size)
    mark, name_size, extra_size = _LOCAL_HEADER.unpack(header)
    if mark != ZIP_MARK or content[name : name + name_size] != _name(info):
        raise BadZipFile(f"{info.filename} is not where the zip's directory says")
    if info.flag_bits & _ENCRYPTED or info.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise BadZipFile(f"{info.filename} is packed in a way that no workbook is")
    start = name + name_size + extra_size
    return Entry(info, [memoryview(content)[start : start + info.compress_size]])


def inflated(entry: Entry, size: int) -> Iterator[bytes]:
    """Yield a part's bytes, at most `size` at a time. The checksum is tested at the end."""
    checksum = total = 0
    (stored,) = entry.chunks
    for chunk in _inflate(stored, size) if entry.info.compress_type == ZIP_DEFLATED else _pieces(stored, size):
        checksum, total = zlib.crc32(chunk, checksum), total + len(chunk)
        if total > entry.info.file_size:
            break
        yield chunk
    if (checksum, total) != (entry.info.CRC, entry.info.file_size):
        raise BadZipFile(f"{entry.info.filename} fails its checksum")


def _pieces(stored: bytes | memoryview, size: int) -> Iterator[bytes]:
    return (bytes(stored[start : start + size]) for start in range(0, len(stored), size))


def _inflate(stored: bytes | memoryview, size: int) -> Iterator[bytes]:
    unpacker = zlib.decompressobj(_NO_HEADER)
    for piece in _pieces(stored, _PIECE):
        while not unpacker.eof and (chunk := unpacker.decompress(piece, size)):
            yield chunk
            piece = unpacker.unconsumed_tail


def zip_chunks(entries: Iterable[Entry], comment: bytes = b"") -> list[bytes | memoryview]:
    """Return the bytes of a whole zip file, which end with the comment."""
    chunks: list[bytes | memoryview] = []
    directory, offset = [], 0
    for info, own in entries:
        local, listed = _headers(info, offset)
        chunks += [local, *own]
        directory.append(listed)
        offset += len(local) + info.compress_size
    return [*chunks, *directory, _end(len(directory), sum(map(len, directory)), offset, len(comment)), comment]


def _name(info: ZipInfo) -> bytes:
    """Return the bytes that the name was read from, even if their writer did not flag them as UTF-8."""
    return info.orig_filename.encode("utf-8" if info.flag_bits & _UTF8_NAME else "cp437")


def _headers(info: ZipInfo, offset: int) -> tuple[bytes, bytes]:
    """Return the header before an entry, and the one in the directory."""
    name, (year, month, day, hour, minute, second) = _name(info), info.date_time
    unpacked, stored, version, local_extra, extra = info.file_size, info.compress_size, _PLAIN_VERSION, b"", b""
    if max(unpacked, stored, offset) > LARGEST_PLAIN:
        local_extra = struct.pack("<2H2Q", 1, 16, unpacked, stored)
        extra = struct.pack("<2H3Q", 1, 24, unpacked, stored, offset)
        version, (unpacked, stored, offset) = _ZIP64_VERSION, [_SEE_ZIP64] * 3
    time, date = hour << 11 | minute << 5 | second // 2, (year - 1980) << 9 | month << 5 | day
    kind = struct.pack("<5H", version, info.flag_bits & _UTF8_NAME, info.compress_type, time, date)
    shared = kind + struct.pack("<3IH", info.CRC, stored, unpacked, len(name))
    place = struct.pack("<4H2I", len(extra), 0, 0, 0, info.external_attr, offset)
    return (
        ZIP_MARK + shared + struct.pack("<H", len(local_extra)) + name + local_extra,
        b"PK\x01\x02" + bytes([version, info.create_system]) + shared + place + name + extra,
    )


def _end(count: int, size: int, offset: int, comment_size: int) -> bytes:
    """Return the records that say where the directory is."""
    zip64 = b""
    if count > _MOST_PLAIN_ENTRIES or offset > LARGEST_PLAIN:
        versions = _ZIP64_VERSION, _ZIP64_VERSION
        zip64 = struct.pack("<4sQ2H2I4Q", b"PK\x06\x06", 44, *versions, 0, 0, count, count, size, offset)
        zip64 += struct.pack("<4sIQI", b"PK\x06\x07", 0, offset + size, 1)
        count, offset = min(count, _MOST_PLAIN_ENTRIES + 1), _SEE_ZIP64
    return zip64 + struct.pack("<4s4H2IH", b"PK\x05\x06", 0, 0, count, count, size, offset, comment_size)
