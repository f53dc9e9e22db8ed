"""The Windows logic that Wine cannot show, against a simulated Win32."""
# ruff: noqa: N802

import ctypes
import os
import queue
import struct
import sys
import time
from ctypes.wintypes import RECT
from dataclasses import dataclass
from types import SimpleNamespace
from unittest.mock import Mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.rig.desk import eventually
from trueaim.aim.geometry import Point, Rect
from trueaim.errors import Refused, Unavailable
from trueaim.input import keys
from trueaim.loop.guards.confinement import Confinement
from trueaim.platforms.windows import keycodes, start_menu
from trueaim.platforms.windows.capture import WindowsCapture
from trueaim.platforms.windows.input import WindowsInput
from trueaim.platforms.windows.presence import Presence
from trueaim.platforms.windows.system import WindowsSystem
from trueaim.platforms.windows.win32 import Win32
from trueaim.protocol.rules import Rules

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the real calls would replace the fakes")
MEDIUM, HIGH = 0x2000, 0x3000
EDITOR, INSTALLER = 1, 2
"""Windows, each with a process of the same number."""
CONTROL, CORE = 99, "Windows.UI.Core.CoreWindow"
EXTENDED, UP, UNICODE = 1, 2, 4


@dataclass
class Pane:
    program: str
    area: Rect
    kind: str = "Plain"
    immersive: bool = False
    parent: int | None = None


class FakeWin32(Win32):
    def __init__(self):
        super().__init__()
        self.desktop, self.pointer, self.swapped = Rect(-1024, -100, 2944, 1180), Point(0, 0), 0
        self.sent, self.accepts, self.answers, self.rounding = [], True, True, 0
        self.foreground = self.under_pointer = EDITOR
        self.levels = {os.getpid(): MEDIUM, EDITOR: MEDIUM, INSTALLER: HIGH}
        self.input_desktop, self.session = "Default", (0, 1)
        self.layout, self.really_down = {}, set()
        self.aware, self.hooks, self.messages = -1, {}, queue.SimpleQueue()
        self.open_handles = 0
        self.windows, self.control, self.timers = {}, "Edit", []
        self.packets, self.hook_count = [], 0

    def SetThreadDpiAwarenessContext(self, context):
        before, self.aware = self.aware, context
        return before

    def GetDoubleClickTime(self):
        return 700

    def GetSystemMetrics(self, index):
        return self.swapped if index == 23 else self.desktop[index - 76]

    def SendInput(self, count, events, size):
        assert self.aware == -3
        for event in events if self.accepts else ():
            mouse, key = event.body.mouse, event.body.key
            if event.kind:
                if key.flags == UNICODE:
                    self.packets.append((time.monotonic(), chr(key.scan)))
                self.sent.append((key.code, key.scan if key.flags & UNICODE else 0, key.flags))
            elif mouse.flags == 0xC001:
                x, y, width, height = self.desktop
                self.landed = Point(x + (mouse.x * width >> 16), y + (mouse.y * height >> 16))
                self.SetCursorPos(self.landed.x + self.rounding, self.landed.y)
            else:
                self.sent.append((mouse.flags, mouse.data))
        return count * self.accepts

    def SetCursorPos(self, x, y):
        if self.foreground != INSTALLER:
            self.pointer = Point(x, y)

    def GetCursorPos(self, point):
        point[0].x, point[0].y = self.pointer
        return True

    def GetForegroundWindow(self):
        return self.foreground

    def WindowFromPoint(self, point):
        return self.under_pointer

    def GetWindowThreadProcessId(self, window, pid):
        if pid:
            pid[0] = window

    def GetKeyboardLayout(self, thread):
        return self.layout

    def VkKeyScanExW(self, character, layout):
        return layout.get(character, -1)

    def MapVirtualKeyExW(self, code, kind, layout):
        return 1

    def SendMessageTimeoutW(self, *_):
        return self.answers

    def OpenProcess(self, access, inherit, pid):
        self.open_handles += 1
        return pid

    def OpenProcessToken(self, process, access, token):
        self.open_handles += process in self.levels
        token[0] = process
        return process in self.levels

    def GetTokenInformation(self, token, kind, label, size, used):
        identifier = struct.pack("=BB6sI", 1, 1, b"\0\0\0\0\0\x10", self.levels[token.value])
        label[:28] = struct.pack("=Q8x", ctypes.addressof(label) + 16) + identifier
        return True

    def CloseHandle(self, handle):
        self.open_handles -= 1

    def OpenInputDesktop(self, flags, inherit, access):
        return self.input_desktop

    def GetThreadDesktop(self, thread):
        return "Default"

    def GetUserObjectInformationW(self, desktop, index, name, size, used):
        name.value = desktop

    def WTSQuerySessionInformationW(self, server, session, kind, info, size):
        self.record = ctypes.create_string_buffer(struct.pack("=I4xIii", 1, 7, *self.session))
        info[0] = ctypes.addressof(self.record)
        return True

    def SetWindowsHookExW(self, kind, listener, module, thread):
        self.hook_count += 1
        self.hooks[self.hook_count] = kind, listener
        return self.hook_count

    def UnhookWindowsHookEx(self, hook):
        return bool(self.hooks.pop(hook, None))

    def SetTimer(self, window, number, milliseconds, procedure):
        self.timers.append(milliseconds)
        return 1

    def stall(self):
        """Another thread holds Python's lock for longer than Windows waits for a hook."""
        self.hooks.clear()
        if any(milliseconds < 300 for milliseconds in self.timers):
            self.messages.put(1)

    def read_late(self):
        """As Windows 11's Notepad does: it gets the latest character as of 20 ms afterwards."""
        return "".join(
            [unit for then, unit in self.packets if then <= when + 0.02][-1]
            for when, _ in self.packets
        )

    def GetGUIThreadInfo(self, thread, info):
        assert info.raw[0] == len(info) == 72
        info[16:24] = struct.pack("=Q", CONTROL)

    def GetClassNameW(self, window, name, size):
        name.value = self.control if window == CONTROL else self.windows[window].kind

    def EnumWindows(self, note, _):
        for handle, window in self.windows.items():
            if not (window.immersive or window.parent):
                note(handle, 0)

    def FindWindowExW(self, parent, after, kind, title):
        handles = [handle for handle, window in self.windows.items() if window.parent == parent]
        rest = handles[handles.index(after) + 1 :] if after else handles
        return next((one for one in rest if kind in (None, self.windows[one].kind)), None)

    def GetWindowRect(self, window, box):
        area = self.windows[window].area
        box[0] = RECT(area.x, area.y, area.right, area.bottom)

    def QueryFullProcessImageNameW(self, process, flags, path, size):
        path.value = rf"C:\Programs\{self.windows[process].program}.exe"

    def nothing(self, *_):
        return 0

    DwmGetWindowAttribute = GetWindowLongW = IsIconic = InternalGetWindowText = nothing

    def GetMessageW(self, *_):
        return self.messages.get()

    def PostThreadMessageW(self, *_):
        self.messages.put(0)

    def GetAsyncKeyState(self, key):
        return -0x8000 if key in self.really_down else 0

    def succeed(self, *_):
        return 1

    CloseDesktop = WTSFreeMemory = GetCurrentThreadId = PeekMessageW = CallNextHookEx = succeed
    GetDC = ReleaseDC = CreateDIBSection = CreateCompatibleDC = SelectObject = succeed
    DeleteObject = DeleteDC = IsWindowVisible = succeed

    def BitBlt(self, *_):
        return False


@pytest.fixture
def api():
    return FakeWin32()


@pytest.fixture
def device(api):
    return WindowsInput(api)


@given(st.integers(-9000, 0), st.integers(1, 30000), st.data())
def test_the_move_event_alone_names_the_exact_pixel(left, width, data):
    api = FakeWin32()
    api.desktop = Rect(left, left, width, width)
    point = Point(*(data.draw(st.integers(left, left + width - 1)) for _ in "xy"))
    WindowsInput(api).move(point)
    assert api.landed == point


def test_other_rounding_is_corrected_and_the_threads_scaling_is_put_back(api, device):
    api.rounding = 1
    device.move(Point(-635, 20))
    assert (api.pointer, api.aware, device.double_click_secs) == ((-635, 20), -1, 0.7)


def test_buttons_for_either_hand_and_the_wheel_in_notches(api, device):
    for api.swapped in (0, 1):
        device.button("left", True)
        device.button("left", False)
    device.button("forward", False)
    for direction in ("up", "down", "left", "right"):
        device.scroll(direction)
    assert api.sent[:5] == [(0x2, 0), (0x4, 0), (0x8, 0), (0x10, 0), (0x100, 2)]
    assert api.sent[5:] == [(0x800, 120), (0x800, -120), (0x1000, -120), (0x1000, 120)]


def test_a_character_beyond_sixteen_bits_goes_as_a_surrogate_pair(api, device):
    assert list(device.type("😀\n")) == [2]
    pair = [(0, unit, UNICODE | up) for unit in (0xD83D, 0xDE00) for up in (0, UP)]
    assert api.sent == [*pair, (0x0D, 0, 0), (0x0D, 0, UP)]


def test_windows_11s_notepad_gets_every_character(api, device):
    api.control = "RichEditD2DPT"
    assert list(device.type("ab 😀")) == [1, 2, 3, 4]
    assert api.read_late() == "ab \ud83d\ude00"


def test_code_goes_as_keys_only_where_nothing_indents_it(api, device):
    api.control = "RichEditD2DPT"
    assert device.paste("if a:\n    b", lambda: True) is False
    api.control = "Scintilla"
    with pytest.raises(Refused, match="would indent"):
        device.paste("if a:\n    b", lambda: True)


def test_typing_stops_at_a_frozen_application_and_says_how_far_it_got(api, device):
    api.answers, progress = False, []
    with pytest.raises(Refused, match="not responding"):
        progress.extend(device.type("abc"))
    assert (progress, len(api.sent)) == ([1], 2)


@pytest.mark.parametrize(
    ("layout", "chord", "codes"),
    [
        ({}, "ctrl+c", [0xA2, 0x43]),
        ({"1": 0x131}, "ctrl+1", [0xA2, 0x31]),
        ({"1": 0x131}, "1", [0xA0, 0x31]),
        ({"@": 0x651}, "@", [0xA2, 0xA4, 0x51]),
    ],
    ids=["russian", "french shortcut", "french digit", "german altgr"],
)
def test_chords_follow_the_layout_and_end_with_every_key_up(api, device, layout, chord, codes):
    api.layout, chord = layout, keys.parse_chord(chord)
    for key in chord:
        device.key(key, True)
    for key in reversed(chord):
        device.key(key, False)
    assert api.sent == [(code, 0, 0) for code in codes] + [(code, 0, UP) for code in codes[::-1]]


def test_every_key_name_has_a_key_of_its_own(api, device):
    names = set(keys.NAMED) - {"altgr"}  # Which is the right Alt.
    assert len({keycodes.NAMED[name] for name in names}) == len(names)
    device.key("delete", True)
    assert api.sent == [(0x2E, 0, EXTENDED)]


def test_a_shortcut_on_a_missing_key_is_refused(api, device):
    device.key("ctrl", True)
    with pytest.raises(Refused, match="no such key"):
        device.key("ж", True)
    device.key("ж", False)
    assert api.sent == [(0xA2, 0, 0)]


ACTS = {
    "move": lambda device: device.move(Point(5, 5)),
    "button": lambda device: device.button("left", True),
    "scroll": lambda device: device.scroll("down"),
    "key": lambda device: device.key("enter", True),
    "type": lambda device: list(device.type("secret")),
}


@pytest.mark.parametrize("act", ACTS)
@pytest.mark.parametrize("token", ["readable", "denied"])
def test_an_elevated_window_is_reported(api, device, act, token):
    api.foreground = api.under_pointer = INSTALLER
    if token == "denied":
        del api.levels[INSTALLER]
    with pytest.raises(Refused, match="administrator"):
        ACTS[act](device)
    assert (api.sent, api.open_handles) == ([], 0)


def test_an_administrator_reaches_an_elevated_window(api, device):
    api.foreground, api.levels[os.getpid()] = INSTALLER, HIGH
    device.key("enter", True)
    assert api.sent


@pytest.mark.parametrize(
    ("desktop", "session", "locked"),
    [
        ("Default", (0, 1), False),
        ("Default", (0, -1), False),
        (None, (0, 1), True),
        ("Winlogon", (0, 1), True),
        ("Default", (0, 0), True),
        ("Default", (4, 1), True),
    ],
    ids=["usual", "unknown", "prompt", "prompt, as system", "lock picture", "disconnected"],
)
def test_the_secure_desktop_and_the_lock_screen(api, desktop, session, locked):
    api.input_desktop, api.session = desktop, session
    assert WindowsSystem(api, None).locked() is locked


def test_the_secure_desktop_is_named_when_it_blocks_a_call(api, device):
    api.accepts = False
    for blocked in (lambda: device.scroll("up"), lambda: WindowsCapture(api).grab(api.desktop)):
        with pytest.raises(Unavailable, match="administrator prompt"):
            blocked()


@pytest.mark.parametrize("stalled", [False, True])
def test_only_a_persons_whole_hotkey_halts(api, stalled):
    def escape(injected):
        record = ctypes.create_string_buffer(struct.pack("=III", 0x1B, 1, 0x10 * injected))
        dict(api.hooks.copy().values())[13](0, 0x100, ctypes.addressof(record))

    presence, halts = Presence(api), []
    assert WindowsSystem(api, presence.touches).on_hotkey(lambda: halts.append(1))
    if stalled:
        api.stall()
        eventually(lambda: len(api.hooks) == 2, 5)
    api.really_down = {0x10, 0x11, 0x12}
    escape(injected=True)
    assert presence.touches.last() is None
    api.really_down = {0x10, 0x11}
    escape(injected=False)
    assert not halts
    api.really_down.add(0x12)
    escape(injected=False)
    presence.close()
    assert (halts, api.hooks) == ([1], {})


def test_the_start_menu_is_masked_though_enum_windows_leaves_it_out(api):
    whole, start = Rect(0, 0, 1920, 1080), Rect(600, 400, 700, 600)
    api.windows = {
        1: Pane("StartMenuExperienceHost", start, CORE, immersive=True),
        2: Pane("chosen", whole),
    }
    confinement = Confinement(Rules(only_app=["chosen"]), WindowsSystem(api, None), [whole])
    confinement._program = lambda window: None  # The numbers are no real processes.
    assert confinement.hidden(whole) == [start]


def test_a_store_application_has_its_own_name_even_once_minimised(api):
    area, system = Rect(0, 0, 300, 500), WindowsSystem(api, None)
    api.windows = {
        1: Pane("ApplicationFrameHost", area, "ApplicationFrameWindow"),
        2: Pane("CalculatorApp", area, CORE, parent=1),
    }
    assert [(window.app, window.pid) for window in system.windows()] == [("CalculatorApp", 2)]
    api.windows[2].parent = 3
    assert system.windows()[0].app == "CalculatorApp"


def test_a_store_application_is_started_though_it_has_no_shortcut(tmp_path, monkeypatch):
    manifest = '<Application Id="App" Executable="Paint\\mspaint.exe">'
    (tmp_path / "AppxManifest.xml").write_text(manifest)
    facts = {"System.AppUserModel.PackageInstallPath": str(tmp_path)}
    paint = SimpleNamespace(Name="Paint", Path="Paint_8w!App", ExtendedProperty=facts.get)
    com, popen = Mock(COMError=KeyError), Mock()
    com.CreateObject().NameSpace().Items.return_value = Mock(Count=1, Item=[paint].__getitem__)
    for module in ("comtypes", "comtypes.client"):
        monkeypatch.setitem(sys.modules, module, com)
    monkeypatch.setattr(start_menu, "Popen", popen)
    monkeypatch.setenv("SYSTEMROOT", "C:")
    (found,) = start_menu.applications()
    found.start()
    assert (found.aliases, popen.call_args[0][0][1]) == (
        ("mspaint",),
        r"shell:AppsFolder\Paint_8w!App",
    )
