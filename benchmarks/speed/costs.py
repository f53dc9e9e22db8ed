"""What else a user waits or pays for: launch, misses, typing, idling, memory and large screens."""

import asyncio
import random
import string
import sys
import time
from contextlib import AsyncExitStack

import psutil
from mcp import Client, StdioServerParameters

from benchmarks.speed.scenes import BUTTONS, VIDEO, application, dense_text, repaint
from benchmarks.speed.timing import Times, row, table
from tests.rig.browser import Browser
from tests.rig.desk import Desk
from tests.rig.mcp import COMMAND, RawServer

BARE_SERVER = """
from mcp.server.mcpserver import MCPServer
server = MCPServer("bare")
server.tool(name="one")(lambda: "")
server.run()
"""
ALPHABETS = [string.ascii_letters, "éàüçñßø€", "абвгдежзийклмнопрстуфхцчшщыэюя", "😀🎉👍🚀"]
ALPHABETS.append("".join(map(chr, range(0x4E00, 0x6000))))


def launch(screens, runs, alone):
    async def once(command, times):
        server = StdioServerParameters(command=command[0], args=command[1:])
        async with AsyncExitStack() as stack:
            with times.one():
                client = await stack.enter_async_context(Client(server))
                await client.list_tools()

    ours, bare = Times(), Times()
    for _ in range(runs // 2):
        asyncio.run(once(COMMAND, ours))
        asyncio.run(once([sys.executable, "-c", BARE_SERVER], bare))
    table("Launch to tool list", "Bare server", "Ratio")
    row(ours, bare, f"{ours.median / bare.median:.2f}")


def _aim(shot, x, y):
    frame = shot["_meta"]["trueaim"]["frames"][0]
    scale = frame["width"] / frame["region"][2]
    return {"x": int(x * scale), "y": int(y * scale), "frame": frame["id"]}


def _verdict(result):
    return result["_meta"]["trueaim"].get("verdict")


def waits(screens, runs, alone):
    table("Screen", "A miss", "500 ASCII characters", "500 of mixed scripts")
    rng = random.Random(3)
    for size in screens:
        with Desk(*size) as desk, Browser(desk) as browser, RawServer(desk.env) as server:
            browser.show("<style>*{user-select:none}</style>" + dense_text())
            misses = Times()
            for run in range(runs // 2):
                shot = server.call("screenshot")
                with misses.one():
                    result = server.call("mouse_click", **_aim(shot, 900 + 40 * (run % 2), 600))
                assert _verdict(result) == "unchanged"
            browser.show("<textarea id=field autofocus cols=150 rows=20></textarea>")
            server.call("mouse_move", **_aim(server.call("screenshot"), 900, 600))
            typing = Times(), Times()
            for _ in range(runs // 2):
                plain = rng.choices(string.printable[:95], k=500)
                mixed = [rng.choice(rng.choice(ALPHABETS)) for _ in range(500)]
                for text, times in zip(map("".join, (plain, mixed)), typing, strict=True):
                    browser.js("field.value = ''")
                    browser.painted()
                    with times.one():
                        server.call("keyboard_type", text=text)
                    assert browser.js("field.value") == text
            row("{}x{}".format(*size), misses, *typing)


def _family(server):
    parent = psutil.Process(server.process.pid)
    return [parent, *parent.children(recursive=True)]


def _core_share(server, seconds=10):
    def spent():
        return sum(sum(process.cpu_times()[:2]) for process in _family(server))

    server.call("screenshot")
    before = spent()
    time.sleep(seconds)
    return f"{100 * (spent() - before) / seconds:.1f}%"


def footprint(screens, runs, alone):
    table("Screen", "Idle, still", "Idle, video", "MB after 250, 500, 750 and 1,000 calls", "Peak")
    for size in screens:
        with Desk(*size) as desk, Browser(desk) as browser, RawServer(desk.env) as server:
            browser.show(application())
            megabytes = []
            for cycle in range(200):
                repaint(browser)
                shot = server.call("screenshot")
                server.call("zoom", width=100, height=60, **_aim(shot, 300, 300))
                server.call("mouse_click", **_aim(shot, *BUTTONS[cycle % 2]))
                server.call("screenshot")
                server.call("mouse_move", **_aim(shot, 900, 600))
                megabytes.append(sum(p.memory_info().rss for p in _family(server)) // 10**6)
            still = _core_share(server)
            browser.show(VIDEO)
            marks = ", ".join(map(str, megabytes[49::50]))
            row("{}x{}".format(*size), still, _core_share(server), marks, max(megabytes))


def scaling(screens, runs, alone):
    table("Monitors", "Megapixels", "Screenshot", "Click")
    for count, width, height in [
        (1, 1366, 768),
        (1, 1920, 1080),
        (1, 2560, 1440),
        (1, 3840, 2160),
        (3, 3840, 2160),
    ]:
        with Desk(count * width, height, manager=False) as desk:
            browser = Browser(desk, window=(0, 0, desk.width + 1, height + 1))
            desk.split(*((index * width, 0, width, height) for index in range(count)))
            with browser, RawServer(desk.env) as server:
                browser.show(application())
                server.call("screenshot")
                looks, clicks = Times(), Times()
                for run in range(runs):
                    repaint(browser)
                    with looks.one():
                        shot = server.call("screenshot")
                    with clicks.one():
                        result = server.call("mouse_click", **_aim(shot, *BUTTONS[run % 2]))
                    assert _verdict(result) == "changed"
        row(f"{count} of {width}x{height}", f"{count * width * height / 1e6:.1f}", looks, clicks)
