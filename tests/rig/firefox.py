"""Firefox on a desk, questioned through Marionette on loopback. It can reach nothing else."""

import itertools
import json
import socket
import tempfile
from contextlib import AbstractContextManager
from pathlib import Path

from tests.rig.desk import eventually
from trueaim.bench.tasks.profiles import FIREFOX

PREFERENCES = FIREFOX | {"marionette.port": 0, "focusmanager.testmode": False}


class Firefox(AbstractContextManager):
    def __init__(self, desk, **env):
        self._desk, self._folder = desk, tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self._ids, profile = itertools.count(1), Path(self._folder.name)
        lines = (f'user_pref("{name}", {json.dumps(to)});\n' for name, to in PREFERENCES.items())
        (profile / "user.js").write_text("".join(lines))
        env = desk.env | {"HOME": str(profile), "MOZ_CRASHREPORTER_DISABLE": "1"} | env
        # A bus of its own making would start a portal, which leaves a mount in the profile.
        env.setdefault("DBUS_SESSION_BUS_ADDRESS", "disabled:")
        command = ("firefox-esr", "--marionette", "--no-remote", "--profile", profile)
        self.process = desk.spawn(*command, "--width", "900", "--height", "700", env=env)
        named = profile / "MarionetteActivePort"
        port = int(eventually(lambda: named.exists() and named.read_text(), 60))
        with socket.create_connection(("127.0.0.1", port)) as link:
            self._stream = link.makefile("rwb")
        self._read()
        self.send("WebDriver:NewSession")

    def show(self, body):
        page = Path(self._folder.name, f"{next(self._ids)}.html")
        page.write_text(f"<!doctype html><meta charset=utf-8>{body}", encoding="utf-8")
        self.send("WebDriver:Navigate", url=page.as_uri())

    def js(self, script):
        run = "return window.eval(arguments[0])"
        return self.send("WebDriver:ExecuteScript", script=run, args=[script])["value"]

    def send(self, command, **parameters):
        message = json.dumps([0, next(self._ids), command, parameters]).encode()
        self._stream.write(b"%d:%s" % (len(message), message))
        self._stream.flush()
        *_, error, result = self._read()
        assert not error, error
        return result

    def _read(self):
        digits = itertools.takewhile(bytes.isdigit, iter(lambda: self._stream.read(1), b""))
        return json.loads(self._stream.read(int(b"".join(digits))))

    def close(self):
        self._stream.close()
        self._desk.stop(self.process)
        self._folder.cleanup()

    def __exit__(self, *_):
        self.close()
