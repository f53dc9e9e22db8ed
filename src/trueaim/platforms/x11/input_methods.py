"""X11: keeps IBus or Fcitx from composing our keys, and leaves it as it was."""

import os
import re
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, NamedTuple

import psutil
from jeepney import DBusAddress, message_bus

from trueaim.clock import Clock
from trueaim.errors import Reason, Refused, Unavailable
from trueaim.platforms.shared.cpu_time import children
from trueaim.platforms.shared.dbus import Bus
from trueaim.platforms.shared.ibus import PATIENCE_SECS, IBusComposer
from trueaim.platforms.x11.connection import Connection
from trueaim.platforms.x11.keymap import Stroke
from trueaim.platforms.x11.programs import focused_pid, toolkits
from trueaim.platforms.x11.receipt import await_receipt, await_relay, await_rest
from trueaim.system.host import server_number

_ACTIVE = 2
Note = Callable[..., None]


class _Remote(NamedTuple):
    """Where one version of Fcitx listens, and its names for what we ask."""

    address: DBusAddress
    state: str
    current: str
    off: str
    on: str


def _remotes(display: str) -> dict[int, _Remote]:
    """The later version comes first, as it answers to the earlier one's name too."""
    five = DBusAddress("/controller", "org.fcitx.Fcitx5", "org.fcitx.Fcitx.Controller1")
    name = f"org.fcitx.Fcitx-{server_number(display)}"
    four = DBusAddress("/inputmethod", name, "org.fcitx.Fcitx.InputMethod")
    return {
        5: _Remote(five, "State", "CurrentInputMethod", "Deactivate", "Activate"),
        4: _Remote(four, "GetCurrentState", "GetCurrentIM", "InactivateIM", "ActivateIM"),
    }


class InputMethod:
    """By itself, stands for none."""

    def __init__(self, link: Connection, pids: Sequence[int] = ()) -> None:
        self._link, self._pids, self.in_use = link, pids, bool(pids)
        self._toolkits = toolkits(link) if pids else set()

    def take(self, text: str, *, has_keys: bool) -> bool:
        """Delivers the text, or else gets out of the way of its keys."""
        return False

    def composes(self) -> bool:
        """Whether it is set to turn keys into other text."""
        return False

    def stand_aside(self) -> None:
        """Call again after a wait, in which a field may have turned it on."""

    def must_wait(self, stroke: Stroke, on_their_way: list[Stroke]) -> bool:
        """Whether those must have come back before this one is sent."""
        # Firefox drops a key that comes twice running.
        return "firefox" in self._toolkits and [stroke[-1]] == [s[-1] for s in on_their_way[-1:]]

    def await_return(self) -> None:
        """Quicker than `await_delivery`, and enough between keys that the screen paces."""
        self.await_delivery()

    def await_delivery(self) -> None:
        await_relay(self._link, self._pids, self._pause)

    def close(self) -> None:
        pass

    def _pause(self, seconds: float) -> None:
        time.sleep(seconds)


class _IBus(InputMethod):
    """Stands in for the user's engine, as one that commits text and passes on every key."""

    def __init__(self, link: Connection, pids: list[int], address: str, note: Note) -> None:
        super().__init__(link, pids)
        self._composer, self._address, self._note = IBusComposer(address), address, note
        self._claimed, self._plain = False, self._composer.usual.startswith("xkb:")
        # A plain engine is left in place where keys will do. Chromium always gets keys, because
        # it drops what is committed to a password.
        wanted = not self._plain or self._toolkits & {"gtk4", "firefox", "java"}
        self._commits = wanted and not self._toolkits & {"chromium", "unknown"}

    def take(self, text: str, *, has_keys: bool) -> bool:
        composer = self._composer
        # A date field heeds only keys, and short values come one character at a time.
        as_key = not self._commits or (has_keys and len(text) == 1)
        if not composer.in_field() or (as_key and self._plain):
            return False
        self._note(ibus=[self._address, composer.usual])
        first, self._claimed = not self._claimed, True
        if not Clock().wait_for(lambda: composer.claim() and composer.listen(0.001), 1, every=0):
            raise _in_the_way()
        if first:
            self.await_delivery()
        if not as_key:
            composer.commit(text)
        return not as_key

    def composes(self) -> bool:
        return not self._plain

    def must_wait(self, stroke: Stroke, on_their_way: list[Stroke]) -> bool:
        # While GTK 4 waits for one key it takes up the next, so they finish in reverse.
        return "gtk4" in self._toolkits or super().must_wait(stroke, on_their_way)

    def await_return(self) -> None:
        await_rest(self._link, self._pids, self._pause, patience=0.03)

    def await_delivery(self) -> None:
        self._composer.in_field()  # With its answer, IBus has passed on all that we sent.
        super().await_delivery()

    def close(self) -> None:
        self._composer.close()
        self._note(ibus=[])

    def _pause(self, seconds: float) -> None:
        self._composer.serve(seconds)  # The application may be waiting for us to pass on a key.


class _Fcitx(InputMethod):
    def __init__(
        self, link: Connection, pids: list[int], address: str, version: int, note: Note
    ) -> None:
        super().__init__(link, pids)
        self._bus, self._address, self._note = Bus(address, PATIENCE_SECS), address, note
        self._version, self._remote, self._lifted = version, _remotes(link.name)[version], False

    def take(self, text: str, *, has_keys: bool) -> bool:
        if text in "\n\t":
            self._put_back()  # Each field has its own state, and this key may leave the field.
        else:
            self.stand_aside()
        return False

    def composes(self) -> bool:
        return bool(self._ask(self._remote.state)[0] == _ACTIVE)

    def stand_aside(self) -> None:
        if self._ask(self._remote.state)[0] == _ACTIVE:
            self._lifted = True
            self._note(fcitx=[self._address, self._version])
            self._ask(self._remote.off)
        (name,) = self._ask(self._remote.current)
        if name and not name.startswith(("keyboard-", "fcitx-keyboard-")):
            raise _in_the_way()

    def must_wait(self, stroke: Stroke, on_their_way: list[Stroke]) -> bool:
        # Fcitx 4 loses most of a burst that reaches it through XIM.
        return self._version == 4 or super().must_wait(stroke, on_their_way)

    def await_return(self) -> None:
        await_receipt(self._link)
        self._ask(self._remote.state)
        await_receipt(self._link)

    def await_delivery(self) -> None:
        self.await_return()  # A busy application never rests.
        super().await_delivery()

    def close(self) -> None:
        with closing(self._bus), suppress(Unavailable):
            self._put_back()

    def _put_back(self) -> None:
        if self._lifted:
            self._lifted = False
            self._ask(self._remote.on)
            self._note(fcitx=[])

    def _ask(self, method: str) -> Any:
        return self._bus.call(self._remote.address, method)


class _Other(InputMethod):
    """Such as uim or SCIM, which we cannot ask whether it would compose."""

    def take(self, text: str, *, has_keys: bool) -> bool:
        raise _in_the_way()

    def composes(self) -> bool:
        return True


def find_input_method(link: Connection, note: Note) -> InputMethod:
    """Our own environment may be bare, or another desktop's, so those of its programs are read."""
    owners = {
        name: link.x.get_selection_owner(name) for name in link.read(link.root, "XIM_SERVERS")
    }
    servers = [pid for owner in owners.values() if owner and (pid := link.pid(owner))]
    for env in _environments(link.name, [*servers, focused_pid(link), os.getpid()]):
        with suppress(Unavailable):
            session = env.get("DBUS_SESSION_BUS_ADDRESS") if servers else None
            for version, remote in _remotes(link.name).items():
                if session and (pids := _fcitx_pids(session, remote)):
                    return _Fcitx(link, pids, session, version, note)
        for address, pid in _ibus_daemons(env):
            return _IBus(link, [pid, *children(pid), *servers], address, note)
    names = {link.x.get_atom_name(name) for name, owner in owners.items() if owner}
    return _Other(link) if names - {"@server=ibus", "@server=fcitx"} else InputMethod(link)


def await_delivery(link: Connection) -> None:
    with closing(find_input_method(link, note=lambda **_: None)) as method:
        method.await_delivery()


def activate_fcitx(display: str, address: str, version: int) -> None:
    remote = _remotes(display)[version]
    with closing(Bus(address, PATIENCE_SECS)) as bus:
        bus.call(remote.address, remote.on)


def _environments(display: str, pids: list[int | None]) -> Iterator[Mapping[str, str]]:
    for pid in filter(None, pids):
        with suppress(psutil.Error):
            env = os.environ if pid == os.getpid() else psutil.Process(pid).environ()
            if server_number(env.get("DISPLAY", "")) == server_number(display):
                yield env


def _fcitx_pids(address: str, remote: _Remote) -> list[int]:
    """Its own and its bus's, or none if it is not running."""
    with closing(Bus(address, PATIENCE_SECS)) as bus:
        names = (remote.address.bus_name, message_bus.bus_name)
        pids = bus.ask(*map(message_bus.GetConnectionUnixProcessID, names))
    return list(filter(None, pids)) if pids[0] else []


def _ibus_daemons(env: Mapping[str, str]) -> Iterator[tuple[str, int]]:
    """IBus leaves a file for each display, which may outlive it."""
    config = env.get("XDG_CONFIG_HOME") or f"{env.get('HOME')}/.config"
    with suppress(OSError):
        for file in Path(config, "ibus/bus").glob(f"*-{server_number(env['DISPLAY'])}"):
            said = dict(re.findall(r"^IBUS_(\w+)=(.+)", file.read_text("utf-8", "replace"), re.M))
            with suppress(KeyError, ValueError, Unavailable):
                Bus(said["ADDRESS"], PATIENCE_SECS).close()
                yield said["ADDRESS"], int(said["DAEMON_PID"])


def _in_the_way() -> Refused:
    return Refused(
        Reason.UNTYPABLE,
        "The input method would change the text, and cannot be set aside. Set the clipboard and "
        "paste instead.",
    )
