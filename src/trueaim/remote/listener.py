"""The background loop: one entrance, shared by every caller until none has come for a while."""

import json
import secrets
import sys
import threading
from collections.abc import Callable
from contextlib import closing, suppress
from multiprocessing import AuthenticationError
from multiprocessing.connection import Listener, answer_challenge, deliver_challenge
from queue import SimpleQueue
from typing import Any

from trueaim.errors import Reason, Refused
from trueaim.remote import user_folder
from trueaim.remote.address import LoopAddress
from trueaim.remote.wire import Channel

QUIT = b"quit"
Obey = Callable[["Caller"], tuple[object, ...] | None]
"""Returns the arguments of `shell.show`, or None if the words are not for this loop."""


class Caller:
    """A verb's process, as its loop sees it. `shell.py` is the other end."""

    def __init__(self, link: Channel, words: list[str], pid: int, chosen: bool) -> None:
        self.words, self.pid, self.chosen = words, pid, chosen
        self.cancel = threading.Event()
        self._link, self._answers = link, SimpleQueue[list[Any]]()

    def tell(self, *message: object) -> None:
        with suppress(OSError):
            self._link.send_bytes(json.dumps(message).encode())

    def call(self, *message: object) -> Any:
        if not self.cancel.is_set():
            self.tell(*message)
            for answer in self._answers.get():
                return answer
        raise Refused(Reason.CANCELLED, "The action was cancelled.")

    def attend(self, obey: Obey) -> None:
        def work() -> None:
            outcome = None
            try:
                outcome = obey(self)
            finally:
                self.tell("end", *outcome or ())

        worker = threading.Thread(target=work, daemon=True)
        worker.start()
        try:
            while answer := json.loads(self._link.recv_bytes()):
                self._answers.put(answer)
        finally:
            self.cancel.set()
            self._answers.put([])
            worker.join()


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


def listen(place: LoopAddress, obey: Obey, idle_secs: float) -> None:
    secret, callers = secrets.token_bytes(32), Callers()

    def attend(link: Any) -> None:
        with suppress(OSError, EOFError, AuthenticationError), closing(link):
            try:
                if not callers.enter():
                    return
                if sys.platform == "win32":
                    deliver_challenge(link, secret)
                    answer_challenge(link, secret)
                if (message := link.recv_bytes()) == QUIT:
                    callers.shut()
                    # The link ends with the process, which tells the caller that we are done.
                    threading.Event().wait()
                Caller(link, *json.loads(message)).attend(obey)
            finally:
                callers.leave()

    def accept() -> None:
        with suppress(OSError):
            while True:
                threading.Thread(target=attend, args=(listener.accept(),), daemon=True).start()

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
