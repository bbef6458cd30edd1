"""Finding a board, and a player's place at it."""

from collections.abc import Sequence

from sqlalchemy import func, select

from turnpost.server.club.transaction import Transaction
from turnpost.server.club.transaction.refusal import Refusal
from turnpost.server.store import Board, Player, Seat, Status
from turnpost.server.store.columns import LARGEST_ID

#: What a player takes along to another seat. The rest belongs to the side.
_BELONGINGS = (
    *("player", "token_salt", "is_hidden_by_mute", "digested", "chat_read", "autoroll"),
    *("seconds_used", "charges", "turn_ends", "extensions", "moved_on_web_at"),
)


def find_board(tx: Transaction, number: int) -> Board | None:
    return tx.session.get(Board, number) if 0 < number <= LARGEST_ID else None


def known_board(tx: Transaction, number: int) -> Board:
    if board := find_board(tx, number):
        return board
    last = last_board_number(tx)
    # Four digits could be a password in the wrong place.
    which = f"board {number}" if number < 1000 else "board with that number"
    known = f"The last one is board {last}." if last else "None has been started yet."
    raise Refusal(f"There is no {which}. {known}")


def last_board_number(tx: Transaction) -> int:
    return tx.session.scalar(select(func.max(Board.id))) or 0


def seat_of(board: Board, player: Player | None) -> Seat | None:
    """The player's seat; for one who plays several sides, the one to move."""
    seats = [seat for seat in board.seats if seat.player is player]
    return next((seat for seat in seats if seat.side == board.turn), seats[0] if seats else None)


def two_have_moved(board: Board) -> bool:
    return sum(seat.has_moved for seat in board.seats) > 1


def faces_computer(seat: Seat) -> bool:
    """Whether every opponent is a computer."""
    return bool(seat.opponents) and all(opponent.is_computer for opponent in seat.opponents)


def own_seat(board: Board, player: Player) -> Seat:
    if seat := seat_of(board, player):
        return seat
    raise Refusal(
        f"You, {player.userid}, do not play on board {board.id}.",
        send=f"{board.game} games {player.userid}",
    )


def refusal_at(seat: Seat, reason: str) -> Refusal:
    """A refusal that shows the board, ready for another try."""
    return Refusal(reason, board=seat.board, player=seat.player)


def set_aside_reason(board: Board) -> str:
    return (
        f"Board {board.id} is set aside, since the game's code fails on it. Its clocks are held,"
        " and its players are told when it goes on."
    )


def require_active(seat: Seat) -> None:
    board = seat.board
    if board.set_aside_at:
        raise refusal_at(seat, set_aside_reason(board))
    if board.status is Status.OPEN:
        if board.size > 2:
            raise refusal_at(seat, f"Board {board.id} starts once all of its seats are taken.")
        raise refusal_at(seat, f"No one has joined board {board.id} yet.")
    if board.status is not Status.ACTIVE:
        raise refusal_at(seat, f"Board {board.id} is {board.status}, so it takes no more moves.")
    if seat.is_out:
        raise refusal_at(seat, f"You are out of the game on board {board.id}. The others play on.")


def require_turn(seat: Seat) -> None:
    require_active(seat)
    mover = seat.board.to_move
    if mover and mover is not seat:
        raise refusal_at(seat, f"It is not your turn: {mover.player.userid} is to move.")


def reseat(board: Board, order: Sequence[int]) -> None:
    """Give each side in turn to the player who has the side `order[side]` now."""
    sitters = [{name: getattr(seat, name) for name in _BELONGINGS} for seat in board.seats]
    for seat, side in zip(board.seats, order, strict=True):
        for name, value in sitters[side].items():
            setattr(seat, name, value)
