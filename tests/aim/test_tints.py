"""A frame's colours are found again at any size."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from trueaim.aim import frames, scaling
from trueaim.aim.geometry import Rect
from trueaim.aim.pixels import Sample
from trueaim.aim.tints import Tints

RED, TEAL = (40, 40, 200, 0), (138, 123, 0, 0)


@given(st.integers(60, 300), st.integers(60, 1500), st.floats(0, 1), st.floats(0, 1))
def test_a_hue_is_compared_anywhere_in_a_frame(width, height, across, down):
    region = Rect(-200, 30, width, height)
    screen = Sample(region, np.full((height, width, 4), 255, np.uint8))
    swatch = Rect(int(across * (width - 24)), int(down * (height - 24)), 24, 24).shift(-200, 30)
    screen.crop(swatch).pixels[:] = RED
    tints = Tints.of(scaling.render(screen.pixels, frames.screenshot_size(region, None)), region)
    assert not tints.other_hue(screen.crop(swatch))
    screen.crop(swatch).pixels[:] = TEAL
    assert tints.other_hue(screen.crop(swatch))
