"""The clock of a board's turn: its deadline, reminders and warning.

One rule holds for every deadline. It is missed only if its player was warned, the warning went out
or was refused by their own mailbox, and the club could then hear and write to them for 24 hours.
One bound ends the wait for all that: 14 days past the deadline, with the server running.
"""

from dataclasses import dataclass
from datetime import datetime, timedelta

from turnpost.server.club.boards import listings, log, time_budgets, vacations
from turnpost.server.club.boards.events import Limit, Reminded, Warned
from turnpost.server.club.boards.options import read_terms
from turnpost.server.club.boards.time_budgets import GRACE
from turnpost.server.club.boards.vacations import after_vacation, is_on_vacation
from turnpost.server.club.transaction import Transaction
from turnpost.server.club.transaction.uptime import (
    LONGEST_GAP,
    now_or_later,
    running_since,
    running_time,
)
from turnpost.server.referee.terms import FOR_FIRST_MOVE
from turnpost.server.store import Board, Player, Seat, Status, WarningFate

FOR_JOINING = timedelta(days=30)
#: How often the clocks look at a board that waits for something else than a date.
RECHECK = timedelta(minutes=15)
_WARN_AGAIN_AFTER = timedelta(hours=6)
#: A player can fake a failure to warn them, and by then the admin has had long to mend a real one.
_LONGEST_WAIT = timedelta(days=14)
#: After a longer hold, a player is warned anew. If after each, they could stall by faults.
_LONG_HOLD = timedelta(hours=1)


@dataclass(frozen=True)
class Deadline:
    seat: Seat
    at: datetime
    limit: Limit


def deadline_of(board: Board) -> Deadline | None:
    """The first that the board will reach."""
    seat = _on_the_clock(board)
    if seat is None:
        return None
    allowed = time_allowed(seat)
    limit = min(allowed, key=allowed.__getitem__, default=None)
    return Deadline(seat, board.turn_began + allowed[limit], limit) if limit else None


def time_allowed(seat: Seat) -> dict[Limit, timedelta]:
    """For the player's present or next turn, by each limit that holds."""
    if seat.board.status is Status.OPEN:
        return {Limit.JOINING: FOR_JOINING}
    allowed, terms, extension = {}, read_terms(seat.board.terms), time_budgets.extension(seat)
    if not seat.has_moved:
        allowed[Limit.FIRST_MOVE] = FOR_FIRST_MOVE + extension
    if terms.total:
        allowed[Limit.TOTAL] = time_budgets.time_left(seat)
    if terms.forfeit:
        allowed[Limit.MOVE] = terms.forfeit + extension
    return allowed


def start_clock(tx: Transaction, board: Board) -> None:
    """Start a turn now, or when its player's vacation ends."""
    seat = _on_the_clock(board)
    board.turn_began = after_vacation(seat.player, now_or_later(tx)) if seat else tx.now
    board.reminders, board.overdue_since = 0, None
    _forget_warning(board)
    if seat and read_terms(board.terms).total:
        board.turn_began_at_uptime = running_time(tx)
        # The total time has one warning. A new one on each turn would give a new day each time.
        if seat.grace_used is not None:
            board.warned_at_uptime = board.turn_began_at_uptime - seat.grace_used
    _schedule(board)


def stop_clock(tx: Transaction, board: Board) -> None:
    """Charge the turn to its player's total time, but only as far as the server has run in it."""
    seat, total, deadline = _on_the_clock(board), read_terms(board.terms).total, deadline_of(board)
    if not (seat and total and deadline and board.to_move):
        return
    uptime = running_time(tx)
    used = (after_vacation(seat.player, tx.now) - board.turn_began).total_seconds()
    if board.turn_began_at_uptime is not None:
        # Running time is counted only at each tick, so it lags a little.
        used = min(used, uptime - board.turn_began_at_uptime + LONGEST_GAP.total_seconds())
    time_budgets.charge(seat, max(used, 0))
    is_running_out = time_budgets.balance(seat) <= GRACE
    if is_running_out and deadline.limit is Limit.TOTAL and board.warned_at_uptime is not None:
        seat.grace_used = uptime - board.warned_at_uptime


def check_deadline(tx: Transaction, board: Board, *, is_cut_off: bool) -> Deadline | None:
    """Remind or warn the board's player, as is due. Returns the deadline if it is now missed.

    `is_cut_off` says that the club cannot hear its players, or write to them, just now.
    """
    seat, deadline = _on_the_clock(board), deadline_of(board)
    if seat and seat.is_hidden_by_mute and deadline and deadline.at <= tx.now:
        return deadline  # They want no warning, and lose nothing: the board is only cancelled.
    if seat and not (seat.is_hidden_by_mute or is_on_vacation(tx, seat.player)):
        is_warning_out = board.warning_fate is WarningFate.OUT
        is_overdue = deadline is not None and deadline.at <= tx.now
        board.overdue_since = min(board.overdue_since or tx.now, tx.now) if is_overdue else None
        if deadline is None or tx.now < deadline.at - GRACE:
            if _is_warned(board):  # A wrong clock sent it too early.
                seat.grace_used = None
                _forget_warning(board)
            _remind_if_due(tx, seat)
        elif _is_past_the_bound(tx, deadline) and (is_cut_off or not is_warning_out):
            return deadline  # But a warning that has gone out at last still gets its day.
        elif _needs_warning(tx, board):
            _warn(tx, deadline)
        elif board.warned_at_uptime is None:
            if is_warning_out:
                board.warned_at_uptime = running_time(tx)
        elif is_overdue and _grace_is_over(tx, board.warned_at_uptime):
            return deadline
    _schedule(board)
    if board.due_at and board.due_at <= tx.now:
        board.due_at = tx.now + RECHECK
    return None


def is_on_the_clock(seat: Seat) -> bool:
    return seat is _on_the_clock(seat.board)


def withdraw_warning(seat: Seat) -> None:
    """It seemed to go out, but has come back."""
    if _is_warned(seat.board):
        seat.grace_used = None
        _forget_warning(seat.board)
        seat.board.warning_fate = WarningFate.LOST
        _schedule(seat.board)


def restart_turn_now(tx: Transaction, board: Board) -> None:
    """Begin now a turn that a wrong clock has dated later."""
    seat = _on_the_clock(board)
    board.turn_began = after_vacation(seat.player, tx.now) if seat else tx.now
    _schedule(board)


def hold_clock(tx: Transaction, board: Board) -> None:
    seat = _on_the_clock(board)
    board.set_aside_at = after_vacation(seat.player, tx.now) if seat else tx.now
    _schedule(board)


def release_clock(tx: Transaction, board: Board) -> None:
    """Move the deadline later by the time for which the clock was held."""
    assert board.set_aside_at
    held_at, board.set_aside_at = board.set_aside_at, None
    if seat := _on_the_clock(board):
        held = after_vacation(seat.player, tx.now) - held_at
        board.turn_began += held
        if held >= _LONG_HOLD:
            seat.grace_used = None
            _forget_warning(board)
        elif board.warned_at_uptime is not None:
            board.warned_at_uptime += max(held.total_seconds(), 0)
    _schedule(board)


def extend(tx: Transaction, seat: Seat, time: timedelta) -> None:
    """Add to each of the player's limits. For one that has run out, the time counts from now."""
    board, allowed = seat.board, time_allowed(seat)
    # What is overdue is forgiven and not credited, since an outage is never charged in the end.
    overdue = time_budgets.time_in_turn(seat, tx.now) - min(allowed.values())
    board.turn_began += max(overdue, timedelta())
    if (total := allowed.pop(Limit.TOTAL, None)) is not None:
        seat.seconds_used -= (total + time - time_budgets.balance(seat)).total_seconds()
    if allowed:
        time_budgets.extend_move(seat, time)
    seat.grace_used = None  # The deadline has moved, so it needs a new warning.
    if seat is board.to_move:
        board.overdue_since = None
        _forget_warning(board)
        _schedule(board)


def take_vacation(tx: Transaction, player: Player, days: int) -> None:
    """Stop the player's clocks for so many days, in place of any vacation under way."""
    now = now_or_later(tx)
    old_end = after_vacation(player, now)
    vacations.book(player, now, days)
    for board in listings.unfinished_boards(tx, player):
        for seat in (seat for seat in board.seats if seat.player is player):
            if days:
                seat.grace_used = None
            if seat is _on_the_clock(board):
                board.turn_began += after_vacation(player, now) - old_end
                if days:  # The deadline has moved, so it needs a new warning.
                    _forget_warning(board)
                _schedule(board)


def _on_the_clock(board: Board) -> Seat | None:
    """Whose time runs: the person to move, or the poster of an open challenge."""
    seat = board.poster if board.status is Status.OPEN else board.to_move
    return None if seat is None or seat.player.is_computer or board.set_aside_at else seat


def _schedule(board: Board) -> None:
    """Note when the clocks must next look at the board."""
    seat, deadline, nag = _on_the_clock(board), deadline_of(board), read_terms(board.terms).nag
    moments = []
    is_aware = seat is not None and not seat.is_hidden_by_mute
    if deadline:
        needs_warning = is_aware and board.warned_at_uptime is None
        moments.append(deadline.at - GRACE if needs_warning else deadline.at)
    if is_aware and board.to_move and nag and not _is_warned(board):
        moments.append(board.turn_began + nag * (board.reminders + 1))
    board.due_at = after_vacation(seat.player, min(moments)) if seat and moments else None


def _remind_if_due(tx: Transaction, seat: Seat) -> None:
    board, nag = seat.board, read_terms(seat.board.terms).nag
    if board.to_move and nag:
        due = max((tx.now - board.turn_began) // nag, 0)
        if due > board.reminders:  # One reminder stands for all that an outage hid.
            log.record(tx, Reminded(board, seat.player))
        board.reminders = due


def _is_past_the_bound(tx: Transaction, deadline: Deadline) -> bool:
    """A vacation moves the bound with the deadline, and a long outage starts the wait anew."""
    overdue_since = deadline.seat.board.overdue_since or tx.now
    return tx.now >= max(overdue_since, deadline.at, running_since(tx)) + _LONGEST_WAIT


def _needs_warning(tx: Transaction, board: Board) -> bool:
    if board.warning_fate is not WarningFate.LOST:
        return not _is_warned(board)
    last = log.last_time_of(tx, board, Warned)
    return last is None or abs(tx.now - last) >= _WARN_AGAIN_AFTER


def _warn(tx: Transaction, deadline: Deadline) -> None:
    board = deadline.seat.board
    _forget_warning(board)
    board.warning = tx.receipt
    log.record(tx, Warned(board, deadline.seat.player, deadline.limit, deadline.at <= tx.now))


def _forget_warning(board: Board) -> None:
    board.warning = board.warning_fate = board.warned_at_uptime = None


def _is_warned(board: Board) -> bool:
    """In this turn, or of the total time in an earlier one."""
    return board.warning is not None or board.warned_at_uptime is not None


def _grace_is_over(tx: Transaction, warned_at_uptime: float) -> bool:
    return running_time(tx) - warned_at_uptime >= GRACE.total_seconds()
