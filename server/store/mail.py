"""Mail on its way out, and the little that is remembered of mail that came in."""

from datetime import datetime
from enum import IntEnum, StrEnum, auto
from typing import Any

from sqlalchemy import JSON, BigInteger, ForeignKey, Index
from sqlalchemy.orm import Mapped, mapped_column

from turnpost.server.store.columns import Model


class Progress(StrEnum):
    WAITING = auto()
    #: The relay refused the recipient or the mail for good.
    REFUSED = auto()
    #: We gave up retrying.
    EXPIRED = auto()
    #: It came back, and not from its recipient's mailbox. It goes again after a while.
    BOUNCED = auto()
    #: Its reader is playing on the page. It goes at `next_try_at`, unless it is outdated by then.
    POSTPONED = auto()


class Rank(IntEnum):
    """Lower ranks go first. A recipient's mail keeps its order within each."""

    #: Answers, turns and warnings.
    PROMPT = 0
    BULK = 1
    #: The relay keeps failing on this one mail, so it must not hold up its recipient's others.
    STRAGGLER = 2


class MailPriority(IntEnum):
    """How much a mail is needed, when the daily limit cannot cover all. Lower is more."""

    #: Turns, offers, results, warnings and reset codes.
    TURN = 0
    #: Any other mail to a player.
    MEMBER = 1
    #: Invitations and requests to confirm.
    NEWCOMER = 2
    #: What a stranger's command causes: its answer, or a challenge.
    STRANGER = 3
    BROADCAST = 4
    #: A move, for its own player or for a watcher.
    COPY = 5
    #: The answer to a stranger's mail with no command, which is mostly spam.
    STRAY = 6


class Outgoing(Model):
    """A mail in the outbox, with its words finished. The row is erased once it is sent."""

    __tablename__ = "outbox"
    __table_args__ = (
        # With these, finding the next mail to send takes no longer as the outbox grows.
        Index(None, "progress", "rank", "id", "next_try_at", "recipient"),
        Index(None, "recipient", "progress", "rank", "id"),
        {"sqlite_autoincrement": True},
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    #: Names the mail, click or clock that caused this one.
    receipt: Mapped[str]
    recipient: Mapped[str]
    subject: Mapped[str]
    #: Message-ID, Reply-To and their kin, the same on every retry.
    headers: Mapped[dict[str, str]] = mapped_column(JSON)
    text: Mapped[str]
    html: Mapped[str | None]
    #: The game, options and moves to draw.
    picture: Mapped[dict[str, Any] | None] = mapped_column(JSON(none_as_null=True))
    #: Each file's name, followed by its text.
    attachment: Mapped[list[str] | None] = mapped_column(JSON(none_as_null=True))
    shows_board: Mapped[int | None]
    #: The board whose deadline this mail warns of.
    warning_for: Mapped[int | None]
    #: The digest of the reset code that it holds.
    reset_digest: Mapped[str | None]
    queued_at: Mapped[datetime]
    progress: Mapped[Progress] = mapped_column(default=Progress.WAITING)
    rank: Mapped[int] = mapped_column(default=Rank.PROMPT)
    priority: Mapped[int] = mapped_column("need", default=MailPriority.TURN)
    #: Its last try was put off on account of its recipient, so the club is not at fault.
    is_deferred: Mapped[bool] = mapped_column(default=False)
    tries: Mapped[int] = mapped_column(default=0)
    next_try_at: Mapped[datetime]
    error: Mapped[str | None]
    #: How often it has gone out and come back.
    bounces: Mapped[int] = mapped_column(default=0)


class SentCopy(Model):
    """A sent mail, encrypted so that only its bounce can open it."""

    __tablename__ = "sent_copies"

    key: Mapped[str] = mapped_column(primary_key=True)
    content: Mapped[str]
    #: The number of the board that it shows.
    board: Mapped[int | None]
    forget_at: Mapped[datetime] = mapped_column(index=True)


class Sent(Model):
    """How many mails of one priority went out in a few minutes. Kept only under a daily limit."""

    __tablename__ = "sent"

    forget_at: Mapped[datetime] = mapped_column(primary_key=True)
    priority: Mapped[int] = mapped_column("need", primary_key=True, autoincrement=False)
    count: Mapped[int]


class Trouble(Model):
    """The last failure that was the club's own: one each from the relay, a bounce and IMAP."""

    __tablename__ = "troubles"

    source: Mapped[str] = mapped_column(primary_key=True)
    blame: Mapped[str]
    reason: Mapped[str]
    advice: Mapped[str]
    last_at: Mapped[datetime]


class Broadcast(Model):
    """A broadcast that has yet to be queued for some of the players."""

    __tablename__ = "broadcasts"

    id: Mapped[int] = mapped_column(primary_key=True)
    author_id: Mapped[int] = mapped_column(ForeignKey("players.id"))
    text: Mapped[str]
    receipt: Mapped[str]
    #: It is queued for every player up to this id.
    done_to: Mapped[int] = mapped_column(default=0)


class Question(Model):
    """What we have asked someone whose mail was unclear, and what their answer will do."""

    __tablename__ = "questions"

    id: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    email: Mapped[str] = mapped_column(index=True)
    #: The token of the unclear mail, if it had one. The answer is read with it.
    token: Mapped[str | None]
    #: What yes does: a move, a word such as `resign`, or a userid to sign up. None once answered.
    meaning: Mapped[str | None]
    #: If the mail fitted several moves or words. `meaning` is then empty, and yes does nothing.
    choices: Mapped[tuple[str, ...]] = mapped_column(default=())
    #: What goes with the move: an offer of a draw, and conditional lines.
    offers_draw: Mapped[bool] = mapped_column(default=False)
    conditionals: Mapped[list[str]] = mapped_column(JSON, default=list)
    password_hash: Mapped[str | None]
    #: The chat that goes on after yes, and after no.
    text_if_yes: Mapped[str] = mapped_column(default="")
    text_if_no: Mapped[str] = mapped_column(default="")
    lapses_at: Mapped[datetime] = mapped_column(index=True)


class Unsubscribe(Model):
    """An address that holds no player and wants no mail.

    A club that began before schema 0006 also has rows here that match no address.
    """

    __tablename__ = "unsubscribes"
    __table_args__ = {"sqlite_with_rowid": False}  # noqa: RUF012

    #: A keyed digest, so that the club keeps no stranger's address.
    digest: Mapped[str] = mapped_column(primary_key=True)


class ImapFolder(Model):
    """An IMAP folder that has been connected to."""

    __tablename__ = "inboxes"

    name: Mapped[str] = mapped_column(primary_key=True)
    #: The folder's UIDVALIDITY. When it changes, every UID is void.
    validity: Mapped[int] = mapped_column(BigInteger)


class ImapMail(Model):
    """A mail in an IMAP folder that is not to be read, or not again."""

    __tablename__ = "inbox_mails"

    inbox: Mapped[str] = mapped_column(ForeignKey("inboxes.name"), primary_key=True)
    uid: Mapped[int] = mapped_column(BigInteger, primary_key=True)
    #: A keyed digest of some headers, by which the mail is known under a new UID.
    mark: Mapped[str]
    to_delete: Mapped[bool]
