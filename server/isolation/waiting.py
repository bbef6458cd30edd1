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

#: Each wait earns back this much patience. So quick calls never use it up, and work that makes
#: thousands of them, such as an import, need not start over.
_EARNED_SECONDS = 0.01


class NotYet(Exception):
    def __init__(self, finish: Callable[[], object]) -> None:
        #: This blocks until the transaction can run again.
        self.finish = finish


@dataclass
class _Patience:
    most: float
    left: float


_patience: ContextVar[_Patience | None] = ContextVar("patience", default=None)


@contextmanager
def at_most(seconds: float) -> Iterator[None]:
    """Within the block, `wait_for` waits no longer than this, at once or for slow work in a row."""
    reset = _patience.set(_Patience(most=seconds, left=seconds))
    try:
        yield
    finally:
        _patience.reset(reset)


def wait_for(work: Future[Any]) -> None:
    """Return once the work is done, or raise NotYet when the patience has run out."""
    patience = _patience.get()
    if patience is None:
        wait([work])
    else:
        began = time.monotonic()
        wait([work], max(patience.left, 0))
        waited = time.monotonic() - began
        patience.left = min(patience.left - waited + _EARNED_SECONDS, patience.most)
    if not work.done():
        raise NotYet(work.exception)
