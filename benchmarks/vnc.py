"""VNC beside a local connection to the same TigerVNC server.

python -m benchmarks.vnc times [--vncdotool PYTHON]
python -m benchmarks.vnc under DELAY MODULE [ARGUMENTS]

`under` runs another benchmark with its desktops reached over VNC, and DELAY ms added to every
round trip. With `local` as the delay, the same desktops are reached directly.

The counts come from `benchmarks.hazards --screen 1080p`, and from `benchmarks.verdicts
--only-screen 1080p --no-rule --clicks 128` with seeds 1 and 2.
"""

import argparse
import json
import runpy
import subprocess
import sys
from contextlib import ExitStack, closing

import trueaim
from benchmarks.backends import measure
from benchmarks.speed.timing import row, table
from tests.rig import desk as desks
from tests.rig.browser import Browser
from tests.rig.vnc import Relay, Tiger, VncDesk
from tests.suite.page import PageStage
from trueaim.platforms.vnc import backend as vnc
from trueaim.platforms.x11 import backend as x11

DELAYS_MS = (0, 30, 100)
VNCDOTOOL = """
import io, json, statistics, sys, time
from vncdotool import api
def shoot(): client.captureScreen(io.BytesIO(), format="PNG")
def click(): client.mouseMove(150, 100); client.mousePress(1); shoot()
def median(job):
    times = []
    for _ in range(int(sys.argv[2])):
        time.sleep(0.3); began = time.perf_counter(); job()
        times.append(1000 * (time.perf_counter() - began))
    return round(statistics.median(times))
with api.connect(f"127.0.0.1::{sys.argv[1]}") as client:
    shoot()
    print(json.dumps([median(shoot), median(click)]))
api.shutdown()
"""
"""It gives no verdict, so its click is followed by one screenshot, with no wait for the effect."""


def times(options):
    table("Route", "Monitor", "Screenshot, ms", "Click, ms")
    with VncDesk() as desk, Browser(desk) as browser, ExitStack() as relays:
        routes = {"local": desk.name, "VNC": desk.target}
        for delay in DELAYS_MS[1:]:
            routes[f"VNC, {delay} ms"] = relays.enter_context(Relay(desk.port, delay / 1000)).target
        for name, target in routes.items():
            with trueaim.connect(target, allow_input=True) as desktop:
                row(name, *measure(PageStage(desktop, browser) for _ in range(options.rounds)))
        if options.vncdotool:
            command = [options.vncdotool, "-c", VNCDOTOOL, str(desk.port), str(options.rounds)]
            row("vncdotool", "1920x1080", *json.loads(subprocess.check_output(command)))


def under(options):
    ports, relays = {}, ExitStack()

    def server(width, height, *_):
        started = Tiger(width, height)
        ports[started.name] = started.port
        return started

    def open_backend(display, **_):
        relay = relays.enter_context(Relay(ports[display], int(options.delay) / 1000))
        return vnc.open_backend(relay.target)

    desks.Xvfb = server
    if options.delay != "local":
        x11.open_backend = open_backend
    sys.argv = [options.module, *options.arguments]
    with closing(relays):
        runpy.run_module(options.module, run_name="__main__", alter_sys=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    timing, other = commands.add_parser("times"), commands.add_parser("under")
    timing.add_argument("--rounds", type=int, default=21)
    timing.add_argument("--vncdotool", metavar="PYTHON", help="a Python that has vncdotool")
    timing.set_defaults(run=times)
    other.add_argument("delay", choices=["local", *map(str, DELAYS_MS)])
    other.add_argument("module")
    other.add_argument("arguments", nargs=argparse.REMAINDER)
    other.set_defaults(run=under)
    options = parser.parse_args()
    options.run(options)


if __name__ == "__main__":
    main()
