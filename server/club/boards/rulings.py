"""The admin adjudicates a board, or adds time to it, and tells its players why."""

from datetime import timedelta
from typing import Any

from turnpost.games import Outcome
from turnpost.games.records import ADJUDICATED
from turnpost.server.club.boards import deadlines, endings, log
from turnpost.server.club.boards.events import Adjudicated, TimeAdded
from turnpost.server.club.boards.positions import is_installed
from turnpost.server.club.members.speech import readable
from turnpost.server.club.transaction import Transaction
from turnpost.server.club.transaction.refusal import Refusal
from turnpost.server.identity.tokens import without_tokens
from turnpost.server.store import Board, Player, Seat, Status

MOST_DAYS = 365
LONGEST_REASON = 500


def adjudicate(tx: Transaction, board: Board, winner: Player | None, reason: str) -> None:
    """End a board with this winner, or as a draw. Those who are out keep their places."""
    _require_active(board)
    if not is_installed(board.game):
        raise Refusal(
            f"The game {board.game} is not installed, so the result could not be counted."
            " Install it again, or cancel the board."
        )
    if winner and sum(seat.player is winner for seat in board.remaining) > 1:
        raise Refusal(
            f"The player {winner.userid} has several sides on board {board.id}, so that names no"
            " winner. The board can be drawn or cancelled."
        )
    side = _seat_in_play(board, winner).side if winner else None
    log.record(tx, Adjudicated(board, None, _as_one_line(tx, reason)))
    endings.finish(tx, board, Outcome(side, ADJUDICATED))


def add_time(tx: Transaction, board: Board, player: Player | None, days: int, reason: str) -> Seat:
    """Give the days to this player, or else to the one who is to move. Returns their seat."""
    _require_active(board)
    assert board.to_move
    seat = _seat_in_play(board, player or board.to_move.player)
    if not deadlines.time_allowed(seat):
        raise Refusal(f"Board {board.id} has no clock: neither a move nor the game has a limit.")
    if seat.player.is_computer:
        raise Refusal("The computer has no clock. Name a person with --player.")
    if not 0 < days <= MOST_DAYS:
        raise Refusal(f"From 1 to {MOST_DAYS} days can be added at a time.")
    deadlines.extend(tx, seat, timedelta(days=days))
    log.record(tx, TimeAdded(board, seat.player, _as_one_line(tx, reason), days))
    return seat


def as_rows(tx: Transaction, board: Board) -> list[dict[str, Any]]:
    """Like chat, they are for the board's players and the admin, and no part of its record."""
    return [
        {
            "time": at,
            "ruling": ruling.kind,
            "player": ruling.player and ruling.player.userid,
            "days": ruling.days if isinstance(ruling, TimeAdded) else None,
            "reason": ruling.text,
        }
        for at, ruling in log.rulings(tx, board)
    ]


def _require_active(board: Board) -> None:
    if board.status is Status.OPEN:
        raise Refusal(f"Board {board.id} is an open challenge, so its game has not begun.")
    if board.ended_at:
        raise Refusal(f"Board {board.id} is already {board.status}, and that is final.")


def _seat_in_play(board: Board, player: Player) -> Seat:
    seats = [seat for seat in board.remaining if seat.player is player]
    if board.to_move in seats:
        return board.to_move
    if seats:
        return seats[0]
    how = "is out of the game" if player in board.players else "does not play"
    playing = ", ".join(seat.player.userid for seat in board.remaining)
    raise Refusal(f"The player {player.userid} {how} on board {board.id}. In play: {playing}.")


def _as_one_line(tx: Transaction, reason: str) -> str:
    if len(reason) > LONGEST_REASON:
        raise Refusal(
            f"A reason has at most {LONGEST_REASON} characters, and this one has {len(reason)}."
        )
    if line := without_tokens(readable(tx, " ".join(reason.split()))).strip():
        return line
    raise Refusal('The players are told why, so give a reason, as in --reason "The mail was down".')
