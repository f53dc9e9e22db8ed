"""Runs a blocking action from asyncio."""

import asyncio
from collections.abc import Callable
from threading import Event
from typing import TypeVar

T = TypeVar("T")


async def in_thread(work: Callable[[Event], T]) -> T:
    """Cancelling the task sets the event, which stops the action and releases its keys."""
    cancel = Event()
    try:
        return await asyncio.to_thread(work, cancel)
    finally:
        cancel.set()
