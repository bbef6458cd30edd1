"""The time that each player has for all of their moves: what is spent, earned and given back."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from turnpost.server.club.boards.options import read_terms
from turnpost.server.club.boards.vacations import after_vacation
from turnpost.server.store import Board, Seat

#: The warning comes this long before a deadline, and the server must run this long after it.
GRACE = timedelta(hours=24)


@dataclass(frozen=True)
class Clock:
    """What a player is shown of a budget."""

    left: timedelta
    #: Without a time control, this is 0.
    moves_to_control: int


def clocks_of(board: Board, now: datetime) -> dict[Seat, Clock]:
    """For each person who is playing on a board with a total time."""
    terms, clocks = read_terms(board.terms), {}
    for seat in board.remaining if terms.total and board.to_move else ():
        left = time_left(seat) - time_in_turn(seat, now)
        to_control = terms.control and terms.control - len(seat.turn_ends) % terms.control
        if not seat.player.is_computer:
            clocks[seat] = Clock(left, to_control)
    return clocks


def time_in_turn(seat: Seat, now: datetime) -> timedelta:
    """How long this player's clock has run in the present turn."""
    board = seat.board
    if seat is not board.to_move:
        return timedelta()
    return (board.set_aside_at or after_vacation(seat.player, now)) - board.turn_began


def balance(seat: Seat) -> timedelta:
    """What is unspent at the start of this turn. After a late move, it may be below zero."""
    given = read_terms(seat.board.terms).budget_after(len(seat.turn_ends))
    return given - timedelta(seconds=seat.seconds_used)


def time_left(seat: Seat) -> timedelta:
    """The balance, or what is left of the day after its warning if that is more."""
    if seat.grace_used is None:
        return balance(seat)
    return max(balance(seat), GRACE - timedelta(seconds=seat.grace_used))


def extension(seat: Seat) -> timedelta:
    """What the admin has added to the limit of this player's present or next move."""
    return timedelta(seconds=seat.extensions.get(str(len(seat.turn_ends)), 0))


def extend_move(seat: Seat, time: timedelta) -> None:
    seconds = (extension(seat) + time).total_seconds()
    seat.extensions = {**seat.extensions, str(len(seat.turn_ends)): seconds}


def charge(seat: Seat, seconds: float) -> None:
    count = str(len(seat.board.moves))
    seat.seconds_used += seconds
    seat.charges = {**seat.charges, count: seat.charges.get(count, 0) + seconds}


def count_turn(seat: Seat) -> None:
    """The player has had a turn, which may earn them time. New time needs a new warning."""
    if read_terms(seat.board.terms).total or seat.extensions:
        before = balance(seat)
        seat.turn_ends = [*seat.turn_ends, len(seat.board.moves)]
        if balance(seat) > before:
            seat.grace_used = None


def rewind(board: Board, *, refunds: bool) -> None:
    """Moves have been undone, so take back what they earned, and perhaps refund what they cost."""
    kept = len(board.moves)
    for seat in board.seats:
        undone = sum(seconds for count, seconds in seat.charges.items() if int(count) > kept)
        seat.charges = {count: s for count, s in seat.charges.items() if int(count) <= kept}
        seat.turn_ends = [count for count in seat.turn_ends if count <= kept]
        for turn in [turn for turn in seat.extensions if int(turn) > len(seat.turn_ends)]:
            # What the admin gave for an undone turn goes to the one that is played again.
            extend_move(seat, timedelta(seconds=seat.extensions[turn]))
            seat.extensions = {each: s for each, s in seat.extensions.items() if each != turn}
        if refunds:
            seat.seconds_used -= undone
            if seat.grace_used is not None:
                # A warning that came in the refunded time must come again.
                seat.grace_used = seat.grace_used - undone if seat.grace_used >= undone else None
