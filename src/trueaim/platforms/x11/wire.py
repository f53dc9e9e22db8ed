"""Mends python-xlib: it waits for ever on a frozen server, and knows no wildcard authority."""

import select
import sys
import time
from types import FunctionType
from typing import Any

from Xlib import display, error, xauth
from Xlib.protocol import event

PATIENCE_SECS = 3.0
SECOND_CHANCE_SECS = 0.3
"""We hold several connections to a server. Once one has given up, the others do so this soon."""
_ANY_HOST = 0xFFFF
_silent: set[str] = set()


class Frozen(error.ConnectionClosedError):  # type: ignore[misc]
    """The server did not answer in time, so the connection was closed."""


class _Authority(xauth.Xauthority):  # type: ignore[misc]
    def get_best_auth(self, family: int, address: bytes, number: int, *rest: Any) -> Any:
        """As libXau, takes the first entry that fits."""
        for kind, host, shown, scheme, cookie in self.entries:
            here = kind == _ANY_HOST or (kind, host) == (family, address)
            if here and shown in (b"", b"%d" % number) and scheme == b"MIT-MAGIC-COOKIE-1":
                return scheme, cookie
        return super().get_best_auth(family, address, number, *rest)


xauth.Xauthority = _Authority
# Its warnings about the authority file go to stdout, which is not ours to use.
xauth.print = lambda *words: print(*words, file=sys.stderr)


class _Wire(display._BaseDisplay):  # type: ignore[misc]
    def __init__(self, name: str, patience_secs: float) -> None:
        self._patience_secs = patience_secs
        # python-xlib keeps these tables on the class, where a second server's numbers would clash.
        self.extension_major_opcodes: dict[str, int] = {}
        self.event_classes = event.event_class.copy()
        self.error_classes = error.xerror_class.copy()
        super().__init__(name)
        self.socket.settimeout(patience_secs)

    def send_and_recv(self, request: int | None = None, **how: bool) -> None:
        """Is called with a lock, which it must release, and again until the reply has come."""
        if request is None:
            super().send_and_recv(**how)
            return
        self._await_socket()
        super().send_and_recv(request=request, recv=True)  # This way it does not block.
        if request == -1 and self.sent_requests:  # Only the greeting is not asked for again.
            self.send_recv_lock.acquire()
            self.send_and_recv(request)

    def _await_socket(self) -> None:
        writing = [self.socket] if self.request_queue or self.data_send else []
        deadline = time.monotonic() + self._patience_secs
        while not any(select.select([self.socket], writing, [], SECOND_CHANCE_SECS)):
            if self.display_name in _silent or time.monotonic() > deadline:
                _silent.add(self.display_name)
                self.send_recv_lock.release()
                self.close_internal("client")
                self.socket_error = Frozen("client")
                raise self.socket_error
        if not writing:
            _silent.discard(self.display_name)


def frozen(name: str) -> bool:
    return name in _silent


def open_display(name: str, patience_secs: float) -> Any:
    # The constructor names its wire's class outright. Other users of python-xlib keep theirs.
    names = vars(display) | {"_BaseDisplay": lambda name: _Wire(name, patience_secs)}
    opened = display.Display.__new__(display.Display)
    FunctionType(display.Display.__init__.__code__, names)(opened, name)
    return opened
