"""X11: hears a person. XInput 2 names each event's device, and ours all come from XTEST's."""

import struct
import threading
from typing import Any

from Xlib import XK
from Xlib.ext import ge, xinput

from trueaim.errors import Unavailable
from trueaim.platforms.x11.connection import Connection, pack
from trueaim.system.presence import Touches

_QUERY_VERSION = 47
_PRESSES = {xinput.RawKeyPress: "key", xinput.RawButtonPress: "button"}
_RELEASES = {xinput.RawKeyRelease: "key", xinput.RawButtonRelease: "button"}
_TOUCHSCREEN = (22, 23, 24)
_RAW = sum(1 << kind for kind in (*_PRESSES, *_RELEASES, xinput.RawMotion, *_TOUCHSCREEN))
_HOTKEY = ("Control_L Control_R", "Alt_L Alt_R", "Shift_L Shift_R", "Escape")


class Presence:
    def __init__(self, display: str) -> None:
        self._link = link = Connection(display)
        self.touches = Touches[tuple[str, int]](is_down=lambda _: True)  # No release is missed.
        self._closed, self._reading = False, threading.Lock()
        with link.alive():
            # python-xlib asks for 2.0, which has no touchscreens, and lets a grab hide events.
            link.ask(xinput.extname, _QUERY_VERSION, pack("HH", 2, 2))
            masks = [
                (xinput.AllMasterDevices, _RAW),
                (xinput.AllDevices, xinput.HierarchyChangedMask),
            ]
            link.root.xinput_select_events(masks)
            self._recall(self._read_devices())
        threading.Thread(target=self._listen, name="trueaim-presence", daemon=True).start()

    def close(self) -> None:
        self._closed = True

    def catch_up(self) -> None:
        """Our thread may wake late, and would date a touch to the action that came after it."""
        with self._reading:
            try:
                with self._link.alive():
                    while not self._closed and (events := self._link.events()):
                        for event in events:
                            self._take(event)
            except Unavailable:
                self.close()

    def _read_devices(self) -> list[Any]:
        devices: list[Any] = self._link.x.xinput_query_device(xinput.AllDevices).devices
        masters = (xinput.MasterPointer, xinput.MasterKeyboard)
        self._real = {d.deviceid for d in devices if d.use not in masters and "XTEST" not in d.name}
        return [device for device in devices if device.use in masters]

    def _recall(self, masters: list[Any]) -> None:
        """A person may have been busy just before we came. A master names its last source."""
        sources = {getattr(part, "sourceid", None) for m in masters for part in m.classes}
        if sources & self._real and self._link.x.has_extension("MIT-SCREEN-SAVER"):
            self.touches.touch(self._link.root.screensaver_query_info().idle / 1000)

    def _listen(self) -> None:
        while not self._closed:
            self.catch_up()
            self._link.wait(0.5)
        with self._reading:
            self._link.close()
        self.touches.held.clear()

    def _take(self, event: Any) -> None:
        if event.type != ge.GenericEventCode:
            return
        if event.evtype == xinput.HierarchyChanged:
            self._read_devices()
            self.touches.held.clear()
            return
        detail, source = struct.unpack_from("=6xIH", event.data)
        if source not in self._real:
            return
        if event.evtype in _RELEASES:
            self.touches.release((_RELEASES[event.evtype], detail))
        elif event.evtype in _PRESSES:
            self.touches.press((_PRESSES[event.evtype], detail))
            if self._hotkey_is_down():
                self.touches.on_hotkey()
        else:
            self.touches.touch()

    def _hotkey_is_down(self) -> bool:
        codes = [code for kind, code in self.touches.held if kind == "key"]
        if len(codes) < len(_HOTKEY):
            return False
        held = {self._link.x.get_keyboard_mapping(code, 1)[0][0] for code in codes}
        return all(held & set(map(XK.string_to_keysym, either.split())) for either in _HOTKEY)
