"""10,000 seeded, mixed calls through three `trueaim mcp` processes, on Chromium.

    python -m benchmarks.endurance [--calls N] [--seed N] [--trace DIR]

Two servers share an Xvfb desktop, and the third reaches TigerVNC. Calls overlap, are cancelled and
carry bad input; some are lists, name labels, miss, or aim at a button that has moved. The keyboard
layout and the monitors change between calls. The application is killed, the display stopped and the
VNC link cut in the middle of one.

The exit status is 1 if the page sees any press, notch, key or character other than those asked for,
or misses one; if input goes in after a surprise; if a key or button stays down; if a call hangs; if
more than 1% of the calls are good ones that were refused, or more than 1% of the verdicts are wrong
or uncertain; or if a server's memory, threads, descriptors or children grow. Memory rises until the
store of recent frames is full, so that check needs some thousands of calls.
"""

import argparse
import sys
import tempfile
import time
from contextlib import ExitStack, closing
from random import Random

from benchmarks.endurance import calls, judge, run
from benchmarks.endurance.line import Line
from benchmarks.endurance.stage import Stage, VncStage
from benchmarks.endurance.tally import Tally
from tests.rig.mcp import RawServer


def endure(runs, lines, random, tally, total):
    began, samples = time.monotonic(), {line: [] for line in lines}
    for percent in range(1, 101):
        while tally.calls < total * percent / 100:
            random.choices(runs, [len(each.lines) for each in runs])[0].play()
        for line in lines:
            samples[line].append(line.usage())
        if percent % 10 == 0:
            uses = (f"  {line.name}: {listed(samples[line][-1])}" for line in lines)
            elapsed = time.monotonic() - began
            print(f"{tally.calls} calls, {elapsed:.0f} s", *uses, sep="\n", flush=True)
    for line in lines:
        for problem in judge.growth(samples[line]):
            tally.fail(f"{line.name}: {problem}")
    tally.conclude()


def listed(counts):
    return ", ".join(f"{count} {name}" for name, count in counts.items())


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--calls", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--trace", help="where the servers record, to explain what went wrong")
    options = parser.parse_args()
    random, tally = Random(options.seed), Tally()
    with ExitStack() as stack:
        state = stack.enter_context(tempfile.TemporaryDirectory())
        near, far = (stack.enter_context(closing(kind())) for kind in (Stage, VncStage))

        def serve(name, *flags):
            env = near.desk.env | {"XDG_STATE_HOME": state}
            flags += ("--trace", f"{options.trace}/{name}") if options.trace else ()
            return Line(name, stack.enter_context(RawServer(env, *flags)))

        lines = [serve("first"), serve("second")]
        lines.append(serve("vnc", "--target", far.relay.target, "--allow-input"))
        runs = [
            run.Run(near, lines[:2], calls.LOCAL, run.LOCAL, random, tally),
            run.Run(far, lines[2:], calls.OVER_VNC, run.OVER_VNC, random, tally),
        ]
        try:
            endure(runs, lines, random, tally, options.calls)
        except (TimeoutError, KeyboardInterrupt) as stop:
            tally.fail(f"cut short: {stop!r}")
            for line in lines:
                line.server.process.kill()
    print(f"Rounds: {listed(tally.rounds)}")
    print(f"Calls: {listed(tally.outcomes)}")
    print(f"Verdicts: {listed(tally.verdicts)}")
    print(f"Events that the page saw: {listed(tally.seen)}")
    print(f"Longest wait for a reply: {max(line.slowest_secs for line in lines):.1f} s")
    print(f"Violations: {len(tally.violations)}")
    return bool(tally.violations)


if __name__ == "__main__":
    sys.exit(main())
