"""A simulated Mac behind the pyobjc calls that we make. It is no proof of what a real one does.

Names, numbers and signatures are held to pyobjc's own tables by test_macos_bindings.py.
"""
# ruff: noqa: N802

import contextlib
import time
from dataclasses import dataclass, field
from types import SimpleNamespace

import numpy as np

from trueaim.aim.geometry import Point, Rect

CONSTANTS = {
    "kCGEventLeftMouseDown": 1,
    "kCGEventLeftMouseUp": 2,
    "kCGEventRightMouseDown": 3,
    "kCGEventRightMouseUp": 4,
    "kCGEventMouseMoved": 5,
    "kCGEventLeftMouseDragged": 6,
    "kCGEventRightMouseDragged": 7,
    "kCGEventKeyDown": 10,
    "kCGEventKeyUp": 11,
    "kCGEventFlagsChanged": 12,
    "kCGEventScrollWheel": 22,
    "kCGEventOtherMouseDown": 25,
    "kCGEventOtherMouseUp": 26,
    "kCGEventOtherMouseDragged": 27,
    "kCGEventTapDisabledByTimeout": 0xFFFFFFFE,
    "kCGEventTapDisabledByUserInput": 0xFFFFFFFF,
    "kCGMouseEventClickState": 1,
    "kCGMouseEventButtonNumber": 3,
    "kCGMouseEventDeltaX": 4,
    "kCGMouseEventDeltaY": 5,
    "kCGKeyboardEventKeycode": 9,
    "kCGEventSourceUnixProcessID": 41,
    "kCGEventFlagMaskShift": 0x20000,
    "kCGEventFlagMaskControl": 0x40000,
    "kCGEventFlagMaskAlternate": 0x80000,
    "kCGEventFlagMaskCommand": 0x100000,
    "kCGEventFlagMaskNumericPad": 0x200000,
    "kCGEventFlagMaskSecondaryFn": 0x800000,
    "kCGEventSourceStateHIDSystemState": 1,
    "kCGHIDEventTap": 0,
    "kCGSessionEventTap": 1,
    "kCGHeadInsertEventTap": 0,
    "kCGEventTapOptionListenOnly": 1,
    "kCGScrollEventUnitLine": 1,
    "kCGNullWindowID": 0,
    "kCGWindowListOptionOnScreenOnly": 1,
    "kCGWindowListExcludeDesktopElements": 16,
    "kCGWindowImageBestResolution": 8,
    "kCGBitmapByteOrderMask": 0x7000,
    "kCGBitmapByteOrder32Little": 0x2000,
    "kCGSessionOnConsoleKey": "kCGSSessionOnConsoleKey",
    "kAXValueCGPointType": 1,
    "kAXValueCGSizeType": 2,
}
SYMBOLS = """kCGWindowBounds kCGWindowLayer kCGWindowNumber kCGWindowName kCGWindowOwnerName
kCGWindowOwnerPID kCGWindowAlpha kCFRunLoopDefaultMode kAXTrustedCheckOptionPrompt
NSPasteboardTypeString""".split()  # noqa: SIM905
"""Constants whose values only a Mac knows."""
K = SimpleNamespace(**CONSTANTS, **{name: name for name in SYMBOLS})
NO_VALUE = -25212


@dataclass
class Display:
    points: Rect
    scale: int

    def __post_init__(self):
        shape = self.points.height * self.scale, self.points.width * self.scale, 4
        self.pixels = np.full(shape, 255, np.uint8)


@dataclass
class Event:
    kind: int
    location: tuple = (0, 0)
    fields: dict = field(default_factory=dict)
    flags: int = 0
    text: str = ""
    wheels: tuple = ()


@dataclass(eq=False)
class Pane:
    """A window."""

    number: int
    app: str
    pid: int
    points: Rect
    title: str = ""
    layer: int = 0
    clickable: bool = True


class Board:
    text = None

    def clearContents(self):
        self.text = None

    def stringForType_(self, kind):
        return self.text

    def setString_forType_(self, text, kind):
        self.text = text
        return True


class FakeMac:
    """Stands for the modules Quartz, ApplicationServices, AppKit and objc at once."""

    autorelease_pool = staticmethod(contextlib.nullcontext)

    def __init__(self, *displays):
        vars(self).update(vars(K))
        self.displays = dict(enumerate(displays, 1))
        self.may_record = self.trusted = True
        self.session = {K.kCGSessionOnConsoleKey: True}
        self.pointer, self.whole_points = (3.0, 3.0), False
        self.posted, self.on_post = [], lambda event: None
        self.panes, self.key_pane, self.front = [], None, None
        self.really_down, self.tap_enabled, self.listener = set(), True, None
        board = Board()
        self.NSPasteboard = SimpleNamespace(generalPasteboard=lambda: board)
        self.NSEvent = SimpleNamespace(doubleClickInterval=lambda: 0.5)

    def person(self, kind, flags=0, **fields):
        event = Event(kind, flags=flags, fields={CONSTANTS[k]: v for k, v in fields.items()})
        if self.tap_enabled and self.mask & 1 << kind:
            assert self.listener(None, kind, event, None) is event

    # Permissions and the session

    def CGPreflightScreenCaptureAccess(self):
        return self.may_record

    def CGRequestScreenCaptureAccess(self):
        return self.may_record

    def AXIsProcessTrustedWithOptions(self, options):
        return self.trusted

    def CGSessionCopyCurrentDictionary(self):
        return self.session

    # Monitors and images

    def CGGetActiveDisplayList(self, most, displays, count):
        return 0, tuple(self.displays), len(self.displays)

    def CGMainDisplayID(self):
        return 1

    def CGDisplayBounds(self, display):
        x, y, width, height = map(float, self.displays[display].points)
        return (x, y), (width, height)

    def CGDisplayCopyDisplayMode(self, display):
        return self.displays[display]

    def CGDisplayModeGetWidth(self, mode):
        return mode.points.width

    def CGDisplayModeGetPixelWidth(self, mode):
        return mode.points.width * mode.scale

    def CGWindowListCreateImage(self, bounds, which, window, options):
        area = Rect(*bounds[0], *bounds[1])
        (display,) = (one for one in self.displays.values() if one.points.covers(area))
        x, y, width, height = (
            n * display.scale for n in area.shift(*(-n for n in display.points[:2]))
        )
        step = 1 if options & K.kCGWindowImageBestResolution else display.scale
        return display.pixels[y : y + height : step, x : x + width : step]

    def CGImageGetBitmapInfo(self, image):
        return 0x2002

    def CGImageGetBitsPerComponent(self, image):
        return 8

    def CGImageGetBitsPerPixel(self, image):
        return 32

    def CGImageGetWidth(self, image):
        return image.shape[1]

    def CGImageGetHeight(self, image):
        return image.shape[0]

    def CGImageGetBytesPerRow(self, image):
        return 4 * (image.shape[1] + -image.shape[1] % 16)

    def CGImageGetDataProvider(self, image):
        return image

    def CGDataProviderCopyData(self, image):
        return np.pad(image, ((0, 0), (0, -image.shape[1] % 16), (0, 0))).tobytes()

    # Events

    def CGEventSourceCreate(self, state):
        return object()

    def CGEventSourceSetLocalEventsSuppressionInterval(self, source, seconds):
        self.suppression = seconds

    def CGEventCreate(self, source):
        return Event(0, self.pointer)

    def CGEventGetLocation(self, event):
        return event.location

    def CGEventCreateMouseEvent(self, source, kind, location, button):
        return Event(kind, location, {K.kCGMouseEventButtonNumber: button})

    def CGEventCreateScrollWheelEvent(self, source, unit, count, first, *others):
        assert (unit, count) == (K.kCGScrollEventUnitLine, 1 + len(others))
        return Event(K.kCGEventScrollWheel, self.pointer, wheels=(first, *others))

    def CGEventCreateKeyboardEvent(self, source, code, down):
        kind = K.kCGEventKeyDown if down else K.kCGEventKeyUp
        caps_lock = 0x10000
        return Event(kind, self.pointer, {K.kCGKeyboardEventKeycode: code}, caps_lock)

    def CGEventKeyboardSetUnicodeString(self, event, units, text):
        event.text = text.encode("utf-16-le")[: 2 * min(units, 20)].decode("utf-16-le")

    def CGEventSetIntegerValueField(self, event, name, value):
        event.fields[name] = value

    def CGEventGetIntegerValueField(self, event, name):
        return event.fields.get(name, 0)

    def CGEventSetFlags(self, event, flags):
        event.flags = flags

    def CGEventGetFlags(self, event):
        return event.flags

    def CGEventPost(self, tap, event):
        self.pointer = tuple(n // 1 if self.whole_points else n for n in event.location)
        self.posted.append(event)
        event.fields[K.kCGEventSourceUnixProcessID] = 4242
        if self.listener:
            self.listener(None, event.kind, event, None)
        self.on_post(event)

    def CGEventTapCreate(self, tap, place, options, mask, listener, context):
        assert (tap, options) == (K.kCGSessionEventTap, K.kCGEventTapOptionListenOnly)
        self.mask, self.listener = mask, listener
        return object()

    def CGEventTapEnable(self, tap, enabled):
        self.tap_enabled = enabled

    def CGEventSourceKeyState(self, state, code):
        return code in self.really_down

    def CGEventSourceButtonState(self, state, button):
        return button in self.really_down

    def CFMachPortCreateRunLoopSource(self, allocator, port, order):
        return object()

    def CFMachPortInvalidate(self, port):
        self.listener = None

    def CFRunLoopGetCurrent(self):
        return object()

    def CFRunLoopAddSource(self, loop, source, mode):
        pass

    def CFRunLoopRunInMode(self, mode, seconds, once):
        time.sleep(seconds)

    # Windows. An application's element is its pid, and a window's is its Pane.

    def CGWindowListCopyWindowInfo(self, options, window):
        return [
            {
                K.kCGWindowNumber: pane.number,
                K.kCGWindowOwnerName: pane.app,
                K.kCGWindowOwnerPID: pane.pid,
                K.kCGWindowLayer: pane.layer,
                K.kCGWindowAlpha: 1.0,
                K.kCGWindowBounds: dict(
                    zip(("X", "Y", "Width", "Height"), map(float, pane.points), strict=True)
                ),
            }
            | ({K.kCGWindowName: pane.title} if pane.title else {})
            for pane in self.panes
        ]

    def AXUIElementCreateSystemWide(self):
        return "system"

    def AXUIElementCreateApplication(self, pid):
        return pid

    def AXUIElementSetMessagingTimeout(self, element, seconds):
        return 0

    def AXUIElementGetPid(self, element, pid):
        return 0, getattr(element, "pid", element)

    def AXUIElementCopyElementAtPosition(self, element, x, y, found):
        hits = (p for p in self.panes if p.clickable and p.points.holds(Point(x, y)))
        hit = next(hits, None)
        return (0, hit) if hit else (NO_VALUE, None)

    def AXUIElementCopyAttributeValue(self, element, attribute, value):
        found = {
            "AXFocusedApplication": lambda: self.front,
            "AXFocusedWindow": lambda: self.key_pane,
            "AXWindows": lambda: [pane for pane in self.panes if pane.pid == element],
            "AXTitle": lambda: element.title,
            "AXPosition": lambda: (K.kAXValueCGPointType, element.points[:2]),
            "AXSize": lambda: (K.kAXValueCGSizeType, element.points[2:]),
        }[attribute]()
        return (NO_VALUE, None) if found is None else (0, found)

    def AXUIElementSetAttributeValue(self, element, attribute, value):
        match attribute, value:
            case "AXFrontmost", True:
                self.front = element
            case "AXMain", True:
                self.key_pane = element
            case "AXPosition", (K.kAXValueCGPointType, corner):
                element.points = Rect(*corner, *element.points.size)
            case "AXSize", (K.kAXValueCGSizeType, size):
                element.points = Rect(*element.points[:2], *size)
            case _:
                raise AssertionError(attribute)
        return 0

    def AXUIElementPerformAction(self, element, action):
        assert action == "AXRaise"
        self.panes.sort(key=lambda pane: pane is not element)
        return 0

    def AXValueCreate(self, kind, value):
        return kind, value

    def AXValueGetValue(self, wrapped, kind, value):
        return (True, wrapped[1]) if wrapped[0] == kind else (False, None)
