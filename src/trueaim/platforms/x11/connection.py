"""A connection to an X server, through python-xlib.

xcffib has no wheels. The few XKB and XFIXES requests that python-xlib lacks are packed by hand.
"""

import contextlib
import os
import select
import socket
import struct
from collections.abc import Iterator
from typing import Any

from Xlib import X, Xatom, error
from Xlib.ext import res
from Xlib.protocol import event, rq

from trueaim.aim.geometry import Monitor, Rect
from trueaim.errors import Unavailable
from trueaim.platforms.x11.wire import PATIENCE_SECS, Frozen, open_display

_HEADER = (rq.Card8("opcode"), rq.Card8("minor"), rq.RequestLength(), rq.Binary("body"))


class _Command(rq.Request):  # type: ignore[misc]
    _request = rq.Struct(*_HEADER)


class _Question(rq.ReplyRequest):  # type: ignore[misc]
    _request = rq.Struct(*_HEADER)
    _reply = rq.Struct(
        rq.ReplyCode(), rq.Pad(1), rq.Card16("sequence_number"), rq.ReplyLength(), rq.Binary("data")
    )


class Connection:
    """For one thread at a time."""

    def __init__(self, name: str | None = None, patience_secs: float = PATIENCE_SECS) -> None:
        self.name = name or os.environ.get("DISPLAY", "")
        if not self.name:
            raise Unavailable(
                "DISPLAY is not set, so there is no screen to use. Set DISPLAY (such as :0) in "
                "the environment that starts trueaim."
            )
        try:
            self.x = open_display(self.name, patience_secs)
        except Frozen as cause:
            raise self._frozen() from cause
        except (error.DisplayError, error.ConnectionClosedError, OSError, OverflowError) as cause:
            raise Unavailable(
                f"Cannot connect to the X server at DISPLAY={self.name}. Check that it is "
                "running and that XAUTHORITY lets this user in."
            ) from cause
        # Requests with no reply fail only when a window has just closed, which needs no report.
        self.x.set_error_handler(lambda *_: None)
        self.root = self.x.screen().root
        self._opcodes: dict[str, int] = {}

    @contextlib.contextmanager
    def alive(self) -> Iterator[None]:
        """Turns the death of the server into an error that says so."""
        try:
            self.x.display.check_for_error()
            yield
        except Frozen as cause:
            raise self._frozen() from cause
        except (error.ConnectionClosedError, OSError) as cause:
            raise Unavailable(
                f"The X server at DISPLAY={self.name} has gone. Try again once it is back."
            ) from cause

    def tell(self, extension: str, minor: int, body: bytes) -> None:
        """Sends a request that python-xlib does not define."""
        _Command(display=self.x.display, opcode=self._opcode(extension), minor=minor, body=body)

    def ask(self, extension: str, minor: int, body: bytes) -> bytes:
        """As `tell`, and returns the reply from its ninth byte on."""
        opcode = self._opcode(extension)
        return bytes(_Question(display=self.x.display, opcode=opcode, minor=minor, body=body).data)

    def hand_over(self, extension: str, minor: int, body: bytes, descriptor: int) -> None:
        """As `tell`, with an open file."""
        self._opcode(extension)
        self.x.sync()
        self.tell(extension, minor, body)
        request, _ = self.x.display.request_queue.pop()
        socket.send_fds(self.x.display.socket, [request._binary], [descriptor])  # type: ignore[attr-defined, unused-ignore]

    def fake(self, *events: tuple[int, int]) -> None:
        """Presses and releases keys and buttons, through XTEST."""
        with self.alive():
            for kind, code in events:
                self.x.xtest_fake_input(kind, code)
            self.x.sync()

    def events(self) -> list[Any]:
        return [self.x.next_event() for _ in range(self.x.pending_events())]

    def wait(self, timeout: float) -> None:
        """Waits for the server to send something, and reads none of it."""
        with contextlib.suppress(OSError, ValueError, error.ConnectionClosedError):
            select.select([self.x.fileno()], [], [], timeout)

    def area(self, window: Any) -> Rect:
        size, origin = window.get_geometry(), self.root.translate_coords(window, 0, 0)
        return Rect(origin.x, origin.y, size.width, size.height)

    def monitors(self) -> list[Monitor]:
        size = self.root.get_geometry()
        whole, found = Rect(0, 0, size.width, size.height), []
        # python-xlib adds this method only where the server has RandR 1.5.
        if ask := getattr(self.root, "xrandr_get_monitors", None):
            for one in ask().monitors:
                area = Rect(one.x, one.y, one.width_in_pixels, one.height_in_pixels).clip(whole)
                found.append(Monitor(str(one.name), area, bool(one.primary)))
        return [monitor for monitor in found if monitor.area.area] or [Monitor("screen", whole)]

    def window(self, window_id: int) -> Any:
        return self.x.create_resource_object("window", window_id)

    def read(self, window: Any, name: str) -> list[int]:
        """A property's numbers, of which there are none if the window lacks it."""
        found = window.get_full_property(self.x.get_atom(name), X.AnyPropertyType, 256)
        return list(found.value) if found else []

    def text(self, window: Any, name: str) -> str:
        found = window.get_full_property(self.x.get_atom(name), X.AnyPropertyType, 256)
        return decode(bytes(found.value), found.property_type) if found else ""

    def send(self, to: Any, about: Any, name: str, *data: int, mask: int = 0) -> None:
        words = [*data, 0, 0, 0, 0, 0][:5]
        kind = self.x.get_atom(name)
        to.send_event(event.ClientMessage(window=about, client_type=kind, data=(32, words)), mask)
        self.x.flush()

    def focused_window(self) -> Any:
        """The application's top-level window that would receive keys, or None."""
        with contextlib.suppress(error.BadWindow):
            window = self.x.get_input_focus().focus
            if window in (X.PointerRoot, self.root):
                window = self.root.query_pointer().child
            while window and window != self.root:
                tree = window.query_tree()
                if tree.root != self.root:
                    break  # It is on another screen.
                if tree.parent == self.root or self.read(window, "WM_STATE"):
                    return window
                window = tree.parent
        return None

    def pid(self, window: Any) -> int | None:
        """The window's process, if it runs on this machine."""
        if not self.x.has_extension(res.extname):
            return None
        wanted = [{"client": window.id, "mask": res.LocalClientPIDMask}]
        return next((i.value[0] for i in self.x.res_query_client_ids(wanted).ids if i.value), None)

    def close(self) -> None:
        with contextlib.suppress(error.ConnectionClosedError, OSError):
            self.x.close()
        # Each copy opens a connection. Its cycles are freed late, and these are most of its size.
        for screen in self.x.display.info.roots:
            screen.allowed_depths.clear()

    def _frozen(self) -> Unavailable:
        return Unavailable(
            f"The X server at DISPLAY={self.name} is not answering. Try again once it is back."
        )

    def _opcode(self, extension: str) -> int:
        if extension not in self._opcodes:
            found = self.x.query_extension(extension)
            if found is None:
                raise Unavailable(f"This X server lacks the {extension} extension. Enable it.")
            self._opcodes[extension] = found.major_opcode
        return self._opcodes[extension]


def decode(data: bytes, kind: int) -> str:
    """X's plain STRING is Latin-1."""
    return data.decode("latin-1" if kind == Xatom.STRING else "utf-8", errors="replace")


def pack(layout: str, *values: int) -> bytes:
    """python-xlib speaks to the server in this machine's byte order."""
    return struct.pack("=" + layout, *values)
