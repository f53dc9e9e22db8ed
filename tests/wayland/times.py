"""Prints median screenshot and click times at 1080p: python -m tests.wayland.times gnome|sway"""

import statistics
import sys
import time

from tests.rig.gnome import Gnome
from tests.rig.sway import Sway

ROUNDS = 20
PAGE = f"""<style>b{{position:fixed;top:300px;width:90px;height:90px;background:#ccc}}
.on{{background:#08f}}</style>{"The quick brown fox jumps over the lazy dog. " * 500}
<b style="left:300px"></b><b style="left:900px"></b>
<script>onmousedown = e => e.target.classList.toggle('on')</script>"""

desk = {"gnome": Gnome, "sway": Sway}[sys.argv[1]]()
with desk, desk.browser() as browser, desk.connect() as desktop:
    browser.show(PAGE)
    shots, clicks = [], []
    for turn in range(ROUNDS):
        time.sleep(0.5)  # A model thinks between calls.
        shots.append(desktop.screenshot())
        clicks.append(desktop.click((230, 630)[turn % 2], 230))
    assert len(browser.presses()) == ROUNDS
    for name, results in (("screenshot", shots), ("click", clicks)):
        print(f"{name}: {statistics.median(r.milliseconds['total'] for r in results):.0f} ms")
    print(f"{sum(click.verdict == 'changed' for click in clicks)} of {ROUNDS} clicks proven")
