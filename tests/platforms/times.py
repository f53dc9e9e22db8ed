"""Median screenshot and click times on this machine's Windows or macOS desktop."""

import statistics
import time

from tests.rig.native import native_stage
from tests.rig.sight import find
from tests.suite.behaviour import YELLOW

ROUNDS = 20
THINKING_SECS = 0.6


def timed(action, *arguments):
    time.sleep(THINKING_SECS)
    began = time.perf_counter()
    result = action(*arguments)
    return 1000 * (time.perf_counter() - began), result


def main():
    shots, clicks = [], []
    for _ in range(ROUNDS):
        with native_stage(display=1) as stage:
            desktop = stage.desktop
            desktop.move(*find(desktop.screenshot().frame.png, YELLOW))
            milliseconds, shot = timed(desktop.screenshot)
            shots.append(milliseconds)
            x, y = find(shot.frame.png, (0, 255, 255))
            zoom = desktop.zoom(x - 60, y - 60, 120, 120)
            milliseconds, click = timed(desktop.click, *find(zoom.frame.png))
            assert (click.verdict, stage.state()["hits"]) == ("changed", 1)
            clicks.append(milliseconds)
    print("{}x{} monitor, median of {}".format(*shot.frame.region.size, ROUNDS))
    print(f"screenshot: {statistics.median(shots):.0f} ms")
    print(f"click, with its verdict and close-up: {statistics.median(clicks):.0f} ms")


if __name__ == "__main__":
    main()
