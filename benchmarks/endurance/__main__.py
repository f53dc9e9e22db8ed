"""10,000 seeded, mixed calls through three `trueaim mcp` processes, on Chromium.

    python -m benchmarks.endurance [--calls N] [--seed N] [--trace DIR]

Two servers share an Xvfb desktop, and the third reaches TigerVNC. Calls overlap, are cancelled and
carry bad input; some are lists, name labels, miss, or aim at a button that has moved. The keyboard
layout and the monitors change between calls. The application is killed, the display stopped and the
VNC link cut in the middle of one.

The exit status is 1 if the page sees any press, notch, key or character other than those asked for,
or misses one; if input goes in after a surprise; if a key or button stays down; if a call hangs; if
more than 1% of the calls are good ones that were refused, or more than 1% of the verdicts are wrong
or uncertain; or if a server's memory, threads, descriptors or children grow. For that, each server
first loads all that it loads on demand, and is measured each time after the same few calls.

The two desktops are worked at once, each with its own seeded sequence, until the calls are made.
"""

import argparse
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack, closing
from random import Random

from benchmarks.endurance import calls, judge, run
from benchmarks.endurance.line import Line
from benchmarks.endurance.stage import Stage, VncStage
from benchmarks.endurance.tally import Tally
from tests.rig.mcp import RawServer

SAMPLES = 60


def endure(one, tally, total, over):
    began, samples = time.monotonic(), {line: [] for line in one.lines}
    one.warm_up()
    for number in range(1, SAMPLES + 1):
        while tally.calls < total * number / SAMPLES and not over.is_set():
            one.play()
        if over.is_set():
            return
        for line, usage in one.measure():
            samples[line].append(usage)
            if number % (SAMPLES // 10) == 0:
                elapsed = time.monotonic() - began
                tally.tell(f"{tally.calls} calls, {elapsed:.0f} s, {line.name}: {listed(usage)}")
    for line, usages in samples.items():
        for name, (early, late) in judge.levels(usages).items():
            tell = tally.fail if judge.grew(name, early, late) else tally.tell
            tell(f"{line.name}: {name} went from {early} to {late}")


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
    tally = Tally()
    with ExitStack() as stack:
        state = stack.enter_context(tempfile.TemporaryDirectory())
        near, far = (stack.enter_context(closing(kind())) for kind in (Stage, VncStage))

        def serve(name, *flags):
            env = near.desk.env | {"XDG_STATE_HOME": state}
            flags += ("--trace", f"{options.trace}/{name}") if options.trace else ()
            return Line(name, stack.enter_context(RawServer(env, *flags)))

        lines = [serve("first"), serve("second")]
        target = f"{far.relay.target}?keyboard=paste"
        lines.append(serve("vnc", "--target", target, "--allow-input"))
        runs = [
            run.Run(near, lines[:2], calls.LOCAL, run.LOCAL, Random(options.seed), tally),
            run.Run(far, lines[2:], calls.OVER_VNC, run.OVER_VNC, Random(~options.seed), tally),
        ]
        pool, over = stack.enter_context(ThreadPoolExecutor()), threading.Event()
        stack.callback(over.set)
        try:
            jobs = [pool.submit(endure, one, tally, options.calls, over) for one in runs]
            for job in as_completed(jobs):
                job.result()
            tally.conclude()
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
