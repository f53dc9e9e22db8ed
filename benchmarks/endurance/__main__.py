"""10,000 seeded, mixed actions through one `trueaim mcp` process, on Chromium under Xvfb.

    python -m benchmarks.endurance [--actions N] [--seed N]

Calls overlap, are cancelled and carry bad input. The keyboard layout and the monitors change
between calls; the application is killed and the display stopped in the middle of one.

The exit status is 1 if the page sees any press, key or character other than those asked for, or
misses one; if a key or button stays down; if a call hangs; if more than 1% of the calls are good
ones that were refused; or if the server's memory, threads, descriptors or children grow. Memory
rises until the store of recent frames is full, so that check needs some thousands of actions.
"""

import argparse
import sys
import tempfile
import time
from contextlib import closing
from random import Random

from benchmarks.endurance import judge
from benchmarks.endurance.run import Run
from benchmarks.endurance.stage import Stage
from tests.rig.mcp import RawServer

MOST_REFUSED = 0.01


def endure(run, actions):
    began, samples = time.monotonic(), []
    run.look()
    for tenth in range(1, 11):
        while run.actions < actions * tenth / 10:
            run.play()
        samples.append(run.usage())
        elapsed = time.monotonic() - began
        print(f"{run.actions:6} actions, {elapsed:4.0f} s: {listed(samples[-1])}", flush=True)
    for problem in judge.growth(samples):
        run.fail(problem)
    refused = sum(n for outcome, n in run.outcomes.items() if outcome.startswith("refused"))
    if refused > MOST_REFUSED * run.actions:
        run.fail(f"{refused} good calls were refused")


def listed(counts):
    return ", ".join(f"{count} {name}" for name, count in counts.items())


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--actions", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as state,
        closing(Stage()) as stage,
        RawServer(stage.desk.env | {"XDG_STATE_HOME": state}) as server,
    ):
        run = Run(stage, server, Random(options.seed))
        try:
            endure(run, options.actions)
        except TimeoutError as hang:
            run.fail(f"hang: {hang}")
            server.process.kill()
    print(f"Rounds: {listed(run.rounds)}")
    print(f"Calls: {listed(run.outcomes)}")
    print(f"Events that the page saw: {listed(run.seen)}")
    print(f"Longest wait for a reply: {run.slowest_secs:.1f} s")
    print(f"Violations: {len(run.violations)}")
    return bool(run.violations)


if __name__ == "__main__":
    sys.exit(main())
