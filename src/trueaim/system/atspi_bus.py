"""AT-SPI's objects on its bus: finding them, and reading them many at a time."""

import os
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from typing import Any, NamedTuple

from trueaim.system import bus
from trueaim.system.tree import no_tree, not_responding

PATIENCE_SECS = 1.5
_ROOT = "/org/a11y/atspi/accessible/root"
_DAEMON = ("org.freedesktop.DBus", "/org/freedesktop/DBus", "org.freedesktop.DBus")


class Node(NamedTuple):
    peer: str
    path: str

    def call(self, method: str, signature: str | None = None, *body: Any) -> bus.Question:
        """`method` includes its interface, as in `Text.GetText`."""
        interface, name = method.split(".")
        return bus.Question(*self, f"org.a11y.atspi.{interface}", name, signature, body)

    def get(self, attribute: str) -> bus.Question:
        interface, name = attribute.split(".")
        return bus.get(*self, f"org.a11y.atspi.{interface}", name)


def nodes(references: Sequence[Any] | None) -> list[Node]:
    return [Node(*pair) for pair in references or () if pair and not pair[1].endswith("/null")]


def session_address() -> str | None:
    if named := os.environ.get("AT_SPI_BUS_ADDRESS"):
        return named
    question = bus.Question("org.a11y.Bus", "/org/a11y/bus", "org.a11y.Bus", "GetAddress")
    with suppress(*bus.FAILURES), closing(bus.Bus("SESSION", PATIENCE_SECS)) as session:
        address: str | None = session.ask(question)[0]
        return address
    return None


class Registry:
    """Connects when there is a bus, and again if it is restarted."""

    def __init__(self, address: Callable[[], str | None]) -> None:
        self._address = address
        self._bus: bus.Bus | None = None
        self._pids: dict[Node, int] = {}

    def ask(self, *questions: bus.Question) -> list[Any]:
        try:
            if self._bus is None:
                if not (address := self._address()):
                    raise no_tree()
                self._bus = bus.Bus(address, PATIENCE_SECS)
            return self._bus.ask(*questions)
        except TimeoutError:
            self.close()  # Unanswered calls count against the connection for ever.
            raise not_responding() from None
        except bus.FAILURES:
            self.close()
            raise no_tree() from None

    def table(self, subjects: Sequence[Node], ask: Callable[[Node], list[bus.Question]]) -> Any:
        """One row of answers for each subject."""
        rows = [ask(subject) for subject in subjects]
        answers = iter(self.ask(*(question for row in rows for question in row)))
        return [[next(answers) for _ in row] for row in rows]

    def applications(self, pid: int | None) -> list[Node]:
        """Only the registry and the bus are asked, so one frozen program holds up no other."""
        listing = Node("org.a11y.atspi.Registry", _ROOT).call("Accessible.GetChildren")
        listed = nodes(self.ask(listing)[0])
        new = [app for app in listed if app not in self._pids]
        asks = (bus.Question(*_DAEMON, "GetConnectionUnixProcessID", "s", (a.peer,)) for a in new)
        known = self._pids | dict(zip(new, self.ask(*asks), strict=True))
        self._pids = {app: known[app] for app in listed}
        return [app for app in listed if pid and self._pids[app] == pid]

    def close(self) -> None:
        connection, self._bus, self._pids = self._bus, None, {}
        if connection:
            connection.close()
