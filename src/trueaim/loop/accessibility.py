"""Asks the accessibility tree on a thread, so that no application can hang the loop."""

import logging
import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable
from concurrent import futures
from concurrent.futures import Future
from queue import SimpleQueue
from typing import Any, NamedTuple, TypeVar

from trueaim.clock import SLICE_SECS, Clock, Pause
from trueaim.errors import Reason, Refused, log_failure
from trueaim.system import Window
from trueaim.system.tree import Element, Tree, no_tree, not_responding

T = TypeVar("T")
PATIENCE_SECS = 8.0
STUCK_SECS = 0.2
MOST_REFERENCES = 5000
FAILED = "trueaim failed to read this application's controls. Use the pixels, and report this."
log = logging.getLogger(__name__)


class Listed(NamedTuple):
    window: Window
    layer: Window
    """The window itself, or the popup of its that holds the control."""
    element: Element


class Accessibility:
    def __init__(self, open_tree: Callable[[], Tree] | None, clock: Clock) -> None:
        self._open_tree, self._clock = open_tree, clock
        self._jobs: SimpleQueue[tuple[Callable[[Tree], Any], Future[Any]] | None] = SimpleQueue()
        self._started = False
        self._busy_since = 0.0
        self.references: OrderedDict[str, Listed] = OrderedDict()
        self._names: dict[Hashable, str] = {}
        self._referred = 0

    def prepare(self) -> None:
        if not self._started:
            self.offer(lambda tree: tree.prepare())

    def offer(self, job: Callable[[Tree], T]) -> Future[T] | None:
        """Starts a job that nothing depends on, unless an earlier one seems to be stuck."""
        stuck = 0 < self._busy_since < time.monotonic() - STUCK_SECS
        return None if stuck or not self._open_tree else self._submit(job)

    def ask(self, job: Callable[[Tree], T], pause: Pause | None = None) -> T:
        """`pause` is called now and then during the wait."""
        if not self._open_tree:
            raise no_tree()
        answer, deadline = self._submit(job), time.monotonic() + PATIENCE_SECS
        try:
            while not futures.wait([answer], SLICE_SECS).done:
                (pause or self._clock.sleep)(0)
                if time.monotonic() > deadline:
                    raise not_responding()
        finally:
            answer.cancel()
        return answer.result()

    def refer(self, prefix: str, listed: Listed) -> str:
        """A control keeps its reference for as long as it keeps its role and name."""
        if (name := self._names.get(key := _key(listed))) is None:
            self._referred += 1
            name = self._names[key] = f"{prefix}-{self._referred}"
        self.references[name] = listed
        self.references.move_to_end(name)
        if len(self.references) > MOST_REFERENCES:
            del self._names[_key(self.references.popitem(last=False)[1])]
        return name

    def close(self) -> None:
        self._jobs.put(None)

    def _submit(self, job: Callable[[Tree], T]) -> Future[T]:
        if not self._started:
            self._started = True
            # An executor's thread would hold up the interpreter's exit while it was stuck.
            threading.Thread(target=self._work, name="trueaim-tree", daemon=True).start()
        answer = Future[T]()
        self._jobs.put((job, answer))
        return answer

    def _work(self) -> None:
        tree = None
        while item := self._jobs.get():
            job, answer = item
            if not answer.set_running_or_notify_cancel():
                continue
            self._busy_since = time.monotonic()
            try:
                assert self._open_tree
                tree = tree or self._open_tree()
                answer.set_result(job(tree))
            except Refused as refusal:
                answer.set_exception(refusal)
            except Exception as error:
                log_failure(log, "Reading the accessibility tree", error)
                answer.set_exception(Refused(Reason.FAILED, FAILED))
            self._busy_since = 0.0
        if tree:
            tree.close()


def _key(listed: Listed) -> Hashable:
    element = listed.element
    return listed.window.id, element.identity or element.area, element.role, element.label


def collect(answer: Future[T] | None, deadline: float) -> T | None:
    """The answer to an offer, if it has come by `deadline` on the monotonic clock."""
    if answer is None:
        return None
    try:
        # Raising the job's error here would tie it, and the caller's screens, into a cycle.
        return None if answer.exception(max(0.0, deadline - time.monotonic())) else answer.result()
    except (TimeoutError, futures.CancelledError):
        answer.cancel()
        return None
