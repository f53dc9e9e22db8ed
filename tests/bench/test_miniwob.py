import os
import signal

import pytest

from tests.rig.browser import Browser
from trueaim.errors import Unavailable

GRID = """
import re
import cv2, numpy as np
from trueaim.bench.sight import picture

def agent(task, desktop):
    x, y = map(int, re.findall(r"-?\\d", task.instruction))
    desktop.screenshot()
    red, _, blue = np.asarray(picture(desktop.zoom(0, 0, 120, 150).frame)).transpose(2, 0, 1)
    dots = cv2.connectedComponentsWithStats(((blue > 200) & (red < 50)).view(np.uint8))[3][1:]
    assert len(dots) == 25
    columns, rows = np.sort(dots, axis=0)[2::5].T
    desktop.click(columns[(x + 2 + SLIP) % 5], rows[2 - y])
"""


def test_miniwob_scores_real_presses_in_chromium(bench, own_agent):
    def run(slip):
        agent = own_agent(GRID.replace("SLIP", slip), f"slip{slip}")
        figures = bench(slip, agent=agent, scenes="miniwob", cases=1, modes="zoom").mode("zoom")
        return figures["hits"], figures["wrong_presses"], figures["errors"]

    assert run("0") == (1, 0, 0)
    assert run("1") == (0, 1, 0)


def test_a_browser_that_has_died_is_named(desk):
    with Browser(desk) as browser:
        os.killpg(browser.process.pid, signal.SIGKILL)
        browser.process.wait()
        with pytest.raises(Unavailable, match="Chromium has exited"):
            browser.js("1")
