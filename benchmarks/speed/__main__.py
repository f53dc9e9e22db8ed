"""Prints Markdown tables. Times are milliseconds: the median, then any 95th percentile."""

import argparse
import os
import tempfile

from benchmarks.speed import costs, in_process, interfaces, peers, safety, sizes

PARTS = {
    "mcp": peers.compare,
    "python": in_process.compare,
    "launch": costs.launch,
    "waits": costs.waits,
    "footprint": costs.footprint,
    "scaling": costs.scaling,
    "interfaces": interfaces.compare,
    "sizes": sizes.compare,
    "safety": safety.costs,
}
SCREENS = {"1080p": (1920, 1080), "4k": (3840, 2160)}

parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
parser.add_argument("--part", action="append", choices=PARTS)
parser.add_argument("--screen", action="append", choices=SCREENS)
parser.add_argument("--runs", type=int, default=20)
parser.add_argument("--alone", action="store_true", help="leave the peers out")
options = parser.parse_args()
screens = [SCREENS[name] for name in options.screen or SCREENS]
# An installed package has its bytecode, so no launch should pay for compiling.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
# The developer's own halt must not reach these desktops.
with tempfile.TemporaryDirectory() as os.environ["XDG_STATE_HOME"]:
    for part in options.part or PARTS:
        PARTS[part](screens, options.runs, options.alone)
