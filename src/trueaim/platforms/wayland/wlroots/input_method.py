"""wlroots: text through input-method-v2."""

import time

from trueaim.platforms.shared.composer import Composer
from trueaim.platforms.wayland.connection import Link, Proxy

_MANAGER = "zwp_input_method_manager_v2"


class WlrootsComposer(Composer):
    """A seat has room for one input method, so ours stays only as long as it is needed."""

    remedy = (
        "Click a field, or set the clipboard and paste. Another input method may be in the way."
    )

    def __init__(self, link: Link, seat: Proxy) -> None:
        self._link, self._method = link, None
        self._active = False
        with link.lock:
            if link.offers(_MANAGER):
                manager = link.bind(_MANAGER)
                self._method = link.new("zwp_input_method_v2")
                self._method.handlers = {
                    "activate": lambda: setattr(self, "_active", True),
                    "deactivate": lambda: setattr(self, "_active", False),
                    "done": lambda: setattr(self, "_heard", self._heard + 1),
                }
                manager.send("get_input_method", seat, self._method)
                manager.send("destroy")
                link.sync()

    def commit(self, text: str) -> None:
        assert self._method
        with self._link.lock:
            self._method.send("commit_string", text)
            self._method.send("commit", self._heard)  # The serial is the count of `done` events.
            self._link.sync()

    def close(self) -> None:
        if self._method:
            with self._link.lock:
                self._method.send("destroy")
                self._link.sync()

    def claim(self) -> bool:
        return self._method is not None and "unavailable" not in self._method.heard

    def listen(self, seconds: float) -> bool:
        time.sleep(seconds)
        self._link.sync()
        return self._active
