"""Rule 2 over MCP: a target is its pixels and what names it. Chromium is the witness."""

import time

import pytest

from tests.guards.rig import Host, change, in_screenshot, middle
from tests.rig.accessible import AccessibleDesk
from tests.rig.desk import eventually
from tests.rig.form import Form

NAMES = [
    "Ana",
    "Boris",
    "Chen",
    "Dara",
    "Emil",
    "Farah",
    "Goran",
    "Hana",
    "Ivo",
    "Jun",
    "Kofi",
    "Lena",
]


def table(names=NAMES, width=500):
    cell = f"<td style='width:{width}px'>"
    rows = "".join(f"<tr id={n}>{cell}{n} Smith<td><button>Delete</button>" for n in names)
    return f"<table style='margin:100px'><tbody id=rows>{rows}</table>"


def form(*labels):
    return "".join(f"<p>{label}<br><input id={label}>" for label in labels)


BUTTON = "<button id=it style='position:absolute;left:400px;top:300px;width:80px;height:24px'>Save"
SWATCH = "<p id=it style='margin:300px;width:30px;height:30px;background:#c82828'>"
ORDERS = [f"Order{n}" for n in range(1041, 1053)]
GROW = "rows.prepend(rows.lastChild.cloneNode(true)); rows.firstChild.removeAttribute('id');"
GROW += "rows.firstChild.firstChild.textContent = `Order${2000 + rows.children.length} Smith`"
QUESTION = """<dialog open style="top:300px;width:380px"><p id=question>Delete draft.txt?</p>
<p style="text-align:right;margin-top:60px"><button>Cancel</button> <button id=it>OK</button>"""
# The page, the target, what happens after the look, and whether the target can be found again.
HAZARDS = {
    "moved": (BUTTON, "#it", "it.style.top = '330px'", True),
    "another hue of the same grey": (SWATCH, "#it", "it.style.background = '#00778a'", False),
    "sorted": (table(), "#Emil button", "rows.append(...[...rows.children].reverse())", True),
    "rows reused": (table(), "#Emil button", "Emil.firstChild.textContent = 'Zoe Smith'", False),
    "name far away": (table(width=900), "#Emil button", "Ana.remove()", True),
    "field inserted": (
        f"<div id=all style='margin:200px'>{form('Name', 'Password', 'City')}</div>",
        "#Password",
        f"all.insertAdjacentHTML('afterbegin', '{form('Email')}')",
        True,
    ),
    "question": (QUESTION, "#it", "question.textContent = 'Delete thesis.txt?'", False),
    "price": (
        "<button id=it style='margin:300px'>Pay $13.00",
        "#it",
        "it.textContent = 'Pay $18.00'",
        False,
    ),
}


@pytest.mark.parametrize("name", HAZARDS)
def test_a_stale_target_is_refused_with_where_it_is_now(name, browser, host):
    page, target, script, findable = HAZARDS[name]
    browser.show(page)
    host.look()
    point = middle(browser, target)
    change(browser, script)
    result = host.click(point)
    assert (result["refusal"], browser.presses()) == ("stale", [])
    assert ("target_now" in result) == findable
    if findable:
        assert "({x},{y})".format(**result["target_now"]) in result["text"]
        assert host.do("mouse_click", **result["target_now"])["refusal"] is None
        assert browser.presses()[0] == pytest.approx(middle(browser, target), abs=3)


@pytest.mark.parametrize(
    ("font", "old", "new", "paper"),
    [
        ("11px Liberation Mono;color:#d2d2d2", "$921.61", "$921.51", "white"),
        ("18px Liberation Serif", "$128.72", "$128.77", "white"),
        ("13px Liberation Sans;color:#919191", "$953.06", "$958.06", "#e9e9e9"),
    ],
    ids=["small and dim", "digits that touch", "with a flash"],
)
def test_one_changed_digit_of_a_price_is_refused(font, old, new, paper, browser, host):
    price = f"<span id=price style='padding:9px 25px;font:{font}'>{old}</span>"
    browser.show(f"<p style='margin:300px'>{price}<button id=it>Buy</button>")
    host.look()
    change(browser, f"price.textContent = '{new}'; price.style.background = '{paper}'")
    assert (host.click(middle(browser, "#it"))["refusal"], browser.presses()) == ("stale", [])


@pytest.mark.parametrize("named", [True, False], ids=["named rows", "identical rows"])
def test_a_row_that_we_scrolled_away_is_refused(named, browser, host):
    text = (f"Row {n}" if named or n % 7 == 0 else "Row" for n in range(99))
    rows = "".join(
        f"<div style='height:40px'>{name} <button id=b{n}>Delete</button></div>"
        for n, name in enumerate(text)
    )
    browser.show(f"<div style='margin:100px'>{rows}</div>")
    host.look()
    point = middle(browser, "#b11")
    scroll = host.do("mouse_scroll", direction="down", amount=3, x=600, y=300, frame=host.frame)
    assert scroll["scrolled"][1] % 40 == 0
    assert (host.click(point)["refusal"], browser.presses()) == ("stale", [])


def test_a_feed_that_grows_on_a_beat_is_still_checked(browser, host):
    browser.show(table(ORDERS) + f"<script>setInterval(() => {{ {GROW} }}, 1000)</script>")
    host.look()
    time.sleep(4.2)
    host.look()
    point = middle(browser, "#Order1043 button")
    time.sleep(1.2)
    assert (host.click(point)["refusal"], browser.presses()) == ("stale", [])


def test_a_date_that_hover_turns_into_a_button_is_refused_and_its_row_is_not(browser, host):
    row = """<div class=row><span class=subject>Lunch with {}</span><span
      class=date>3 May</span><button>Trash</button></div>"""
    style = """<style>.row{margin-left:200px;height:30px;width:800px}
      .subject{display:inline-block;width:600px}
      .row button,.row:hover .date{display:none}.row:hover button{display:inline}</style>
      <div style=height:200px></div>"""
    browser.show(style + "".join(map(row.format, NAMES)))
    host.look()
    date = middle(browser, ".date")
    assert (host.click(date)["refusal"], browser.presses()) == ("stale", [])
    host.look()
    assert host.click((230, date[1] + 60))["refusal"] is None


def test_drop_targets_that_trade_places_are_refused(browser, host):
    bin_ = """<div id={0} style='position:absolute;left:{1}px;top:300px;padding:30px;width:60px;
      border:1px solid'>{0}</div>"""
    browser.show(bin_.format("File", 300) + bin_.format("Keep", 440) + bin_.format("Shred", 580))
    host.look()
    start, end = (in_screenshot(middle(browser, name)) for name in ("#File", "#Keep"))
    host.do("mouse_move", **start, frame=host.frame)
    change(browser, "Keep.style.left = '580px'; Shred.style.left = '440px'")
    ends = {"start_x": start["x"], "start_y": start["y"], "end_x": end["x"], "end_y": end["y"]}
    assert (host.do("mouse_drag", **ends, frame=host.frame)["refusal"], browser.presses()) == (
        "stale",
        [],
    )


@pytest.mark.parametrize("typing_between", [False, True])
def test_next_that_has_become_pay_is_not_pressed_again(typing_between, browser, host):
    browser.show(
        """<button id=it style="margin:300px;width:120px" onclick="textContent='Pay $900'">Next"""
    )
    host.look()
    point = middle(browser, "#it")
    assert host.click(point)["verdict"] == "changed"
    if typing_between:
        host.type("x")
    assert (host.click(point)["refusal"], len(browser.presses())) == ("stale", 1)


def test_our_own_deletion_does_not_excuse_the_rows_that_it_moved(browser, host):
    browser.show(table() + "<script>onclick = e => e.target.closest('tr').remove()</script>")
    host.look()
    first, second = middle(browser, "#Chen button"), middle(browser, "#Hana button")
    assert host.click(first)["verdict"] == "changed"
    assert (host.click(second)["refusal"], len(browser.presses())) == ("stale", 1)


def test_our_own_effect_in_place_refuses_nothing(browser, host):
    row = """<tr><td width=200>{0}<td width=40 id=n{0}>1<td>
      <button id={0} onclick='n{0}.textContent++'>+</button>"""
    browser.show(f"<table style='margin:100px'>{''.join(map(row.format, NAMES))}</table>")
    host.look()
    turn = [host.click(middle(browser, f"#{name}")) for name in ("Dara", "Dara", "Emil", "Dara")]
    assert [result["text"] for result in turn if result["verdict"] != "changed"] == []


def test_a_selection_and_a_clock_in_the_row_refuse_nothing(browser, host):
    tick = "setInterval(() => time.textContent = new Date().toTimeString().slice(0, 8), 1000)"
    browser.show(table() + f"<script>time = Emil.insertCell(); {tick}</script>")
    time.sleep(1.1)
    host.look()
    change(browser, "Emil.style.cssText = 'background:#36c;color:white'")
    time.sleep(1.1)
    assert host.click(middle(browser, "#Emil button"))["refusal"] is None


def test_a_selection_in_thunar_refuses_nothing(tmp_path):
    for name in NAMES:
        (tmp_path / name).mkdir()
    with AccessibleDesk(1280, 720) as desk, Host(desk.env) as host:

        def title():
            return desk.run("sh", "-c", "xdotool getactivewindow getwindowname || true")

        def row():
            host.look()
            return host.do("element_list", find="Emil").get("elements")

        desk.spawn("thunar", tmp_path)
        eventually(lambda: tmp_path.name in title())
        desk.run("xdotool", "key", "ctrl+2")
        cell = eventually(row)[0]
        host.do("wait", until="still")
        host.look()
        desk.run("xdotool", "key", "ctrl+a")
        eventually(lambda: host.do("element_list", find="selected").get("elements"))
        result = host.do("mouse_click", x=cell["x"], y=cell["y"], frame=host.frame, count=2)
        assert result["refusal"] is None
        eventually(lambda: "Emil" in title())


def test_a_dialog_window_under_its_double_is_refused(desk, browser, host):
    with Form(desk) as first:
        old, point = host.look(), first.middle("Save")
        with Form(desk) as second:
            host.do("zoom", x=0, y=0, width=99, height=99, frame=host.look())
            assert (host.click(point, frame=old)["refusal"], second["saves"]) == ("stale", 0)
