"""The macOS back end against a simulated Mac: a Retina monitor, and a plain one up to its left."""

import ctypes
import itertools
import plistlib
import sys
from contextlib import closing
from types import SimpleNamespace
from unittest.mock import Mock

import numpy as np
import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.platforms.fake_macos import MODULES, Display, FakeMac, K, Pane
from tests.rig.sight import find
from tests.suite.behaviour import UNICODE
from trueaim.aim.geometry import Point, Rect
from trueaim.errors import Refused, Unavailable, Unsupported
from trueaim.input import keys
from trueaim.loop.desktop import Desktop
from trueaim.loop.engine import Engine
from trueaim.platforms.macos import bundles, keycodes, layout, permissions
from trueaim.platforms.macos.backend import _open_parts as open_backend
from trueaim.platforms.macos.backend import rescue
from trueaim.platforms.macos.screens import Screens
from trueaim.system.host import inherited

SHIFT, CTRL, ALT, COMMAND = (
    K.kCGEventFlagMaskShift,
    K.kCGEventFlagMaskControl,
    K.kCGEventFlagMaskAlternate,
    K.kCGEventFlagMaskCommand,
)
EMPTY = {name: {} for name in layout.LAYERS}
GERMAN = EMPTY | {
    "": {"z": 0x10, "h": 0x04, " ": 0x31},
    "shift": {"H": 0x04, "/": 0x1A},
    "alt": {"@": 0x25},
    "meta": {"z": 0x10},
}
RUSSIAN = EMPTY | {"": {"с": 0x08}, "meta": {"c": 0x08}}


@pytest.fixture
def mac(monkeypatch):
    mac = FakeMac(Display(Rect(0, 0, 720, 450), 2), Display(Rect(-800, -100, 800, 600), 1))
    for module in MODULES:
        monkeypatch.setitem(sys.modules, module, mac)
    monkeypatch.setattr(keycodes, "read_layout", lambda: GERMAN)
    monkeypatch.setattr(permissions, "subprocess", SimpleNamespace(run=mac.new_process, DEVNULL=0))
    return mac


@pytest.fixture
def backend(mac):
    with closing(open_backend()) as backend:
        yield backend


@pytest.fixture
def desktop(mac):
    with Desktop(Engine(open_backend)) as desktop:
        yield desktop


def strokes(mac):

    return [
        (
            e.fields[K.kCGKeyboardEventKeycode],
            e.flags,
            "down" if e.kind == K.kCGEventKeyDown else "up",
        )
        for e in mac.posted
    ]


@st.composite
def monitors(draw):
    sides, found, x = st.integers(1, 3000), [], draw(st.integers(-6000, 0))
    upright = draw(st.booleans())
    for number in range(draw(st.integers(1, 4))):
        y, width, height = draw(st.integers(-2000, 2000)), draw(sides), draw(sides)
        area = Rect(y, x, height, width) if upright else Rect(x, y, width, height)
        found.append((number, area, draw(st.integers(1, 2))))
        x += width
    return found


@given(monitors(), st.data())
def test_every_pixel_of_any_layout_has_its_own_place(monitors, data):
    screens = Screens(monitors)
    assert not any(a.pixels.overlaps(b.pixels) for a, b in itertools.combinations(screens.all, 2))
    for screen in screens.all:
        x, y, width, height = screen.pixels
        pixel = Point(*(data.draw(st.integers(a, a + n - 1)) for a, n in ((x, width), (y, height))))
        location = screens.to_location(pixel)
        assert screen.points.holds(Point(*location))
        assert screens.to_pixel(location) == pixel


@pytest.mark.parametrize(
    ("may_record", "trusted", "named", "not_named"),
    [
        (False, True, "Screen Recording", "Accessibility"),
        (True, False, "Accessibility", "Screen Recording"),
        (False, False, "Screen Recording and Accessibility", "Input Monitoring"),
    ],
)
def test_a_missing_permission_is_named(mac, may_record, trusted, named, not_named):
    mac.may_record, mac.trusted = may_record, trusted
    with pytest.raises(Unavailable, match=named) as refusal:
        open_backend()
    assert not_named not in str(refusal.value)
    mac.may_record = mac.trusted = True
    open_backend().close()  # A background loop lives on, and must hear that it now may.


def test_a_permission_taken_away_stops_the_next_action(mac, desktop):
    desktop.screenshot()
    mac.trusted = False
    with pytest.raises(Refused, match="Accessibility"):
        desktop.type("lost")
    assert not mac.posted


def test_a_stream_that_stops_is_started_again_or_says_why_not(mac, desktop):
    desktop.screenshot()
    mac.streams[0].fail()
    mac.displays[1].pixels[100:140, 200:240] = (255, 0, 255, 255)
    assert find(desktop.screenshot().frame.png)
    mac.may_record = False
    mac.streams[-1].fail()
    with pytest.raises(Refused, match="Screen Recording|no picture"):  # noqa: RUF043
        desktop.screenshot()


def test_capture_is_exact_at_odd_retina_pixels(mac, backend):
    assert [(m.area, m.primary) for m in backend.capture.monitors()] == [
        (Rect(0, 0, 1440, 900), True),
        (Rect(-1600, -200, 800, 600), False),
    ]
    for display in mac.displays.values():
        display.pixels[:] = np.random.default_rng(1).integers(0, 255, display.pixels.shape)
    retina = backend.capture.grab(Rect(101, 33, 50, 7))
    assert retina.flags.writeable
    assert np.array_equal(retina, mac.displays[1].pixels[33:40, 101:151])
    plain = backend.capture.grab(Rect(-1599, -197, 21, 5))
    assert np.array_equal(plain, mac.displays[2].pixels[3:8, 1:22])


def test_redraws_are_reported_where_they_are_and_idle_samples_keep_the_picture(mac, backend):
    capture = backend.capture
    for monitor in capture.monitors():
        capture.grab(monitor.area)
    capture.take_damage()
    mac.displays[2].pixels[3:8, 10:22] = 7
    mac.redraw()
    mac.redraw()
    changed = Rect(-1590, -197, 12, 5)
    assert capture.take_damage() == [changed.grow(1)]
    assert (capture.grab(changed) == 7).all()
    assert capture.take_damage() == []
    mac.streams[1].send("Blank")
    with pytest.raises(Unavailable, match="Wake"):
        capture.grab(changed)
    backend.close()
    assert mac.streams == []


@pytest.mark.parametrize("whole_points", [False, True])
@pytest.mark.parametrize(("number", "location"), [(1, (200.5, 150.5)), (2, (-399, 201))])
def test_the_loop_hits_a_single_pixel_from_a_zoom(mac, desktop, number, location, whole_points):
    mac.whole_points, pixels = whole_points, mac.displays[number].pixels
    pixels[301, 401] = (255, 0, 255, 255)

    def react(event):
        if (event.kind, event.location) == (K.kCGEventLeftMouseDown, location):
            pixels[290:310, 390:410] = 0

    mac.on_post = react
    x, y = find(desktop.screenshot(number).frame.png)
    zoom = desktop.zoom(x - 30, y - 30, 60, 60)
    assert desktop.click(*find(zoom.frame.png)).verdict == "changed"


def test_a_triple_click_counts_its_presses_and_carries_its_modifier(mac, desktop):
    desktop.screenshot()
    desktop.click(300, 200, count=3, modifiers="cmd")
    clicks = [e for e in mac.posted if e.kind in (K.kCGEventLeftMouseDown, K.kCGEventLeftMouseUp)]
    assert [e.fields[K.kCGMouseEventClickState] for e in clicks] == [1, 1, 2, 2, 3, 3]
    assert {e.flags for e in clicks} == {COMMAND}
    assert mac.posted[-1].flags == 0


@pytest.mark.parametrize(
    ("button", "number", "kinds"),
    [("left", 0, [1, 6, 2, 5]), ("right", 1, [3, 7, 4, 5]), ("back", 3, [25, 27, 26, 5])],
)
def test_a_move_with_a_button_down_is_a_drag(mac, backend, button, number, kinds):
    backend.input.button(button, True)
    backend.input.move(Point(40, 60))
    backend.input.button(button, False)
    backend.input.move(Point(0, 0))
    assert [event.kind for event in mac.posted] == kinds
    assert {event.fields[K.kCGMouseEventButtonNumber] for event in mac.posted[:3]} == {number}
    assert mac.posted[2].location == (20, 30)


def test_a_drag_across_the_gap_stays_on_the_monitors(mac, backend):
    for x in range(-900, 100, 50):
        backend.input.move(Point(x, 100))
    across = [event.location[0] for event in mac.posted]
    assert across == sorted(across)
    assert (across[0], across[-1]) == (-100, 25)


def test_a_notch_is_three_lines(mac, backend):
    for direction in ("up", "down", "left", "right"):
        backend.input.scroll(direction)
    assert [event.wheels for event in mac.posted] == [(3, 0), (-3, 0), (0, 3), (0, -3)]


def test_text_is_exact_and_rides_on_the_layouts_own_keys(mac, backend):
    assert list(backend.input.type(UNICODE))[-1] == len(UNICODE)
    assert "".join(e.text for e in mac.posted if e.kind == K.kCGEventKeyDown) == UNICODE
    mac.posted.clear()
    assert list(backend.input.type("Hz\n@")) == [3, 4]
    assert [stroke[:2] for stroke in strokes(mac)[::2]] == [
        (4, SHIFT),
        (0x10, 0),
        (0x24, 0),
        (0, 0),
    ]


@pytest.mark.parametrize(
    ("layout", "chord", "last"),
    [
        (GERMAN, "cmd+z", (0x10, COMMAND)),
        (GERMAN, "cmd+/", (0x1A, COMMAND | SHIFT)),
        (GERMAN, "@", (0x25, ALT)),
        (RUSSIAN, "cmd+c", (0x08, COMMAND)),
        (RUSSIAN, "ctrl+c", (0x08, CTRL)),
        (
            GERMAN,
            "ctrl+left",
            (0x7B, CTRL | K.kCGEventFlagMaskSecondaryFn | K.kCGEventFlagMaskNumericPad),
        ),
    ],
)
def test_chords_follow_the_layout(mac, backend, monkeypatch, layout, chord, last):
    monkeypatch.setattr(keycodes, "read_layout", lambda: layout)
    for key in keys.parse_chord(chord):
        backend.input.key(key, True)
    assert strokes(mac)[-1] == (*last, "down")


@pytest.mark.parametrize("chord", ["cmd+ж", "cmd+printscreen"])
def test_a_key_that_cannot_be_sent_is_refused_and_nothing_stays_down(mac, desktop, chord):
    with pytest.raises(Refused, match="key"):
        desktop.press(chord)
    assert strokes(mac) == [(0x37, COMMAND, "down"), (0x37, 0, "up")]


def test_only_keys_that_a_mac_lacks_are_missing():
    assert set(keys.NAMED) - set(keycodes.NAMED) == {
        *("insert", "capslock", "numlock", "scrolllock", "printscreen", "pause", "playpause"),
        *("volumeup", "volumedown", "volumemute", "f21", "f22", "f23", "f24"),
    }
    assert len(set(keycodes.NAMED.values())) == len(keycodes.NAMED.keys() - {"altgr"})


def test_the_layout_is_read_layer_by_layer():
    def translate(layout, code, action, modifiers, keyboard, options, state, most, length, units):
        text = {(0x10, 0): "z", (0x10, 2): "Z", (0x25, 8): "@"}.get((code, modifiers), "")
        units[: len(text)], length[0] = list(map(ord, text)), len(text)

    carbon = SimpleNamespace(
        TISCopyCurrentKeyboardLayoutInputSource=lambda: 1,
        TISGetInputSourceProperty=lambda source, key: 2,
        CFDataGetBytePtr=lambda data: 3,
        LMGetKbdType=lambda: 40,
        UCKeyTranslate=translate,
    )
    layers = layout.read_layers(carbon, ctypes.c_void_p())
    assert (layers[""]["z"], layers["shift"]["Z"], layers["alt"]["@"]) == (0x10, 0x10, 0x25)


def test_what_a_dead_process_held_can_be_released(mac):
    rescue(buttons=["left"], keys=["shift"], busy=True)
    assert [(e.kind, e.flags) for e in mac.posted] == [
        (K.kCGEventLeftMouseUp, 0),
        (K.kCGEventKeyUp, 0),
    ]


def test_a_person_is_told_from_our_own_input(mac, backend):
    backend.input.move(Point(9, 9))
    list(backend.input.type("ours"))
    assert backend.system.last_touch() is None
    assert mac.suppression == 0
    mac.tap_enabled = False
    mac.listener(None, K.kCGEventTapDisabledByTimeout, None, None)
    mac.person(K.kCGEventMouseMoved)
    assert backend.system.last_touch() is not None


def test_only_a_persons_whole_hotkey_halts(mac, backend):
    halts = []
    assert backend.system.on_hotkey(lambda: halts.append(1))
    for key in ("ctrl", "alt", "shift", "escape"):
        backend.input.key(key, True)
    mac.person(K.kCGEventKeyDown, CTRL | ALT, kCGKeyboardEventKeycode=0x35)
    assert not halts
    mac.person(K.kCGEventKeyDown, CTRL | ALT | SHIFT, kCGKeyboardEventKeycode=0x35)
    assert halts


@pytest.mark.parametrize(
    ("session", "locked"),
    [
        ({}, False),
        ({"CGSSessionScreenIsLocked": True}, True),
        ({K.kCGSessionOnConsoleKey: False}, True),
    ],
)
def test_the_lock_screen_and_another_users_session(mac, backend, session, locked):
    mac.session |= session
    assert backend.system.locked() is locked


@pytest.fixture
def system(mac, backend, monkeypatch):
    programs = {10: "Dock", 20: "screencaptureui", 21: "NotificationCenter"}
    monkeypatch.setattr(
        psutil, "Process", lambda pid: SimpleNamespace(name=lambda: programs.get(pid, "other"))
    )
    mac.panes = [
        Pane(1, "程序坞", 10, Rect(0, 0, 720, 450), layer=20, clickable=False),
        Pane(2, "Recorder", 11, Rect(0, 0, 200, 60), layer=25, clickable=False),
        Pane(3, "Browser", 12, Rect(60, 80, 200, 100)),
        Pane(4, "Browser", 12, Rect(50, 50, 400, 300), "Page"),
        Pane(5, "Editor", 13, Rect(-700, 0, 300, 200), "one.txt"),
        Pane(6, "Editor", 13, Rect(-700, 0, 300, 200), "two.txt"),
    ]
    mac.front, mac.key_pane = 12, mac.panes[3]
    return backend.system


def test_windows_are_listed_in_pixels_without_overlays(system):
    assert [(w.id, w.area) for w in system.windows()][1:3] == [
        ("4", Rect(100, 100, 800, 600)),
        ("5", Rect(-1500, -100, 300, 200)),
    ]
    assert system.exposed("3") == [Rect(120, 160, 400, 200)]
    assert system.at(Point(110, 110)).id == "4"


@pytest.mark.parametrize(
    ("pid", "clickable", "clear"),
    [(20, True, True), (22, False, True), (22, True, False), (21, False, False), (10, True, False)],
    ids=["screenshot tool", "any overlay", "screen saver", "notifications", "mission control"],
)
def test_a_sheet_over_a_monitor_covers_it_only_if_it_shows_something(
    mac, system, pid, clickable, clear
):
    mac.panes.insert(0, Pane(9, "Bildschirmfoto", pid, Rect(0, 0, 720, 450), "", 24, clickable))
    assert bool(system.exposed("3")) is clear


def test_our_short_timeout_is_not_left_for_the_rest_of_the_process(mac, system):
    system.focus(system.focused())
    assert mac.timeout == 0


def test_a_press_that_opens_a_modal_dialog_is_not_reported_as_failed():
    xa11y = pytest.importorskip("xa11y")
    from trueaim.platforms.macos.tree import Xa11yTree

    def button(code):
        error = xa11y.PlatformError(f"Platform error ({code}): AXPress failed")
        return SimpleNamespace(handle=Mock(press=Mock(side_effect=error)))

    Xa11yTree().press(button(-25204))
    with pytest.raises(Unsupported):
        Xa11yTree().press(button(-25202))


def test_an_ancestor_whose_environment_cannot_be_read_is_passed_over(monkeypatch):
    monkeypatch.setattr(psutil.Process, "environ", Mock(side_effect=SystemError))
    assert inherited("NO_SUCH_VARIABLE") is None


def test_an_application_is_known_by_the_name_that_its_windows_have(tmp_path, monkeypatch):
    monkeypatch.setattr(bundles, "FOLDERS", [tmp_path])
    facts = plistlib.dumps({"CFBundleName": "Code", "CFBundleExecutable": "Electron"})
    for name, text in (("Visual Studio Code", facts), ("Broken", b"<?xml <")):
        (folder := tmp_path / f"{name}.app/Contents").mkdir(parents=True)
        (folder / "Info.plist").write_bytes(text)
    found = {one.name: one.aliases for one in bundles.applications()}
    assert (found["Visual Studio Code"], found["Broken"]) == (("Code",), ())
    assert "Finder" in found


def test_a_list_of_suggestions_does_not_count_as_the_focus(mac, system):
    assert system.focused() == "4"
    mac.front = None  # As with an application that has accessibility off.
    assert system.focused() == "4"


def test_a_window_is_focused_and_placed_by_frame_and_title(mac, system):
    system.focus("6")
    assert (mac.front, mac.key_pane.title, system.focused()) == (13, "two.txt", "6")
    system.place("6", Rect(200, 100, 600, 400))
    assert mac.key_pane.points == Rect(100, 50, 300, 200)
    with pytest.raises(Unsupported):
        system.focus("99")


def test_the_clipboard(system):
    assert system.clipboard() == ""
    system.set_clipboard(UNICODE)
    assert system.clipboard() == UNICODE


def test_a_virtual_machine_is_sent_only_what_has_a_key(mac, backend, system):
    mac.panes = [Pane(7, "Parallels Desktop", 14, Rect(50, 50, 400, 300), "Windows")]
    mac.front, mac.key_pane = 14, mac.panes[0]
    with pytest.raises(Refused, match="another machine"):
        list(backend.input.type("Hz 你"))
    assert mac.posted == []
    assert list(backend.input.type("Hz")) == [2]
