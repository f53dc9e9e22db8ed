"""`connect()`: from a target and options to a desktop. Nothing is opened until the first action."""

import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import Field, ValidationError

from trueaim.errors import Refused
from trueaim.loop.actions import explain
from trueaim.loop.desktop import Desktop
from trueaim.loop.messages import Entrance, View
from trueaim.loop.rules import Rules

if TYPE_CHECKING:
    from trueaim.loop.backend import Backend

_TARGET = re.compile(r"local|ssh://.+|[\w.-]*:\d+(\.\d+)?")
_REMOTE_IS_READ_ONLY = (
    "trueaim: this ssh target is read-only. For input, give --confirm input or --allow-input."
)


class Options(Rules, View):
    """The keywords of `connect`, which are also the options of the command line."""

    target: str = Field("local", description="local, an X display such as :1, or ssh://user@host")
    trace: Path | None = Field(None, description="record every action in this folder")
    allow_input: bool = Field(False, description="let an ssh target take input without --confirm")

    @property
    def view(self) -> View:
        return View(**self.model_dump(include=set(View.model_fields)))


def connect(target: str | None = None, **options: Any) -> Desktop:
    """Returns a desktop to use in a `with` block. See `Options` for the keywords."""
    checked = check_options(options | {"target": target or "local"})
    return Desktop(open_entrance(checked), checked.view)


def check_options(given: dict[str, Any]) -> Options:
    try:
        options = Options.model_validate(given)
    except ValidationError as error:
        raise Refused("bad_input", explain(error, Options)) from None
    if not _TARGET.fullmatch(options.target):
        raise Refused("bad_input", f"target: use {Options.model_fields['target'].description}.")
    return options


def open_entrance(options: Options) -> Entrance:
    # Imported here so that `import trueaim` and `trueaim --help` do not load OpenCV.
    from trueaim.loop.engine import Engine

    if options.target.startswith("ssh://"):
        from trueaim.remote.ssh import open_remote

        if not (options.read_only or options.allow_input or options.confirm == "input"):
            print(_REMOTE_IS_READ_ONLY, file=sys.stderr)
            options = options.model_copy(update={"read_only": True})
        return open_remote(options.model_dump(mode="json", exclude_defaults=True))
    recorder = None
    if options.trace:
        from trueaim.trace.recorder import Recorder

        recorder = Recorder(options.trace)
    return Engine(opener(options.target), observer=recorder)


def opener(target: str) -> Callable[[], "Backend"]:
    def open_backend() -> "Backend":
        from trueaim import backends

        if target == "local":
            return backends.open_local()
        from trueaim.backends import x11

        return x11.open_backend(target)

    return open_backend
