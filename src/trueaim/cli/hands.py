"""Tells apart the agents whose commands reach one loop, since its engine takes them for one."""

import threading
from collections import deque
from contextlib import suppress
from typing import NamedTuple

import psutil

from trueaim.errors import Reason, Refused
from trueaim.protocol.actions import Action, Screenshot

MOST_COMMANDS = 200


class _Command(NamedTuple):
    ancestors: frozenset[psutil.Process]
    is_input: bool


class Hands:
    """An agent outlives its commands. So an earlier command was another's if it has an ancestor
    that is still running, and that this command lacks."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._latest_first: deque[_Command] = deque(maxlen=MOST_COMMANDS)

    def admit(self, pid: int, action: Action) -> None:
        """Refuses input if another agent has sent any since this one's last screenshot."""
        if not (action.rests_on_a_frame or isinstance(action, Screenshot)):
            return
        ancestors = frozenset[psutil.Process]()
        with suppress(psutil.Error):
            ancestors = frozenset(psutil.Process(pid).parents())
        with self._lock:
            for earlier in self._latest_first if action.rests_on_a_frame else ():
                if not any(map(psutil.Process.is_running, earlier.ancestors - ancestors)):
                    break
                if earlier.is_input:
                    raise Refused(
                        Reason.SKIPPED,
                        "Not done: another agent has used this desktop. Take a screenshot.",
                    )
            self._latest_first.appendleft(_Command(ancestors, action.rests_on_a_frame))
