import tempfile
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.trace import made
from trueaim.errors import Unavailable
from trueaim.loop.actions import ACTIONS
from trueaim.loop.engine import Engine
from trueaim.loop.messages import Request
from trueaim.trace.recorder import Recorder

SECRET = "hunter2"


def no_desktop():
    raise Unavailable("There is no desktop.")


def through_the_loop(action, arguments):
    with tempfile.TemporaryDirectory() as folder:
        with closing(Engine(no_desktop, observer=Recorder(folder))) as engine:
            engine.perform(Request(action=action, arguments=arguments))
        return made.lines(Path(folder))[1]


def recorded(directory, step):
    Recorder(directory).record(step)
    return made.lines(directory)[1]


def test_typed_text_is_a_length():
    assert through_the_loop("type", {"text": "pässword"})["arguments"] == {"text": {"length": 8}}


@pytest.mark.parametrize(
    "keys", ["a", "shift+a", "7", "+", "shift++", "space", "é", "altgr+q", "alt+e", "ctrl+altgr+q"]
)
def test_a_key_that_types_is_a_length(keys):
    assert through_the_loop("press", {"keys": keys})["arguments"] == {"keys": {"length": 1}}
    held = through_the_loop("key", {"keys": keys, "state": "down"})
    assert held["arguments"] == {"keys": {"length": 1}, "state": "down"}


@pytest.mark.parametrize("keys", ["enter", "ctrl+a", "meta+shift+t", "shift+tab", "ctrl++", "f5"])
def test_a_shortcut_is_kept(keys):
    assert through_the_loop("press", {"keys": keys})["arguments"] == {"keys": keys}


def test_held_characters_are_not_named(tmp_path):
    step = made.step("screenshot", text="Still held: left button, shift, q, ,, space, ..")
    assert recorded(tmp_path, step)["text"] == "Still held: left button, shift, •, •, •, •."


def test_a_refused_call_keeps_only_its_coordinates():
    line = through_the_loop("click", {"x": 0.5, "y": 0.25, "count": 4821, "target": SECRET})
    assert line["arguments"] == {
        "x": 0.5,
        "y": 0.25,
        "count": {"length": 1},
        "target": {"length": 7},
    }


def test_facts_keep_numbers_only(tmp_path):
    facts = {"typed": 3, "black": True, "text": SECRET, "elements": [{"name": SECRET}]}
    line = recorded(tmp_path, made.step("screenshot", facts=facts))
    assert line["facts"] == {
        "typed": 3,
        "black": True,
        "text": {"length": 7},
        "elements": {"length": 1},
    }


secrets = st.builds("{}{}{}".format, st.text(max_size=3), st.just(SECRET), st.text(max_size=50))
values = st.recursive(
    secrets | st.none() | st.floats() | st.integers() | st.just("\ud800"),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(secrets, inner, max_size=2),
    max_leaves=3,
)
fields = sorted({name for action in ACTIONS.values() for name in action.model_fields})


@settings(max_examples=300)
@given(
    st.sampled_from(sorted(ACTIONS)) | secrets,
    st.dictionaries(st.sampled_from(fields) | secrets, values, max_size=3),
)
def test_any_call_is_recorded_and_none_leaks(action, arguments):
    line = through_the_loop(action, arguments)
    if line["refusal"] != "bad_input":
        # An accepted call keeps these two: they describe an aim, and are entered nowhere.
        line["arguments"] |= {"target": None, "frame": None}
    assert SECRET not in str(line)
