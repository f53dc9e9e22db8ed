"""Screenshots and clicks over MCP stdio, through the official client, for every server alike."""

import asyncio
import io
import logging
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from mcp import Client, StdioServerParameters
from mcp.client.stdio import stdio_client
from PIL import Image

from benchmarks.speed.scenes import BUTTONS, SCENES, repaint
from benchmarks.speed.timing import Times, row, table
from tests.rig.browser import Browser
from tests.rig.desk import Desk
from tests.rig.mcp import COMMAND, last_image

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

    async def look(self, server):
        result = await server.call_tool("computer_screenshot", {})
        self.frame = result.meta["trueaim"]["frames"][0]
        return result

    async def click_and_see(self, server, x, y):
        scale = self.frame["width"] / self.frame["region"][2]
        aim = {"x": int(x * scale), "y": int(y * scale), "frame": self.frame["id"]}
        result = await server.call_tool("computer_mouse_click", aim)
        assert result.meta["trueaim"].get("verdict") == "changed", result.content[0].text
        return result


class ComputerControl:
    name = "computer-control-mcp"

    def command(self):
        return [str(install(self.name, f"{self.name}==0.3.14") / self.name)]

    async def look(self, server):
        return await server.call_tool("take_screenshot", {})

    async def click_and_see(self, server, x, y):
        await server.call_tool("click_screen", {"x": x, "y": y})
        return await self.look(server)


class CuaDriver:
    name = "cua-driver"

    def command(self):
        return [str(install(self.name, f"{self.name}==0.37.0") / self.name), "mcp"]

    async def look(self, server):
        return await server.call_tool("get_desktop_state", {})

    async def click_and_see(self, server, x, y):
        await server.call_tool("click", {"x": x, "y": y, "scope": "desktop"})
        return await self.look(server)


async def measure(tool, browser, env, runs):
    command, *arguments = tool.command()
    launch = StdioServerParameters(command=command, args=arguments, env=env)
    figures = {}
    with open(os.devnull, "w") as log:  # noqa: PTH123
        async with Client(stdio_client(launch, log), mode="legacy") as server:
            await server.list_tools()
            for scene, page in SCENES.items():
                browser.show(page())
                await tool.look(server)
                looks, clicks = Times(), Times()
                for run in range(runs):
                    repaint(browser)
                    with looks.one():
                        shot = await tool.look(server)
                    with clicks.one():
                        await tool.click_and_see(server, *BUTTONS[run % 2])
                browser.painted()
                assert len(browser.events("click")) == runs, f"{tool.name} lost a click"
                figures[scene] = looks, clicks, last_image(shot)
    return figures


def compare(screens, runs, alone):
    # One peer prints warnings into its protocol stream, and the client logs each at length.
    logging.getLogger("mcp").setLevel(logging.CRITICAL)
    # cua-driver goes last because it leaves an animation on the screen.
    tools = [Trueaim()] if alone else [Trueaim(), ComputerControl(), CuaDriver()]
    table("Screen", "Scene", "Server", "Screenshot", "Click and see", "Image", "Ahead by")
    for size in screens:
        with Desk(*size) as desk, Browser(desk) as browser, tempfile.TemporaryDirectory() as home:
            Path(home, ".Xauthority").touch()
            env = desk.env | NO_TELEMETRY | {"HOME": home}
            ours, *peers = [asyncio.run(measure(tool, browser, env, runs)) for tool in tools]
        for scene in SCENES:
            leads = (
                min(peer[scene][which].median for peer in peers) / ours[scene][which].median
                for which in ((0, 1) if peers else ())
            )
            for tool, figures in zip(tools, [ours, *peers], strict=True):
                looks, clicks, image = figures[scene]
                width, height = Image.open(io.BytesIO(image)).size
                ahead = ", ".join(f"{lead:.1f}x" for lead in leads)
                picture = f"{width}x{height}, {len(image) // 1000} kB"
                row("{}x{}".format(*size), scene, tool.name, looks, clicks, picture, ahead)
