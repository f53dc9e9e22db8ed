"""What tracing adds to a click, and how long a report of 1,000 steps takes to open.

    python -m benchmarks.tracing [overhead] [opening]

Both drive Chromium on a private X server, on a screen full of small text, which compresses badly.
The exit status is 1 if a figure misses its goal.
"""

import argparse
import sys
import tempfile
from pathlib import Path

import trueaim
from benchmarks.speed.timing import Times, row, table
from tests.rig.browser import Browser
from tests.rig.desk import Desk, eventually
from trueaim.trace.report import write_report

MOST_OVERHEAD = 0.10
LONGEST_OPENING_MS = 2000
ROUND = 10
PAGE = """<body style="overflow:hidden"><div id=words></div>
<div id=pad style="position:fixed;left:30%;top:40%;width:40%;height:20%;background:#fff"></div>
<script>
let seed = 1, presses = 0, wide = false;
const word = () => (seed = seed * 48271 % 2147483647).toString(36).slice(0, 3 + seed % 4);
const fill = () => words.textContent = Array.from(
  {length: innerWidth * innerHeight / 480}, word).join(' ');
fill();
onmousedown = e => {
  e.preventDefault();
  presses++;
  if (wide) words.style.color = presses % 2 ? '#03a' : '#000';
  else pad.insertAdjacentHTML('beforeend', `<b style="position:fixed;left:${e.clientX - 6}px;
    top:${e.clientY - 6}px;width:13px;height:13px;background:hsl(${presses * 97} 90% 40%)"></b>`);
};
</script>"""


def click(desktop, frame, number):
    """The time of one click on the pad, each at a new place, or no time if it was not proven."""
    x = frame.width * (0.35 + 0.03 * (number % 11))
    y = frame.height * (0.45 + 0.02 * (number % 6))
    with (times := Times()).one():
        result = desktop.perform("click", {"x": int(x), "y": int(y), "frame": frame.id})
    return times if result.verdict == "changed" else []


def overhead(folder, rounds):
    """Clicks follow each other with no pause, so the encoder competes with the next one."""
    table("Screen", "What changes", "Plain, ms", "Traced, ms", "Added", "Clicks each")
    worst = 0.0
    for size in ((1920, 1080), (3840, 2160)):
        with Desk(*size) as desk, Browser(desk) as browser:
            for wide in (False, True):
                browser.show(PAGE)
                browser.js(f"wide = {int(wide)}")
                plain, traced = Times(), Times()
                for turn in range(2 * rounds):
                    # Plain, traced, traced, plain: any drift falls on both alike.
                    trace, times = (folder, traced) if turn % 4 in (1, 2) else (None, plain)
                    browser.js("pad.textContent = ''")
                    browser.painted()
                    with trueaim.connect(desk.name, trace=trace) as desktop:
                        frame = desktop.screenshot().frame
                        click(desktop, frame, 0)
                        for number in range(1, ROUND + 1):
                            times += click(desktop, frame, number)
                worst = max(worst, added := traced.median / plain.median - 1)
                what = "the whole screen" if wide else "a 13 px box"
                figures = plain.brief, traced.brief, f"{added:+.1%}", min(len(plain), len(traced))
                row("{}x{}".format(*size), what, *figures)
    return worst < MOST_OVERHEAD


def opening(folder, steps):
    """Screenshot, zoom, click, with new text for each screenshot, so that no image repeats."""
    with Desk() as desk, Browser(desk) as browser:
        browser.show(PAGE)
        with trueaim.connect(desk.name, trace=folder / "long") as desktop:
            for step in range(steps):
                if step % 3 == 0:
                    browser.js("fill(); pad.textContent = ''")
                    browser.painted()
                    frame = desktop.screenshot().frame
                elif step % 3 == 1:
                    desktop.zoom(360, 260, 160, 100)
                else:
                    click(desktop, frame, step)
        page, written, drawn, loaded = folder / "long.html", Times(), Times(), Times()
        with written.one():
            warnings = write_report(folder / "long", page)
        for warning in warnings:
            print(warning)
        for _ in range(3):
            open_page(browser, page, drawn, loaded)
        assert browser.js("trace.steps.length") == steps
    table("Steps", "MB", "Written, ms", "First picture, ms", "Read to its end, ms")
    row(steps, page.stat().st_size // 10**6, written.brief, drawn.brief, loaded.brief)
    return drawn.median < LONGEST_OPENING_MS


def open_page(browser, page, drawn, loaded):
    """Times it until a step's picture is drawn, and until the browser has read the last image."""
    browser.visit("about:blank")
    with loaded.one():
        with drawn.one():
            browser.send("Page.navigate", url=page.as_uri())
            eventually(lambda: browser.js("document.getElementById('readout')?.textContent"), 60)
            browser.js("new Promise(requestAnimationFrame)")
        eventually(lambda: browser.js("document.readyState") == "complete", 60)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", default=["overhead", "opening"], metavar="PART")
    parser.add_argument("--rounds", type=int, default=6, help=f"of {ROUND} clicks, on each side")
    parser.add_argument("--steps", type=int, default=1000)
    arguments = parser.parse_args()
    parts = {"overhead": (overhead, arguments.rounds), "opening": (opening, arguments.steps)}
    if unknown := set(arguments.parts) - parts.keys():
        parser.error(f"no such part: {', '.join(unknown)}. Use overhead or opening.")
    with tempfile.TemporaryDirectory() as folder:
        met = [run(Path(folder), n) for run, n in map(parts.get, arguments.parts)]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
