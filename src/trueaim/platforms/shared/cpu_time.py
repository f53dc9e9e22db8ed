"""How hard an application is working, from Linux's scheduler. psutil counts only in 10 ms."""

import io
import os
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import psutil

RECOUNT_SECS = 5


def meter(pid: int | None) -> Callable[[], float]:
    """The seconds that the program's threads have run, and its main threads have waited to."""
    family = _family(pid, time.monotonic() // RECOUNT_SECS) if pid else []
    # A browser starts a process for each new page, which may be younger than that count.
    young = {child for one in family for child in children(one)}.difference(family)
    family = family + [child for child in young if _name(child) == _name(family[0])]
    return lambda: sum(map(_seconds, family))


def activity(pids: Iterable[int]) -> list[bytes] | None:
    """Something that changes whenever any of their threads runs. None if one is running now."""
    counts = []
    for pid in pids:
        with suppress(OSError), os.scandir(f"/proc/{pid}/task") as threads:
            for thread in threads:
                if _read(f"{thread.path}/stat").rpartition(b") ")[2][:1] in (b"R", b"D"):
                    return None
                counts.append(_read(f"{thread.path}/schedstat"))
    return counts


def children(pid: int) -> list[int]:
    """Those that its main thread started."""
    return list(map(int, _read(f"/proc/{pid}/task/{pid}/children").split()))


def _name(pid: int) -> bytes:
    return _read(f"/proc/{pid}/comm")


def _read(path: str) -> bytes:
    """A browser has a hundred threads, and `Path` would take most of the time."""
    with suppress(OSError), io.FileIO(path) as file:
        return file.read(4096)
    return b""


@lru_cache(8)
def _family(pid: int, _period: float) -> list[int]:
    """With its children of the same name, as a browser has. A terminal's jobs are left out."""
    with suppress(psutil.Error):
        descendants = psutil.Process(pid).children(recursive=True)
        return [pid, *(one.pid for one in descendants if _name(one.pid) == _name(pid))]
    return [pid]


def _seconds(pid: int) -> float:
    with suppress(OSError):
        waiting = int(Path(f"/proc/{pid}/schedstat").read_bytes().split()[1])
        # The id of the process's own processor clock, as `clock_getcpuclockid` makes it.
        running: float = time.clock_gettime(~pid << 3 | 2)  # type: ignore[attr-defined, unused-ignore]
        return running + waiting / 1e9
    return 0.0
