"""X11: reads pixels of any true-colour depth, through shared memory where the server can.

mss is not used: it fails on TigerVNC and at depths 16 and 30, and cannot time out.
"""

import mmap
import os
import socket
from typing import Any

import numpy as np
from Xlib import X, error

from trueaim.aim.geometry import Rect
from trueaim.aim.pixels import Pixels
from trueaim.errors import Unavailable
from trueaim.platforms.x11.connection import Connection, pack

_SHM = "MIT-SHM"
_DETACH, _GET_IMAGE, _ATTACH_FD = 2, 4, 6
_ALL_PLANES = 0xFFFFFFFF
_BGR = (0xFF, 0xFF00, 0xFF0000)


class Camera:
    """For one thread at a time."""

    def __init__(self, link: Connection) -> None:
        self._link, screen, info = link, link.x.screen(), link.x.display.info
        # A depth may be listed more than once, as TigerVNC does.
        visuals = (visual for depth in screen.allowed_depths for visual in depth.visuals)
        visual = next(visual for visual in visuals if visual.visual_id == screen.root_visual)
        form = next(form for form in info.pixmap_formats if form.depth == screen.root_depth)
        if visual.visual_class not in (X.TrueColor, X.DirectColor) or form.bits_per_pixel < 16:
            raise Unavailable("The screen uses a colour palette. Run the X server at depth 24.")
        self._masks = visual.blue_mask, visual.green_mask, visual.red_mask
        self._bytes, self._pad = form.bits_per_pixel // 8, form.scanline_pad // 8
        self._big_endian = info.image_byte_order == X.MSBFirst
        self._segment = link.x.display.allocate_resource_id()
        self._memory: mmap.mmap | None = None
        local = link.x.display.socket.family != socket.AF_INET
        self._shares = local and link.x.query_extension(_SHM) is not None

    def grab(self, area: Rect, window: int | None = None) -> Pixels:
        """Of the screen, or of a window whose pixels have the same size, in its coordinates.

        The next grab may overwrite them.
        """
        stride = -(-area.width * self._bytes // self._pad) * self._pad
        try:
            with self._link.alive():
                data = self._read(window or self._link.root.id, area, stride * area.height)
        except error.XError as cause:
            raise Unavailable("The screen changed size while it was read. Try again.") from cause
        rows = np.frombuffer(data, np.uint8, stride * area.height).reshape(area.height, stride)
        raw = rows[:, : area.width * self._bytes].reshape(area.height, area.width, self._bytes)
        return self._to_bgra(raw[..., ::-1] if self._big_endian else raw)

    def close(self) -> None:
        """The mapping holds a descriptor. It ends with the last array that uses it."""
        self._shares, self._memory = False, None

    def _read(self, window: int, area: Rect, size: int) -> Any:
        link = self._link
        link.events()  # Keymap notices would pile up.
        if self._shares and (self._memory is None or len(self._memory) < size):
            self._share(size)
        if self._shares:
            where = (window, *area, _ALL_PLANES, X.ZPixmap, self._segment, 0)
            link.ask(_SHM, _GET_IMAGE, pack("IhhHHIB3xII", *where))
            return self._memory
        return link.window(window).get_image(*area, X.ZPixmap, _ALL_PLANES).data

    def _share(self, size: int) -> None:
        """By descriptor, which also works from a container. A proxy or an old server drops it."""
        link = self._link
        if self._memory:
            link.tell(_SHM, _DETACH, pack("I", self._segment))
        with os.fdopen(os.memfd_create("trueaim-screen"), "r+b") as file:  # type: ignore[attr-defined, unused-ignore]
            file.truncate(size)
            self._memory = mmap.mmap(file.fileno(), size)
            link.hand_over(_SHM, _ATTACH_FD, pack("I4x", self._segment), file.fileno())
        corner = (link.root.id, 0, 0, 1, 1, _ALL_PLANES, X.ZPixmap, self._segment, 0)
        try:
            link.ask(_SHM, _GET_IMAGE, pack("IhhHHIB3xII", *corner))
        except error.XError:
            self.close()

    def _to_bgra(self, raw: Pixels) -> Pixels:
        if self._bytes == 4 and self._masks == _BGR:
            return raw
        pixels = np.zeros((*raw.shape[:2], 4), np.uint8)
        pixels[..., : self._bytes] = raw
        words = pixels.view("<u4")[..., 0].copy()
        for channel, mask in enumerate(self._masks):
            shift = (mask & -mask).bit_length() - 1
            levels = np.linspace(0, 255, (mask >> shift) + 1).round().astype(np.uint8)
            pixels[..., channel] = levels[(words & mask) >> shift]
        return pixels
