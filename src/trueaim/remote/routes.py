"""From a remote target to the command that runs a program there."""

import re
import shlex
from dataclasses import dataclass
from urllib.parse import parse_qsl, unquote, urlsplit

from trueaim.errors import BadInput

# On the command line these outrank the user's configuration, which supplies everything else.
SSH_OPTIONS = (
    "StrictHostKeyChecking=yes",
    "BatchMode=yes",
    "ClearAllForwardings=yes",
    "ForwardAgent=no",
    "ForwardX11=no",
    "RemoteCommand=none",
    "ConnectTimeout=15",
    "ServerAliveInterval=5",
    "ServerAliveCountMax=2",
)
# uv and Homebrew install to folders that only an interactive shell has on its PATH.
WITH_USUAL_PATH = 'PATH="$PATH:$HOME/.local/bin:/opt/homebrew/bin"; exec "$@"'
FORM = "target: use ssh://user@host:port?display=:0, where only the host is required"


@dataclass(frozen=True)
class Ssh:
    destination: tuple[str, ...]
    """The arguments of ssh that name the machine."""
    environment: dict[str, str]

    def command(self, program: str, *arguments: str) -> list[str]:
        far = shlex.join(["exec", "sh", "-c", WITH_USUAL_PATH, "sh", program, *arguments])
        return ["ssh", "-T", *(f"-o{option}" for option in SSH_OPTIONS), *self.destination, far]

    @property
    def name(self) -> str:
        return self.destination[-1]

    def remedy(self, status: int, complaint: str) -> str | None:
        """What to do if the link itself failed, rather than the program at its end."""
        if status != 255:
            return None
        login = shlex.join(["ssh", *(word for word in self.destination if word != "--")])
        if "Host key verification failed" in complaint:
            return f"Its host key is unknown or has changed. A person must check it: run `{login}`."
        return f"Check that `{login}` logs in with no prompt, through a key or an agent."


class Wsl:
    """WSL runs a Windows program by name, with its standard streams joined to ours."""

    name = "Windows"

    @property
    def environment(self) -> dict[str, str]:
        return {}

    def command(self, program: str, *arguments: str) -> list[str]:
        return [f"{program}.exe", *arguments]

    def remedy(self, status: int, complaint: str) -> str | None:
        return None


Route = Ssh | Wsl


def parse_target(target: str) -> Route:
    if target == "windows":
        return Wsl()
    try:
        url = urlsplit(target)
        port, query = url.port, parse_qsl(url.query, keep_blank_values=True, strict_parsing=True)
    except ValueError:
        raise BadInput(f"{FORM}.") from None
    if url.password is not None:
        raise BadInput("target: leave the password out, and log in with a key.")
    # `url.hostname` is in lower case, which would miss a `Host` entry that is not.
    host = re.sub(r":\d*$", "", url.netloc.rpartition("@")[2]).strip("[]")
    user = unquote(url.username or "")
    plain = re.fullmatch(r"[\w:][\w.:%-]*", host) and re.fullmatch(r"(\w[\w.@\\-]*)?", user)
    if not plain or port == 0 or url.path.strip("/") or url.fragment:
        raise BadInput(f"{FORM}.")
    where = ("--", f"{user}@{host}" if user else host)
    return Ssh((*(("-p", str(port)) if port else ()), *where), _environment(query))


def _environment(query: list[tuple[str, str]]) -> dict[str, str]:
    environment: dict[str, str] = {}
    for key, value in query:
        if key == "display" and re.fullmatch(r":\d+(\.\d+)?", value):
            environment |= {"DISPLAY": value, "WAYLAND_DISPLAY": "", "XDG_SESSION_TYPE": "x11"}
        elif key == "display" and re.fullmatch(r"(/[\w./-]*)?wayland-\d+", value):
            environment["WAYLAND_DISPLAY"] = value
        elif key == "xauthority" and value.startswith("/") and value.isprintable():
            environment["XAUTHORITY"] = value
        else:
            raise BadInput(
                "target: after the ?, give display=:0 or display=wayland-0, and "
                "xauthority=/path if X needs it."
            )
    return environment
