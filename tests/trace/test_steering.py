"""Finding one's way in the report, in Chromium and in Firefox."""

import json
import shutil

import pytest
from PIL import Image, ImageDraw

from tests.bench.test_accuracy import VERSION_1 as OLD_RESULTS
from tests.rig.desk import eventually
from tests.rig.firefox import Firefox
from tests.trace import made
from tests.trace.page import InChromium, InFirefox
from trueaim import Desktop
from trueaim.aim.geometry import Rect
from trueaim.bench.memory import open_engine
from trueaim.cli import main
from trueaim.protocol.messages import View
from trueaim.trace.recorder import Recorder

LINKED = (0xFF, 0xA1, 0x14)
CLUMSY = """
def agent(task, desktop):
    screen = desktop.screenshot()
    for x in (2, 4, 6):
        desktop.click(x, 2, screen)
"""
CUT_OFF = """[...document.querySelectorAll('header *, main *, aside *, #notes *')].filter(node => {
  const box = node.getBoundingClientRect(), {overflowX} = getComputedStyle(node);
  const hides = node.scrollWidth > node.clientWidth + 1
    || node.scrollHeight > node.clientHeight + 1;
  return box.width && !node.matches('input, select')
    && (box.left < 0 || box.right > innerWidth || (overflowX != 'visible' && hides));
}).map(node => node.id || node.className || node.tagName)"""
FAINT = """(pen => {
  const light = () => [...pen.getImageData(0, 0, 1, 1).data.slice(0, 3)].map(n => n / 255)
    .map(n => n <= 0.04045 ? n / 12.92 : ((n + 0.055) / 1.055) ** 2.4)
    .reduce((sum, n, i) => sum + n * [0.2126, 0.7152, 0.0722][i], 0.05);
  const paint = colour => { pen.fillStyle = colour; pen.fillRect(0, 0, 1, 1); return light() };
  const behind = node => (node.parentElement && behind(node.parentElement),
    paint(getComputedStyle(node).backgroundColor));
  return [...document.querySelectorAll('body *')].filter(node => {
    const words = [...node.childNodes].some(child => child.nodeType == 3 && child.data.trim());
    if (!words || !node.offsetParent || node.closest(':disabled')) return false;
    const [back, fore] = [behind(node), paint(getComputedStyle(node).color)];
    return Math.max(back / fore, fore / back) < 4.5;
  }).map(node => node.textContent);
})(document.createElement('canvas').getContext('2d', {willReadFrequently: true}))"""


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def viewer(request, desk):
    if request.param == "chromium":
        yield InChromium(request.getfixturevalue("browser"))
    else:
        with Firefox(desk) as firefox:
            yield InFirefox(firefox)


class Till:
    """A lamp that each press on it toggles. Its second press also changes a price."""

    LAMP, PRICE = Rect(100, 100, 60, 30), Rect(100, 300, 120, 40)

    def __init__(self):
        self.image, self._presses = Image.new("RGB", (800, 500), "white"), 0
        self._draw()

    def press(self, point):
        self._presses += self.LAMP.holds(point)
        self._draw()
        return Rect(0, 0, 800, 500)

    def _draw(self):
        pen = ImageDraw.Draw(self.image)
        pen.rectangle((100, 100, 159, 129), "orange" if self._presses % 2 else "grey")
        pen.rectangle((100, 300, 219, 339), "white", "black")
        pen.text((110, 308), "Pay $98" if self._presses > 1 else "Pay $12", "black", font_size=20)


@pytest.fixture(scope="module")
def listed(tmp_path_factory):
    """A screenshot, then a list of four whose third is refused as stale."""
    folder = tmp_path_factory.mktemp("listed")
    lamp, price = ({"action": "click"} | a.centre._asdict() for a in (Till.LAMP, Till.PRICE))
    with Desktop(open_engine(Till(), Recorder(folder))) as desktop:
        desktop.screenshot()
        assert desktop.perform("steps", {"steps": [lamp, lamp, price, lamp]}).refusal == "stale"
    return folder


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    """The report of a benchmark in three modes, and of the same run again in two."""
    folder = tmp_path_factory.mktemp("results")
    (folder / "clumsy.py").write_text(CLUMSY)
    command = ["bench", "accuracy", f"--agent={folder}/clumsy.py:agent", f"--output={folder}"]
    for modes in ("single-look,zoom,verified", "single-look,verified"):
        assert main([*command, "--cases=2", "--seed=1", f"--modes={modes}"]) == 0
        shutil.copy(folder / "report.html", folder / f"{modes.count(',') + 1}-modes.html")
    return folder


def test_back_and_forward_walk_the_steps_that_were_chosen(open_page):
    page = open_page()
    for number in (8, 10, 12):
        page.mouse(f"#row-{number - 1}")
    page.press("2")
    for move, number in [("back", 10), ("back", 8), ("forward", 10)]:
        page.follow(f"history.{move}()")
        assert page.step == number


def test_a_link_brings_its_step_filter_and_picture(open_page):
    page = open_page()
    page.press("j", "j", "3")
    no_miss = page.js("location.hash")
    page.press("m", "n", "n", "4")
    miss = page.js("location.hash")
    for link in (no_miss, f"{no_miss}&filter=Misses"):
        page.follow(f"location.hash = '{link}'")
        assert (page.step, page.text("#tabs [aria-selected=true]")) == (4, "After3")
    page = open_page(link=miss)
    assert (page.step, page.text("#filters [aria-pressed=true]")) == (8, "Misses7")
    assert "&view=difference" in page.js("location.hash")


def test_a_link_outlives_an_older_run_and_says_when_its_own_is_gone(open_page, tmp_path):
    for label in ("older", "newer"):
        recorder = Recorder(tmp_path / "runs" / label, label=label)
        for _ in range(2):
            recorder.record(made.look())
    page = open_page(tmp_path / "runs")
    older = page.js("location.hash")
    page.press("End")
    newer = page.js("location.hash")
    shutil.rmtree(tmp_path / "runs/older")
    page = open_page(tmp_path / "runs", newer)
    assert (page.step, page.text("#notice"), "newer" in page.text("#details")) == (2, "", True)
    for link, words in [(older, "not in this report"), (newer + "9", "Step 29 is not in")]:
        page.follow(f"location.hash = '{link}'")
        assert words in page.text("#notice")
        assert page.text("#headline") == "No step is selected."
    page.press("n", "j")
    assert (page.step, page.text("#notice")) == (1, "")


def test_misses_are_counted_by_mode_as_in_the_summary(open_page, results):
    page = open_page(results / "2-modes.html")
    summary = json.loads((results / "summary.json").read_text())["modes"]
    assert summary["verified"]["presses"] == 6
    counts = [f"{mode} ({figures['misses']})" for mode, figures in summary.items()]
    assert page.all("#modes option")[1:] == counts == ["single-look (2)", "verified (2)"]
    assert page.text("#filters .miss") == "Misses4"
    page.js("document.querySelector('#modes').focus()")
    page.press("v")
    eventually(lambda: page.text("#filters .miss") == "Misses2")
    assert page.text("#totals").startswith("2 missed attempts: 8 actions in 8 turns")
    assert "zoom (2)" in open_page(results / "3-modes.html").all("#modes option")


def test_a_search_does_not_match_advice(open_page):
    page = open_page(OLD_RESULTS / "misses")
    assert "zoom first" in page.text(".cause")
    page.press("/", *"zoom")
    assert page.all("#filters .tally") == ["0", "0", "0"]


def test_a_blind_agent_was_told_only_that_it_is_done(open_page, results):
    for source, told in [
        (results / "2-modes.html", "Done. That was your answer: the task is over."),
        (OLD_RESULTS / "misses", "Done."),
    ]:
        page = open_page(source)
        assert f"The model was told{told}" in page.all("#details section")


def test_a_miss_is_measured_along_each_axis_and_the_loupe_agrees_with_the_chain(
    open_page, tmp_path
):
    shot = made.Frame(**vars(made.frame(region=Rect(0, 0, 3840, 2160))) | {"grid": "1000"})
    recorder = Recorder(tmp_path / "trace")
    for step in (made.look(shot), made.click(shot, 107, 203, view=View(coordinates="1000"))):
        recorder.record(step)
    recorder.annotate(hit=False, target=Rect(410 + 367, 438 + 174, 20, 20), note="")
    page = open_page(tmp_path / "trace")
    assert "367 px left and 174 px up from the target" in page.text(".cause")
    assert page.all(".chain code")[1] == "410, 438"
    assert "screen 410, 438" in page.text("#readout")


def test_a_stale_refusal_shows_the_target_then_and_now(open_page, listed):
    for source in (listed, made.VERSION_1):
        page = open_page(source)
        page.press("End", "p")
        assert page.text(".cause b") == "Stale frame"
        assert page.all("#tabs :enabled")[1:4] == ["Then2", "Now3", "Difference4"]
        page.press("4")
        assert not page.text("#caption").endswith(" 0 pixels differ")
        assert page.count("#picture", (255, 64, 200)) > 20
    # The button had a face and a label there, and then only the page's background.
    page.press("2")
    then = page.text("#readout")
    page.press("3")
    assert page.text("#readout") != then


def test_a_cause_links_to_what_it_cites_and_marks_the_point(open_page):
    page = open_page(link="#1.5")
    aim, (cited,) = page.text(".chain code"), page.all(".cause a")
    page.mouse(".cause a")
    eventually(lambda: page.step != 5)
    assert page.text("#caption").startswith(cited)
    assert page.text("#readout").startswith(f"image {aim}")
    assert page.count("#picture", LINKED) > 20

    page.press("/", *cited.split()[1])
    assert {"1", "2"} <= set(page.all(".row .number"))
    page.follow("location.hash = '#1.10'")
    page.mouse(".cause a")
    eventually(lambda: page.step == 11)
    assert "Linked point" in page.text("#legend")


def test_a_click_that_gave_a_field_the_focus_is_no_miss(open_page):
    page = open_page(link="#1.13")
    assert "the password field" in page.text("#row-12")
    assert (page.all(".cause"), page.all("#headline .badge")) == ([], ["unchanged"])


def test_a_list_is_one_turn(open_page, listed):
    page = open_page(listed)
    assert page.all("#list .run") == ["Turn 2: a list of 4 steps"]
    assert page.all(".row.listed .number") == ["2", "3", "4", "5"]
    assert page.all("#filters .tally") == ["5", "1", "1"]
    assert page.text("#totals") == f"1 run: 4 actions in 2 turns, {29 * 18 * 2:,} image tokens"
    assert "Step 4 never ran" in page.text("#details")
    page.press("k")
    assert "effect" in page.all(".lanes b")


def test_a_verdicts_evidence_lies_on_a_time_axis(open_page, tmp_path):
    folder = shutil.copytree(made.VERSION_1, tmp_path / "trace")
    seen = {"area": [200, 140, 13, 13], "steps": 1, "why": "<b>so</b>"}
    early = seen | {"label": "ambient", "first": -0.1, "last": 0.1}
    late = seen | {"label": "effect", "first": 0.2, "last": 0.2}
    specks = [early | {"area": [n, 0, 1, 1], "first": 0} for n in range(4)]
    evidence = {"reason": "It was ticked.", "sent": 0.01, "ended": 0.3}
    evidence["changes"] = [early, *specks, late]
    header, *lines = made.lines(folder)
    next(line for line in lines if line["step"] == 4)["evidence"] = evidence
    (folder / "trace.jsonl").write_text("\n".join(map(json.dumps, [header, *lines])))
    page = open_page(folder, "#1.4")
    assert page.all(".lanes li") == [
        "input 0 ms to 10 ms",
        "ambient −100 ms to 100 ms: <b>so</b>13×13 at 200, 1401×1 at 0, 01×1 at 1, 0and 2 more",
        "effect 200 ms: <b>so</b>13×13 at 200, 140",
    ]
    bars = "[...document.querySelectorAll('.lane i:first-child')]"
    starts = f"{bars}.map(bar => bar.offsetLeft / bar.parentNode.offsetWidth)"
    assert page.js(starts) == pytest.approx([0.25, 0, 0.75], abs=0.02)
    page.follow("document.querySelector('.lanes a').click()")
    assert page.text("#readout").endswith("screen 206, 146#1177ee")


def test_nothing_is_cut_off_at_360_px(open_page, results):
    for source, link in [(made.VERSION_1, "#1.5"), (results / "3-modes.html", "")]:
        page = open_page(source, link, width=360)
        page.text("#caption")
        assert page.js("[innerWidth, document.documentElement.scrollWidth <= 360]") == [360, True]
        assert page.js(CUT_OFF) == []


def test_the_keyboard_is_enough(open_page):
    page, reached = open_page(), set()
    ring = "(e => e.id + ' ' + getComputedStyle(e).outlineStyle)(document.activeElement)"
    while "details solid" not in reached:
        page.press("Tab")
        reached.add(focus := page.js(ring))
        assert focus.endswith(" solid")
    assert "list solid" in reached
    page.press("ArrowDown")
    eventually(lambda: page.js("document.querySelector('#details').scrollTop"))
    assert page.step == 2

    resting = page.text("#readout")
    page.press("d")
    page.press("ArrowRight", shift=True)
    assert (page.text("#readout") != resting, len(page.all("#loupe.pinned"))) == (True, 1)
    page.press("Escape")
    assert (page.text("#readout"), page.all("#loupe.pinned")) == (resting, [])


def test_all_words_have_a_contrast_of_4_5(open_page):
    page = open_page()
    for scheme in ("dark", "light") if isinstance(page, InChromium) else ("",):
        if scheme:
            feature = {"name": "prefers-color-scheme", "value": scheme}
            page.send("Emulation.setEmulatedMedia", features=[feature])
        for number in (4, 8, 12, 13, 19):
            page.follow(f"location.hash = '#1.{number}'")
            assert page.js(FAINT) == []
