from threading import Timer

import psutil
import pytest

from tests.rig.desk import eventually
from trueaim.aim.geometry import Point


@pytest.fixture
def shot(browser, desktop):
    browser.show("<style>*{user-select:none}</style>")
    return desktop.screenshot()


def test_separate_clicks_never_merge(browser, desktop, shot):
    browser.js("onclick = () => document.body.append('x')")
    for x in (300, 300, 301):
        desktop.click(x, 300, shot)
    assert [event["detail"] for event in browser.events("click")] == [1, 1, 1]


def test_multi_clicks_buttons_and_modifiers(browser, desktop, shot, desk):
    desktop.click(100, 100, shot, count=3)
    desktop.click(200, 100, shot, button="right", modifiers=["ctrl", "shift"])
    pressed = [
        (e["button"], e["detail"], e["ctrl"], e["shift"]) for e in browser.events("mousedown")
    ]
    assert pressed == [*((0, n, False, False) for n in (1, 2, 3)), (2, 1, True, True)]
    assert not desk.held()


def test_a_left_handed_map_with_a_reversed_wheel_changes_nothing(browser, desktop, shot, desk):
    browser.js("window.turns = []; onwheel = e => turns.push(Math.sign(e.deltaY))")
    desk.run("xmodmap", "-e", "pointer = 3 2 1 5 4")
    try:
        desktop.click(100, 100, shot)
        desktop.click(200, 100, shot, button="right")
        desktop.scroll("down", 1)
    finally:
        desk.run("xmodmap", "-e", "pointer = default")
    assert [event["button"] for event in browser.events("mousedown")] == [0, 2]
    assert browser.js("turns") == [1]


def stall_the_manager():
    (manager,) = (child for child in psutil.Process().children() if child.name() == "openbox")
    manager.suspend()
    Timer(1.5, manager.resume).start()


def test_a_lone_press_that_a_busy_window_manager_holds_back_is_waited_for(browser, desktop, shot):
    browser.js("onmousedown = () => document.body.append('pressed')")
    stall_the_manager()
    assert desktop.button("down", 300, 300, shot).verdict == "changed"


def test_a_click_that_a_busy_window_manager_holds_back_is_waited_for(browser, desktop, shot):
    browser.js("onmousedown = () => document.body.append('pressed')")
    stall_the_manager()
    assert desktop.click(300, 300, shot, count=2).verdict == "changed"
    assert [event["detail"] for event in browser.events("mousedown")] == [1, 2]


def test_a_button_stays_down_between_calls_until_the_desktop_closes(desktop, shot, desk):
    desktop.button("down", 100, 100, shot)
    assert "Still held: left button" in desktop.move(200, 200, shot).text
    assert desk.held() == ["button[1]=down"]
    desktop.close()
    assert not desk.held()


def test_html_drag_and_drop(browser, desktop):
    browser.show("""<div draggable=true style="width:90px;height:90px;background:red"></div>
    <div id=bin style="margin:200px 600px;height:200px;background:#ddd"
      ondragover="event.preventDefault()" ondrop="bin.append('dropped')"></div>""")
    desktop.screenshot()
    assert desktop.drag(30, 30, 600, 260).verdict == "changed"
    assert browser.js("bin.textContent") == "dropped"


def test_scrolling_both_ways_and_at_the_end(browser, desktop):
    words = " ".join(str(n * 7919) for n in range(9000))
    browser.show(f"<div style='width:4000px;font-size:20px'>{words}</div>")
    shot = desktop.screenshot()
    assert desktop.scroll("down", 2, 500, 300, shot).scrolled == (0, browser.js("scrollY"))
    assert desktop.scroll("right", 1).scrolled == (browser.js("scrollX"), 0)
    desktop.scroll("up", 10)
    # A busy machine can stall the glide for so long that it seems to have ended.
    eventually(lambda: browser.js("scrollY") == 0)
    browser.painted()
    stuck = desktop.scroll("up", 2)
    assert (stuck.verdict, stuck.scrolled) == ("unchanged", (0, 0))


@pytest.mark.parametrize(("width", "across"), [(56, 20), (240, 20), (240, 150)])
def test_the_highlight_that_follows_the_pointer_in_a_list_is_not_stale(
    browser, desktop, width, across
):
    options = "".join(f"<option>{city}" for city in ("Paris", "Kyoto", "Lima", "Oslo"))
    browser.show(f"<select id=city style='margin:90px;width:{width}px'>{options}</select>")
    opened = desktop.click(70, 66, desktop.screenshot())
    popup = max(opened.change.areas, key=lambda area: area.area)
    shot = desktop.screenshot().frame
    x, y = shot.from_screen(Point(90 + across, popup.bottom - 62))
    desktop.click(x, y)
    assert browser.js("city.value") == "Kyoto"
