"""X11: what kind of program has the keyboard focus."""

import re
from contextlib import suppress
from pathlib import Path

import psutil
from Xlib import error

from trueaim.input import Corrector
from trueaim.platforms.shared.viewers import VIEWERS
from trueaim.platforms.x11.connection import Connection
from trueaim.system import TERMINALS

_MAY_INDENT = re.compile(rf"emacs|vim|\.exe|{VIEWERS.pattern}", re.IGNORECASE)
_OWN_KEYS = re.compile(rf"{TERMINALS.pattern}|{_MAY_INDENT.pattern}", re.IGNORECASE)
"""Window classes in which ctrl+v is no paste, or pastes another machine's clipboard."""
_EDITORS = re.compile(r"n?vim?(\.\w+)?|emacs\S*|hx|kak|micro|ipython3?")
"""Programs that indent what they are typed in a terminal."""
_OFFICE = re.compile("libreoffice-(writer|impress|draw|calc)")
_MARKS = {
    "chromium": b".pak\n",
    "firefox": b"/libxul.so",
    "gtk4": b"/libgtk-4.so",
    "java": b"/libjvm.so",
    "qt": b"XcbQpa",
}


def focused_pid(link: Connection) -> int | None:
    window = link.focused_window()
    return link.pid(window) if window else None


def toolkits(link: Connection) -> set[str]:
    return toolkits_of(focused_pid(link))


def toolkits_of(pid: int | None) -> set[str]:
    """Those of `_MARKS` that the program has loaded, or "unknown"."""
    with suppress(OSError):
        mapped = Path(f"/proc/{pid}/maps").read_bytes()
        return {name for name, mark in _MARKS.items() if mark in mapped}
    return {"unknown"}


def is_java(link: Connection) -> bool:
    focus = link.x.get_input_focus().focus
    with suppress(error.BadWindow):
        return not isinstance(focus, int) and "FocusProxy" in link.text(focus, "WM_CLASS")
    return False


def focused_class(link: Connection) -> str:
    with suppress(error.BadWindow):
        if window := link.focused_window():
            return link.text(window, "WM_CLASS")
    return ""


def autocorrects(link: Connection) -> Corrector | None:
    if found := _OFFICE.search(focused_class(link)):
        return "sheet" if found[1] == "calc" else "document"
    return None


def runs_a_terminal(link: Connection) -> bool:
    with suppress(error.BadWindow, psutil.Error):
        if pid := focused_pid(link):
            program = psutil.Process(pid)
            ttys = {child.terminal() for child in program.children()}  # type: ignore[attr-defined, unused-ignore]
            return bool(ttys - {None, program.terminal()})  # type: ignore[attr-defined, unused-ignore]
    return False


def may_indent(link: Connection) -> bool:
    """For a window that takes no paste."""
    if _MAY_INDENT.search(focused_class(link)):
        return True
    with suppress(error.BadWindow, psutil.Error):
        if pid := focused_pid(link):
            inside = psutil.Process(pid).children(recursive=True)
            return any(_EDITORS.fullmatch(program.name()) for program in inside)
    return False


def takes_paste(link: Connection) -> bool:
    with suppress(error.BadWindow):
        if focused_pid(link):
            own_keys = runs_a_terminal(link) or _OWN_KEYS.search(focused_class(link))
            return is_java(link) or not own_keys
    return False
