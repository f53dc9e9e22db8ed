"""One `trueaim mcp` process, and the calls that are waiting for its reply."""

import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import psutil

DEADLINE_SECS = 60


class Line:
    def __init__(self, name, server):
        self.name, self.server = name, server
        self.surprised, self.slowest_secs = False, 0.0
        self._numbers, self._waiting, self._reader = count(1), {}, ThreadPoolExecutor(1)

    def start(self, *batch):
        if not self._waiting:
            self.catch_up()
        for call in batch:
            self._waiting[number := next(self._numbers)] = call
            self.server.start(number, call.tool, **call.arguments)

    def cancel(self, call):
        call.cancelled = True
        [number] = (number for number, other in self._waiting.items() if other is call)
        self.server.send("notifications/cancelled", requestId=number)

    def finish(self):
        while any(not (call.reply or call.cancelled) for call in self._waiting.values()):
            began = time.monotonic()
            try:
                reply = self._reader.submit(self.server.read).result(DEADLINE_SECS)
            except TimeoutError:
                raise TimeoutError(f"no reply in {DEADLINE_SECS} s to {self._waiting}") from None
            self.slowest_secs = max(self.slowest_secs, time.monotonic() - began)
            self._waiting[reply["id"]].reply = reply
        batch, self._waiting = list(self._waiting.values()), {}
        return batch

    def catch_up(self):
        """As a model would, shows that it has read of a surprise by naming a newer frame."""
        if self.surprised:
            frame = self.server.call("screenshot")["_meta"]["trueaim"].get("frame")
            self.server.call("zoom", x=0, y=0, width=9, height=9, frame=frame)
            self.surprised = frame is None

    def usage(self):
        process = psutil.Process(self.server.process.pid)
        return {
            "megabytes": round(process.memory_info().rss / 1e6),
            "threads": process.num_threads(),
            "descriptors": process.num_fds(),
            "children": len(process.children(recursive=True)),
        }
