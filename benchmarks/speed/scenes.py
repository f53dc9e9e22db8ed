"""What is on the screen while we measure. Every scene has two buttons that count their clicks."""

import random
import string
from pathlib import Path

PHOTOGRAPH = Path("/usr/share/backgrounds/mate/nature/Garden.jpg")
BUTTONS = [(260, 215), (560, 215)]

_FRAME = """<style>html{overflow:hidden} #all{position:fixed;inset:-2px;background:#fff}
.hit{position:fixed;top:200px;width:120px;height:30px}</style><div id=all>%s</div>
<button class=hit style="left:200px" onclick="this.textContent++">0</button>
<button class=hit style="left:500px" onclick="this.textContent++">0</button>
<script>let turn = 0;
function repaint(step = 1) {
  turn++;
  document.getElementById('all').style.cssText =
    `translate:${turn %% 3 - 1}px;background:rgb(255,255,${255 - step * (turn %% 4)})`;
}</script>"""

VIDEO = """<canvas id=film width=1280 height=720></canvas><video id=player muted></video>
<style>canvas{display:none}</style><script>
const pen = film.getContext('2d');
setInterval(() => {
  for (let n = 0; n < 144; n++) {
    pen.fillStyle = `hsl(${Math.random() * 360},50%,50%)`;
    pen.fillRect(n % 16 * 80, (n >> 4) * 80, 80, 80);
  }
}, 33);
player.srcObject = film.captureStream(30); player.play();
</script>"""


def _words(rng, count):
    def word():
        return "".join(rng.choices(string.ascii_lowercase, k=rng.randint(2, 9)))

    return " ".join(word() for _ in range(count))


def blank():
    return _FRAME % ""


def dense_text():
    return _FRAME % _words(random.Random(1), 45_000)


def coloured_text():
    """Each word in a colour of its own, which leaves little for any encoder to save."""
    rng = random.Random(3)
    return _FRAME % " ".join(
        f"<span style=color:hsl({rng.randrange(360)},80%,35%)>{word}</span>"
        for word in _words(rng, 20_000).split()
    )


def application():
    """A mail client: folders, a list of messages and a reading pane."""
    rng = random.Random(2)
    folders = "".join(f"<p>▸ {_words(rng, 1)}</p>" for _ in range(14))
    rows = "".join(
        f"<div style='padding:9px;border-bottom:1px solid #ddd'><input type=checkbox> "
        f"<b>{_words(rng, 2)}</b> {_words(rng, 5)} "
        f"<span style=color:#777>{_words(rng, 4)}</span></div>"
        for _ in range(70)
    )
    tools = "".join(f"<button>{_words(rng, 1)}</button> " for _ in range(12))
    letter = "".join(f"<p>{_words(rng, 70)}</p>" for _ in range(8))
    return _FRAME % (
        f"<div style='background:#25518f;padding:12px'>{tools}<input placeholder=Search></div>"
        f"<div style=display:flex><div style='width:12%;padding:12px;background:#eef1f6'>{folders}"
        f"</div><div style=width:43%>{rows}</div>"
        f"<div style='flex:1;padding:24px'>{letter}</div></div>"
    )


def photograph():
    assert PHOTOGRAPH.exists(), "The photograph comes from Debian's mate-backgrounds. Install it."
    return _FRAME % f"<img src={PHOTOGRAPH.as_uri()} style=width:100%;height:100%>"


SCENES = {
    "dense text": dense_text,
    "coloured text": coloured_text,
    "application": application,
    "photograph": photograph,
}


def repaint(browser):
    browser.js("repaint()")
    browser.painted()
