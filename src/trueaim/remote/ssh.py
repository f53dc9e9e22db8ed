"""Starts a loop on another machine: its own trueaim if that matches ours, or else ours, sent."""

import sys
import time
from contextlib import closing
from functools import partial
from typing import TYPE_CHECKING, Any

from trueaim.errors import Unavailable
from trueaim.loop.messages import Entrance
from trueaim.remote import package
from trueaim.remote.client import Client, Stopped, await_message
from trueaim.remote.far import GREETING, READY, Examination, Opening
from trueaim.remote.pipe import Child
from trueaim.remote.routes import Route, parse_target

if TYPE_CHECKING:
    from trueaim.loop.engine import Observer

START_SECS = 60
INSTALL_SECS = 600
STAY_HERE = ("target", "trace", "allow_input")


def open_remote(options: dict[str, Any], observer: "Observer | None" = None) -> Entrance:
    """`options` are those of `connect`, as JSON values. The far loop enforces them."""
    route = parse_target(options["target"])
    if options.get("allow_input") and not options.get("read_only"):
        print(f"trueaim: --allow-input: {route.name} will take input.", file=sys.stderr)
    theirs = {name: value for name, value in options.items() if name not in STAY_HERE}
    opening = Opening(options=theirs, environment=route.environment)
    return Client(partial(_dial, route, opening), observer)


def examine(target: str) -> Examination:
    """Runs `trueaim doctor` on the far side."""
    route = parse_target(target)
    opening = Opening(options={}, environment=route.environment, doctor=True)
    with closing(_dial(route, opening, lambda: False)) as child:
        try:
            reply = await_message(child, lambda: False, time.monotonic() + START_SECS)
        except (EOFError, TimeoutError):
            raise Unavailable(f"{route.name} did not answer. Run `trueaim doctor` there.") from None
    return Examination.model_validate_json(reply)


class _DidNotStart(Unavailable):
    """The link was sound, but no trueaim like ours answered."""


def _dial(route: Route, opening: Opening, stopped: Stopped) -> Child:
    try:
        return _start(route, ["trueaim", "pipe"], None, opening, stopped)
    except _DidNotStart:
        uv = [
            *("uv", "run", "--quiet", "--no-project", "--isolated", "--python", ">=3.11"),
            *(f"--with={requirement}" for requirement in package.requirements()),
            *("python", "-P", "-c", package.UNPACK, "pipe"),
        ]
        return _start(route, uv, package.archive(), opening, stopped)


def _start(
    route: Route, words: list[str], archive: bytes | None, opening: Opening, stopped: Stopped
) -> Child:
    install = f"Install uv on {route.name}, or this same checkout of trueaim, on its PATH."
    command = route.command(*words)
    try:
        child = Child(command)
    except OSError as error:
        cure = "Install the OpenSSH client." if command[0] == "ssh" else install
        raise _DidNotStart(f"Cannot run {command[0]}: {error.strerror}. {cure}") from None
    deadline = time.monotonic() + (INSTALL_SECS if archive else START_SECS)
    matched = False
    try:
        if archive:
            child.send_bytes(archive)
        # A login script may print something first.
        while GREETING not in (line := await_message(child, stopped, deadline)):
            pass
        if matched := line.endswith(GREETING + package.fingerprint().encode()):
            child.send_bytes(opening.model_dump_json().encode())
            if await_message(child, stopped, deadline) == READY:
                return child
    except (EOFError, TimeoutError):
        pass
    except BaseException:
        child.close()
        raise
    child.close()
    said = f' It said: "{child.complaint}"' if child.complaint else ""
    if remedy := route.remedy(child.process.returncode, child.complaint):
        raise Unavailable(f"Cannot reach {route.name}. {remedy}{said}")
    if matched:
        raise Unavailable(f"trueaim stopped as it started on {route.name}.{said}")
    raise _DidNotStart(f"Cannot start trueaim there. {install}{said}")
