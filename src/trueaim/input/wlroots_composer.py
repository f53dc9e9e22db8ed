"""wlroots: text through input-method-v2."""

import time

from trueaim.display.wayland import Link, Proxy
from trueaim.input.wayland_text import FIELD_SECS, QUIET_SECS

_MANAGER = "zwp_input_method_manager_v2"


class WlrootsComposer:
    """A seat has room for one input method, so ours stays only as long as it is needed."""

    remedy = (
        "Click a field, or set the clipboard and paste. Another input method may be in the way."
    )

    def __init__(self, link: Link, seat: Proxy) -> None:
        self._link, self._method = link, None
        self._active = False
        self._serial = self._awaited = 0
        with link.lock:
            if link.offers(_MANAGER):
                manager = link.bind(_MANAGER)
                self._method = link.new("zwp_input_method_v2")
                self._method.handlers = {
                    "activate": lambda: setattr(self, "_active", True),
                    "deactivate": lambda: setattr(self, "_active", False),
                    "done": lambda: setattr(self, "_serial", self._serial + 1),
                }
                manager.send("get_input_method", seat, self._method)
                manager.send("destroy")
                link.sync()

    def await_field(self) -> bool:
        deadline = time.monotonic() + FIELD_SECS
        while self._method and "unavailable" not in self._method.heard:
            before = self._serial
            time.sleep(QUIET_SECS)
            self._link.sync()
            settled = self._active and self._awaited < before == self._serial
            if settled or time.monotonic() > deadline:
                self._awaited = self._serial
                return self._active
        return False

    def commit(self, text: str) -> None:
        assert self._method
        with self._link.lock:
            self._method.send("commit_string", text)
            self._method.send("commit", self._serial)
            self._link.sync()

    def close(self) -> None:
        if self._method:
            with self._link.lock:
                self._method.send("destroy")
                self._link.sync()
