"""Whether a record's result fits its moves. This needs no database."""

import re

from turnpost.games import Game, Outcome
from turnpost.games.interface import advance, side_leaving
from turnpost.games.records import ADJUDICATED
from turnpost.server.club.boards import places
from turnpost.server.club.boards.records import Record
from turnpost.server.club.transaction.refusal import Refusal
from turnpost.server.store import Board, Seat, Status

# These are the reasons that `offers` and `leaving` give for a result that no move shows.
_DRAWN = re.compile(r"(both players|all who remained) agreed|.*, but .* could no longer win")
_LOST = re.compile(r"(\S+) (resigned|ran out of time|declined it)|a first move was not made .*")


def check_result(game: Game, record: Record) -> Outcome | None:
    """Return the outcome by the rules, or None if the board ended in a way that no move shows.

    Raises Refusal if no board with these moves could have had the record's result.
    """
    size = len(record.players)
    seats = [Seat(side=side) for side in range(size)]
    board = Board(game=game.name, size=size, moves=tuple(record.moves), seats=seats)
    position, left = game.replay(record.options, ()), set[int]()
    for text in record.moves:
        position = advance(game, position, text)
        if (side := side_leaving(game, text)) is not None:
            left.add(side)
        places.note_who_is_out(board, {*left, *game.sides_out(position)})
    if len(record.move_times) not in (0, len(record.moves)):
        raise Refusal("The record has not one time for each move, so its moves were changed.")
    outcome: Outcome | None = position.outcome
    if outcome:
        if not _has_result(record, board, outcome):
            raise Refusal(f"The record's result is not that of its moves: {outcome.reason}.")
        return outcome
    # The server rolls at once, so no board that has begun can end while a roll is due.
    is_roll_due = bool(record.moves and game.chances(position))
    if is_roll_due or not (possible := _endings_away_from_the_board(record, board)):
        raise Refusal("The record's moves stop before the end of its game, so some are missing.")
    if not any(_has_result(record, board, each) for each in possible):
        raise Refusal(f"The record's result does not fit its reason, {record.reason!a}.")
    return None


def _endings_away_from_the_board(record: Record, board: Board) -> list[Outcome | None]:
    """Each outcome that the record's reason allows. None stands for a board that is cancelled."""
    reason = record.reason or ""
    if record.status is Status.CANCELLED:
        return [None]
    if _DRAWN.fullmatch(reason):
        return [Outcome(None, reason)]
    sides = [seat.side for seat in board.remaining]
    if reason == ADJUDICATED:
        return [Outcome(side, reason) for side in (None, *sides)]
    if not (lost := _LOST.fullmatch(reason)):
        return []
    # One player may have both sides.
    winners = [side for side in sides if record.players[side] != lost[1]] or sides
    return [Outcome(side, reason) for side in winners]


def _has_result(record: Record, board: Board, outcome: Outcome | None) -> bool:
    claimed = (record.status, record.winner, record.places)
    if outcome is None:
        return claimed == (Status.CANCELLED, None, None)
    ranked = places.ranked(board, outcome)
    first, *also_first = (side for side, place in enumerate(ranked) if place == 1)
    winner = None if also_first else record.players[first]
    return claimed == (Status.FINISHED, winner, ranked if board.size > 2 else None)
