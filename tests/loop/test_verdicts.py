"""The waiting logic, on a simulated desktop with a virtual clock."""

import pytest

from tests.loop.painters import (
    BUTTON,
    DISTRACTORS,
    ants,
    click,
    clock,
    effect,
    quotes,
    slow_fade,
    spinner,
    tooltip,
    very_slow_fade,
)
from tests.rig.simulated import Simulated, fill, write
from trueaim import Refused
from trueaim.aim.geometry import Rect


@pytest.mark.parametrize(
    "painter",
    [
        effect(),
        effect(delay=0.3),
        effect((0, 170, 640, 40), (255, 251, 248)),
        slow_fade,
        very_slow_fade,
    ],
)
def test_a_faint_or_slow_effect_is_seen(painter):
    assert click(painter)[1].verdict == "changed"


@pytest.mark.parametrize("think", [0.05, 0.6, 1.4, 2.75, 9.6])
@pytest.mark.parametrize("distractor", DISTRACTORS)
def test_what_the_press_did_not_cause_is_ignored(distractor, think):
    assert click(distractor, think=think)[1].verdict == "unchanged"


@pytest.mark.parametrize("distractor", DISTRACTORS)
def test_an_effect_beside_motion_counts(distractor):
    assert click(distractor, effect((499, 54, 13, 13)))[1].verdict == "changed"


def test_a_hit_returns_once_it_settles_and_a_miss_waits_half_a_second():
    world, _ = click(effect())
    assert world.since_press() < 0.1
    world, _ = click()
    assert 0.48 <= world.since_press() <= 0.53


@pytest.mark.parametrize("painters", [[], [effect(BUTTON)]], ids=["silent", "pressed look"])
def test_a_busy_application_is_waited_for(painters):
    dialog = Rect(400, 20, 200, 140)
    world = Simulated(*painters, effect(dialog, delay=0.8))
    world.work = 0.8
    world.desktop.screenshot()
    assert dialog in world.desktop.click(*BUTTON.centre).change.areas


def test_the_hover_of_a_busy_application_is_waited_for():
    def sluggish(world, canvas):
        lit = BUTTON.holds(world.pointer) and world.now - world.moved_at > 0.07
        fill(canvas, BUTTON, 170 if lit else 230)

    world = Simulated(sluggish)
    world.cpu_meter = lambda _: lambda: min(world.clock.now() - world.moved_at, 0.08)
    assert world.desktop.click(*BUTTON.centre, world.desktop.screenshot()).verdict == "unchanged"


def test_the_last_actions_trailing_paint_is_not_credited_to_a_miss():
    world, _ = click(effect(BUTTON), effect((20, 380, 90, 12), delay=0.25))
    assert (
        world.desktop.click(100, 100, world.engine.session.frame_store.last_screenshot).verdict
        == "uncertain"
    )


def test_an_application_that_trails_is_waited_for_next_time():
    def status(world, canvas):
        hits = world.pressed[:2]
        write(canvas, str(len(hits)), 300, 200)
        write(canvas, f"Sum {sum(world.now > when + 0.45 for when in hits)}", 20, 390)

    world, _ = click(status)
    world.think(2)
    world.desktop.click(*BUTTON.centre, world.desktop.screenshot())
    assert world.desktop.click(5, 5).verdict == "unchanged"


def test_a_hover_that_shows_only_after_the_press_is_neither_effect_nor_motion():
    def sluggish(world, canvas):
        lit = BUTTON.holds(world.pointer) and world.now - world.moved_at > 0.15
        fill(canvas, BUTTON, 170 if lit else 230)

    result = click(sluggish)[1]
    assert (result.verdict, result.change.ignored) == ("unchanged", [])


def test_a_far_bubble_that_goes_with_the_pointer_is_no_effect():
    def bubble(world, canvas):
        if not BUTTON.holds(world.pointer) or world.now - world.moved_at < 0.25:
            fill(canvas, (0, 377, 220, 23), 200)

    assert click(bubble)[1].verdict == "unchanged"


def test_an_old_hover_that_goes_only_with_the_press_is_no_effect():
    def card(world, canvas):
        lit = world.pointer.y < 40 or world.now - world.moved_at < 0.06
        fill(canvas, (0, 0, 120, 40), 170 if lit else 230)

    assert click(card)[1].verdict == "unchanged"


@pytest.mark.parametrize("beneath", [[], [effect((310, 220, 9, 9), delay=2)]], ids=["idle", "acts"])
def test_a_marked_tooltip_that_a_repeat_closes_hides_no_effect_and_is_none(beneath):
    def showing():
        return len(world.pressed) == 1 and world.since_press() > 1

    tip = Rect(300, 215, 120, 22)
    world = Simulated(*beneath, lambda _, canvas: showing() and fill(canvas, tip, 60))
    world.tooltip = lambda: tip if showing() else None
    world.desktop.click(*BUTTON.centre, world.desktop.screenshot())
    world.think(3)
    assert beneath or not world.desktop.screenshot().late_effect
    world.desktop.screenshot()
    assert world.desktop.click().verdict == ("changed" if beneath else "unchanged")


def test_a_change_is_placed_on_something_that_changed():
    bars = effect((100, 300, 200, 10)), effect((100, 320, 10, 70))
    assert "at (200,305)" in click(*bars)[1].text


@pytest.mark.parametrize("drawn", [(151, 101, 302, 199), (250, 190, 100, 8)])
def test_a_selections_moving_outline_hides_nothing_inside_it(drawn):
    assert click(effect(drawn, (0, 140, 255)), ants)[1].verdict == "changed"


def test_a_tooltip_that_the_press_closes_is_no_effect():
    world = Simulated(lambda world, canvas: world.pressed or tooltip(world, canvas))
    world.desktop.screenshot()
    world.desktop.move(*BUTTON.centre)
    world.think(3)
    assert world.desktop.click().verdict == "unchanged"


@pytest.mark.parametrize("think", [1.4, 2.2, 2.75, 4.1])
def test_a_table_of_live_figures_is_motion_and_hides_no_effect_elsewhere(think):
    assert click(quotes, think=think)[1].verdict == "unchanged"
    assert click(quotes, effect((340, 260, 8, 11)), think=think)[1].verdict == "changed"


@pytest.mark.parametrize("delay", [0.02, 0.3])
def test_separate_clocks_do_not_make_a_table_of_what_lies_between_them(delay):
    def clocks(world, canvas):
        for index, (x, y) in enumerate(((20, 30), (560, 30), (20, 380), (560, 380))):
            write(canvas, str(int(world.now + index / 4) % 10), x, y)

    assert click(clocks, effect((400, 260, 8, 11), delay=delay))[1].verdict == "changed"


@pytest.mark.parametrize(("pause", "verdict"), [(99, "changed"), (0.8, "unchanged")])
def test_motion_that_the_press_ends_is_an_effect_and_a_stall_is_not(pause, verdict):
    def player(world, canvas):
        time = world.pressed[0] if 0 <= world.since_press() < pause else world.now
        fill(canvas, (420, 40, 160, 90), int(time * 60) * 7 % 200)

    assert click(player)[1].verdict == verdict


def test_a_moving_target_is_pressed_and_uncertain():
    world, result = click(spinner, at=(480, 60))
    assert (len(world.pressed), result.verdict) == (1, "uncertain")


def test_a_late_effect_stops_one_repeat():
    world, result = click(effect(delay=0.9))
    assert result.verdict == "unchanged"
    world.think(1)
    with pytest.raises(Refused, match="Late effect") as refusal:
        world.desktop.click()
    assert refusal.value.result.frame.kind == "screenshot"
    assert len(world.pressed) == 1
    world.desktop.click()
    assert len(world.pressed) == 2


def test_a_late_effect_comes_with_the_next_result_once():
    world, _ = click(effect(delay=0.9), clock)
    world.think(3)
    assert "(501,61)" in world.desktop.screenshot().text
    assert not world.desktop.screenshot().late_effect


def test_waiting_for_a_change_and_for_stillness():
    world = Simulated(clock, lambda world, canvas: 103 < world.now < 105 and spinner(world, canvas))
    world.desktop.screenshot()
    world.think(2.2)
    assert world.desktop.wait(30, "change").verdict == "changed"
    assert 103 < world.now < 104.5
    assert world.desktop.wait(30, "still").facts["still"]
    assert 105.4 < world.now < 105.7


def test_text_may_show_late_where_a_busy_application_gives_no_sign():
    sent = []

    def slow_field(world, canvas):
        if world.events:
            sent.append(world.now)
            if world.now > sent[0] + 1.2:
                write(canvas, "hello", 200, 200)

    world = Simulated(slow_field)
    world.hides_work = True
    world.desktop.screenshot()
    assert world.desktop.type("hello").verdict == "changed"
