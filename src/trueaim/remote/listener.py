"""The background loop: one entrance, shared by every caller until none has come for a while."""

import secrets
import sys
import threading
from collections.abc import Callable
from contextlib import closing, suppress
from multiprocessing import AuthenticationError
from multiprocessing.connection import Listener, answer_challenge, deliver_challenge
from typing import Any

from trueaim.protocol.messages import Entrance
from trueaim.remote import user_folder
from trueaim.remote.address import LoopAddress
from trueaim.remote.wire import serve


class Callers:
    """Counts who is connected, and admits nobody once the loop has decided to end."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._count, self._open = 0, True

    def enter(self) -> bool:
        with self._changed:
            self._count += 1
            self._changed.notify()
            return self._open

    def leave(self) -> None:
        with self._changed:
            self._count -= 1
            self._changed.notify()

    def shut(self) -> None:
        with self._changed:
            self._open = False
            self._changed.notify()

    def wait_until_idle(self, idle_secs: float) -> None:
        with self._changed:
            while self._open and (self._changed.wait(idle_secs) or self._count):
                pass
            self._open = False


def listen(place: LoopAddress, open_entrance: Callable[[], Entrance], idle_secs: float) -> None:
    secret, callers = secrets.token_bytes(32), Callers()

    def attend(link: Any) -> None:
        with suppress(OSError, EOFError, AuthenticationError), closing(link):
            try:
                if callers.enter():
                    deliver_challenge(link, secret)
                    answer_challenge(link, secret)
                    if serve(entrance, link):
                        callers.shut()
                        # The link ends with the process, which tells the caller that we are done.
                        threading.Event().wait()
            finally:
                callers.leave()

    def accept() -> None:
        with suppress(OSError):
            while True:
                threading.Thread(target=attend, args=(listener.accept(),), daemon=True).start()

    with closing(open_entrance()) as entrance:
        # A loop that was killed leaves its socket behind.
        place.stem.unlink(missing_ok=True)
        user_folder.file(place.key).write_bytes(secret)
        with Listener(place.address, backlog=64) as listener:
            try:
                if sys.platform != "win32":
                    place.stem.chmod(0o600)
                threading.Thread(target=accept, daemon=True).start()
                callers.wait_until_idle(idle_secs)
            finally:
                place.key.unlink(missing_ok=True)
                with suppress(OSError):
                    if not place.log.stat().st_size:
                        place.log.unlink()
