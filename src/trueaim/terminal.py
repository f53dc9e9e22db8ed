"""The person at the terminal: asking them, and showing them words that others wrote."""

import sys
from collections.abc import Callable


def terminal() -> Callable[[str], bool] | None:
    """Asks on the terminal, if there is one. Piped input is not a person."""

    def ask(question: str) -> bool:
        print(f"{question} [y/N] ", end="", file=sys.stderr, flush=True)
        return sys.stdin.readline().strip().lower() in ("y", "yes")

    return ask if sys.stdin and sys.stdin.isatty() else None


def printable(text: str) -> str:
    """On one line, without the codes that would drive a terminal."""
    return " ".join("".join(c if c.isprintable() else " " for c in text).split())
