import shlex
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from trueaim import Refused, connect
from trueaim.protocol.actions import parse
from trueaim.remote.pipe import last_words
from trueaim.remote.routes import parse_target
from trueaim.targets import check_options


@pytest.mark.parametrize(
    ("target", "destination"),
    [
        ("ssh://Lab", ("--", "Lab")),
        ("ssh://ann@lab.example:2222/", ("-p", "2222", "--", "ann@lab.example")),
        ("ssh://ann@[::1]:22?display=:0", ("-p", "22", "--", "ann@::1")),
        ("ssh://[::1]", ("--", "::1")),
        ("ssh://ann%40corp@lab", ("--", "ann@corp@lab")),
    ],
)
def test_a_target_becomes_ssh_arguments(target, destination):
    assert parse_target(target).destination == destination


def test_the_query_becomes_the_far_environment():
    assert parse_target("ssh://a?display=wayland-1").environment == {"WAYLAND_DISPLAY": "wayland-1"}
    x11 = parse_target("ssh://a?display=%3A1&xauthority=/run/x").environment
    assert (x11["DISPLAY"], x11["XAUTHORITY"]) == (":1", "/run/x")


@pytest.mark.parametrize(
    "rest",
    [
        *("-v", "-v@lab", "lab two", "lab;ls", "lab:port", "lab:0", "lab:70000", "lab/path", "@"),
        *("lab?display=0", "lab?display", "lab?screen=:0", "lab#x", "[::1", "ann:hunter2@lab"),
    ],
)
def test_a_bad_target_is_refused_without_being_quoted(rest):
    with pytest.raises(Refused) as caught:
        check_options({"target": f"ssh://{rest}"})
    assert caught.value.reason == "bad_input"
    assert "hunter2" not in str(caught.value)


def test_an_empty_target_is_not_the_local_desktop():
    with pytest.raises(Refused, match="target: use local"):
        connect("")


@given(st.text("ab-@:/?=&%[]20 ;$'\n", max_size=14))
def test_any_target_is_refused_or_names_one_plain_word(rest):
    with suppress(Refused):
        *_, dashes, name = parse_target(f"ssh://{rest}").destination
        assert dashes == "--"
        assert not name.startswith("-")
        assert shlex.quote(name) == name


@given(st.text(st.characters(categories=["L", "N", "P", "S"]), min_size=1, max_size=1))
def test_checked_arguments_mean_the_same_when_checked_again_on_the_far_side(key):
    try:
        near = parse("press", {"keys": ["ctrl", key]})
    except Refused:
        return
    assert parse("press", near.model_dump(mode="json", exclude_unset=True)) == near


def test_another_programs_output_is_made_short_and_printable():
    assert last_words(b"one\ntwo\r\n\x1b[2Jthree\xff\nfour\n") == "two [2Jthree\ufffd four"
    assert len(last_words(b"x" * 10_000)) == 400
