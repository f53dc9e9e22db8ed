"""The parts of the Wayland back end that need no compositor."""

import struct
from itertools import combinations

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from trueaim.aim.geometry import Point, Rect
from trueaim.errors import Refused, Unavailable
from trueaim.input import keys
from trueaim.platforms.shared import evdev
from trueaim.platforms.wayland.layout import Layout
from trueaim.platforms.wayland.portal import restore_token
from trueaim.platforms.wayland.portal.keymap import read_keymap
from trueaim.platforms.wayland.portal.stream import need_gstreamer
from trueaim.platforms.wayland.text import by_composer
from trueaim.platforms.wayland.wlroots.buffer import Shape
from trueaim.platforms.wayland.wlroots.keymap import borrowed, keymap, strokes_for

SIZES = st.sampled_from([(1366, 768), (1920, 1080), (1440, 2560), (2256, 1504), (3840, 2160)])
SCALES = st.sampled_from([0.5, 1, 1.1, 1.25, 1.3, 1.5, 1.75, 2, 2.25, 3])
ORIGINS = st.tuples(st.integers(-4000, 4000), st.integers(-4000, 4000))


def monitor(origin, size, scale):
    """As wlroots describes it, with the logical size rounded down."""
    return "name", Rect(*origin, int(size[0] / scale), int(size[1] / scale)), size


@given(st.lists(st.builds(monitor, ORIGINS, SIZES, SCALES), min_size=1, max_size=5))
def test_monitors_keep_their_native_size_and_never_overlap(monitors):
    areas = [found.area for found in Layout(monitors).monitors()]
    assert sorted(area.size for area in areas) == sorted(size for *_, size in monitors)
    assert not any(one.overlaps(other) for one, other in combinations(areas, 2))


@given(ORIGINS, SIZES, SCALES, st.floats(0, 0.997), st.floats(0, 0.997))
@example((0, 0), (2256, 1504), 2.25, 0, 0.5)
def test_the_compositor_scales_an_aim_back_to_the_same_pixel(origin, size, scale, across, down):
    (panel,) = Layout([monitor(origin, size, scale)]).panels
    pixel = int(across * size[0]), int(down * size[1])
    x, y = panel.offset(Point(panel.area.x + pixel[0], panel.area.y + pixel[1]))
    assert (int(x * scale), int(y * scale)) == pixel


def test_a_monitor_below_a_scaled_one_stays_below():
    layout = Layout([monitor((0, 0), (3840, 2160), 2), monitor((0, 1080), (1920, 1080), 1)])
    assert layout.monitors()[1].area == Rect(0, 2160, 1920, 1080)


@pytest.mark.parametrize(
    ("fourcc", "pixel"),
    [
        (b"\1\0\0\0", bytes([10, 20, 30, 0])),
        (b"XB24", bytes([30, 20, 10, 0])),
        (b"XR30", struct.pack("<I", 120 << 20 | 80 << 10 | 40)),
        (b"XB30", struct.pack("<I", 40 << 20 | 80 << 10 | 120)),
        (b"RG24", bytes([10, 20, 30])),
        (b"BG24", bytes([30, 20, 10])),
    ],
)
def test_each_pixel_format_reads_as_bgra(fourcc, pixel):
    row = pixel * 3 + bytes(7)
    shape = Shape(int.from_bytes(fourcc, "little"), 3, 2, len(row))
    pixels = shape.to_bgra(np.rot90(shape.view(row * 2)))
    assert pixels.shape == (3, 2, 4)
    assert (pixels[..., :3] == (10, 20, 30)).all()


def test_every_named_key_has_a_place_of_its_own():
    assert set(evdev.NAMED) == set(keys.NAMED)
    places = [*evdev.NAMED.values(), *evdev.US]
    assert len(places) == len(set(places))


@given(st.text(st.characters(categories=["L", "N", "P", "S"], max_codepoint=0xFFFF), max_size=32))
def test_libxkbcommon_reads_each_character_off_the_key_that_we_press(burst):
    strokes = strokes_for(burst)
    keysyms, characters, places = read_keymap(keymap(borrowed(strokes)))
    for character, stroke in strokes.items():
        assert keysyms[characters[character]] == stroke.shifted
        assert stroke.shifted or places[character] == stroke.code


def layouts(symbols):
    return read_keymap(
        b"""xkb_keymap { xkb_keycodes { include "evdev" }; xkb_types { include "complete" };
        xkb_compat { include "complete" }; xkb_symbols { include "pc+%s" }; };"""
        % symbols
    )


def test_only_what_every_layout_has_counts_as_typable():
    assert "ü" in layouts(b"de")[1]
    assert layouts(b"ru")[1]["ж"] == 0x6D6  # Not the Unicode keysym, which GNOME would not find.
    _, characters, places = layouts(b"ru+us:2")
    assert "1" in characters
    assert not {"c", "ж"} & characters.keys()
    assert places["c"] == 46


class Field:
    """Takes text until a Tab moves the focus on to something else."""

    remedy = ""

    def __init__(self, *got):
        self.got = list(got)
        self.commit = lambda text: self.got.append(f"<{text}>")

    def await_field(self):
        return "\t" not in self.got


def test_text_goes_on_by_keys_once_the_field_is_left():
    field = Field()
    assert list(by_composer("é1\nb\tcd", (), field, field.got.append, {"é"}))[-1] == 7
    assert field.got == ["<é1>", "\n", "<b>", "\t", "cd"]


def test_without_a_field_a_keyless_character_stops_everything_before_it_too():
    field = Field("\t")
    with pytest.raises(Refused, match="Character 3 cannot"):
        next(by_composer("abé", (), field, field.got.append, {"é"}))
    assert field.got == ["\t"]


def test_a_restore_token_is_private_opt_in_and_used_once_a_run(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    monkeypatch.setattr(restore_token, "_taken", False)
    monkeypatch.delenv(restore_token.VARIABLE, raising=False)
    assert not restore_token.wanted()
    restore_token.keep("secret")
    assert [file.stat().st_mode & 0o777 for file in tmp_path.glob("*/*")] == [0o600]
    assert [restore_token.take(), restore_token.take()] == ["secret", None]


def test_missing_gstreamer_gives_the_install_command(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(Unavailable, match="apt-get install gstreamer"):
        need_gstreamer()
