"""A vendor's safety check goes to a person. With nobody to ask, the answer is no."""

import sys

from trueaim.loop.desktop import Ask


def approved(confirm: Ask | None, vendor: str, reason: object) -> bool:
    question = printable(f"{vendor} wants a person to approve the next action: {reason}")
    ask = confirm or terminal()
    return ask is not None and ask(question) is True


def terminal() -> Ask | None:
    """Asks on the terminal, if there is one. Piped input is not a person."""

    def ask(question: str) -> bool:
        print(f"{question} [y/N] ", end="", file=sys.stderr, flush=True)
        return sys.stdin.readline().strip().lower() in ("y", "yes")

    return ask if sys.stdin and sys.stdin.isatty() else None


def printable(text: str) -> str:
    """A model's words on one line, without the codes that would drive a terminal."""
    return " ".join("".join(c if c.isprintable() else " " for c in text).split())
