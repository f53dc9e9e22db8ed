"""X11: the clipboard. Its text lives in the program that copied it, which must hand it out."""

import threading
import time
from collections.abc import Callable
from contextlib import closing, suppress
from typing import Any

from Xlib import X, Xatom
from Xlib.protocol import event

from trueaim.errors import Reason, Refused, Unavailable
from trueaim.platforms.x11.connection import Connection, decode

PATIENCE_SECS = 2.0
MOST_BYTES = 8_000_000
_TARGETS = ("UTF8_STRING", "text/plain;charset=utf-8", "STRING")


def read(display: str) -> str:
    with closing(Connection(display)) as link, link.alive():
        window, deadline = _window(link), time.monotonic() + PATIENCE_SECS
        clipboard = link.x.get_atom("CLIPBOARD")

        def expect(wanted: Callable[[Any], bool]) -> Any:
            while time.monotonic() < deadline:
                if not link.x.pending_events():
                    link.wait(0.02)
                elif wanted(notice := link.x.next_event()):
                    return notice
            raise Refused(
                Reason.NOT_RESPONDING, "The program that holds the clipboard is not answering."
            )

        def take() -> Any:
            return window.get_property(clipboard, X.AnyPropertyType, 0, MOST_BYTES // 4 + 1, True)

        for target in _TARGETS:
            window.convert_selection(clipboard, link.x.get_atom(target), clipboard, X.CurrentTime)
            if not expect(lambda e: e.type == X.SelectionNotify).property or not (part := take()):
                continue
            in_parts = part.property_type == link.x.get_atom("INCR")
            data = b"" if in_parts else bytes(part.value)
            while in_parts and len(data) <= MOST_BYTES:
                expect(lambda e: e.type == X.PropertyNotify and e.state == X.PropertyNewValue)
                part = take()
                data, in_parts = data + bytes(part.value), bool(part.value)
            if len(data) > MOST_BYTES:
                raise Refused(Reason.TOO_LARGE, "The clipboard holds over 8 MB, too much to read.")
            # Some owners answer every request with the one thing that they have, such as an image.
            if link.x.get_atom_name(part.property_type) in _TARGETS:
                return decode(data, part.property_type)
    return ""


class Offer:
    """Holds the clipboard until someone else copies, or it is closed."""

    def __init__(self, display: str, text: str) -> None:
        self._link = link = Connection(display)
        self._open = True
        with link.alive():
            self._forms = {
                link.x.get_atom(target): text.encode()
                for target in _TARGETS
                if target != "STRING" or text.isascii()
            }
            self._owner = _window(link)
            self._owner.set_selection_owner(link.x.get_atom("CLIPBOARD"), X.CurrentTime)
            link.x.sync()
        self._thread = threading.Thread(target=self._serve, name="trueaim-clipboard", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._open = False
        self._thread.join(PATIENCE_SECS)

    def _serve(self) -> None:
        with closing(self._link) as link, suppress(Unavailable), link.alive():
            while self._open:
                if not link.x.pending_events():
                    link.wait(0.1)
                self._answer_all()
            # A request left unanswered would hang the program that is pasting.
            self._owner.destroy()
            link.x.sync()
            self._answer_all()

    def _answer_all(self) -> None:
        for notice in self._link.events():
            if notice.type == X.SelectionClear:
                self._open = False
            elif notice.type == X.SelectionRequest:
                self._answer(notice)

    def _answer(self, request: Any) -> None:
        to, target, slot = request.requestor, request.target, request.property or request.target
        if target == self._link.x.get_atom("TARGETS"):
            to.change_property(slot, Xatom.ATOM, 32, [target, *self._forms])
        elif target in self._forms:
            to.change_property(slot, target, 8, self._forms[target])
        else:
            slot = X.NONE
        asked = {name: getattr(request, name) for name in ("time", "requestor", "selection")}
        to.send_event(event.SelectionNotify(**asked, target=target, property=slot))
        self._link.x.sync()


def _window(link: Connection) -> Any:
    return link.root.create_window(0, 0, 1, 1, 0, 0, X.InputOnly, event_mask=X.PropertyChangeMask)
