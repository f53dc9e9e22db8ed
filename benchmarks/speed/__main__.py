"""Prints Markdown tables. Times are milliseconds: median / 95th percentile."""

import argparse

from benchmarks.speed import costs, in_process, peers

PARTS = {
    "mcp": peers.compare,
    "python": in_process.compare,
    "launch": costs.launch,
    "waits": costs.waits,
    "footprint": costs.footprint,
    "scaling": costs.scaling,
}
SCREENS = {"1080p": (1920, 1080), "4k": (3840, 2160)}

parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
parser.add_argument("--part", action="append", choices=PARTS)
parser.add_argument("--screen", action="append", choices=SCREENS)
parser.add_argument("--runs", type=int, default=20)
parser.add_argument("--alone", action="store_true", help="leave the peers out")
options = parser.parse_args()
for part in options.part or PARTS:
    PARTS[part]([SCREENS[name] for name in options.screen or SCREENS], options.runs, options.alone)
