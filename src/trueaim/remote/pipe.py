"""A channel over two byte streams, one message to a line."""

import subprocess
import tempfile
import threading
from collections.abc import Sequence
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import IO

from trueaim.remote.wire import PULSE
from trueaim.terminal import printable

PULSE_SECS = 1.0
LONGEST_LINE = 128_000_000
EXIT_SECS = 5.0


class Pipe:
    """Threads do the reading and writing, so a stalled link blocks no caller."""

    def __init__(self, reading: IO[bytes], writing: IO[bytes], pulse_secs: float | None = None):
        self._incoming: SimpleQueue[bytes] = SimpleQueue()
        self._outgoing: SimpleQueue[bytes | None] = SimpleQueue()
        self._line: bytes | None = None
        threading.Thread(target=self._read, args=(reading,), daemon=True).start()
        threading.Thread(target=self._write, args=(writing, pulse_secs), daemon=True).start()

    def send_bytes(self, message: bytes) -> None:
        self._outgoing.put(message)

    def poll(self, timeout: float | None) -> bool:
        if self._line is None:
            with suppress(Empty):
                self._line = self._incoming.get(timeout=timeout)
        return self._line is not None

    def recv_bytes(self) -> bytes:
        self.poll(None)
        if not (self._line and self._line.endswith(b"\n")):
            raise EOFError
        line, self._line = self._line, None
        return line[:-1]

    def close(self) -> None:
        self._outgoing.put(None)

    def _read(self, stream: IO[bytes]) -> None:
        with suppress(OSError), stream:
            while (line := stream.readline(LONGEST_LINE)).endswith(b"\n"):
                self._incoming.put(line)
        self._incoming.put(b"")

    def _write(self, stream: IO[bytes], pulse_secs: float | None) -> None:
        with suppress(OSError), stream:
            while True:
                try:
                    message = self._outgoing.get(timeout=pulse_secs)
                except Empty:
                    message = PULSE
                if message is None:
                    return
                stream.write(message + b"\n")
                stream.flush()


class Child(Pipe):
    """The pipe to a program's standard input and output."""

    def __init__(self, command: Sequence[str]) -> None:
        # A file, since a shared ssh connection would hold a pipe open long after the program.
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115
        self.process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._errors,
            start_new_session=True,
        )
        self.complaint = ""
        """The end of what it wrote to standard error, once closed."""
        assert self.process.stdout
        assert self.process.stdin
        super().__init__(self.process.stdout, self.process.stdin, PULSE_SECS)

    def close(self) -> None:
        super().close()
        try:
            self.process.wait(EXIT_SECS)
        except subprocess.TimeoutExpired:
            self.process.kill()
            self.process.wait()
        with self._errors as errors:
            errors.seek(0)
            self.complaint = last_words(errors.read())


def last_words(log: bytes) -> str:
    """The end of another program's output, as one short line that is safe to print."""
    return printable(" ".join(log.decode(errors="replace").strip().splitlines()[-3:]))[-400:]
