"""The two recipes, and the check that docs/back-ends.md shows, run as they are written."""

import io
import json
import os
import shutil
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from inspect import getmodule, getsource

import pytest
from PIL import ImageDraw, ImageGrab
from playwright.sync_api import sync_playwright

import trueaim
from integrations.back_ends.http_sandbox import Sandbox
from integrations.back_ends.playwright_tab import Tab
from tests.rig.desk import Desk
from tests.rig.shell import examples
from tests.suite.page import PageStage
from trueaim.suite import Behaviour

[CHECK] = examples("docs/back-ends.md", "python")
exec(CHECK, browsing := {"__name__": __name__, "Tab": Tab})


def test_each_recipe_is_under_40_lines():
    assert max(len(getsource(getmodule(one)).splitlines()) for one in (Tab, Sandbox)) < 40


class TestTab(browsing["TestTab"]):
    @pytest.fixture(scope="class")
    @classmethod
    def chromium(cls):
        with sync_playwright() as playwright:
            yield playwright.chromium.launch(
                executable_path=shutil.which("chromium"),
                args=["--host-resolver-rules=MAP * ~NOTFOUND"],
            )

    @pytest.fixture
    def page(self, chromium):
        with chromium.new_page(viewport={"width": 900, "height": 600}) as page:
            yield page

    def test_steps_stop_at_a_stale_target_and_are_traced(self, page, tmp_path):
        page.set_content(
            "<p><input> <p><span id=who>Ann</span> <button onclick='this.remove()'>Delete</button>"
        )
        with trueaim.connect(Tab(page), trace=tmp_path / "trace") as desktop:
            frame = desktop.screenshot().frame.id
            page.evaluate("who.textContent = 'Eve'")
            steps = [
                {"action": "click", "x": 60, "y": 20},
                {"action": "type", "text": "Hello"},
                {"action": "click", "x": 65, "y": 58},
            ]
            assert desktop.perform("steps", {"frame": frame, "steps": steps}).refusal == "stale"
        assert (page.input_value("input"), page.locator("button").count()) == ("Hello", 1)
        assert "stale" in next(tmp_path.rglob("trace.jsonl")).read_text()


@pytest.fixture(scope="module")
def desk():
    with Desk(900, 600) as desk:
        yield desk


@pytest.fixture(scope="module")
def sandbox(desk):
    """As OSWorld's server does, it draws the cursor in, and expands an argument that opens ~/."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            picture, file = ImageGrab.grab(xdisplay=desk.name), io.BytesIO()
            x, y = (int(word[2:]) for word in desk.run("xdotool", "getmouselocation").split()[:2])
            ImageDraw.Draw(picture).polygon([x, y, x, y + 16, x + 11, y + 11], "black", "white")
            picture.save(file, "PNG", compress_level=1)
            self.answer(file.getvalue())

        def do_POST(self):
            words = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["command"]
            words = [os.path.expanduser(word) for word in words]  # noqa: PTH111
            done = subprocess.run(words, env=desk.env)
            self.answer(json.dumps({"returncode": done.returncode}).encode())

        def answer(self, body):
            self.send_response_only(200)
            self.end_headers()
            self.wfile.write(body)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


class TestSandbox(Behaviour):
    ascii_only = True

    @pytest.fixture
    def stage(self, sandbox, browser):
        with trueaim.connect(Sandbox(sandbox)) as desktop:
            yield PageStage(desktop, browser)
