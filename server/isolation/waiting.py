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

#: A wait this short is no slower than the rest of a transaction's work, so it uses no patience.
#: Otherwise work with very many quick calls, such as an import, would start over again and again.
_FREE_SECONDS = 0.01


class NotYet(Exception):
    def __init__(self, finish: Callable[[], object]) -> None:
        #: This blocks until the transaction can run again.
        self.finish = finish


@dataclass
class _Patience:
    seconds: float


_patience: ContextVar[_Patience | None] = ContextVar("patience", default=None)


@contextmanager
def at_most(seconds: float) -> Iterator[None]:
    """Within the block, all slow calls of `wait_for` together wait no longer than this."""
    reset = _patience.set(_Patience(seconds))
    try:
        yield
    finally:
        _patience.reset(reset)


def wait_for(work: Future[Any]) -> None:
    """Return once the work is done, or raise NotYet when the patience has run out."""
    patience = _patience.get()
    if patience is None:
        wait([work])
    elif wait([work], _FREE_SECONDS).not_done:
        began = time.monotonic()
        wait([work], max(patience.seconds, 0))
        patience.seconds -= time.monotonic() - began
    if not work.done():
        raise NotYet(work.exception)
