"""One command for each action. A background loop carries it out, and says what to print."""

import argparse
import json
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from trueaim.cli.hands import Hands
from trueaim.cli.options import Commands, given
from trueaim.cli.verb_words import add_verbs, read_arguments, silent_parser
from trueaim.errors import Reason, Refused, Unavailable
from trueaim.loop.desktop import Desktop
from trueaim.plugin.content import words
from trueaim.protocol.actions import ACTIONS, parse
from trueaim.protocol.messages import Entrance, Request, Result, View
from trueaim.remote import shell
from trueaim.remote.client import DROPPED
from trueaim.remote.saved_images import save
from trueaim.remote.wire import failure
from trueaim.targets import Options, check_options

if TYPE_CHECKING:
    from trueaim.remote.listener import Caller

Outcome = tuple[int, str, bool]
"""The exit status, the text to print, and whether that goes to standard error."""


def register(commands: Commands) -> None:
    add_verbs(commands, _start_and_hand_over)


def _start_and_hand_over(parsed: argparse.Namespace) -> int:
    """No running loop took the words: the options are new, or wrong."""
    from trueaim.remote.background import reach

    try:
        options = _of_the_loop(_options(parsed, shell.resolve))
        # The first may be a loop on its way out.
        for _ in range(2):
            if (status := shell.hand_over(reach(options), parsed.words, chosen=True)) is not None:
                return status
        raise Unavailable("The background loop does not answer. Run `trueaim quit`.")
    except Refused as refusal:
        reason, text = refusal.reason, refusal.message
    except OSError as error:
        reason, text = Reason.UNAVAILABLE, str(error)
    return shell.show(*_outcome(Result(action=parsed.verb, refusal=reason, text=text), parsed.json))


def obey(
    entrance: Entrance, own: dict[str, Any], used: Path, hands: Hands, caller: "Caller"
) -> Outcome | None:
    """Runs in the loop whose options are `own`. None if the words are not for it."""
    try:
        parsed, unknown = silent_parser().parse_known_args(caller.words)
        options = _options(parsed, partial(caller.call, "resolve"))
        if not caller.chosen and _of_the_loop(options) != own:
            return None
        dropped = Result(action=parsed.verb, refusal=Reason.UNAVAILABLE, text=DROPPED)
        can_ask = caller.call("begin", *_outcome(dropped, parsed.json))
    except Refused:
        return None
    request = Request(
        action=parsed.verb, view=options.view, caller=caller.pid, continues=used.exists()
    )
    try:
        request.arguments = read_arguments(parsed, unknown, partial(caller.call, "read"))
        hands.admit(caller.pid, parse(request.action, request.arguments))
    except Refused as error:
        request = request.rejecting(error.reason, error.message)
    try:
        desktop = Desktop(entrance, ask=partial(_ask, caller) if can_ask else None)
        result = desktop.send(request, caller.cancel)
        if result.frames and not request.continues:
            used.touch(0o600)
    except Exception as error:
        result = failure(parsed.verb, error)
    if result.refusal in (Reason.NO_FRAME, Reason.BAD_FRAME):
        result.text += " Only calls with the same target and options share frames."
    if result.refusal == Reason.READ_ONLY and not options.read_only:
        result.text += " Over ssh or VNC, only the user may add --confirm input or --allow-input."
    return _outcome(result, parsed.json)


def _ask(caller: "Caller", question: str) -> bool:
    try:
        return caller.call("ask", question) is True
    except Refused:
        return False


def _options(parsed: argparse.Namespace, resolve: Callable[[str], str]) -> Options:
    """Paths are the caller's, whose working folder is not the loop's."""
    options = given(parsed, Options)
    paths = {name: resolve(options[name]) for name in ("trace", "password_file") if name in options}
    return check_options(options | paths)


def _of_the_loop(options: Options) -> dict[str, Any]:
    """The view travels with each request. Everything else decides which loop takes it."""
    return options.model_dump(mode="json", exclude_defaults=True, exclude=set(View.model_fields))


def _outcome(result: Result, as_json: bool) -> Outcome:
    status = {None: 0, Reason.BAD_INPUT: 2}.get(result.refusal, 1)
    try:
        paths = {frame.id: str(save(frame)) for frame in result.frames}
    except OSError as error:
        # The action has happened, so its verdict must be told, or it would be done again.
        text = f"{result.text} Its image could not be saved: {error.strerror or error}".strip()
        looked = not (result.refusal or ACTIONS[result.action].writes != "nothing")
        refusal = Reason.UNAVAILABLE if looked else result.refusal
        update: dict[str, Any] = {"text": text, "frames": [], "refusal": refusal}
        return _outcome(result.model_copy(update=update), as_json)
    if not as_json:
        lines = (block if isinstance(block, str) else paths[block.id] for block in result.blocks())
        return status, "\n".join(lines), bool(result.refusal)
    summary = result.summary()
    for frame in summary.get("frames", []):
        frame["path"] = paths[frame["id"]]
    last = {"path": paths[result.frame.id]} if result.frame else {}
    return status, json.dumps(summary | {"text": words(result)} | last), False
