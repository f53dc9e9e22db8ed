"""Screenshots and clicks over MCP stdio, for every server alike, through two clients.

The whole screen is repainted before each timed screenshot. The peers' telemetry is off. Run this
with no ImageMagick installed, which would slow cua-driver 2 to 16 times. The goal, on coloured text
with the bare client, is 4 times the faster peer at 1080p and 12 times at 4K.
"""

import asyncio
import base64
import io
import json
import logging
import os
import subprocess
import sys
import tempfile
from contextlib import asynccontextmanager, suppress
from itertools import takewhile
from pathlib import Path

from mcp import Client, StdioServerParameters
from mcp.client.stdio import stdio_client
from PIL import Image

from benchmarks.speed.scenes import BUTTONS, SCENES, repaint
from benchmarks.speed.timing import Times, row, table
from tests.rig.browser import Browser
from tests.rig.desk import Desk
from tests.rig.mcp import COMMAND, RawServer

TOOLS = Path(__file__).parents[2] / ".tools"
NO_TELEMETRY = {"CUA_DRIVER_RS_TELEMETRY_ENABLED": "false", "CUA_DRIVER_RS_UPDATE_CHECK": "false"}


def install(name, *packages):
    """Gives a peer an environment of its own, and returns its bin folder."""
    folder = TOOLS / name
    if not (folder / "done").exists():
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        subprocess.run([folder / "bin/pip", "install", "-q", *packages], check=True)
        (folder / "done").touch()
    return folder / "bin"


class Trueaim:
    name = "trueaim"

    def command(self):
        return COMMAND

    async def look(self, call):
        result = await call("computer_screenshot", {})
        self.frame = result["_meta"]["trueaim"]["frames"][0]
        return result

    async def click_and_see(self, call, x, y):
        scale = self.frame["width"] / self.frame["region"][2]
        aim = {"x": int(x * scale), "y": int(y * scale), "frame": self.frame["id"]}
        result = await call("computer_mouse_click", aim)
        if result["_meta"]["trueaim"].get("verdict") != "changed":
            print(result["content"][0]["text"], file=sys.stderr)
        return result


class ComputerControl:
    name = "computer-control-mcp"

    def command(self):
        return [str(install(self.name, f"{self.name}==0.3.14") / self.name)]

    async def look(self, call):
        return await call("take_screenshot", {})

    async def click_and_see(self, call, x, y):
        await call("click_screen", {"x": x, "y": y})
        return await self.look(call)


class CuaDriver:
    name = "cua-driver"

    def command(self):
        return [str(install(self.name, f"{self.name}==0.37.0") / self.name), "mcp"]

    async def look(self, call):
        return await call("get_desktop_state", {})

    async def click_and_see(self, call, x, y):
        await call("click", {"x": x, "y": y, "scope": "desktop"})
        return await self.look(call)


class Replies(RawServer):
    def read(self):
        for line in self.process.stdout:
            with suppress(ValueError):
                if "id" in (message := json.loads(line)):
                    return message
        raise EOFError("the server has ended")


@asynccontextmanager
async def bare(command, env, log):
    """Writes a line, and parses lines until the reply."""

    async def call(name, arguments):
        server.send("tools/call", 1, name=name, arguments=arguments)
        return server.read()["result"]

    with Replies(env, command=command, log=log) as server:
        yield call


@asynccontextmanager
async def official(command, env, log):
    async def call(name, arguments):
        return (await server.call_tool(name, arguments)).model_dump(by_alias=True)

    launch = StdioServerParameters(command=command[0], args=command[1:], env=env)
    async with Client(stdio_client(launch, log), mode="legacy") as server:
        await server.list_tools()
        yield call


def _rounds(times, runs):
    """A slow server gets fewer, but at least four."""
    return takewhile(lambda run: run < 4 or sum(times) < 1000, range(runs))


async def screenshots(tool, call, browser, runs):
    times = Times()
    for _ in _rounds(times, runs):
        repaint(browser)
        with times.one():
            shot = await tool.look(call)
    [image] = (block["data"] for block in shot["content"] if block["type"] == "image")
    return times, base64.b64decode(image)


async def clicks(tool, call, browser, runs):
    times = Times()
    for run in _rounds(times, runs):
        await tool.look(call)
        with times.one():
            await tool.click_and_see(call, *BUTTONS[run % 2])
    browser.painted()
    assert len(browser.events("click")) == len(times), f"{tool.name} lost a click"
    return times, None


# cua-driver's clicks leave an animation on the screen, so they come last.
TRIALS = {
    "Screenshot, bare client": (bare, screenshots),
    "Screenshot, official client": (official, screenshots),
    "Click and see": (official, clicks),
}


async def measure(tool, client, trial, browser, env, runs):
    """Each trial has a new server, to which the last one's repaints do not look like a video."""
    figures = {}
    with open(os.devnull, "w") as log:  # noqa: PTH123
        async with client(tool.command(), env, log) as call:
            for scene, page in SCENES.items():
                browser.show(page())
                await tool.look(call)
                figures[scene] = await trial(tool, call, browser, runs)
    return figures


def compare(screens, runs, alone):
    # One peer prints warnings into its protocol stream, and the client logs each at length.
    logging.getLogger("mcp").setLevel(logging.CRITICAL)
    tools = [Trueaim()] if alone else [Trueaim(), ComputerControl(), CuaDriver()]
    table("Screen", "Scene", "Server", *TRIALS, "Image", "Ahead by")
    for size in screens:
        with Desk(*size) as desk, Browser(desk) as browser, tempfile.TemporaryDirectory() as home:
            Path(home, ".Xauthority").touch()
            env = desk.env | NO_TELEMETRY | {"HOME": home, "PATH": os.defpath}
            figures = [
                [asyncio.run(measure(tool, *how, browser, env, runs)) for how in TRIALS.values()]
                for tool in tools
            ]
        for scene in SCENES:
            times = [[trial[scene][0] for trial in trials] for trials in figures]
            leads = (
                min(peer.median for peer in peers) / ours.median
                for ours, *peers in zip(*times, strict=True)
                if peers
            )
            for tool, cells, (raw, *_) in zip(tools, times, figures, strict=True):
                width, height = Image.open(io.BytesIO(image := raw[scene][1])).size
                ahead = ", ".join(f"{lead:.1f}x" for lead in leads)
                picture = f"{width}x{height}, {len(image) // 1000} kB"
                row("{}x{}".format(*size), scene, tool.name, *cells, picture, ahead)
