"""The practice range in a real X11 window, run by a process of its own.

The process prints a line once it is on the screen and one for each press, and ends with its stdin.
"""

import json
import select
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict

from Xlib import X

from trueaim.aim.geometry import Point, Rect
from trueaim.bench.layout import Plan
from trueaim.bench.memory import bgra
from trueaim.bench.practice import Range
from trueaim.bench.stage import Press
from trueaim.errors import Unavailable
from trueaim.platforms.x11.connection import Connection

REQUEST_BYTES = 200_000
"""The core protocol takes at most 256 KiB in one request."""


@contextmanager
def showing(plan: Plan, display: str, corner: Point) -> Iterator[list[Press]]:
    """Shows the range. On leaving, the list holds the presses that the window received."""
    command = [sys.executable, "-P", "-m", __name__, json.dumps([asdict(plan), display, corner])]
    presses: list[Press] = []
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdin
        assert process.stdout
        if not process.stdout.readline():
            raise Unavailable(f"The range's window did not open on {display}. See the error above.")
        yield presses
        process.stdin.close()
        presses += [Press(Point(*point), on) for point, on in map(json.loads, process.stdout)]


def _serve(plan: Plan, display: str, corner: Point) -> None:
    link, practice = Connection(display), Range(plan)
    # No window manager may move or frame it: it covers the monitor, so no press can go elsewhere.
    window = link.root.create_window(
        *(*corner, plan.width, plan.height, 0, X.CopyFromParent),
        override_redirect=True,
        event_mask=X.ExposureMask | X.ButtonPressMask,
    )
    pen, depth, announced = window.create_gc(), link.x.screen().root_depth, False

    def paint(area: Rect) -> None:
        rows = REQUEST_BYTES // (4 * area.width)
        for top in range(area.y, area.bottom, rows):
            strip = Rect(area.x, top, area.width, rows).clip(area)
            window.put_image(
                pen, *strip, X.ZPixmap, depth, 0, bgra(practice.image, strip).tobytes()
            )
        link.x.sync()

    window.map()
    link.x.flush()
    while link.x.pending_events() or sys.stdin not in select.select([link.x, sys.stdin], [], [])[0]:
        for event in link.events():
            if event.type == X.Expose:
                paint(Rect(event.x, event.y, event.width, event.height))
                if not announced and event.count == 0:
                    announced = True
                    print("ready", flush=True)
            elif event.type == X.ButtonPress and event.detail == X.Button1:
                if redrawn := practice.press(Point(event.event_x, event.event_y)):
                    paint(redrawn)
                print(json.dumps(practice.presses[-1]), flush=True)


if __name__ == "__main__":
    fields, name, at = json.loads(sys.argv[1])
    _serve(Plan(**fields), name, Point(*at))
