"""Child processes that each answer one question at a time, and are killed if they overrun."""

import atexit
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from turnpost.games import Game
from turnpost.server.referee.questions import Failed

#: For one question.
LONGEST_SECONDS = 5.0
_STARTING_SECONDS = 30.0
Child = subprocess.Popen[bytes]


class _NoAnswer(Exception):
    """The child overran its time, or died."""


class Children:
    """Up to `most` processes. Each starts when it is first needed, and ends with ours."""

    def __init__(self, most: int) -> None:
        self._free = threading.Semaphore(most)
        self._idle: list[Child] = []
        atexit.register(self.stop)

    def ask(self, game: Game, question: Callable[..., object], *arguments: object) -> object:
        """The answer, or `Failed`."""
        asked = pickle.dumps((game.name, question, *arguments))
        with self._free:
            try:
                child = self._idle_child() or self._new_child()
                answer = _exchange(child, asked, LONGEST_SECONDS)
            except _NoAnswer as cause:
                return Failed(f"{question.__name__}: {cause}")
            self._idle.append(child)
            return answer

    def stop(self) -> None:
        while child := self._idle_child():
            _end(child)

    def _idle_child(self) -> Child | None:
        with suppress(IndexError):
            while (child := self._idle.pop()).poll() is not None:
                _end(child)
            return child
        return None

    def _new_child(self) -> Child:
        # In a session of its own, it outlasts Ctrl-C for as long as the last mail needs it.
        child = subprocess.Popen(
            [sys.executable, "-P", "-m", f"{__package__}.child"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
            start_new_session=True,
        )
        _exchange(child, b"", _STARTING_SECONDS)
        return child


def _exchange(child: Child, question: bytes, seconds: float) -> Any:
    assert child.stdin and child.stdout
    overran = threading.Event()

    def kill() -> None:
        overran.set()
        child.kill()

    timer = threading.Timer(seconds, kill)
    timer.daemon = True
    timer.start()
    try:
        child.stdin.write(question)
        child.stdin.flush()
        return pickle.load(child.stdout)
    except (OSError, EOFError, pickle.UnpicklingError):
        _end(child)
        cause = f"no answer within {seconds:g} s" if overran.is_set() else "its process died"
        raise _NoAnswer(cause) from None
    finally:
        timer.cancel()


def _end(child: Child) -> None:
    with suppress(BrokenPipeError), child:
        child.kill()
