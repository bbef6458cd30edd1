"""Keeps slow work out of a transaction.

Code that would have to wait raises `NotYet`. Its transaction is rolled back, the wait happens with
no lock held, and the transaction runs again and finds the result ready.
"""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any


class NotYet(Exception):
    def __init__(self, finish: Callable[[], object]) -> None:
        #: Blocks until the transaction can run again.
        self.finish = finish


@dataclass
class _Patience:
    seconds: float


_patience: ContextVar[_Patience | None] = ContextVar("patience", default=None)


@contextmanager
def at_most(seconds: float) -> Iterator[None]:
    """Within the block, all calls of `wait_for` together wait no longer than this."""
    reset = _patience.set(_Patience(seconds))
    try:
        yield
    finally:
        _patience.reset(reset)


def wait_for(work: Future[Any]) -> None:
    patience, began = _patience.get(), time.monotonic()
    wait([work], max(patience.seconds, 0) if patience else None)
    if patience:
        patience.seconds -= time.monotonic() - began
    if not work.done():
        raise NotYet(work.exception)
