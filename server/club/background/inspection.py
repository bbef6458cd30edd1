"""Looks for boards on which a game's code fails, and for those that work again."""

from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import partial

from sqlalchemy import ColumnElement, select

from turnpost import games
from turnpost.server.club.boards import setting_aside
from turnpost.server.club.boards.positions import is_installed
from turnpost.server.club.competition.results import advance_if_possible
from turnpost.server.club.computer import jobs
from turnpost.server.club.transaction import Club, Transaction
from turnpost.server.referee import GameFault, Position, forget_faults, pop_faulty_boards, snapshots
from turnpost.server.store import Board, Status, Tournament

#: A board that is set aside is tried again after the first wait, and then less and less often.
_FIRST_WAIT, _LONGEST_WAIT = timedelta(minutes=1), timedelta(hours=1)


def positions(club: Club, *wanted: ColumnElement[bool]) -> list[Position]:
    """The positions of unfinished boards. For one that is set aside, it is where it failed."""
    columns = (Board.id, Board.game, Board.options, Board.moves, Board.failed_moves)
    with club.reading() as tx:
        rows = tx.session.execute(select(*columns).filter_by(ended_at=None).where(*wanted)).all()
    return [
        Position(games.find(game), options, moves + (failed or ()), number)
        for number, game, options, moves, failed in rows
        if is_installed(game)
    ]


def of_missing_games(club: Club, *wanted: ColumnElement[bool]) -> list[tuple[int, str]]:
    """The unfinished boards whose game was removed or does not load, each with that game."""
    is_missing = Board.game.not_in([game.name for game in games.installed()])
    query = select(Board.id, Board.game).filter_by(ended_at=None).where(is_missing, *wanted)
    with club.reading() as tx:
        return [(row.id, row.game) for row in tx.session.execute(query.order_by(Board.id))]


def fails(position: Position) -> bool:
    with suppress(GameFault):
        position.check()
        return False
    return True


@dataclass
class Inspector:
    """The games are called outside any transaction, since a faulty one may take its whole time."""

    club: Club
    #: Boards that have not been tried since the start, when a game may have been upgraded.
    _untried: list[Position] | None = None
    #: For each board that is set aside, this holds its last try and the wait until the next.
    _tries: dict[int | None, tuple[datetime, timedelta]] = field(default_factory=dict)
    _tournaments_tried_at: datetime | None = None
    _pruned_at: datetime | None = None

    def inspect(self, most: int = 100) -> None:
        in_play, is_first = Board.set_aside_at.is_(None), self._untried is None
        if self._untried is None:
            for number, _ in of_missing_games(self.club, in_play):
                self.club.run(partial(_set_aside_if_it_fails, number=number))
            self._untried = positions(self.club, in_play)
        suspects = pop_faulty_boards()
        doubtful = positions(self.club, in_play, Board.id.in_(suspects)) if suspects else []
        doubtful, self._untried = doubtful + self._untried[:most], self._untried[most:]
        for position in filter(fails, doubtful):
            self.club.run(partial(_set_aside_if_it_fails, number=position.board))
        aside = positions(self.club, ~in_play)
        # One that is set aside while we run has only just failed.
        first_try = (self.club.clock(), timedelta() if is_first else _FIRST_WAIT)
        self._tries = {p.board: self._tries.get(p.board, first_try) for p in aside}
        for position in aside:
            self._try_again(position)
        self._move_tournaments_on()
        self._prune_snapshots()

    def _try_again(self, position: Position) -> None:
        now, (last, wait) = self.club.clock(), self._tries[position.board]
        if abs(now - last) >= wait:
            self._tries[position.board] = (now, min(max(2 * wait, _FIRST_WAIT), _LONGEST_WAIT))
            forget_faults(position.game)
            if not fails(position):
                self.club.run(partial(_resume, number=position.board))

    def _move_tournaments_on(self) -> None:
        now, last = self.club.clock(), self._tournaments_tried_at
        if last is None or abs(now - last) >= _FIRST_WAIT:
            self._tournaments_tried_at = now
            self.club.run(_move_stalled_tournaments_on)

    def _prune_snapshots(self) -> None:
        now, last = self.club.clock(), self._pruned_at
        if last is None or abs(now - last) >= _LONGEST_WAIT:
            self._pruned_at = now
            snapshots.prune()


def _set_aside_if_it_fails(tx: Transaction, number: int | None) -> None:
    board = tx.session.get_one(Board, number)
    if not board.ended_at:
        setting_aside.is_playable(tx, board)


def _resume(tx: Transaction, number: int | None) -> None:
    board = tx.session.get_one(Board, number)
    if not jobs.is_to_move(board):  # Otherwise only its move proves that the board works.
        setting_aside.resume(tx, board)


def _move_stalled_tournaments_on(tx: Transaction) -> None:
    stalled = select(Tournament).filter_by(status=Status.ACTIVE)
    in_play = Tournament.boards.any(Board.ended_at.is_(None))
    for tournament in tx.session.scalars(stalled.where(~in_play)).all():
        advance_if_possible(tx, tournament)
