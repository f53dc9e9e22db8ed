from types import SimpleNamespace

import pytest

from trueaim.system.presence import Touches


@pytest.fixture
def world():
    world = SimpleNamespace(now=10.0, down=set())
    world.touches = Touches(world.down.__contains__, lambda: world.now)
    return world


def test_a_held_button_is_a_touch_until_it_is_let_go(world):
    world.down.add("button")
    world.touches.press("button")
    world.now = 20.0
    assert world.touches.last() == 20.0
    world.touches.release("button")
    world.now = 30.0
    assert world.touches.last() == 20.0


def test_a_release_that_was_never_heard_does_not_block_for_ever(world):
    world.touches.press("meta")
    world.now = 20.0
    assert world.touches.last() == 10.0


def test_the_end_of_the_keypress_that_launched_us_is_no_touch(world):
    world.touches.release("enter")
    assert world.touches.last() is None
