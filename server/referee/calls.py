"""Puts a question to a game.

A plugin answers in a child process, which is killed if it overruns: no thread can stop a loop in
C, such as a regular expression's. The built-in games answer in this process, which is quicker.
"""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from typing import Any, TypeVar, cast

from turnpost import games
from turnpost.games import Game
from turnpost.server.isolation.waiting import wait_for
from turnpost.server.referee.children import Children
from turnpost.server.referee.questions import Failed, Words, answer

AnswerT = TypeVar("AnswerT")
_PROCESSES = 3
_KEPT = 512
_FAULT_KEPT_SECONDS = 60
_suspects: set[int] = set()


class GameFault(Exception):
    """A game's code raised, or overran. The message is fit for players."""

    def __init__(self, game: Game, trace: str, board: int | None, moves: Words) -> None:
        super().__init__(f"The rules of {game.title} hit a fault here, which the admin can see.")
        self.game, self.trace = game, trace
        #: The board, and the moves that led to the position, if it was about one.
        self.board, self.moves = board, moves


def ask(
    game: Game,
    question: Callable[..., AnswerT],
    *arguments: object,
    board: int | None = None,
    moves: Words = (),
) -> AnswerT:
    """`question(game, *arguments)`. Raises GameFault, and NotYet if a transaction must not wait."""
    if type(game).__module__.startswith(f"{games.__name__}."):
        result = _answer_here(game, question, *arguments)
    else:
        result = _plugin(game).ask((question, *arguments))
    if isinstance(result, Failed):
        if board:
            _suspects.add(board)
        raise GameFault(game, result.trace, board, moves)
    return cast(AnswerT, result)


def take_suspects() -> list[int]:
    """The boards that have had a fault since this was last asked."""
    return [_suspects.pop() for _ in range(len(_suspects))]


def forget_faults(game: Game) -> None:
    """Let the questions that failed be put again."""
    _answer_here.cache_clear()
    _plugin(game).forget_faults()


_answer_here = lru_cache(maxsize=128)(answer)  # Both players and the watchers ask the same.


@dataclass(frozen=True)
class _Asked:
    answer: Future[object]
    at: float


class _Plugin:
    """Answers are kept, so that a transaction that could not wait finds them when it runs again."""

    def __init__(self, game: Game) -> None:
        self._ask_child = partial(Children(most=_PROCESSES).ask, game)
        self._threads = ThreadPoolExecutor(_PROCESSES, game.name)
        self._asked: OrderedDict[tuple[Any, ...], _Asked] = OrderedDict()
        self._lock = threading.Lock()

    def ask(self, question: tuple[Any, ...]) -> object:
        with self._lock:
            asked = self._asked.pop(question, None)
            if asked is None or _has_failed(asked, older_than=_FAULT_KEPT_SECONDS):
                asked = _Asked(self._threads.submit(self._ask_child, *question), time.monotonic())
            self._asked[question] = asked
            if len(self._asked) > _KEPT:
                self._asked.popitem(last=False)
        wait_for(asked.answer)
        return asked.answer.result()

    def forget_faults(self) -> None:
        with self._lock:
            for question in [q for q, a in self._asked.items() if _has_failed(a, older_than=0)]:
                del self._asked[question]


def _has_failed(asked: _Asked, older_than: float) -> bool:
    is_old = asked.answer.done() and time.monotonic() - asked.at >= older_than
    return is_old and (bool(asked.answer.exception()) or isinstance(asked.answer.result(), Failed))


_plugin = cache(_Plugin)
