"""Keeps many grey pictures of a screen in little memory."""

from collections import OrderedDict
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from isal import isal_zlib

from trueaim.aim.geometry import Rect
from trueaim.aim.pixels import Sample

TILE = 256
PICTURES, MOST_BYTES = 5, 45_000_000
"""The budget grows to this many uncompressed pictures of a large screen."""


@dataclass(frozen=True)
class Tile:
    area: Rect
    checksum: int


class Archive:
    """Each different tile is compressed once. Past the budget, the oldest keep only a checksum."""

    def __init__(self, least_budget: int) -> None:
        self._budget, self.bytes = least_budget, 0
        self._packed: OrderedDict[Tile, bytes] = OrderedDict()

    def put(self, picture: Sample) -> list[Tile]:
        whole, tiles = picture.area, []
        self._budget = max(self._budget, min(PICTURES * whole.area, MOST_BYTES))
        for y in range(whole.y - whole.y % TILE, whole.bottom, TILE):
            for x in range(whole.x - whole.x % TILE, whole.right, TILE):
                part = picture.crop(Rect(x, y, TILE, TILE))
                data = part.pixels.tobytes()
                tiles.append(tile := Tile(part.area, isal_zlib.crc32(data)))
                if tile not in self._packed:
                    self._packed[tile] = isal_zlib.compress(data, 1)
                    self.bytes += len(self._packed[tile])
                self._packed.move_to_end(tile)
        while self.bytes > self._budget:
            self.bytes -= len(self._packed.popitem(last=False)[1])
        return tiles

    def keep_only(self, pictures: Iterable[list[Tile]]) -> None:
        for tile in self._packed.keys() - set().union(*pictures):
            self.bytes -= len(self._packed.pop(tile))

    def get(self, tiles: list[Tile], now: Sample) -> tuple[Sample, list[Rect]]:
        """The picture, and the areas of it that are lost. `now` shows the same area today, and
        supplies each dropped tile that has not changed."""
        picture, lost = Sample(now.area, now.pixels.copy()), []
        for tile in tiles:
            into = picture.crop(tile.area).pixels
            if packed := self._packed.get(tile):
                into[:] = np.frombuffer(isal_zlib.decompress(packed), np.uint8).reshape(into.shape)
            elif isal_zlib.crc32(into.tobytes()) != tile.checksum:
                lost.append(tile.area)
        return picture, lost
