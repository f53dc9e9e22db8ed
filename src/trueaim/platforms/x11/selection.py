"""X11: the clipboard's protocol. A copy lives in the program that made it, which hands it out."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from typing import Any, NamedTuple

from Xlib import X, Xatom
from Xlib.protocol import event

from trueaim.errors import Reason, Refused, Unavailable
from trueaim.platforms.x11.connection import Connection, decode

PATIENCE_SECS = 2.0
MOST_BYTES = 8_000_000
WITHHOLD_SECS = 10.0
_TEXT = ("UTF8_STRING", "text/plain;charset=utf-8", "STRING")
_NOT_DATA = (
    *("TARGETS", "MULTIPLE", "TIMESTAMP", "SAVE_TARGETS"),
    *("DELETE", "INSERT_SELECTION", "INSERT_PROPERTY"),
)
_HINT = "x-kde-passwordManagerHint"
_LONGEST_REQUEST = 200_000


class Form(NamedTuple):
    kind: str
    bits: int
    data: bytes


Forms = dict[str, Form]
"""One copy, in each of the forms that it can be asked for."""
SECRET = {_HINT: Form(_HINT, 8, b"secret")}
"""Asks clipboard managers to keep no copy."""


def text_forms(text: str) -> Forms:
    names = (name for name in _TEXT if name != "STRING" or text.isascii())
    return {name: Form(name, 8, text.encode()) for name in names}


def read_text(display: str) -> str:
    with _reading(display) as (_, fetch):
        for form in filter(None, map(fetch, _TEXT)):
            # Some owners answer every request with the one thing that they have, such as an image.
            if form.kind in _TEXT:
                return decode(form.data, Xatom.STRING if form.kind == "STRING" else X.NONE)
    return ""


def read_all(display: str) -> Forms:
    with _reading(display) as (link, fetch):
        listed = fetch("TARGETS")
        atoms = memoryview(listed.data).cast("I") if listed and listed.bits == 32 else ()
        names = [link.x.get_atom_name(atom) for atom in atoms if atom] or _TEXT
        # An image is on offer in a dozen encodings, each made on demand.
        lesser = "image/" if "image/png" in names else "\0"
        kept = (n for n in names if n == "image/png" or "svg" in n or not n.startswith(lesser))
        return {name: form for name in kept if name not in _NOT_DATA and (form := fetch(name))}


@contextmanager
def _reading(display: str) -> Iterator[tuple[Connection, Callable[[str], Form | None]]]:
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

        def fetch(target: str) -> Form | None:
            window.convert_selection(clipboard, link.x.get_atom(target), clipboard, X.CurrentTime)
            if not expect(lambda e: e.type == X.SelectionNotify).property or not (part := take()):
                return None
            in_parts = part.property_type == link.x.get_atom("INCR")
            data = b"" if in_parts else bytes(part.value)
            while in_parts and len(data) <= MOST_BYTES:
                expect(lambda e: e.type == X.PropertyNotify and e.state == X.PropertyNewValue)
                part = take()
                data, in_parts = data + bytes(part.value), bool(part.value)
            if len(data) > MOST_BYTES:
                raise Refused(Reason.TOO_LARGE, "The clipboard holds over 8 MB, too much to read.")
            return Form(link.x.get_atom_name(part.property_type), part.format, data)

        yield link, fetch


class Offer:
    """Holds the clipboard until someone else copies, or it is closed."""

    def __init__(
        self,
        display: str,
        forms: Forms,
        only: int | None = None,
        not_yet: int | None = None,
        on_lost: Callable[[], None] = lambda: None,
    ) -> None:
        """Serves no process but `only`, if given. Nor, at first, is the process `not_yet`."""
        self._link = link = Connection(display)
        self._only, self._not_yet, self._on_lost = only, not_yet, on_lost
        self.open, self._made, self.taken_at = True, time.monotonic(), 0.0
        self._given_up = False
        with link.alive():
            self._forms = {link.x.get_atom(target): form for target, form in forms.items()}
            self._owner = _window(link)
            self._owner.set_selection_owner(link.x.get_atom("CLIPBOARD"), X.CurrentTime)
            link.x.sync()
        self._thread = threading.Thread(target=self._serve, name="trueaim-clipboard", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._given_up, self.open = self.open, False
        self._thread.join(PATIENCE_SECS)

    def wait(self) -> None:
        self._thread.join()

    def _serve(self) -> None:
        with closing(self._link) as link, suppress(Unavailable), link.alive():
            while self.open:
                if not link.x.pending_events():
                    link.wait(0.1)
                self._answer_all()
            # A request left unanswered would hang the program that is pasting.
            self._owner.destroy()
            link.x.sync()
            self._answer_all()
        self.open = False
        if not self._given_up:
            self._on_lost()

    def _answer_all(self) -> None:
        for notice in self._link.events():
            if notice.type == X.SelectionClear:
                self.open = False
            elif notice.type == X.SelectionRequest:
                self._answer(notice)

    def _answer(self, request: Any) -> None:
        to, target, slot = request.requestor, request.target, request.property or request.target
        if target == self._link.x.get_atom("TARGETS"):
            to.change_property(slot, Xatom.ATOM, 32, [target, *self._forms])
        elif target in self._forms and (self._forms[target] in SECRET.values() or self._serves(to)):
            kind, bits, data = self._forms[target]
            for at in range(0, len(data) or 1, _LONGEST_REQUEST):
                mode = X.PropModeAppend if at else X.PropModeReplace
                part = data[at : at + _LONGEST_REQUEST]
                to.change_property(slot, self._link.x.get_atom(kind), bits, part, mode)
            if kind in _TEXT:
                self.taken_at = time.monotonic()
        else:
            slot = X.NONE
        asked = {name: getattr(request, name) for name in ("time", "requestor", "selection")}
        to.send_event(event.SelectionNotify(**asked, target=target, property=slot))
        self._link.x.sync()

    def _serves(self, window: Any) -> bool:
        if self._only:
            return self._link.pid(window) == self._only
        early = self._not_yet and time.monotonic() < self._made + WITHHOLD_SECS
        return not (early and self._link.pid(window) == self._not_yet)


def inherit(display: str, forms: Forms) -> None:
    """In a process of its own: offers a copy, unless there is another, and says so on stdout."""
    with closing(Connection(display)) as link:
        if link.x.get_selection_owner(link.x.get_atom("CLIPBOARD")):
            return
    offer = Offer(display, forms)
    with suppress(OSError):  # Whoever started us may have been killed.
        print(flush=True)
    offer.wait()


def _window(link: Connection) -> Any:
    return link.root.create_window(0, 0, 1, 1, 0, 0, X.InputOnly, event_mask=X.PropertyChangeMask)
