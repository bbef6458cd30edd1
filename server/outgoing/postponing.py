"""Mail that waits a little, since its reader is playing on the page and may not need it.

It stands in no line, and counts for no limit or alarm, until it is released.
"""

from collections.abc import Collection
from datetime import datetime, timedelta

from sqlalchemy import bindparam, delete, update
from sqlalchemy.orm import Session

from turnpost.server.store import Outgoing, Progress

WAIT = timedelta(minutes=5)

# Each move runs these statements, so they are built once.
_IS_POSTPONED = Outgoing.progress == Progress.POSTPONED
_IS_OF_BOARD = Outgoing.shows_board == bindparam("board")
_DROP = delete(Outgoing).where(_IS_POSTPONED, _IS_OF_BOARD)
_RELEASE = (
    update(Outgoing)
    .where(_IS_POSTPONED)
    .values(progress=Progress.WAITING, queued_at=bindparam("now"), next_try_at=bindparam("now"))
)
_RELEASE_DUE = _RELEASE.where(Outgoing.next_try_at <= bindparam("now"))
_RELEASE_ONE = _RELEASE.where(_IS_OF_BOARD, Outgoing.recipient == bindparam("email"))


def drop(session: Session, board: int) -> None:
    session.connection().execute(_DROP, {"board": board})


def release_due(session: Session, now: datetime) -> None:
    session.connection().execute(_RELEASE_DUE, {"now": now})


def release_before(session: Session, news: Collection[tuple[int, str]], now: datetime) -> None:
    """`news` has the board and recipient of each new mail. An older one's number puts it first."""
    if rows := [{"board": board, "email": email, "now": now} for board, email in news]:
        session.connection().execute(_RELEASE_ONE, rows)
