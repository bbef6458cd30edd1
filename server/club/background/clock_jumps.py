"""Mends what a system clock that was ahead has set for the future. Past dates are never changed."""

from datetime import timedelta

from sqlalchemy import bindparam, exists, select, update

from turnpost.server.club.boards import deadlines
from turnpost.server.club.computer.jobs import LONGEST_RETRY
from turnpost.server.club.members.invitations import GOOD_FOR
from turnpost.server.club.transaction import Transaction
from turnpost.server.club.transaction.budgets import DAY
from turnpost.server.club.transaction.uptime import LONGEST_GAP
from turnpost.server.outgoing.progress import LONGEST_WAIT
from turnpost.server.store import (
    Address,
    Board,
    Invitation,
    Job,
    Outgoing,
    Player,
    Progress,
    Seat,
    Spending,
)

#: For each date: how far ahead a right clock can have set it, and how far ahead to put a wrong one.
_HORIZONS = (
    (Outgoing.next_try_at, LONGEST_WAIT, timedelta()),
    (Outgoing.queued_at, timedelta(), timedelta()),
    (Job.not_before, LONGEST_RETRY, timedelta()),
    (Spending.forget_at, DAY, timedelta()),
    (Address.bounced_at, timedelta(), timedelta()),
    (Player.digest_due, 2 * DAY, DAY),
    (Player.digest_since, timedelta(), timedelta()),
    (Player.reset_until, DAY, DAY),
    (Invitation.lapses_at, GOOD_FOR, GOOD_FOR),
)
# Built once, since each tick runs them.
_PULL_BACKS = [
    (
        update(date.class_).where(date > bindparam("limit")).values({date: bindparam("to")}),
        horizon,
        ahead,
    )
    for date, horizon, ahead in _HORIZONS
]
_GIVEN_UP_EARLY = (
    update(Outgoing)
    .where(Outgoing.progress == Progress.EXPIRED, Outgoing.next_try_at > bindparam("limit"))
    .values(progress=Progress.WAITING)
)
_LATE_VACATIONS = select(Player).where(Player.vacation_since > bindparam("limit"))
_WAITS_FOR_VACATION = exists().where(
    Seat.board_id == Board.id,
    Player.id == Seat.player_id,
    Player.vacation_until >= Board.turn_began,
)
_LATE_TURNS = select(Board.id).where(
    Board.turn_began > bindparam("limit"), Board.ended_at.is_(None), ~_WAITS_FOR_VACATION
)


def mark_all_boards_due(tx: Transaction) -> None:
    """The clock has gone back, so any board's next look may be dated by the wrong time."""
    tx.session.execute(update(Board).where(Board.due_at > tx.now).values(due_at=tx.now))


def pull_back_dates(tx: Transaction) -> None:
    """Runs at every tick, since the clock can jump and come back between two of them."""
    now, session = tx.now, tx.session
    latest = now + LONGEST_GAP
    run = session.connection().execute
    run(_GIVEN_UP_EARLY, {"limit": latest + LONGEST_WAIT})  # It expired only by the wrong clock.
    for pull_back, horizon, ahead in _PULL_BACKS:
        run(pull_back, {"limit": latest + horizon, "to": now + ahead})
    for player in session.scalars(_LATE_VACATIONS, {"limit": latest}).unique():
        assert player.vacation_since and player.vacation_until
        player.vacation_until -= player.vacation_since - now
        player.vacation_since, player.vacation_year = now, now.year
    for number in session.scalars(_LATE_TURNS, {"limit": latest}).all():
        deadlines.restart_turn_now(tx, session.get_one(Board, number))
