import asyncio

import pytest

import trueaim
from tests.plugin.dialects import Functions, check_the_dot, press_the_dot
from tests.rig.desk import eventually
from trueaim.plugin import agent
from trueaim.plugin.tools import Tools


@pytest.mark.parametrize("grid", ["pixels", "28", "32"])
def test_each_way_of_counting_hits_the_dot(grid, desk, model, page):
    model.follow(press_the_dot(Functions(grid)))
    with trueaim.connect(desk.name, coordinates=grid) as desktop:
        agent.run("Press the dot", desktop, "some-vl:8b")
    check_the_dot(model, page)
    roles = [message["role"] for message in model.requests[-1].new]
    assert roles == ["tool", "user"]


@pytest.mark.parametrize("arguments", ["{", "[1]", "null", 7, '{"x": NaN, "y": 1}', "[" * 100_000])
def test_bad_arguments_are_an_error_result(arguments, desktop):
    result = Tools(desktop).call("computer_mouse_click", arguments)
    assert (result.refusal, result.text[:7]) == ("bad_input", "Error: ")


def test_a_tool_that_was_not_offered_cannot_be_called(desktop):
    tools = Tools(desktop, ["screenshot"])
    assert [definition["name"] for definition in tools.definitions] == ["computer_screenshot"]
    assert tools.call("computer_keyboard_type", {"text": "x"}).refusal == "bad_input"
    assert tools.call("computer_screenshot", "").frame
    with pytest.raises(trueaim.Refused, match="actions: choose among"):
        Tools(desktop, ["clik"])


def test_overlapping_calls_run_in_order_and_stop_at_a_refusal(desktop, page):
    tools = Tools(desktop)

    async def turn(*texts):
        calls = (tools.acall("computer_keyboard_type", {"text": t}, turn=texts) for t in texts)
        return [result.refusal for result in await asyncio.gather(*calls)]

    assert asyncio.run(turn("a", "b", "", "c")) == [None, None, "bad_input", "skipped"]
    assert asyncio.run(turn("d", "e")) == [None, None]
    assert page.js("field.value") == "abde"


def test_cancelling_a_call_lets_its_key_up(desk, desktop):
    async def cancel():
        hold = {"keys": "shift", "hold_seconds": 100}
        task = asyncio.create_task(Tools(desktop).acall("computer_keyboard_press", hold))
        await asyncio.to_thread(eventually, desk.held)
        task.cancel()
        await asyncio.to_thread(eventually, lambda: not desk.held())

    asyncio.run(cancel())
    assert desk.held() == []
