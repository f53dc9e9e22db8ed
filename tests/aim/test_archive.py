import numpy as np

from trueaim.aim.archive import PICTURES, TILE, Archive
from trueaim.aim.geometry import Rect
from trueaim.aim.pixels import Sample

AREA = Rect(-256, 0, 700, 300)


def noise(seed):
    return Sample(AREA, np.random.default_rng(seed).integers(0, 256, (300, 700), np.uint8))


def test_a_picture_comes_back_exactly_and_its_unchanged_tiles_are_kept_once():
    archive, first, second = Archive(10**6), noise(0), noise(0)
    second.pixels[0, 0] ^= 1
    tiles = archive.put(first)
    size = archive.bytes
    archive.put(second)
    picture, lost = archive.get(tiles, noise(1))
    assert (np.array_equal(picture.pixels, first.pixels), lost) == (True, [])
    assert archive.bytes - size < 1.1 * TILE**2


def test_past_the_budget_a_picture_is_known_only_where_the_screen_is_still_the_same():
    archive = Archive(0)
    tiles, *_ = (archive.put(noise(seed)) for seed in range(8))
    now = noise(0)
    now.pixels[5, 5] ^= 1
    assert archive.bytes <= PICTURES * AREA.area
    assert archive.get(tiles, now)[1] == [Rect(-256, 0, TILE, TILE)]


def test_tiles_that_no_kept_picture_has_are_dropped():
    archive = Archive(10**7)
    kept = archive.put(noise(0))
    size = archive.bytes
    archive.put(noise(1))
    archive.keep_only([kept])
    assert (archive.bytes, archive.get(kept, noise(2))[1]) == (size, [])
