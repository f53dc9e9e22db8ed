"""`trueaim stop` and `trueaim resume`."""

import argparse
import sys

from trueaim.cli.options import Commands
from trueaim.errors import Reason, Refused
from trueaim.terminal import terminal


def register(commands: Commands) -> None:
    about = "halt all input, in every process, until a person resumes it"
    commands.add_parser("stop", help=about, description=about).set_defaults(run=_stop)
    about = "lift the halt; asks for confirmation at a terminal"
    commands.add_parser("resume", help=about, description=about).set_defaults(run=_resume)


def _stop(_: argparse.Namespace) -> None:
    from trueaim.system.halt import Halt

    halt = Halt()
    if not halt.set("stop"):
        raise Refused(
            Reason.UNAVAILABLE,
            f"NOT halted: cannot write {halt.path}. End the agent's process instead.",
        )
    print("All input is halted. To lift the halt, run `trueaim resume` at a terminal.")


def _resume(_: argparse.Namespace) -> None:
    from trueaim.system.halt import Halt

    halt = Halt()
    if not halt.is_set():
        print("Input is not halted.")
        return
    if not ((ask := terminal()) and sys.stdout.isatty()):
        raise Refused(
            Reason.HALTED, "Still halted. A person must run `trueaim resume` at a terminal."
        )
    if not ask("Let agents use the mouse and keyboard again?"):
        raise Refused(Reason.HALTED, "Still halted.")
    try:
        halt.lift()
    except OSError as error:
        raise Refused(
            Reason.HALTED, f"Still halted: remove {halt.path} ({error.strerror})."
        ) from None
    print("Resumed.")
