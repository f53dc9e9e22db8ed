"""Shares heavy array work between two cores. OpenCV and isal release the GIL."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

_helper = ThreadPoolExecutor(1, "trueaim-pixels")


def each(work: Callable[[Item], Outcome], items: Sequence[Item]) -> list[Outcome]:
    """Like `map`. The helper starts from the far end, and this thread does whatever is left."""
    jobs = [_helper.submit(work, item) for item in items[:0:-1]][::-1]
    done = [work(item) for item in items[:1]]
    for item, job in zip(items[1:], jobs, strict=True):
        done.append(work(item) if job.cancel() else job.result())
    return done
