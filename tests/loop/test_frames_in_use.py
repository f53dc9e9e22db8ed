import threading

import pytest

from tests.rig.simulated import Simulated
from trueaim import Refused, Result, View
from trueaim.loop import frame_store


@pytest.fixture
def world():
    return Simulated()


def refusal(call, *arguments, **keywords):
    with pytest.raises(Refused) as caught:
        call(*arguments, **keywords)
    return str(caught.value)


def test_nothing_is_aimed_without_a_frame(world):
    assert "Take a screenshot" in refusal(world.desktop.click, 5, 5)


def test_a_point_off_the_frame_is_refused_and_an_earlier_fit_is_named(world):
    shot = world.desktop.screenshot()
    world.desktop.zoom(10, 10, 40, 40)
    assert shot.frame.id in refusal(world.desktop.click, 500, 300)
    assert "outside" in refusal(world.desktop.drag, 5, 5, 640, 5, shot)
    assert (world.events, world.pointer) == ([], (5, 5))


def test_frames_from_another_run_and_expired_ones_are_refused(world, monkeypatch):
    monkeypatch.setattr(frame_store, "MOST_FRAMES", 3)
    first, *_ = (world.desktop.screenshot() for _ in range(4))
    assert "expired" in refusal(world.desktop.click, 5, 5, first)
    assert "another run" in refusal(world.desktop.click, 5, 5, Simulated().desktop.screenshot())


def test_a_weak_zoom_is_flagged_with_a_size_that_reaches_3x(world):
    shot = world.desktop.screenshot()
    world.desktop.view = View(max_edge=800)
    width, height = (
        world.desktop.zoom(0, 0, 600, 300).text.split("at most ")[1].split()[0].split("x")
    )
    assert world.desktop.zoom(0, 0, int(width), int(height), shot).frame.scale == 3


def test_an_anchored_view_keeps_the_screenshots_coordinates(world):
    world.desktop.view = View(anchored=True)
    world.desktop.screenshot()
    world.desktop.zoom(10, 10, 40, 40)
    assert world.desktop.click(500, 300).aim.screen == (500, 300)


@pytest.mark.parametrize(
    ("show", "kinds"),
    [("auto", ["close-up"]), ("screen", ["screenshot"]), ("close-up", ["close-up"]), ("none", [])],
)
def test_show_chooses_the_images(world, show, kinds):
    world.desktop.screenshot()
    assert [frame.kind for frame in world.desktop.click(50, 50, show=show).frames] == kinds


def test_a_press_in_place_is_refused_if_someone_moved_the_pointer(world):
    world.desktop.screenshot()
    world.desktop.move(50, 50)
    world.pointer = world.pointer._replace(x=90)
    assert "has moved" in refusal(world.desktop.click)
    assert not world.events


def test_a_pointer_that_does_not_arrive_is_not_pressed(world):
    world.desktop.screenshot()
    world.move = lambda to: None
    assert "from the aim" in refusal(world.desktop.click, 50, 50)
    assert not world.events


def test_cancelling_a_hold_releases_its_keys(world):
    cancel = threading.Event()
    world.painters.append(lambda world, _: world.since_press() > 2 and cancel.set())
    result = world.desktop.perform("press", {"keys": "ctrl+a", "hold_seconds": 300}, cancel=cancel)
    assert result.refusal == "cancelled"
    assert world.events == [("ctrl", True), ("a", True), ("a", False), ("ctrl", False)]


def test_a_result_survives_json(world):
    world.desktop.screenshot()
    result = world.desktop.click(50, 50)
    assert Result.model_validate_json(result.model_dump_json()) == result
