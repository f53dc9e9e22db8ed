"""A verb's own process. It hands its words to a loop, and does there only what a loop cannot.

The loop calls these functions by name, one at a time, as a JSON list of the name and arguments.
The answer is a list of one value; an empty list cancels the action, and so does hanging up.

This is all that a verb loads, so it and what it imports keep to the lightest standard modules.
"""

import json
import os
import sys
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path

from trueaim.remote.address import LoopAddress
from trueaim.terminal import terminal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from trueaim.remote.wire import Channel

BEGIN_SECS = 1.0
CANCEL_SECS = 5.0
LONGEST_FILE = 4_000_000


def offer(words: list[str]) -> int | None:
    """The exit status, if a running loop has the options in these words, and so takes them."""
    for place in LoopAddress.alike():
        link = place.connect()
        # A loop that has stalled must not hold up the commands that are meant for another.
        if link and (status := hand_over(link, words, chosen=False)) is not None:
            return status
    return None


def hand_over(link: "Channel", words: list[str], *, chosen: bool) -> int | None:
    """The exit status, or None if nothing was begun. A `chosen` loop does not check the options."""
    outcome = None
    with closing(link), suppress(EOFError, ConnectionError):
        link.send_bytes(json.dumps([words, os.getpid(), chosen]).encode())
        try:
            while link.poll(None if outcome or chosen else BEGIN_SECS):
                name, *arguments = json.loads(link.recv_bytes())
                if name in ("begin", "end"):
                    # The first is what to say if no other comes.
                    outcome = arguments or outcome
                if name == "end":
                    break
                link.send_bytes(json.dumps([SERVICES[name](*arguments)]).encode())
        except KeyboardInterrupt:
            with suppress(OSError):
                link.send_bytes(b"[]")
                link.poll(CANCEL_SECS)
            raise
    return show(*outcome) if outcome else None


def show(status: int, text: str, is_error: bool) -> int:
    print(text, file=sys.stderr if is_error else sys.stdout)
    return status


def resolve(path: str) -> str:
    try:
        return str(Path(path).expanduser().resolve())
    except RuntimeError:
        # The loop refuses a `~name` that has no home, as it does any folder that it cannot use.
        return path


def _read(name: str) -> dict[str, str]:
    try:
        with open(0 if name == "-" else name, "rb") as file:  # noqa: PTH123
            return {"hex": file.read(LONGEST_FILE).hex()}
    except OSError as error:
        return {"error": str(error.strerror)}


def _ask(question: str) -> bool:
    return bool((ask := terminal()) and ask(question))


SERVICES: dict[str, Callable[..., object]] = {
    "begin": lambda *_: terminal() is not None,
    "resolve": resolve,
    "read": _read,
    "ask": _ask,
}
