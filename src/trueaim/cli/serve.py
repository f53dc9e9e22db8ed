"""`trueaim mcp`. The process is ours alone here, so it is tuned, and ended, as suits the loop."""

import argparse
import os
import signal
import sys
import threading
from contextlib import suppress
from functools import partial
from typing import NoReturn

from trueaim.cli.endings import on_ending
from trueaim.cli.options import Commands, add_options, read_options
from trueaim.protocol.messages import Entrance
from trueaim.targets import Options, open_entrance

_M_ARENA_MAX = -8
LAST_WORD_SECS = 4.5


def register(commands: Commands) -> None:
    parser = commands.add_parser("mcp", help="serve the tools over MCP on stdio")
    add_options(parser)
    parser.set_defaults(run=_run)


def _run(arguments: argparse.Namespace) -> NoReturn:
    options = read_options(arguments)
    from trueaim.plugin.mcp import ToolServer

    server = ToolServer(partial(_open, options), options.view)

    def stop(number: int = 0, *_: object) -> NoReturn:
        # A second signal would come in here again, and wait for a lock that this call holds.
        on_ending(signal.SIG_IGN)
        status = number and 128 + number
        # Whatever the loop is stuck in, we go. The guard process lets go of any keys.
        threading.Timer(LAST_WORD_SECS, os._exit, [status]).start()
        server.close()
        sys.stderr.flush()
        # The SDK's thread may be blocked on stdin, which would hold up an ordinary exit.
        os._exit(status)

    on_ending(stop)
    _tune_process()
    server.serve_stdio()
    stop()


def _open(options: Options) -> Entrance:
    import cv2

    # OpenCV's own threads would only get in the way of `aim.parallel`.
    cv2.setNumThreads(1)
    return open_entrance(options)


def _tune_process() -> None:
    if sys.platform == "linux":
        import ctypes
        import fcntl

        # An image then crosses the pipe in one write, not twenty.
        with suppress(OSError):
            fcntl.fcntl(sys.stdout, fcntl.F_SETPIPE_SZ, 1 << 20)
        # With a heap for each thread, glibc keeps freed screens in each. Only glibc has this call.
        with suppress(AttributeError):
            ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
