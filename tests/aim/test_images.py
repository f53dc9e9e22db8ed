import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.rig.sight import pixels
from trueaim.aim import change, displacement, marks, png, scaling
from trueaim.aim.geometry import Point, Rect
from trueaim.aim.pixels import Sample


def noise(height, width, channels=4, seed=0):
    return np.random.default_rng(seed).integers(0, 256, (height, width, channels), np.uint8)


@given(st.integers(1, 70), st.integers(1, 70))
def test_png_is_lossless(height, width):
    image = noise(height, width, 3)
    assert np.array_equal(pixels(png.encode(image)), image)


def test_png_keeps_to_its_byte_cap():
    image = noise(1400, 1400, 3)
    data = png.encode(image)
    assert len(data) <= png.MAX_BYTES + 100
    assert np.abs(pixels(data).astype(int) - image).max() < 32


@pytest.mark.parametrize("screen", [(1920, 1080), (3840, 2160), (2560, 1440), (1366, 768)])
def test_a_shrink_is_area_averaging(screen):
    capture = noise(*screen[::-1])
    exact = cv2.resize(capture[..., 2::-1].astype("f4"), (1280, 720), interpolation=cv2.INTER_AREA)
    assert np.abs(scaling.render(capture, (1280, 720)) - exact.round()).max() <= 1


@given(st.tuples(*[st.integers(0, 255)] * 3) | st.sampled_from([marks.ON_DARK, marks.ON_LIGHT]))
def test_marks_show_on_any_background_and_spare_the_target(colour):
    image = np.full((375, 600, 3), colour, np.uint8)
    marks.draw(image, Point(301, 187), 3, "hairlines")
    contrast = np.abs(image.astype(int) - colour).sum(axis=2)
    assert min(contrast[187, 0], contrast[187, 599], contrast[0, 301], contrast[374, 301]) > 90
    assert not contrast[178:197, 292:311].any()
    assert np.count_nonzero(contrast[:, 0]) == 1


@given(st.lists(st.tuples(st.integers(0, 202), st.integers(0, 130)), max_size=90))
def test_every_changed_pixel_is_in_a_box(points):
    area, old = Rect(-50, 7, 203, 131), np.zeros((131, 203, 4), np.uint8)
    new = old.copy()
    for x, y in points:
        new[y, x, 1] = 1
    boxes = change.changed_boxes(Sample(area, old), Sample(area, new))
    assert bool(boxes) == bool(points)
    assert all(any(box.holds(Point(x - 50, y + 7)) for box in boxes) for x, y in points)


@given(st.integers(-250, 250).filter(bool))
def test_a_scroll_is_measured_past_a_fixed_header_and_side_panel(distance):
    page = noise(1000, 500)
    old, new = page[300:700].copy(), page[300 - distance : 700 - distance].copy()
    new[:60], new[:, :150] = old[:60], old[:, :150]
    assert displacement.vertical_shift(old, new, np.sign(distance)) == distance
    assert (
        displacement.horizontal_shift(old.swapaxes(0, 1), new.swapaxes(0, 1), np.sign(distance))
        == distance
    )


def test_an_empty_box_is_not_matched_top_to_bottom():
    page = np.full((2000, 900, 4), 255, np.uint8)
    page[600], page[904] = 90, 90
    page[600:905, 0] = 90
    assert displacement.vertical_shift(page[360:1000], page[720:1360], -1) == -360


def test_a_scroll_past_everything_in_view_is_unknown():
    assert displacement.vertical_shift(noise(300, 300), noise(300, 300, seed=1), 1) is None
