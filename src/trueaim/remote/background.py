"""Reaches the background loop for some options, and starts it if there is none."""

import json
import subprocess
import sys
from contextlib import closing, suppress
from typing import Any

from trueaim.clock import Clock
from trueaim.errors import Reason, Refused
from trueaim.remote import user_folder
from trueaim.remote.address import LoopAddress
from trueaim.remote.listener import QUIT
from trueaim.remote.pipe import last_words
from trueaim.remote.saved_images import forget_images
from trueaim.remote.wire import Channel

START_SECS = 60


def quit_all() -> int:
    """Ends this user's background loops and deletes their images. Says how many there were."""
    channels = [channel for place in LoopAddress.all() if (channel := place.connect())]
    for channel in channels:
        with closing(channel), suppress(EOFError, OSError):
            channel.send_bytes(QUIT)
            # The loop hangs up once it has let go of everything.
            channel.poll(START_SECS)
    for marker in user_folder.folder().glob("*.used"):
        marker.unlink(missing_ok=True)
    forget_images()
    return len(channels)


def reach(options: dict[str, Any]) -> Channel:
    """`options` are those of `connect`, as JSON values."""
    place = LoopAddress.of(options)
    if channel := place.connect():
        return channel
    from filelock import FileLock

    with FileLock(user_folder.folder() / "starting.lock", mode=0o600):
        return place.connect() or _start(place, options)


def _start(place: LoopAddress, options: dict[str, Any]) -> Channel:
    detach = 0
    if sys.platform == "win32":
        detach = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
    with user_folder.file(place.log).open("wb") as log:
        loop = subprocess.Popen(
            [sys.executable, "-P", "-m", "trueaim", "loop", str(place.stem), json.dumps(options)],
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
            creationflags=detach,
        )
    answer = Clock().wait_for(lambda: loop.poll() is not None or place.connect(), START_SECS)
    if answer and answer is not True:
        return answer
    loop.kill()
    why = last_words(place.log.read_bytes())
    reason = Reason.BAD_INPUT if loop.returncode == 2 else Reason.UNAVAILABLE
    raise Refused(reason, f"The background loop did not start. {why}")
