"""The club's regular round: deadlines, digests and tidying. Its state is stored, not in memory."""

import logging
from collections.abc import Callable
from datetime import datetime, timedelta
from functools import partial

from sqlalchemy import select, update
from sqlalchemy.orm import InstrumentedAttribute

from turnpost.server.club import clock_jumps, pruning
from turnpost.server.club.boards import deadlines, leaving
from turnpost.server.club.boards.positions import is_installed
from turnpost.server.club.boards.setting_aside import is_playable
from turnpost.server.club.members.deliverability import let_bounces_fade
from turnpost.server.club.telling import digests
from turnpost.server.club.transaction.faults import note_fault
from turnpost.server.club.transaction.uptime import LONGEST_GAP, count_tick
from turnpost.server.club.transaction.visit import Club, Visit
from turnpost.server.outgoing.troubles import is_holding_turns
from turnpost.server.store import Board, Player, Unavailable
from turnpost.server.traces import trace_of

log = logging.getLogger(__name__)

TICK = timedelta(minutes=1)


def tick(club: Club, longest_gap: timedelta = LONGEST_GAP) -> None:
    """One pass of the clocks. Each board has its own transaction, so that mail gets its turn."""
    ticked_at = club.run(lambda visit: visit.now if _keep_time(visit, longest_gap) else None)
    if ticked_at:
        _round(club, ticked_at, Board.due_at, Board.id, _attend_to_board)
        _round(club, ticked_at, Player.digest_due, Player.id, digests.note_due)


def _round(
    club: Club,
    ticked_at: datetime,
    due_at: InstrumentedAttribute[datetime | None],
    key: InstrumentedAttribute[int],
    attend_to: Callable[[Visit, int], None],
) -> None:
    """Attend to each row that is due. One that hits a bug is noted, and put off."""

    def attend_if_due(visit: Visit, number: int) -> None:
        if visit.session.scalar(select(key).where(key == number, due_at <= visit.now)):
            attend_to(visit, number)

    def put_off(visit: Visit, number: int, trace: str) -> None:
        what = f"{key.class_.__name__.lower()} {number}"
        note_fault(visit, f"clocks {what}", f"the clocks, on {what}: {trace}")
        later = {due_at: visit.now + deadlines.RECHECK}
        visit.session.execute(update(key.class_).where(key == number).values(later))

    with club.looking() as visit:
        due = visit.session.scalars(select(key).where(due_at <= ticked_at).order_by(due_at)).all()
    for number in due:
        if abs(club.clock() - ticked_at) > TICK:  # The next tick is due, or the clock has jumped.
            return
        try:
            club.run(partial(attend_if_due, number=number))
        except Unavailable:
            raise
        except Exception as error:
            log.error("The clocks hit a bug: %s", trace_of(error))
            club.run(partial(put_off, number=number, trace=trace_of(error)))


def _keep_time(visit: Visit, longest_gap: timedelta) -> bool:
    """Count the tick and tidy up. False while the system clock is in doubt."""
    is_held = is_holding_turns(visit.session, visit.settings.delivery.daily_limit, visit.now)
    counted = count_tick(visit, longest_gap, is_mail_held=is_held)
    if counted.has_gone_back:
        clock_jumps.look_at_every_board(visit)
    if counted.is_in_doubt:
        return False
    clock_jumps.pull_back_dates(visit)
    pruning.prune(visit)
    let_bounces_fade(visit)
    return True


def _attend_to_board(visit: Visit, number: int) -> None:
    board = visit.session.get_one(Board, number)
    if not is_installed(board.game):  # No one can move, so no one is late.
        board.due_at = visit.now + deadlines.RECHECK
    elif is_playable(visit, board) and (missed := deadlines.attend_to(visit, board)):
        leaving.time_out(visit, missed)
