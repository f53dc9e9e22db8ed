"""A loop on another machine obeys that machine's halt. This makes it obey ours as well."""

from functools import cached_property

from trueaim.errors import Reason, Refused
from trueaim.loop.guards.policy import HALTED
from trueaim.protocol.actions import Action, Key, MouseButton
from trueaim.protocol.messages import Request, Result
from trueaim.remote.client import Check, Client
from trueaim.system.halt import Halt, Sentry


class HaltingClient(Client):
    """Ends the link if anything may be held down, since the far side then lets go of it all."""

    _may_hold = False

    @cached_property
    def _halt(self) -> Halt:
        return Halt()

    @cached_property
    def _sentry(self) -> Sentry:
        return Sentry(self._lock, lambda: self._may_hold and not self._closed, self._obey_halt)

    def _send(self, action: Action, request: Request, check: Check) -> Result:
        def check_the_halt() -> None:
            check()
            # A long wait must end too, if it keeps a held key from being let go.
            if (self._may_hold or action.effect != "nothing") and self._halt.is_set():
                raise Refused(Reason.HALTED, HALTED)

        self._obey_halt()
        self._may_hold |= isinstance(action, Key | MouseButton)
        self._sentry.start()
        return super()._send(action, request, check_the_halt)

    def _obey_halt(self) -> None:
        if self._may_hold and self._halt.is_set():
            self._may_hold = False
            self._hang_up()
