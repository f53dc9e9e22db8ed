"""Near misses, on a simulated desktop with a virtual clock."""

import cv2

from tests.loop.painters import BUTTON, click, labelled
from tests.rig.simulated import Simulated, fill, write


def test_a_slider_beside_a_miss_is_a_control():
    def slider(world, canvas):
        fill(canvas, (200, 198, 200, 4), 150)
        cv2.circle(canvas, (260, 200), 9, (200, 90, 0, 255), -1, cv2.LINE_AA)
        write(canvas, "45%", 420, 205)

    near = click(slider, at=(385, 220))[1].nearby[0]
    assert (near.label, near.area.width) == ("control", 200)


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
