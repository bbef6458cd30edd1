"""Calls a game's code in a child process, and turns whatever goes wrong there into a GameFault.

Results are kept, so that a transaction that could not wait finds them when it runs again, and so
that the players and watchers of a board share one drawing.
"""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, TypeVar

from turnpost.games import Game, registry
from turnpost.server.isolation.processes import CallFailed, NoProcess
from turnpost.server.isolation.waiting import wait_for
from turnpost.server.referee.workers import GamePool
from turnpost.templates.loading import club_folder

ResultT = TypeVar("ResultT")
#: The most processes of one lane. A second starts only when the first is busy, and so on.
LANE_WIDTH = 8
_MOST_KEPT = 512
_FAULT_KEPT_SECONDS = 60


class Lane(Enum):
    """Each has its own processes, so a call that hangs in one holds up none in another."""

    MOVES = auto()
    #: Anyone may ask for these two, with no password.
    PREVIEWS = auto()
    PAGES = auto()


class GameFault(Exception):
    """A game's code raised, or overran. The message is fit for players."""

    def __init__(self, game: Game, trace: str, board: int | None, moves: tuple[str, ...]) -> None:
        super().__init__(f"The rules of {game.title} hit a fault here, which the admin can see.")
        self.game, self.trace = game, trace
        #: The board, and the moves that led to the position, if it was about one.
        self.board, self.moves = board, moves


@dataclass(frozen=True)
class _Call:
    future: Future[Any]
    began: float = field(default_factory=time.monotonic)

    def has_failed(self) -> bool:
        return self.future.done() and self.future.exception() is not None

    def is_worth_retrying(self) -> bool:
        if not self.has_failed():
            return False
        is_old = time.monotonic() - self.began >= _FAULT_KEPT_SECONDS
        return is_old or isinstance(self.future.exception(), NoProcess)


class _CachingPool:
    """The processes of one lane, and their results."""

    def __init__(self, lane: Lane) -> None:
        self.pool = GamePool(LANE_WIDTH, niceness=0 if lane is Lane.MOVES else 10)
        self._lane = lane
        self._calls: OrderedDict[Hashable, _Call] = OrderedDict()
        #: It has one entry for each caller who waits, even if they wait for the same result.
        self._awaited: list[Future[Any]] = []

    def call(
        self, game: Game, operation: Callable[..., ResultT], *arguments: object
    ) -> Future[ResultT]:
        key = (club_folder(), game, operation, arguments)
        call = self._calls.get(key)
        if call is None or call.is_worth_retrying():
            self._require_room()
            call = self._calls[key] = _Call(self.pool.call_game(game, operation, *arguments))
        elif not call.future.done():
            self._require_room()
        self._awaited = [future for future in (*self._awaited, call.future) if not future.done()]
        self._calls.move_to_end(key)
        if len(self._calls) > _MOST_KEPT:
            self._calls.popitem(last=False)
        return call.future

    def forget_faults(self) -> None:
        for key in [key for key, call in self._calls.items() if call.has_failed()]:
            del self._calls[key]

    def _require_room(self) -> None:
        """Each caller who waits holds a thread, and previews must leave some for the moves."""
        waiting = sum(not future.done() for future in self._awaited)
        if self._lane is Lane.PREVIEWS and waiting >= LANE_WIDTH:
            raise NoProcess(f"{waiting} other previews are unanswered")


#: Each plugin has its own lanes, and the built-in games share theirs, under the key None.
_pools: dict[tuple[Game | None, Lane], _CachingPool] = {}
_lock = threading.Lock()
_suspects: set[int] = set()


def ask(
    game: Game,
    operation: Callable[..., ResultT],
    *arguments: object,
    board: int | None = None,
    moves: tuple[str, ...] = (),
    lane: Lane = Lane.MOVES,
) -> ResultT:
    """Return `operation(game, *arguments)`.

    Raises GameFault or NoProcess, and NotYet if the transaction must not wait any longer.
    """
    try:
        with _lock:
            future = _pool_of(game, lane).call(game, operation, *arguments)
        wait_for(future)
        return future.result()
    except CallFailed as failure:
        failure.__traceback__ = None  # The failure is kept, and must not keep this caller's frames.
        if board:
            _suspects.add(board)
        raise GameFault(game, f"{operation.__name__}: {failure}", board, moves) from None


def pop_faulty_boards() -> list[int]:
    """The boards that have had a fault since this was last called."""
    return [_suspects.pop() for _ in range(len(_suspects))]


def forget_faults(game: Game) -> None:
    """Let the calls that failed on its boards be made again."""
    with _lock:
        _pool_of(game, Lane.MOVES).forget_faults()


def restart() -> None:
    """End the processes and forget their results, as a restart of the server does."""
    with _lock:
        while _pools:
            _pools.popitem()[1].pool.stop()


def _pool_of(game: Game, lane: Lane) -> _CachingPool:
    key = (None if registry.is_built_in(type(game).__module__) else game, lane)
    if key not in _pools:
        _pools[key] = _CachingPool(lane)
    return _pools[key]
