"""Notes on a board what became of the mail that warns of its deadline."""

from sqlalchemy import exists, select, update
from sqlalchemy.orm import Session

from turnpost.server.store import Address, Board, Outgoing, Progress, Seat, WarningFate


def note_sent(session: Session, mail: Outgoing) -> None:
    if _is_still_their_address(session, mail):
        _note(session, mail, WarningFate.OUT)
    else:
        note_unsent(session, mail, by_their_mailbox=False)


def note_unsent(session: Session, mail: Outgoing, *, by_their_mailbox: bool) -> None:
    """This copy will never go. While one to another address waits, that one decides."""
    another_waits = exists().where(
        Outgoing.progress == Progress.WAITING,
        Outgoing.receipt == mail.receipt,
        Outgoing.id != mail.id,
    )
    if mail.warning_for and not session.scalar(select(another_waits)):
        counts = by_their_mailbox and _is_still_their_address(session, mail)
        _note(session, mail, WarningFate.OUT if counts else WarningFate.LOST)


def _is_still_their_address(session: Session, mail: Outgoing) -> bool:
    """A player may have given the address up while the warning waited."""
    theirs = exists().where(
        Seat.board_id == mail.warning_for,
        Address.player_id == Seat.player_id,
        Address.email == mail.recipient,
    )
    return bool(session.scalar(select(theirs)))


def _note(session: Session, mail: Outgoing, fate: WarningFate) -> None:
    board = update(Board).filter_by(id=mail.warning_for, warning=mail.receipt)
    unless_out = board.where(Board.warning_fate.is_distinct_from(WarningFate.OUT))
    session.execute(unless_out.values(warning_fate=fate))
