"""Reaches the background loop for some options, and starts it if there is none."""

import json
import os
import subprocess
import sys
import time
from contextlib import closing, suppress
from functools import partial
from typing import Any

from trueaim.errors import Refused
from trueaim.loop.messages import Entrance
from trueaim.remote import private
from trueaim.remote.client import POLL_SECS, Check, Client
from trueaim.remote.pipe import last_words
from trueaim.remote.place import Place
from trueaim.remote.wire import QUIT, Channel

START_SECS = 60


def open_background(options: dict[str, Any]) -> Entrance:
    """`options` are those of `connect`, as JSON values. Closing this leaves the loop running."""
    return Client(partial(_dial, options), caller=os.getpid())


def quit_all() -> int:
    """Ends this user's background loops, and says how many there were."""
    channels = [channel for place in Place.all() if (channel := place.connect())]
    for channel in channels:
        with closing(channel), suppress(EOFError, OSError):
            channel.send_bytes(QUIT)
            # The loop hangs up once it has let go of everything.
            channel.poll(START_SECS)
    return len(channels)


def _dial(options: dict[str, Any], _: Check) -> Channel:
    place = Place.of(options)
    if channel := place.connect():
        return channel
    from filelock import FileLock

    with FileLock(private.folder() / "starting.lock", mode=0o600):
        return place.connect() or _start(place, options)


def _start(place: Place, options: dict[str, Any]) -> Channel:
    detach = 0
    if sys.platform == "win32":
        detach = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
    with private.file(place.log).open("wb") as log:
        loop = subprocess.Popen(
            [sys.executable, "-P", "-m", "trueaim", "loop", str(place.stem), json.dumps(options)],
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
            creationflags=detach,
        )
    deadline = time.monotonic() + START_SECS
    while loop.poll() is None and time.monotonic() < deadline:
        if channel := place.connect():
            return channel
        time.sleep(POLL_SECS)
    loop.kill()
    why = last_words(place.log.read_bytes())
    reason = "bad_input" if loop.returncode == 2 else "unavailable"
    raise Refused(reason, f"The background loop did not start. {why}")
