"""The waiting logic, on a simulated desktop with a virtual clock."""

import math
import random

import cv2
import pytest

from tests.rig.simulated import Simulated, fill, write
from trueaim import Refused
from trueaim.aim.geometry import Rect

BUTTON = Rect(260, 180, 90, 28)


def effect(box=(500, 60, 3, 3), colour=0, delay=0.02):
    def paint(world, canvas):
        if world.pressed and world.now - world.pressed[0] >= delay:
            fill(canvas, box, colour)

    return paint


def slow_fade(world, canvas):
    fill(canvas, (400, 300, 200, 30), 255 - int(20 * min(1, max(0, world.since_press()) / 2)))


def very_slow_fade(world, canvas):
    fill(canvas, (400, 300, 200, 30), 255 - int(10 * max(0, world.since_press()) ** 2))


def spinner(world, canvas):
    angle = world.now * 360 % 360
    cv2.ellipse(canvas, (480, 60), (12, 12), angle, 0, 100, (40, 40, 40, 255), 3)


def clock(world, canvas):
    write(canvas, f"12:{int(world.now + 0.1) % 60:02}", 40, 380)


def caret(world, canvas):
    if world.now % 1 < 0.5:
        fill(canvas, (100, 40, 1, 16), 0)


def quotes(world, canvas):
    """A table in which one cell after another changes, in no regular order."""
    ticks = random.Random(3).choices(range(24), k=int((world.now - 99) * 6))
    for cell in range(24):
        write(canvas, f"{50 + ticks.count(cell)}", 380 + cell % 3 * 90, 220 + cell // 3 * 22)


def ball(world, canvas):
    x, y = 320 + 280 * math.sin(world.now), 330 + 30 * math.cos(3 * world.now)
    cv2.circle(canvas, (int(x), int(y)), 9, (200, 0, 0, 255), -1)


def hover_fade(world, canvas):
    share = min(1, max(0, world.now - world.moved_at) / 0.3) if BUTTON.holds(world.pointer) else 0
    fill(canvas, BUTTON, 230 - int(60 * share))


def tooltip(world, canvas):
    if BUTTON.holds(world.pointer) and world.now - world.moved_at > 0.3:
        fill(canvas, (300, 215, 120, 22), 60)


def labelled(label=lambda world: "Save", box=lambda world: BUTTON, shade=lambda world: (225, 0)):
    def paint(world, canvas):
        face, ink = shade(world)
        fill(canvas, box(world), face)
        write(canvas, label(world), box(world).x + 22, box(world).y + 19, (ink,) * 3)

    return paint


def click(*painters, think=2.2, at=BUTTON.centre):
    world = Simulated(*painters)
    world.desktop.screenshot()
    world.think(think)
    return world, world.desktop.click(*at)


DISTRACTORS = [spinner, clock, caret, ball, hover_fade, tooltip]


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
    world.effort = lambda _: lambda: min(world.clock.now() - world.moved_at, 0.08)
    assert world.desktop.click(*BUTTON.centre, world.desktop.screenshot()).verdict == "unchanged"


def test_the_last_actions_trailing_paint_is_not_credited_to_a_miss():
    world, _ = click(effect(BUTTON), effect((20, 380, 90, 12), delay=0.25))
    assert (
        world.desktop.click(100, 100, world.engine.session.album.last_screenshot).verdict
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


def test_a_tooltip_over_the_target_that_goes_with_the_pointer_does_not_refuse():
    def tip(world, canvas):
        if later(world) and not BUTTON.holds(world.pointer):
            fill(canvas, (300, 150, 120, 70), 60)

    world = Simulated(labelled(), tip)
    shot = world.desktop.screenshot()
    world.desktop.move(320, 130, shot)
    world.think(2)
    world.desktop.click(*BUTTON.centre, shot)
    assert len(world.pressed) == 1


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


def test_keys_sent_along_with_a_stale_click_are_held_back():
    world = Simulated(labelled(lambda world: "Drop" if later(world) else "Save"))
    shot = world.desktop.screenshot()
    world.think(2)
    assert world.desktop.perform("click", {"x": 300, "y": 190, "frame": shot.frame.id}).refusal
    assert world.desktop.perform("type", {"text": "escape"}).refusal == "skipped"
    assert world.desktop.perform("press", {"keys": "enter"}).refusal == "skipped"
    assert world.events == []
    world.desktop.press("Esc")
    world.think(1.1)
    world.desktop.type("meant")
    assert world.events == [("escape", True), ("escape", False), ("meant", True)]


def test_a_change_is_placed_on_something_that_changed():
    bars = effect((100, 300, 200, 10)), effect((100, 320, 10, 70))
    assert "at (200,305)" in click(*bars)[1].text


def test_a_repeat_is_exempt_only_from_frames_that_the_press_knew():
    world = Simulated(labelled(lambda world: "Drop" if later(world) else "Save"))
    older = world.desktop.screenshot()
    world.think(2)
    world.desktop.click(*BUTTON.centre, world.desktop.screenshot())
    with pytest.raises(Refused, match="Nothing was pressed"):
        world.desktop.click(*BUTTON.centre, older)


def ants(world, canvas):
    for step in range(int(world.now * 5) % 8, 300, 8):
        for y in (100, 300):
            fill(canvas, (150 + step, y, 4, 1), 0)
        for x in (150, 453):
            fill(canvas, (x, 100 + step * 2 // 3, 1, 3), 0)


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


def test_a_slider_beside_a_miss_is_a_control():
    def slider(world, canvas):
        fill(canvas, (200, 198, 200, 4), 150)
        cv2.circle(canvas, (260, 200), 9, (200, 90, 0, 255), -1, cv2.LINE_AA)
        write(canvas, "45%", 420, 205)

    near = click(slider, at=(385, 220))[1].nearby[0]
    assert (near.label, near.area.width) == ("control", 200)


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


def test_deliberate_repeats_go_through_without_merging():
    world = Simulated(labelled(lambda world: str(len(world.pressed))))
    shot = world.desktop.screenshot()
    assert [world.desktop.click(*BUTTON.centre, shot).verdict for _ in range(3)] == ["changed"] * 3
    assert min(b - a for a, b in zip(world.pressed, world.pressed[1:], strict=False)) > 0.5


def later(world):
    return world.now > 101


@pytest.mark.parametrize(
    "painters",
    [
        [labelled(lambda world: "Drop" if later(world) else "Save")],
        [labelled(lambda world: "No. 7" if later(world) else "No. 1")],
        [labelled(box=lambda world: BUTTON.shift(0, 30 * later(world)))],
        [lambda world, canvas: later(world) or fill(canvas, BUTTON.grow(80), (0, 220, 255))],
        [
            labelled(),
            lambda world, canvas: later(world) and fill(canvas, (200, 120, 300, 200), 240),
        ],
    ],
)
def test_a_stale_target_is_not_pressed(painters):
    with pytest.raises(Refused, match="Nothing was pressed") as refusal:
        click(*painters)
    assert refusal.value.result.frame.kind == "screenshot"


@pytest.mark.parametrize(
    "painters",
    [
        [labelled(shade=lambda world: (225, 0) if later(world) else (240, 170))],
        [labelled(shade=lambda world: (60, 255) if BUTTON.holds(world.pointer) else (225, 0))],
        [lambda world, canvas: later(world) and fill(canvas, BUTTON.grow(2), 30), labelled()],
        [labelled(), lambda world, canvas: write(canvas, str(later(world)), 360, 199)],
        [
            lambda world, canvas: later(world) or fill(canvas, (20, 180, 600, 28), 200),
            lambda world, canvas: write(canvas, "A row that was selected", 30, 199),
        ],
    ],
)
def test_restyling_and_changes_elsewhere_do_not_refuse(painters):
    assert len(click(*painters)[0].pressed) == 1


def rows(buttons):
    def paint(world, canvas):
        for index in range(-3, 4):
            write(canvas, f"Order {1040 + index + later(world)}", 20, 199 + 34 * index)
            if index in buttons:
                labelled(box=lambda _, index=index: BUTTON.shift(0, 34 * index))(world, canvas)

    return paint


def test_a_row_that_shifted_under_identical_buttons_is_refused():
    with pytest.raises(Refused, match="row has moved"):
        click(rows(range(-3, 4)))


def test_a_list_that_scrolled_beside_a_lone_button_does_not_refuse():
    assert len(click(rows([0]))[0].pressed) == 1


def test_a_near_miss_names_the_control_in_the_returned_frame():
    _, result = click(labelled(), at=(BUTTON.x - 9, 195))
    near = result.nearby[0]
    assert (near.distance, near.direction) == (9, "right")
    assert BUTTON.holds(result.frame.to_screen(near.x, near.y))


def test_a_drag_that_takes_hold_of_nothing_names_what_is_near_its_start():
    world = Simulated(labelled())
    shot = world.desktop.screenshot()
    text = world.desktop.drag(BUTTON.x - 9, 195, 40, 360).text
    assert (
        f"Nearest to its start: 90x28 control 9 px right, at (305,194) of {shot.frame.id}" in text
    )


def test_a_far_miss_points_back_to_the_whole_screen():
    assert "whole screen" in click(labelled(), at=(60, 60))[1].text


def test_waiting_for_a_change_and_for_stillness():
    world = Simulated(clock, lambda world, canvas: 103 < world.now < 105 and spinner(world, canvas))
    world.desktop.screenshot()
    world.think(2.2)
    assert world.desktop.wait(30, "change").verdict == "changed"
    assert 103 < world.now < 104.5
    assert world.desktop.wait(30, "still").facts["still"]
    assert 105.4 < world.now < 105.7
