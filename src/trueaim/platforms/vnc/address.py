"""What a `vnc://` target says."""

import ipaddress
import re
from dataclasses import dataclass
from typing import Self
from urllib.parse import urlsplit

from trueaim.errors import BadInput

USUAL_PORT = 5900
_FORM = "target: use vnc://host:port, which may end in ?keyboard=us, keysyms or paste."


@dataclass(frozen=True)
class Address:
    host: str
    port: int
    keyboard: str = ""
    """What the user knows of the far keyboard, or "paste" if its clipboard may be overwritten."""

    @classmethod
    def parse(cls, target: str) -> Self:
        if "@" in target or re.search(r"[?&]pass", target, re.IGNORECASE):
            raise BadInput(
                "target: leave the user and password out. Put the password in "
                "TRUEAIM_VNC_PASSWORD, or give --password-file."
            )
        try:
            url = urlsplit(target)
            host, port = url.hostname or "", url.port
            host.encode("idna")
        except ValueError:
            raise BadInput(_FORM) from None
        plain = re.fullmatch(r"[\w:][\w.:%-]*", host) and target.isprintable()
        known = url.query in ("", "keyboard=us", "keyboard=keysyms", "keyboard=paste")
        if not (plain and known) or port == 0 or url.path.strip("/") or url.fragment:
            raise BadInput(_FORM)
        return cls(host, port or USUAL_PORT, url.query.removeprefix("keyboard="))

    @property
    def loopback(self) -> bool:
        """No name is looked up, since the next answer could differ."""
        try:
            return ipaddress.ip_address(self.host).is_loopback
        except ValueError:
            return self.host == "localhost"

    def need_loopback(self) -> None:
        if not self.loopback:
            raise BadInput(
                f"target: VNC would send the screen and every key to {self} unencrypted. Run "
                f"`ssh -N -L {self.port}:localhost:{self.port} {self.host}` and use "
                f"vnc://localhost:{self.port}, or give --allow-unencrypted."
            )

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"
