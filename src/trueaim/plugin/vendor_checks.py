"""A vendor's safety check goes to a person. With nobody to ask, the answer is no."""

from trueaim.loop.desktop import Ask
from trueaim.terminal import printable, terminal


def approved(confirm: Ask | None, vendor: str, reason: object) -> bool:
    question = printable(f"{vendor} wants a person to approve the next action: {reason}")
    ask = confirm or terminal()
    return ask is not None and ask(question) is True
