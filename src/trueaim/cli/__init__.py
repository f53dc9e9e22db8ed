"""The `trueaim` command. Its modules `register` commands; heavy imports wait for their `run`."""

import argparse
import gc
import io
import sys
from collections.abc import Sequence

from trueaim import __version__
from trueaim.cli import bench, demo, doctor, elsewhere, halting, report, run, serve, verbs
from trueaim.errors import Reason, Refused


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="trueaim",
        description="Lets any vision model click small targets exactly, and know if it worked.",
    )
    parser.add_argument("--version", action="version", version=f"trueaim {__version__}")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for module in (serve, demo, doctor, run, report, bench, halting, verbs, elsewhere):
        module.register(commands)
    arguments, unknown = parser.parse_known_args(argv)
    # A verb refuses these itself, so that the commands sent with it are stopped too.
    if unknown and "unknown" not in arguments:
        parser.error(f"unrecognized arguments: {' '.join(unknown)}")
    arguments.unknown = unknown
    # All this lives until the exit, where a search of it for garbage costs a verb 18 ms.
    gc.freeze()
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A title that the output cannot encode must not cost the result of an action already done.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        return int(arguments.run(arguments) or 0)
    except Refused as refusal:
        print(f"trueaim: {refusal}", file=sys.stderr)
        return 2 if refusal.reason == Reason.BAD_INPUT else 1
    except OSError as error:
        print(f"trueaim: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
