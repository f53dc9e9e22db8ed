"""Sequences that need no real application, on the simulated desktop."""

import os
import sys

import pytest
from google.genai import types

from tests.loop.painters import BUTTON, effect, labelled
from tests.rig.simulated import Simulated, write
from trueaim.clock import Clock
from trueaim.plugin import gemini
from trueaim.plugin.tools import Tools
from trueaim.protocol.messages import Request
from trueaim.system.turnstile import Turnstile

HIT, MISS = BUTTON.centre._asdict(), {"x": 50, "y": 50}
NEXT = labelled(lambda world: "Pay $9" if world.pressed else "Next")


def sender(world):
    """As a host that does not say what has been read."""
    return lambda action, **given: world.engine.perform(Request(action=action, arguments=given))


def test_a_skipped_call_stops_the_clicks_that_a_pause_had_let_through():
    world = Simulated(
        labelled(), lambda world, canvas: len(world.pressed) > 1 and effect()(world, canvas)
    )
    send = sender(world)
    old = send("screenshot").frame.id
    send("click", **MISS, frame=old)
    world.think(3)
    assert send("click", **HIT, frame=old).verdict == "changed"
    assert send("type", text="50", frame=old).refusal == "skipped"
    assert send("click", x=500, y=300, frame=old).refusal == "skipped"


def test_a_press_in_place_is_not_checked_against_a_close_up_that_nobody_read():
    send = sender(Simulated(NEXT))
    send("click", **HIT, frame=send("screenshot").frame.id)
    assert send("click").refusal == "stale"


def test_nor_against_a_screenshot_that_came_with_the_last_answer():
    world = Simulated(NEXT)
    computer = gemini.Computer(world.desktop)
    computer.screenshot()
    for _ in range(2):
        computer.respond(types.FunctionCall(name="click", args={"x": 477, "y": 485}))
    assert len(world.pressed) == 1


LOOKS = [("wait", {"seconds": 0.2}), ("zoom", {"x": 0, "y": 0, "width": 700, "height": 500})]


@pytest.mark.parametrize(("look", "given"), LOOKS)
def test_coordinates_with_no_frame_are_not_read_against_a_look_in_the_same_turn(look, given):
    world = Simulated(NEXT)
    send = sender(world)
    old = send("screenshot").frame.id
    send("click", **HIT, frame=old)
    send(look, **given, **{"frame": old} if look == "zoom" else {})
    assert send("click", **HIT).refusal == "no_frame"
    assert len(world.pressed) == 1


@pytest.mark.parametrize(("look", "given"), LOOKS)
@pytest.mark.parametrize(
    ("before", "after", "refusal"), [(0, 0, None), (3, 3, None), (3, 0, "no_frame")]
)
def test_they_need_no_frame_from_a_script_or_after_time_to_read(
    look, given, before, after, refusal
):
    world = Simulated(NEXT)
    send = sender(world)
    send("screenshot")
    world.think(before)
    send(look, **given)
    world.think(after)
    assert send("click", **MISS).refusal == refusal


def test_a_harness_that_looks_in_the_middle_of_a_turn_reads_nothing_for_the_model():
    world = Simulated()
    tools = Tools(world.desktop)
    tools.call("computer_screenshot", {}, turn=1)
    tools.call("computer_mouse_click", MISS, turn=2)
    world.desktop.screenshot()
    assert tools.call("computer_keyboard_type", {"text": "x"}, turn=2).refusal == "skipped"
    assert tools.call("computer_keyboard_type", {"text": "x"}, turn=3).refusal is None


@pytest.mark.parametrize(("action", "more"), [("move", {}), ("button", {"state": "up"})])
def test_a_drag_made_by_hand_checks_where_it_goes(action, more):
    world = Simulated(NEXT)
    send = sender(world)
    old = send("screenshot").frame.id
    send("button", state="down", **MISS, frame=old)
    assert send(action, **HIT, **more, frame=old).refusal == "stale"
    assert send("button", state="up", frame="nosuch").refusal is None
    assert world.pointer == (50, 50)


def test_a_move_does_not_make_a_repeat_safe():
    world = Simulated(labelled(), effect(delay=1.5))
    shot = world.desktop.screenshot()
    world.desktop.click(*BUTTON.centre, shot)
    world.think(2)
    world.desktop.move(300, 190, shot, show="none")
    assert world.desktop.perform("click").refusal == "late_effect"


@pytest.mark.parametrize(
    ("when", "y", "late"), [(120, 16, False), (125, 16, True), (120, 120, True)]
)
def test_the_desktops_clock_is_no_late_effect(when, y, late):
    world = Simulated(lambda world, canvas: write(canvas, f"20:0{8 + (world.now > when)}", 560, y))
    assert world.desktop.click(*BUTTON.centre, world.desktop.screenshot()).verdict == "unchanged"
    world.think(when + 2 - world.now)
    assert bool(world.desktop.screenshot().late_effect) == late


def test_our_own_input_does_not_hide_anothers():
    ours, theirs = (Turnstile("one desktop", Clock()) for _ in range(2))
    for turnstile in (theirs, ours):
        turnstile.enter()
        turnstile.stamp()
        turnstile.leave(holding=False)
    assert [ours.others_acted(), ours.others_acted()] == [True, False]


@pytest.mark.skipif(sys.platform != "linux", reason="needs fork")
def test_a_forked_child_can_keep_frames_too():
    def look_often():
        desktop = Simulated().desktop
        return [desktop.screenshot() for _ in range(8)]

    look_often()
    if not (child := os.fork()):
        os._exit(len(look_often()))
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 8
