"""How hard an application is working, from Linux's scheduler. psutil counts only in 10 ms."""

from collections.abc import Callable
from pathlib import Path


def meter(pid: int | None) -> Callable[[], float]:
    """The seconds that the program's main threads have run, or waited to run."""
    family = _family(str(pid))
    return lambda: sum(int(n) for one in family for n in _read(one, "schedstat")[:2]) / 1e9


def _family(pid: str) -> list[str]:
    """A browser does its work in copies of itself. What a terminal or a shell runs is not it."""
    children = _read(pid, f"task/{pid}/children")
    copies = (child for child in children if _read(child, "comm") == _read(pid, "comm"))
    return [pid, *(member for child in copies for member in _family(child))]


def _read(pid: str, name: str) -> list[str]:
    try:
        return Path("/proc", pid, name).read_text(errors="replace").split()
    except OSError:
        return []
