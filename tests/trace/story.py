"""A short session on a real page, with one miss of each common kind."""

from tests.rig.desk import eventually
from trueaim.aim.geometry import Point, Rect
from trueaim.loop.desktop import Desktop
from trueaim.loop.engine import Engine
from trueaim.targets import opener
from trueaim.trace.recorder import Recorder

SECRET = "correct-horse-42"
PAGE = """<style>
body {background:#f6f7f9; color:#223} .at {position:absolute; margin:0}
button {width:110px; height:30px; border:1px solid #99a; border-radius:5px; background:#fff}
input {outline:0; caret-color:transparent}
.box {width:13px; height:13px; box-sizing:border-box; border:1px solid #556; background:#fff}
</style>
<div class=at style="width:100%;height:56px;background:#25324d"></div>
<h1 class=at style="left:40px;top:14px;color:#fff;font-size:22px">Notification settings</h1>
<div id=rows></div>
<input class=at id=field type=password style="left:200px;top:620px;width:300px;height:26px">
<button class=at id=slow style="left:560px;top:620px">Save</button>
<button class=at id=mover style="left:760px;top:620px">Export</button>
<button class=at id=dead disabled style="left:960px;top:620px">Delete</button>
<button class=at id=more style="left:1160px;top:620px">Advanced</button>
<div class=at id=panel hidden style="left:1000px;top:110px;width:700px;height:380px;
  background:#dbe7ff;padding:30px;font-size:20px">Advanced settings</div>
<div class=at id=knob style="left:200px;top:800px;width:26px;height:26px;background:#17e"></div>
<script>
rows.innerHTML = ['Mentions', 'Replies', 'Reviews', 'Releases', 'Weekly digest'].map((name, n) =>
  `<div class="at box" id=box${n} style="left:200px;top:${140 + 90 * n}px"></div>
   <p class=at style="left:240px;top:${139 + 90 * n}px">${name}</p>`).join('');
rows.onmousedown = e => { if (e.target.id) e.target.style.background = '#17e' };
more.onclick = () => panel.hidden = false;
let held = false;
knob.onmousedown = e => { held = true; e.preventDefault() };
onmouseup = () => held = false;
onmousemove = e => { if (held) knob.style.left = e.clientX - 13 + 'px' };
for (const button of [slow, mover]) button.onmousedown = e => e.preventDefault();
</script>"""


def tell(desk, browser, directory):
    """Returns the number of each step of interest, by name."""
    browser.show(PAGE)
    recorder = Recorder(directory, label="Notification settings")
    steps, done = {}, []

    def do(name, action, **arguments):
        done.append(desktop.perform(action, arguments))
        steps[name] = len(done)
        return done[-1]

    def click(name, frame, x, y, **more):
        x, y = frame.from_screen(Point(x, y))
        return do(name, "click", x=x, y=y, frame=frame.id, **more)

    def truth(element):
        box = browser.js(f"{element}.getBoundingClientRect().toJSON()")
        hit = browser.events("mousedown")[-1]["id"] == element
        target = Rect(*(round(box[side]) for side in ("x", "y", "width", "height")))
        recorder.annotate(hit=hit, target=target, note=f"Meant {element}.")

    with Desktop(Engine(opener(desk.name), observer=recorder)) as desktop:
        shot = do("look", "screenshot").frame
        click("near", shot, 191, 146, target="the Mentions checkbox")
        zoom = do("zoom", "zoom", x=100, y=70, width=160, height=100, frame=shot.id).frame
        click("hit", zoom, 206, 146, target="the Mentions checkbox")
        truth("box0")
        x, y = shot.from_screen(Point(206, 236))
        do("misread", "click", x=x, y=y)
        truth("box1")
        do("outside", "click", x=1010, y=422)
        shot = do("again", "screenshot").frame
        click("neighbour", shot, 206, 416, target="Reviews")
        truth("box2")
        click("disabled", shot, 1015, 635, target="Delete")
        click("slow", shot, 615, 635, target="Save")
        browser.js("slow.style.background = '#8e8'")
        browser.painted()
        shot = do("late", "screenshot").frame
        browser.js("mover.style.top = '720px'")
        browser.painted()
        shot = click("stale", shot, 815, 635, target="Export").frame
        click("field", shot, 350, 635, target="the password field")
        do("type", "type", text=SECRET)
        eventually(lambda: browser.js("field.value") == SECRET)
        do("key", "press", keys="Q")
        do("shortcut", "press", keys="ctrl+a")
        click("wide", shot, 1215, 635, target="Advanced")
        do("drag", "drag", start_x=142, start_y=542, end_x=400, end_y=542, frame=shot.id)
        do("refused", "press", keys=SECRET)
    return steps
