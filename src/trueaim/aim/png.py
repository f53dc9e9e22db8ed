"""PNG through isal's deflate, which is several times faster than the image libraries' own."""

import struct

import numpy as np
from isal import isal_zlib

from trueaim.aim.pixels import Pixels

MAX_BYTES = 3_700_000
"""Just under 5 MB in base64, the lowest limit among the vendors."""


def encode(rgb: Pixels, max_bytes: int = MAX_BYTES) -> bytes:
    """Lossless, unless that passes `max_bytes`; then low bits go until it fits."""
    height, width = rgb.shape[:2]
    # Each row opens with its filter type. On screen content no filter gives the smallest file.
    rows = np.zeros((height, 1 + width * 3), np.uint8)
    rows[:, 1:] = rgb.reshape(height, -1)
    data = isal_zlib.compress(rows.data, 1)
    for mask in (0xF8, 0xE0, 0xC0, 0x80):
        if len(data) <= max_bytes:
            break
        data = isal_zlib.compress((rows & mask).data, 1)
    header = struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)
    chunks = (*_chunk(b"IHDR", header), *_chunk(b"IDAT", data), *_chunk(b"IEND", b""))
    return b"".join((b"\x89PNG\r\n\x1a\n", *chunks))


def _chunk(tag: bytes, data: bytes) -> tuple[bytes, ...]:
    checksum = isal_zlib.crc32(data, isal_zlib.crc32(tag))
    return struct.pack(">I", len(data)), tag, data, struct.pack(">I", checksum)
