"""The `trueaim` command. A verb goes straight to a running loop, before anything else is loaded."""

import io
import sys
from collections.abc import Sequence

NOT_VERBS = "mcp demo doctor run report bench stop resume quit pipe loop".split()  # noqa: SIM905


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A title that the output cannot encode must not cost the result of an action already done.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        if words and words[0] not in NOT_VERBS:
            from trueaim.remote.shell import offer

            if (status := offer(words)) is not None:
                return status
        from trueaim.cli.commands import run

        return run(words)
    except OSError as error:
        print(f"trueaim: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
