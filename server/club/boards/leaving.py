"""Leaving a board before its end: by resigning, declining, or running out of time."""

from turnpost.games import Outcome
from turnpost.games.interface import leaving
from turnpost.server.club.boards import endings, log, offers, plies
from turnpost.server.club.boards.deadlines import FOR_JOINING, Deadline
from turnpost.server.club.boards.events import Declined, Left, Limit, Resigned, TimedOut
from turnpost.server.club.boards.positions import position_of
from turnpost.server.club.boards.seats import two_have_moved
from turnpost.server.club.boards.setting_aside import is_playable
from turnpost.server.club.transaction import Transaction
from turnpost.server.referee.terms import FOR_FIRST_MOVE
from turnpost.server.store import Seat, Status


def resign(tx: Transaction, seat: Seat) -> None:
    board, player = seat.board, seat.player
    if board.status is Status.OPEN and seat is not board.poster:
        log.record(tx, Left(board, player))
        log.erase_chat_of(tx, player, board)  # Signing off finds chat by its author's seats.
        board.seats.remove(seat)
    else:
        log.record(tx, Resigned(board, player))
        _lose(tx, seat, f"{player.userid} resigned")


def decline(tx: Transaction, seat: Seat) -> None:
    log.record(tx, Declined(seat.board, seat.player))
    _step_out(tx, seat, f"{seat.player.userid} declined it")


def time_out(tx: Transaction, missed: Deadline) -> None:
    seat, board = missed.seat, missed.seat.board
    log.record(tx, TimedOut(board, seat.player, missed.limit))
    if missed.limit is Limit.JOINING:
        who = "no one" if board.size == 2 else "too few"
        endings.cancel(tx, board, f"{who} joined within {FOR_JOINING.days} days")
    elif missed.limit is Limit.FIRST_MOVE:
        seat.defaulted = True
        _step_out(tx, seat, f"a first move was not made within {FOR_FIRST_MOVE.days} days")
    else:
        _lose(tx, seat, f"{seat.player.userid} ran out of time")


def _step_out(tx: Transaction, seat: Seat, reason: str) -> None:
    """For one who has never moved. That must not undo a game which others have played."""
    if len(seat.board.remaining) > 2 or two_have_moved(seat.board):
        _lose(tx, seat, reason)
    else:
        endings.cancel(tx, seat.board, reason)


def _lose(tx: Transaction, seat: Seat, reason: str) -> None:
    """A loss away from the board. Before two have moved, ending the game only cancels it.

    Not so on a binding board, where that would rob the opponent of a point or a rung.
    """
    board = seat.board
    others = [other for other in board.remaining if other is not seat]
    if board.status is Status.OPEN:
        endings.cancel(tx, board, f"{seat.player.userid} withdrew it")
    elif not is_playable(tx, board):  # No one can win a board that is set aside.
        endings.cancel(tx, board, reason)
    elif len(others) > 1:
        planned = plies.plan(board, leaving(seat.side))
        offers.forget_pending(tx, board)
        plies.carry_out(tx, board, planned)
    elif two_have_moved(board) or board.is_binding:
        endings.finish(tx, board, _outcome_for(others[0], reason))
    else:
        who = "both" if board.size == 2 else "two players"
        endings.cancel(tx, board, f"{reason} before {who} had moved")


def _outcome_for(last: Seat, reason: str) -> Outcome:
    """The last player at a board wins it, unless no series of moves could have won it for them."""
    position = position_of(last.board)
    if last.side in position.cannot_win:
        return Outcome(None, f"{reason}, but {position.game.sides[last.side]} could no longer win")
    return Outcome(last.side, reason)
