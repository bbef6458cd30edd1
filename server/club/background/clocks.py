"""The club's regular round: deadlines, digests and tidying. Its state is stored, not in memory."""

import logging
from collections.abc import Callable
from datetime import datetime, timedelta
from functools import partial

from sqlalchemy import select, update
from sqlalchemy.orm import InstrumentedAttribute

from turnpost.server.club.background import clock_jumps, pruning
from turnpost.server.club.boards import deadlines, leaving
from turnpost.server.club.boards.positions import is_installed
from turnpost.server.club.boards.setting_aside import is_playable
from turnpost.server.club.competition import ladder_idleness
from turnpost.server.club.members.deliverability import let_bounces_fade
from turnpost.server.club.notifications import digests
from turnpost.server.club.transaction import Club, Transaction
from turnpost.server.club.transaction.faults import note_fault
from turnpost.server.club.transaction.uptime import LONGEST_GAP, count_tick
from turnpost.server.isolation.traces import trace_of
from turnpost.server.outgoing import postponing, resending
from turnpost.server.outgoing.troubles import is_cut_off
from turnpost.server.store import Board, Player, Unavailable

log = logging.getLogger(__name__)

TICK = timedelta(minutes=1)


def tick(club: Club, longest_gap: timedelta = LONGEST_GAP) -> None:
    """One pass of the clocks. Each board has its own transaction, so that mail gets its turn."""
    ticked_at = club.run(lambda tx: tx.now if _keep_time(tx, longest_gap) else None)
    if ticked_at:
        _round(club, ticked_at, Board.due_at, Board.id, _attend_to_board)
        _round(club, ticked_at, Player.digest_due, Player.id, digests.note_due)
        _count_idleness(club)


def _count_idleness(club: Club) -> None:
    with club.reading() as tx:
        games = ladder_idleness.games_due(tx)
    for game in games:
        _run_or_note(club, f"the ladder of {game}", partial(ladder_idleness.count, game=game))


def _round(
    club: Club,
    ticked_at: datetime,
    due_at: InstrumentedAttribute[datetime | None],
    key: InstrumentedAttribute[int],
    attend_to: Callable[[Transaction, int], None],
) -> None:
    """Attend to each row that is due. One that hits a bug is noted, and put off."""

    def attend_if_due(tx: Transaction, number: int) -> None:
        if tx.session.scalar(select(key).where(key == number, due_at <= tx.now)):
            attend_to(tx, number)

    def put_off(tx: Transaction, number: int) -> None:
        later = {due_at: tx.now + deadlines.RECHECK}
        tx.session.execute(update(key.class_).where(key == number).values(later))

    with club.reading() as tx:
        due = tx.session.scalars(select(key).where(due_at <= ticked_at).order_by(due_at)).all()
    for number in due:
        if abs(club.clock() - ticked_at) > TICK:  # The next tick is due, or the clock has jumped.
            return
        what = f"{key.class_.__name__.lower()} {number}"
        if not _run_or_note(club, what, partial(attend_if_due, number=number)):
            club.run(partial(put_off, number=number))


def _run_or_note(club: Club, what: str, work: Callable[[Transaction], None]) -> bool:
    """False if it hits a bug, which is then noted and holds up nothing else."""
    try:
        club.run(work)
    except Unavailable:
        raise
    except Exception as error:
        trace = trace_of(error)
        log.error("The clocks hit a bug: %s", trace)
        club.run(lambda tx: note_fault(tx, f"clocks {what}", f"the clocks, on {what}: {trace}"))
        return False
    return True


def _keep_time(tx: Transaction, longest_gap: timedelta) -> bool:
    """Count the tick and tidy up. False while the system clock is in doubt."""
    counted = count_tick(tx, longest_gap, is_cut_off=is_cut_off(tx.session, tx.settings, tx.now))
    if counted.has_gone_back:
        clock_jumps.mark_all_boards_due(tx)
    postponing.release_due(tx.session, tx.now)  # No harm is done if a wrong clock sends it.
    if counted.is_in_doubt:
        return False
    clock_jumps.pull_back_dates(tx)
    pruning.prune(tx)
    let_bounces_fade(tx)
    resending.release_due(tx.session, tx.now)
    return True


def _attend_to_board(tx: Transaction, number: int) -> None:
    board = tx.session.get_one(Board, number)
    if not is_installed(board.game):  # No one can move, so no one is late.
        board.due_at = tx.now + deadlines.RECHECK
    elif is_playable(tx, board):
        cut_off = is_cut_off(tx.session, tx.settings, tx.now)
        if missed := deadlines.check_deadline(tx, board, is_cut_off=cut_off):
            leaving.time_out(tx, missed)
