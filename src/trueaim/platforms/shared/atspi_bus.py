"""AT-SPI's objects on its bus: finding them, and reading them many at a time."""

import os
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from typing import Any, NamedTuple

from jeepney import DBusAddress, HeaderFields, Message, Properties, message_bus, new_method_call

from trueaim.aim.geometry import Point
from trueaim.errors import Unavailable
from trueaim.platforms.shared.dbus import Bus, Silent
from trueaim.system.tree import no_tree, not_responding

PATIENCE_SECS = 1.5
SHOWING = 25
_ON_SCREEN, _IN_WINDOW = 0, 1
_ROOT = "/org/a11y/atspi/accessible/root"
_LAUNCHER = DBusAddress("/org/a11y/bus", "org.a11y.Bus", "org.a11y.Bus")


class Node(NamedTuple):
    peer: str
    path: str

    def call(self, method: str, signature: str | None = None, *body: Any) -> Message:
        """`method` includes its interface, as in `Text.GetText`."""
        interface, name = method.split(".")
        return new_method_call(self._address(interface), name, signature, body)

    def get(self, attribute: str) -> Message:
        interface, name = attribute.split(".")
        return Properties(self._address(interface)).get(name)

    def name(self) -> Message:
        return self.get("Accessible.Name")

    def parent(self) -> Message:
        return self.get("Accessible.Parent")

    def role(self) -> Message:
        return self.call("Accessible.GetRole")

    def states(self) -> Message:
        return self.call("Accessible.GetState")

    def children(self) -> Message:
        return self.call("Accessible.GetChildren")

    def extents(self) -> Message:
        return self.call("Component.GetExtents", "u", _ON_SCREEN)

    def at(self, point: Point) -> Message:
        return self.call("Component.GetAccessibleAtPoint", "iiu", *point, _ON_SCREEN)

    def set_number(self, value: float) -> Message:
        return Properties(self._address("Value")).set("CurrentValue", "d", value)

    def _address(self, interface: str) -> DBusAddress:
        return DBusAddress(self.path, self.peer, f"org.a11y.atspi.{interface}")


def nodes(references: Sequence[Any] | None) -> list[Node]:
    return [Node(*pair) for pair in references or () if pair and not pair[1].endswith("/null")]


def bits(words: list[int] | None) -> set[int]:
    return {32 * at + n for at, word in enumerate(words or ()) for n in range(32) if word >> n & 1}


def session_address(session_bus: str = "SESSION") -> str | None:
    if named := os.environ.get("AT_SPI_BUS_ADDRESS"):
        return named
    with suppress(Unavailable), closing(Bus(session_bus, PATIENCE_SECS)) as session:
        address: str | None = session.ask(new_method_call(_LAUNCHER, "GetAddress"))[0]
        return address
    return None


class Registry:
    """Connects when there is a bus, and again if it is restarted."""

    def __init__(
        self, address: Callable[[], str | None], patience_secs: float = PATIENCE_SECS
    ) -> None:
        self._address, self._patience_secs = address, patience_secs
        self._bus: Bus | None = None
        self._pids: dict[Node, int] = {}
        self.by_window: set[str] = set()
        """The peers to ask for places within their window: asked on screen, GTK 4 says (0,0)."""

    def ask(self, *questions: Message, leave_after: float | None = None) -> list[Any]:
        for question in questions if self.by_window else ():
            fields = question.header.fields
            placed = fields[HeaderFields.member].endswith(("Extents", "AtPoint"))
            if placed and fields[HeaderFields.destination] in self.by_window:
                question.body = (*question.body[:-1], _IN_WINDOW)
        try:
            if self._bus is None:
                if not (address := self._address()):
                    raise no_tree()
                self._bus = Bus(address, self._patience_secs)
            return self._bus.ask(*questions, leave_after=leave_after)
        except Silent:
            self.close()  # Unanswered calls count against the connection for ever.
            raise not_responding() from None
        except Unavailable:
            self.close()
            raise no_tree() from None

    def table(self, subjects: Sequence[Node], ask: Callable[[Node], list[Message]]) -> Any:
        """One row of answers for each subject."""
        rows = [ask(subject) for subject in subjects]
        answers = iter(self.ask(*(question for row in rows for question in row)))
        return [[next(answers) for _ in row] for row in rows]

    def applications(self, pid: int | None) -> list[Node]:
        return [app for app, owner in self.owners().items() if pid and owner == pid]

    def owners(self) -> dict[Node, int]:
        """Only the registry and the bus are asked, so one frozen program holds up no other."""
        listing = Node("org.a11y.atspi.Registry", _ROOT).children()
        listed = nodes(self.ask(listing)[0])
        new = [app for app in listed if app not in self._pids]
        asks = (message_bus.GetConnectionUnixProcessID(app.peer) for app in new)
        known = self._pids | dict(zip(new, self.ask(*asks), strict=True))
        self._pids = {app: known[app] for app in listed}
        return self._pids

    def close(self) -> None:
        connection, self._bus, self._pids = self._bus, None, {}
        self.by_window.clear()
        if connection:
            connection.close()
