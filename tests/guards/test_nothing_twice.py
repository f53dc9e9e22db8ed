"""A button that answers after its verdict is not pressed again unseen."""

import time

import pytest

from tests.guards.rig import change, think

PAGE = """<div id=order %s style="position:absolute;left:400px;top:300px;width:160px;padding:8px;
  text-align:center;border:1px solid">Order</div>
<p id=answer style="position:absolute;left:900px;top:700px"></p>
<script>window.orders = 0;
const say = (ms, text) => setTimeout(() => answer.textContent = text, ms);
order.onclick = () => { orders++; %s }</script>"""
ONCE = "say(1500, 'Ordered')"
CASES = {
    "where text changed before": ("", ONCE, 0),
    "in two steps": ("", "say(1500, 'Sending…'); say(2500, 'Sent')", 0),
    "with a tooltip": ("title='Places the order'", ONCE, 0),
    "along the button": ("", ONCE, 35),
    "come and gone": ("", ONCE + "; say(2000, '')", 0),
}


@pytest.mark.parametrize("name", CASES)
def test_a_repeat_after_a_late_answer_is_refused_once(name, browser, host):
    attributes, answer, along = CASES[name]
    browser.show(PAGE % (attributes, answer))
    host.look()
    for text in ("Ready", "Still ready") if "before" in name else ():
        change(browser, f"answer.textContent = '{text}'")
        time.sleep(0.8)
    assert host.click((470, 316))["verdict"] == "unchanged"
    time.sleep(2.4)
    repeat = host.click((470 + along, 316))
    assert (repeat["refusal"], browser.js("orders")) == ("late_effect", 1)
    assert host.click((470, 316), frame=repeat["frame"])["refusal"] is None


def test_a_quick_repeat_waits_for_the_answer(desk, browser, desktop):
    browser.show(PAGE % ("", ONCE))
    shot = desktop.screenshot()
    assert desktop.click(313, 210, shot).verdict == "unchanged"
    assert (desktop.perform("click").refusal, browser.js("orders")) == ("late_effect", 1)


def test_a_clock_is_no_answer(browser, host):
    browser.show(PAGE % ("", "") + "<script>setInterval(() => answer.textContent++, 1000)</script>")
    host.look()
    think()
    assert host.click((470, 316))["verdict"] == "unchanged"
    think()
    assert (host.click((470, 316))["refusal"], browser.js("orders")) == (None, 2)
