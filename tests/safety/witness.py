"""Independent accounts of what reached the X server."""

import re
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

from tests.rig.desk import eventually
from tests.rig.shell import TRUEAIM


def stop():
    subprocess.run([*TRUEAIM, "stop"], check=True, capture_output=True)


@contextmanager
def input_events(desk):
    """Yields a list that, afterwards, names every raw event that `xinput` saw."""
    events = []
    with tempfile.NamedTemporaryFile() as log:
        listener = desk.spawn("stdbuf", "-oL", "xinput", "test-xi2", "--root", stdout=log)

        def marked(button):
            desk.run("xdotool", "mouseup", button, "mousedown", button, "mouseup", button)
            text = Path(log.name).read_text()
            return f"detail: {button}\n" in text and text

        eventually(lambda: marked("6"))
        yield events
        text = eventually(lambda: marked("7"))
        desk.stop(listener)
    for kind, detail in re.findall(r"\((Raw\w+)\)\n.*\n(?:.*time.*\n)?\s*detail: (\d+)", text):
        if not (kind.startswith("RawButton") and detail in "67"):
            events.append(kind)
