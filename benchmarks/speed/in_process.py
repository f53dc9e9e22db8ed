"""The Python API beside the bare minimum, and beside pyautogui with Pillow."""

import shutil

import cv2
import mss
import numpy as np
from isal import isal_zlib

import trueaim
from benchmarks.speed.peers import install
from benchmarks.speed.scenes import SCENES, repaint
from benchmarks.speed.timing import Times, row, table
from tests.rig.browser import Browser
from tests.rig.desk import PIPES, Desk

PYAUTOGUI = """
import io, sys, time, pyautogui
for _ in sys.stdin:
    began = time.perf_counter()
    pyautogui.screenshot().save(io.BytesIO(), "PNG")
    print("took", 1000 * (time.perf_counter() - began), flush=True)
"""


def bare(grabber):
    shot = grabber.grab(grabber.monitors[0])
    pixels = np.frombuffer(shot.raw, np.uint8).reshape(shot.height, shot.width, 4)
    small = cv2.resize(pixels, (1280, 720), interpolation=cv2.INTER_AREA)
    return isal_zlib.compress(cv2.cvtColor(small, cv2.COLOR_BGRA2RGB).data, 1)


def pyautogui_times(desk, browser, runs):
    assert shutil.which("scrot"), "pyautogui takes its screenshots with Debian's scrot. Install it."
    python = install("pyautogui", "pyautogui", "pillow") / "python"
    env = desk.env | {"XDG_SESSION_TYPE": "x11", "XAUTHORITY": "/dev/null"}
    child, times = desk.spawn(python, "-c", PYAUTOGUI, env=env, **PIPES), Times()
    for _ in range(runs):
        repaint(browser)
        print(file=child.stdin, flush=True)
        times.append(next(float(line.split()[1]) for line in child.stdout if "took" in line))
    desk.stop(child)
    return times


def compare(screens, runs, alone):
    table("Screen", "Scene", "trueaim", "Bare", "Ratio", "Zoom", "pyautogui")
    for size in screens:
        with (
            Desk(*size) as desk,
            Browser(desk) as browser,
            trueaim.connect(desk.name) as desktop,
            mss.MSS(display=desk.name) as grabber,
        ):
            for scene, page in SCENES.items():
                browser.show(page())
                shot, ours, least, zooms = desktop.screenshot(), Times(), Times(), Times()
                for _ in range(runs):
                    repaint(browser)
                    with ours.one():
                        shot = desktop.screenshot()
                        assert shot.frame.data
                    repaint(browser)
                    with least.one():
                        bare(grabber)
                    with zooms.one():
                        # The largest region that still reaches 4x, and so the largest image.
                        desktop.zoom(99, 99, 318 * shot.frame.scale, 178 * shot.frame.scale, shot)
                plain = "" if alone else pyautogui_times(desk, browser, max(3, runs // 4))
                ratio = f"{ours.median / least.median:.2f}"
                row("{}x{}".format(*size), scene, ours, least, ratio, zooms, plain)
