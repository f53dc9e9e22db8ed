"""A display that can be disturbed, and a page on it that writes down what reaches it."""

import os
from contextlib import suppress

from Xlib import X

from tests.rig.browser import Browser
from tests.rig.desk import Desk, eventually
from tests.rig.vnc import Relay, VncDesk
from trueaim.platforms.x11.connection import Connection

WHOLE = [(0, 0, 1280, 768)]
HALVES = [(0, 0, 640, 768), (640, 0, 640, 768)]
WINDOW = (10, 30, 1260, 740)
FIELD = (60, 320, 1160, 240)
"""The part of the screen that is aimed at. The page answers below, so no frame goes stale."""
DEAD = (60, 590, 1160, 40)
"""Presses here are written down, but show nothing."""
NAMES = ("Archive", "Publish")
ROWS = ("Invoices", "Contracts")
"""Each has a Delete button."""
MARKER_KEYCODE = 75  # F9 in every layout.
BUTTONS = X.Button1Mask | X.Button2Mask | X.Button3Mask | X.Button4Mask | X.Button5Mask
PAGE = """<body style="overflow:hidden;height:100vh;user-select:none;
background:repeating-conic-gradient(#fff 0 25%, #dde 0 50%) 0 0/46px 46px">
<div style="position:absolute;bottom:20px">
<div id=count style="font:40px monospace;background:#fff;width:300px">0</div>
<textarea id=field spellcheck=false style="overflow:hidden" cols=60 autofocus></textarea></div>
<style>#panel { position: absolute; left: 720px; top: 20px; width: 400px; padding: 20px;
background: #fff; font: 18px sans-serif } #panel span { display: inline-block; width: 110px }
#panel p { margin: 24px 0 }
#panel b { padding: 6px 12px; border: 1px solid; font-weight: normal }</style>
<div id=panel><p><b id=first>Archive</b> <span></span> <b id=second>Publish</b>
<p><span>Invoices</span><b data-row=Invoices>Delete</b>
<p><span>Contracts</span><b data-row=Contracts>Delete</b></div>
<script>
let seen = [], marked = [], total = 0, known = 0, wake = () => {};
const paint = () => count.textContent = ++total;
const note = (event, e) => { seen.push(event); if (!(e?.screenY >= DEAD_TOP)) paint() };
const place = e => e.target.matches('b') ? e.target.dataset.row ?? e.target.textContent
  : `${e.screenX},${e.screenY}`;
const swap = () => {
  [first.textContent, second.textContent] = [second.textContent, first.textContent];
  const box = first.getBoundingClientRect(), top = screenY + outerHeight - innerHeight;
  return [screenX + box.x + box.width / 2, top + box.y + box.height / 2].map(Math.round);
};
const held = e => (e.ctrlKey ? 'ctrl+' : '') + (e.shiftKey ? 'shift+' : '');
const button = e => `${['left', 'middle', 'right'][e.button]} ${place(e)}`;
onmousedown = e => { e.preventDefault(); note(`press ${held(e)}${button(e)}`, e) };
onmouseup = e => { e.preventDefault(); note(`release ${button(e)}`, e) };
// The browser may join several notches, of 120 each, in one event.
onwheel = e => {
  for (let left = Math.abs(e.wheelDelta); left > 0; left -= 120)
    note(`wheel ${e.deltaY ? e.deltaY > 0 ? 'down' : 'up' : e.deltaX > 0 ? 'right' : 'left'} `
      + place(e));
};
field.oninput = () => {
  for (const c of field.value.slice(known)) note(`text ${c}`);
  known = field.value.length;
};
onkeydown = e => {
  log.length = 0;
  if (e.key == 'F9') { marked.push(...seen.splice(0), 'end'); return wake() }
  if (['Control', 'Shift'].includes(e.key)) return paint();
  if (e.ctrlKey && e.keyCode == 86) return;  // Indented text is pasted.
  if (!e.ctrlKey && !/^(Home|End|Page|F\\d)/.test(e.key)) return;
  e.preventDefault();
  // Shortcuts go by keyCode, which is a Latin letter in every layout.
  note(`key ${held(e)}${(e.ctrlKey ? String.fromCharCode(e.keyCode) : e.key).toLowerCase()}`);
};
const drain = async () => {
  if (!marked.length) await new Promise(done => { wake = done; setTimeout(done, 20000) });
  return marked.splice(0);
};
</script>""".replace("DEAD_TOP", str(DEAD[1]))


class Stage:
    def __init__(self):
        # Far above the numbers that servers choose, so that none takes it during a restart.
        self._name = f":{1000 + os.getpid() % 9000}"
        self.start_display()

    def start_display(self):
        self.desk, self.monitors = self._open_desk(), WHOLE
        self._link = Connection(self.desk.name)
        self.start_application()

    def _open_desk(self):
        return Desk(*WHOLE[0][2:], name=self._name)

    def start_application(self):
        self.browser = Browser(self.desk, window=WINDOW)
        self.browser.show(PAGE)
        self.browser.js("field.focus()")

    def change_monitors(self):
        if self.monitors == WHOLE:
            self.monitors = HALVES
            self.desk.split(*HALVES)
        else:
            self.monitors = WHOLE
            self.desk.run("xrandr", "--delmonitor", "M1", "--delmonitor", "M0")

    def events(self):
        """All that has reached the page since last asked. A key sent after it marks the end."""
        for kind in (X.KeyPress, X.KeyRelease):
            self._link.x.xtest_fake_input(kind, MARKER_KEYCODE)
        self._link.x.sync()
        events = self.browser.js("drain()")
        if events[-1:] != ["end"]:
            raise TimeoutError("the page no longer receives keys")
        return events[:-1]

    def stuck(self):
        down = any(self._link.x.query_keymap()) or self._link.root.query_pointer().mask & BUTTONS
        return (self.desk.held() or ["something, briefly"]) if down else []

    def close(self):
        self._link.close()
        self.desk.server.process.terminate()
        if self.browser.process.returncode is None:
            self.browser.close()
        self.desk.close()


class VncStage(Stage):
    """The same page on TigerVNC, behind a link that can be cut."""

    def _open_desk(self):
        desk = VncDesk(*WHOLE[0][2:])
        self.relay = Relay(desk.port)
        return desk

    def await_release(self):
        """After a cut, what was held is let go over a new link."""
        with suppress(AssertionError):
            eventually(lambda: not self.stuck())

    def close(self):
        with self.relay:
            super().close()
