"""The computer's jobs."""

from datetime import datetime
from enum import StrEnum, auto

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column, relationship

from turnpost.server.store.boards import Board
from turnpost.server.store.columns import Model


class Task(StrEnum):
    MOVE = auto()
    HINT = auto()
    ANALYSIS = auto()


class Job(Model):
    """Thinking that the computer owes. It is stored, so that it resumes after a restart."""

    __tablename__ = "jobs"
    __table_args__ = {"sqlite_autoincrement": True}  # noqa: RUF012

    id: Mapped[int] = mapped_column(primary_key=True)
    task: Mapped[Task]
    board_id: Mapped[int] = mapped_column(ForeignKey("boards.id"), index=True)
    revision: Mapped[int]
    #: Who is waiting for the answer, and the receipt of the mail that asked for it.
    email: Mapped[str]
    receipt: Mapped[str]
    #: The member for whom it is done, since the computer takes turns; None for a stranger.
    player_id: Mapped[int | None]
    not_before: Mapped[datetime]
    failures: Mapped[int] = mapped_column(default=0)
    waits_for_table: Mapped[bool] = mapped_column(default=False)

    board: Mapped[Board] = relationship()
