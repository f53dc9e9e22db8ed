"""X11: the clipboard, and borrowing it for a paste."""

import pickle
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from threading import Thread

from trueaim.detached import start_python
from trueaim.errors import Reason, Refused
from trueaim.platforms.x11 import selection
from trueaim.platforms.x11.selection import SECRET, Forms, Offer

_KEEPER = """
import pickle, sys
from trueaim.platforms.x11.selection import Offer
offer = Offer(*pickle.load(sys.stdin.buffer))
print(flush=True)
offer.wait()
"""


class Clipboard:
    def __init__(self, display: str) -> None:
        self._display = display
        self._offer: Offer | None = None
        self._borrowed = False
        """Whether our offer holds what someone else copied."""

    def read(self) -> str:
        return selection.read_text(self._display)

    def write(self, text: str) -> None:
        self._offer, self._borrowed = Offer(self._display, selection.text_forms(text)), False

    @contextmanager
    def lend(self, text: str, pid: int | None) -> Iterator[Offer]:
        """Offers the text to that process, and then puts back all that the clipboard held."""
        try:
            saved = selection.read_all(self._display)
        except Refused as cause:
            raise Refused(
                Reason.UNTYPABLE,
                "This text has to be pasted, and what the clipboard holds cannot be saved "
                "meanwhile. Set the clipboard and paste instead.",
            ) from cause
        self._borrowed |= not (self._offer and self._offer.open)
        self._offer = offer = Offer(self._display, selection.text_forms(text) | SECRET, only=pid)
        late = pid  # A paste that is still on its way must not get the user's clipboard.
        try:
            yield offer
            late = None
        finally:
            if offer.open and saved:  # Unless someone has copied since.
                self._offer = Offer(self._display, saved, not_yet=late)
            offer.close()

    def close(self) -> None:
        if self._offer:
            if self._borrowed and self._offer.open:
                self._leave_with_keeper(self._offer.forms)
            self._offer.close()

    def _leave_with_keeper(self, forms: Forms) -> None:
        """The user's copy must outlive us. Like xclip, this process ends at the next copy."""
        keeper = start_python(_KEEPER, stdout=subprocess.PIPE)
        assert keeper.stdin
        assert keeper.stdout
        with suppress(OSError), keeper.stdin, keeper.stdout:
            with open(keeper.stdin.fileno(), "wb", closefd=False) as buffered:
                pickle.dump((self._display, forms), buffered)
            keeper.stdout.readline()
        Thread(target=keeper.wait, name="trueaim-keeper", daemon=True).start()
