"""The `trueaim` command as a user runs it, with background loops of its own."""

import json
import os
import re
import subprocess
import sys
import tempfile
from contextlib import AbstractContextManager
from pathlib import Path

import psutil

PROJECT = Path(__file__).parents[2]
TRUEAIM = [sys.executable, "-m", "trueaim"]


def doctor(env, *options):
    return subprocess.run([*TRUEAIM, "doctor", *options], env=env, capture_output=True, text=True)


def examples(page, language):
    """The fenced blocks of one language in a page of the repository."""
    text = (PROJECT / page).read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


class Shell(AbstractContextManager):
    def __init__(self, desk):
        self._folder = tempfile.TemporaryDirectory()
        self.runtime = Path(self._folder.name)
        self.private = self.runtime / f"trueaim-{os.getuid()}"
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        self.env = desk.env | {"XDG_RUNTIME_DIR": str(self.runtime), "PATH": path}

    def start(self, *words, **options):
        streams = {"stdin": subprocess.DEVNULL} | dict.fromkeys(
            ("stdout", "stderr"), subprocess.PIPE
        )
        options = streams | {"env": self.env, "cwd": self.runtime, "text": True} | options
        return subprocess.Popen([str(word) for word in words], **options)

    def run(self, *words, **options):
        with self.start(*words, **options) as process:
            out, errors = process.communicate()
        return subprocess.CompletedProcess(words, process.returncode, out, errors)

    def script(self, text):
        done = self.run("sh", "-ec", text)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def follow(self, page):
        """Runs a page's shell examples, with the ids that a reader would have copied."""
        ids, printed = {}, []
        for line in "".join(examples(page, "sh")).splitlines():
            printed.append(self.script(re.sub(r"\b[A-Z]+_ID\b", lambda m: ids[m[0]], line)))
            if re.match(r"trueaim (screenshot$|zoom)", line):
                ids[f"{line.split()[1].upper()}_ID"] = Path(printed[-1].splitlines()[-1]).stem
        return printed

    def json(self, *words):
        done = self.run("trueaim", *words, "--json")
        assert done.stdout, done.stderr
        return json.loads(done.stdout) | {"status": done.returncode}

    def loops(self):
        everyone = psutil.process_iter(["cmdline"])
        ours = str(self.private)
        return [p for p in everyone if any(w.startswith(ours) for w in p.info["cmdline"] or ())]

    def __exit__(self, *_):
        self.run("trueaim", "quit")
        self._folder.cleanup()
