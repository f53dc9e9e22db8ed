"""A loop on another machine obeys that machine's halt. This makes it obey ours as well."""

import threading
import time
from functools import cached_property

from trueaim.errors import Refused
from trueaim.loop.actions import Action, Key, MouseButton
from trueaim.loop.messages import Request, Result
from trueaim.loop.policy import HALTED
from trueaim.remote.client import POLL_SECS, Check, Client
from trueaim.system.halt import Halt


class HaltingClient(Client):
    """Ends the link if anything may be held down, since the far side then lets go of it all."""

    _may_hold = False

    @cached_property
    def _halt(self) -> Halt:
        return Halt()

    def _send(self, action: Action, request: Request, check: Check) -> Result:
        def check_the_halt() -> None:
            check()
            # A long wait must end too, if it keeps a held key from being let go.
            if (self._may_hold or action.effect != "nothing") and self._halt.is_set():
                raise Refused("halted", HALTED)

        self._mind_the_halt()
        if isinstance(action, Key | MouseButton) and not self._may_hold:
            self._may_hold = True
            threading.Thread(target=self._stand_guard, name="trueaim-halt", daemon=True).start()
        return super()._send(action, request, check_the_halt)

    def _mind_the_halt(self) -> None:
        if self._may_hold and self._halt.is_set():
            self._may_hold = False
            self._hang_up()

    def _stand_guard(self) -> None:
        while self._may_hold and not self._closed:
            time.sleep(POLL_SECS)
            with self._turn:
                self._mind_the_halt()
