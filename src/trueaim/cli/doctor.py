"""`trueaim doctor`: what works on this machine, and the remedy for what does not."""

import argparse
import shutil
import sys
from collections.abc import Callable
from contextlib import closing
from typing import TYPE_CHECKING

from trueaim.cli.options import Commands, add_options, read_options
from trueaim.errors import Refused, Unsupported
from trueaim.targets import opener

if TYPE_CHECKING:
    from trueaim.loop.backend import Backend


def register(commands: Commands) -> None:
    parser = commands.add_parser("doctor", help="say what works here, and how to fix the rest")
    add_options(parser)
    parser.add_argument(
        "--self-test", action="store_true", help="prove aim and typing, in a window of our own"
    )
    parser.set_defaults(run=_run)


def _monitors(backend: "Backend") -> str:
    areas = [monitor.area for monitor in backend.capture.monitors()]
    return ", ".join(f"{area.width}x{area.height} at ({area.x},{area.y})" for area in areas)


def _capture(backend: "Backend") -> str:
    if not backend.capture.grab(backend.capture.monitors()[0].area)[..., :3].any():
        raise Unsupported("The screen reads as all black. It may be empty, asleep or locked.")
    return "the screen can be read"


def _motion(backend: "Backend") -> str:
    sampled = backend.capture.take_damage() is None
    return "learned by sampling the screen" if sampled else "the platform reports redraws"


def _pointer(backend: "Backend") -> str:
    if backend.input.position() is None:
        raise Unsupported("Its position cannot be read back here. Results will say so.")
    return "its position can be read back"


def _windows(backend: "Backend") -> str:
    return f"{len(backend.system.windows())} open"


def _private(_: "Backend") -> str:
    if sys.platform == "linux" and not shutil.which("Xvfb"):
        raise Unsupported("Xvfb is missing, so there is no private desktop. Install xvfb.")
    return "Xvfb is installed" if sys.platform == "linux" else "only on Linux"


CHECKS: dict[str, Callable[["Backend"], str]] = {
    "monitors": _monitors,
    "capture": _capture,
    "motion": _motion,
    "pointer": _pointer,
    "windows": _windows,
    "private desktop": _private,
}
"""A check sends no input. It raises `Unsupported` for a limit, another refusal for a fault."""


def _run(arguments: argparse.Namespace) -> int:
    options = read_options(arguments)
    try:
        backend = opener(options.target)()
    except Refused as refusal:
        print(f"FAIL  desktop: {refusal}")
        return 1
    failed = False
    with closing(backend):
        print(f"ok    desktop: {backend.name}")
        for name, check in CHECKS.items():
            try:
                print(f"ok    {name}: {check(backend)}")
            except Unsupported as limit:
                print(f"note  {name}: {limit}")
            except Refused as fault:
                print(f"FAIL  {name}: {fault}")
                failed = True
    if arguments.self_test and not failed:
        from trueaim.bench.selftest import self_test

        failed = not self_test(options)
    return int(failed)
