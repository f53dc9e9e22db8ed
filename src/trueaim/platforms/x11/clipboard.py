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
saved = sys.stdin.buffer.read()
from trueaim.platforms.x11.selection import inherit
inherit(*pickle.loads(saved))
"""


class _Keeper:
    """A process that offers the user's copy once we have gone, however we go."""

    def __init__(self, display: str, forms: Forms) -> None:
        self._process = process = start_python(_KEEPER, stdout=subprocess.PIPE)
        assert process.stdin
        with suppress(OSError), open(process.stdin.fileno(), "wb", closefd=False) as buffered:
            pickle.dump((display, forms), buffered)

    def dismiss(self) -> None:
        with self._process:
            self._process.kill()

    def take_over(self) -> None:
        """Like xclip, it then lasts until the next copy."""
        process = self._process
        assert process.stdin
        assert process.stdout
        process.stdin.close()
        with process.stdout:
            process.stdout.readline()
        Thread(target=process.wait, name="trueaim-keeper", daemon=True).start()


class Clipboard:
    def __init__(self, display: str) -> None:
        self._display = display
        self._offer: Offer | None = None
        self._keeper: _Keeper | None = None
        """Stands by while our offer holds what someone else copied."""

    def read(self) -> str:
        return selection.read_text(self._display)

    def write(self, text: str) -> None:
        self._offer, self._keeper = Offer(self._display, selection.text_forms(text)), None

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
        ours = self._offer and self._offer.open and not self._keeper
        self._keeper = keeper = _Keeper(self._display, saved) if saved and not ours else None
        dismiss = keeper.dismiss if keeper else lambda: None
        self._offer = offer = Offer(self._display, selection.text_forms(text) | SECRET, only=pid)
        late = pid  # A paste that is still on its way must not get the user's clipboard.
        try:
            yield offer
            late = None
        finally:
            if offer.open and saved:  # Unless someone has copied since.
                self._offer = Offer(self._display, saved, not_yet=late, on_lost=dismiss)
            else:
                dismiss()
            offer.close()

    def close(self) -> None:
        if self._offer:
            held = self._offer.open
            self._offer.close()
            if held and self._keeper:
                self._keeper.take_over()
