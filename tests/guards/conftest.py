import pytest

from tests.guards.rig import CHAT, Host


@pytest.fixture
def host(desk):
    desk.run("xdotool", "mousemove", "1800", "1000")
    with Host(desk.env) as host:
        yield host


@pytest.fixture
def chat(desk, browser):
    desk.run("xdotool", "mousemove", "1800", "1000")
    browser.show(CHAT)
    return browser
