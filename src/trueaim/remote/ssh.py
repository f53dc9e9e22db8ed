"""Starts a loop on another machine: its own trueaim if that matches ours, or else ours, sent."""

import time
from contextlib import closing
from functools import partial
from typing import TYPE_CHECKING, Any

from trueaim.errors import Unavailable
from trueaim.protocol.messages import Entrance
from trueaim.remote import package
from trueaim.remote.client import POLL_SECS, Check
from trueaim.remote.far_side import GREETING, READY, Examination, Opening
from trueaim.remote.halting import HaltingClient
from trueaim.remote.pipe import Child
from trueaim.remote.routes import Route, parse_target

if TYPE_CHECKING:
    from trueaim.loop.engine import Observer

START_SECS = 60
INSTALL_SECS = 600


def open_remote(target: str, options: dict[str, Any], observer: "Observer | None") -> Entrance:
    """`options` are those of `connect`, as JSON values. The far loop enforces them."""
    route = parse_target(target)
    opening = Opening(options=options, environment=route.environment)
    return HaltingClient(partial(_dial, route, opening), observer)


def examine(target: str) -> Examination:
    """Runs `trueaim doctor` on the far side."""
    route = parse_target(target)
    opening = Opening(options={}, environment=route.environment, doctor=True)
    with closing(_dial(route, opening, lambda: None)) as child:
        try:
            reply = _receive(child, lambda: None, time.monotonic() + START_SECS)
        except (EOFError, TimeoutError):
            raise Unavailable(f"{route.name} did not answer. Run `trueaim doctor` there.") from None
    return Examination.model_validate_json(reply)


class _DidNotStart(Unavailable):
    """The link was sound, but no trueaim like ours answered."""


def _dial(route: Route, opening: Opening, check: Check) -> Child:
    try:
        return _start(route, ["trueaim", "pipe"], None, opening, check)
    except _DidNotStart:
        uv = [
            *("uv", "run", "--quiet", "--no-project", "--isolated", "--python", ">=3.11"),
            *(f"--with={requirement}" for requirement in package.requirements()),
            *("python", "-P", "-c", package.UNPACK, "pipe"),
        ]
        return _start(route, uv, package.archive(), opening, check)


def _start(
    route: Route, words: list[str], archive: bytes | None, opening: Opening, check: Check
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
        while GREETING not in (line := _receive(child, check, deadline)):
            pass
        if matched := line.endswith(GREETING + package.fingerprint().encode()):
            child.send_bytes(opening.model_dump_json().encode())
            if _receive(child, check, deadline) == READY:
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


def _receive(child: Child, check: Check, deadline: float) -> bytes:
    while time.monotonic() < deadline:
        check()
        if child.poll(POLL_SECS):
            return child.recv_bytes()
    raise TimeoutError
