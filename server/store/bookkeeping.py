"""What the server notes of its own work: repeats, budgets, faults and running time."""

from datetime import datetime

from sqlalchemy.orm import Mapped, mapped_column

from turnpost.server.store.columns import Model


class Seen(Model):
    """The keyed digest of a mail, command or form that has run."""

    __tablename__ = "seen"

    key: Mapped[str] = mapped_column(primary_key=True)
    forget_at: Mapped[datetime | None] = mapped_column(index=True)
    #: For a form, the page that it led to, encrypted.
    answer: Mapped[str | None]


class Spending(Model):
    """How much of a budget is used."""

    __tablename__ = "spending"

    key: Mapped[str] = mapped_column(primary_key=True)
    used: Mapped[int]
    forget_at: Mapped[datetime] = mapped_column(index=True)


class Fault(Model):
    """A mail that hit a bug, or a game that failed. `trace` names code, never a mail's text."""

    __tablename__ = "faults"

    key: Mapped[str] = mapped_column(primary_key=True)
    sender: Mapped[str]
    board: Mapped[int | None]
    count: Mapped[int]
    trace: Mapped[str]
    last_at: Mapped[datetime]


class Uptime(Model):
    """One row: how long any server has run on this database. Forfeits wait on it."""

    __tablename__ = "uptime"

    id: Mapped[int] = mapped_column(primary_key=True)
    seconds: Mapped[float]
    #: The time of the last tick, and of the first since a long outage or a jump of the clock.
    counted_to: Mapped[datetime]
    steady_since: Mapped[datetime]
    #: The last tick by which the clock had run steadily for long enough to be trusted.
    sure_at: Mapped[datetime]
    #: When a mail last went out.
    mailed_at: Mapped[datetime | None]
