"""Starts a Python that outlives us, and finds our modules wherever we did."""

import subprocess
import sys


def start_python(program: str, *arguments: str, stdout: int) -> subprocess.Popen[bytes]:
    """Its stdin is an unbuffered pipe, which the system closes however we die."""
    finding = f"import sys; sys.path[:] = {list(map(str, sys.path))!r}\n"
    return subprocess.Popen(
        [sys.executable, "-I", "-c", finding + program, *arguments],
        bufsize=0,
        stdin=subprocess.PIPE,
        stdout=stdout,
        stderr=subprocess.DEVNULL,
        # Out of reach of whatever kills our process group or closes our console.
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )
