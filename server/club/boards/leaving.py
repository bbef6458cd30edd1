"""Leaving a board before its end: by resigning, declining, or running out of time."""

from turnpost.games import Outcome
from turnpost.games.interface import leaving
from turnpost.server.club.boards import endings, log, offers, plies
from turnpost.server.club.boards.deadlines import FOR_FIRST_MOVE, FOR_JOINING, Deadline
from turnpost.server.club.boards.events import Declined, Left, Limit, Resigned, TimedOut
from turnpost.server.club.boards.seats import two_have_moved
from turnpost.server.club.boards.setting_aside import is_playable
from turnpost.server.club.transaction.visit import Visit
from turnpost.server.store import Seat, Status


def resign(visit: Visit, seat: Seat) -> None:
    board, player = seat.board, seat.player
    if board.status is Status.OPEN and seat is not board.poster:
        log.record(visit, Left(board, player))
        log.erase_chat_of(visit, player, board)  # Signing off finds chat by its author's seats.
        board.seats.remove(seat)
    else:
        log.record(visit, Resigned(board, player))
        _lose(visit, seat, f"{player.userid} resigned")


def decline(visit: Visit, seat: Seat) -> None:
    log.record(visit, Declined(seat.board, seat.player))
    _step_out(visit, seat, f"{seat.player.userid} declined it")


def time_out(visit: Visit, missed: Deadline) -> None:
    seat, board = missed.seat, missed.seat.board
    log.record(visit, TimedOut(board, seat.player, missed.limit))
    if missed.limit is Limit.JOINING:
        who = "no one" if board.size == 2 else "too few"
        endings.cancel(visit, board, f"{who} joined within {FOR_JOINING.days} days")
    elif missed.limit is Limit.FIRST_MOVE:
        seat.defaulted = True
        _step_out(visit, seat, f"a first move was not made within {FOR_FIRST_MOVE.days} days")
    else:
        _lose(visit, seat, f"{seat.player.userid} ran out of time")


def _step_out(visit: Visit, seat: Seat, reason: str) -> None:
    """For one who has never moved. That must not undo a game which others have played."""
    if len(seat.board.remaining) > 2 or two_have_moved(seat.board):
        _lose(visit, seat, reason)
    else:
        endings.cancel(visit, seat.board, reason)


def _lose(visit: Visit, seat: Seat, reason: str) -> None:
    """A loss away from the board. Before two have moved, ending the game only cancels it.

    Not so in a tournament, where that would rob the opponent of a point.
    """
    board = seat.board
    others = [other for other in board.remaining if other is not seat]
    if board.status is Status.OPEN:
        endings.cancel(visit, board, f"{seat.player.userid} withdrew it")
    elif not is_playable(visit, board):
        endings.cancel(visit, board, reason)
    elif len(others) > 1:
        planned = plies.plan(board, leaving(seat.side))
        offers.forget_pending(visit, board)
        plies.carry_out(visit, board, planned)
    elif two_have_moved(board) or board.tournament:
        endings.finish(visit, board, Outcome(others[0].side, reason))
    else:
        who = "both" if board.size == 2 else "two players"
        endings.cancel(visit, board, f"{reason} before {who} had moved")
