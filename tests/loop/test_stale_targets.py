"""Stale targets, on a simulated desktop with a virtual clock."""

import pytest

from tests.loop.painters import BUTTON, click, labelled, later, rows
from tests.rig.simulated import Simulated, fill, write
from trueaim import Refused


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


def test_a_repeat_from_an_older_frame_is_checked_against_that_frame():
    world = Simulated(labelled(lambda world: "Drop" if later(world) else "Save"))
    older = world.desktop.screenshot()
    world.think(2)
    world.desktop.click(*BUTTON.centre, world.desktop.screenshot())
    with pytest.raises(Refused, match="Nothing was pressed"):
        world.desktop.click(*BUTTON.centre, older)


def test_deliberate_repeats_go_through_without_merging():
    world = Simulated(
        labelled(), lambda world, canvas: write(canvas, str(len(world.pressed)), 370, 199)
    )
    shot = world.desktop.screenshot()
    assert [world.desktop.click(*BUTTON.centre, shot).verdict for _ in range(3)] == ["changed"] * 3
    assert min(b - a for a, b in zip(world.pressed, world.pressed[1:], strict=False)) > 0.5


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
        [labelled(), lambda world, canvas: write(canvas, str(later(world)), 360, 299)],
        [
            lambda world, canvas: later(world) or fill(canvas, (20, 180, 600, 28), 200),
            lambda world, canvas: write(canvas, "A row that was selected", 30, 199),
        ],
    ],
)
def test_restyling_and_changes_elsewhere_do_not_refuse(painters):
    assert len(click(*painters)[0].pressed) == 1


def test_a_row_that_shifted_under_identical_buttons_is_refused():
    with pytest.raises(Refused, match=r"beside or above it has changed.* at \(305,160\)"):
        click(rows(range(-3, 4)))


def test_a_row_that_shifted_beside_a_lone_button_is_refused():
    with pytest.raises(Refused, match="beside or above"):
        click(rows([0]))
