"""A vendor's safety check goes to a person. With nobody to ask, the answer is no."""

import sys
from collections.abc import Callable

Confirm = Callable[[str], bool]
"""Is given a question, and returns True only if a person has said yes."""


def approved(confirm: Confirm | None, vendor: str, reason: object) -> bool:
    question = printable(f"{vendor} wants a person to approve the next action: {reason}")
    return (confirm or _ask_on_terminal)(question) is True


def printable(text: str) -> str:
    """A model's words on one line, without the codes that would drive a terminal."""
    return " ".join("".join(c if c.isprintable() else " " for c in text).split())


def _ask_on_terminal(question: str) -> bool:
    if not (sys.stdin and sys.stdin.isatty()):
        return False
    print(f"{question}\nAllow it? [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")
