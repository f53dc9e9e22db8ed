"""A real GTK application, which gives its own account of its controls."""

import json
import os
import signal
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from tests.rig.desk import PIPES, eventually

COMMAND = ["/usr/bin/python3", str(Path(__file__).with_name("form_app.py"))]


class Form(AbstractContextManager):
    def __init__(self, desk, title="Form", corner=(100, 100), **env):
        self._desk = desk
        self.process = desk.spawn(*COMMAND, title, *map(str, corner), env=desk.env | env, **PIPES)
        self.id = eventually(lambda: self["active"] and self["id"])

    def __getitem__(self, name):
        print(file=self.process.stdin, flush=True)
        return json.loads(self.process.stdout.readline())[name]

    def middle(self, name):
        x, y, width, height = self["areas"][name]
        return x + width // 2, y + height // 2

    @contextmanager
    def frozen(self):
        os.kill(self.process.pid, signal.SIGSTOP)
        try:
            yield
        finally:
            os.kill(self.process.pid, signal.SIGCONT)

    def __exit__(self, *_):
        self._desk.stop(self.process)
