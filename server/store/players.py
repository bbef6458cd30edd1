"""Players, their addresses and their ratings."""

from datetime import datetime
from enum import StrEnum, auto

from sqlalchemy import ForeignKey, Index, UniqueConstraint
from sqlalchemy.ext.hybrid import hybrid_property
from sqlalchemy.orm import Mapped, mapped_column, relationship

from turnpost.server.store.columns import Model

BOUNCES_TO_PAUSE = 3
#: The Glicko deviation of a player of whom nothing is known.
UNRATED_DEVIATION = 350


class AccountState(StrEnum):
    ACTIVE = auto()
    #: They have signed up, but no address is confirmed yet.
    PENDING = auto()
    BLOCKED = auto()
    #: They have signed off. The row stays for the history, and so that the userid is not reused.
    GONE = auto()
    COMPUTER = auto()


class Player(Model):
    __tablename__ = "players"

    id: Mapped[int] = mapped_column(primary_key=True)
    userid: Mapped[str] = mapped_column(unique=True)
    #: The userids that they had before the admin renamed them, the oldest first.
    former_userids: Mapped[tuple[str, ...]] = mapped_column(default=())
    state: Mapped[AccountState]
    joined_at: Mapped[datetime]
    #: Keyed digests that say how they left. `club.privacy.departures` keeps them past a restore.
    departure_marks: Mapped[tuple[str, ...]] = mapped_column(default=())
    #: An imported player has none until they choose one.
    password_hash: Mapped[str | None]
    #: They were imported, and the mail with their way in has yet to be written.
    is_owed_welcome: Mapped[bool] = mapped_column(default=False, index=True)
    #: Tokens are tied to this. It rises with a new password or address.
    key_generation: Mapped[int] = mapped_column(default=0)
    reset_digest: Mapped[str | None]
    reset_until: Mapped[datetime | None]
    may_broadcast: Mapped[bool] = mapped_column(default=False)

    format: Mapped[str] = mapped_column(default="html")
    mail: Mapped[str] = mapped_column(default="each")
    copies: Mapped[str] = mapped_column(default="on")
    broadcasts: Mapped[str] = mapped_column(default="on")
    #: The language of their replies. With "default" it is the club's, if that has one.
    language: Mapped[str] = mapped_column(default="default")
    #: The IANA name of the zone in which they read times.
    timezone: Mapped[str] = mapped_column(default="UTC")
    #: The hour in that zone at which their digest comes.
    digest_hour: Mapped[int] = mapped_column(default=7)
    #: With mail=daily, when the next digest is due, and from when it tells the news.
    digest_due: Mapped[datetime | None] = mapped_column(index=True)
    digest_since: Mapped[datetime | None]

    vacation_since: Mapped[datetime | None]
    vacation_until: Mapped[datetime | None]
    vacation_year: Mapped[int] = mapped_column(default=0)
    vacation_days: Mapped[int] = mapped_column(default=0)

    addresses: Mapped[list["Address"]] = relationship(
        back_populates="player", cascade="all, delete-orphan", order_by="Address.id", lazy="joined"
    )

    @property
    def confirmed_addresses(self) -> list["Address"]:
        return [address for address in self.addresses if address.confirmed]

    @property
    def proved_addresses(self) -> list["Address"]:
        return [address for address in self.addresses if address.proved]

    @property
    def userids(self) -> tuple[str, ...]:
        return (*(self.former_userids or ()), self.userid)

    @property
    def first_userid(self) -> str:
        """Tokens are tied to this, so that they outlast a new userid."""
        return self.userids[0]

    @property
    def is_paused(self) -> bool:
        """Whether all of their addresses bounce."""
        addresses = self.confirmed_addresses
        return bool(addresses) and all(address.is_paused for address in addresses)

    @property
    def is_active(self) -> bool:
        return self.state is AccountState.ACTIVE

    @property
    def is_computer(self) -> bool:
        return self.state is AccountState.COMPUTER

    def has_address(self, email: str) -> bool:
        """Whether this is one of the player's confirmed addresses."""
        return any(address.email == email for address in self.confirmed_addresses)


class Address(Model):
    __tablename__ = "addresses"
    # Message-IDs name addresses by id, so SQLite must never use an id twice.
    __table_args__ = (UniqueConstraint("player_id", "email"), {"sqlite_autoincrement": True})

    id: Mapped[int] = mapped_column(primary_key=True)
    player_id: Mapped[int] = mapped_column(ForeignKey("players.id"))
    email: Mapped[str] = mapped_column(index=True)
    #: The player's mail goes here. In an open club, a signup's `From` is enough for that.
    confirmed: Mapped[bool]
    #: A token that we sent here has come back, or the admin has set the address. Anyone can forge a
    #: `From`, so only a proved address may affect another person.
    proved: Mapped[bool] = mapped_column(default=False)
    #: This address is dropped when one of the addresses that replace it is confirmed.
    leaving: Mapped[bool] = mapped_column(default=False)
    #: Recent bounces that were this mailbox's fault, and when their number last changed.
    bounces: Mapped[int] = mapped_column(default=0)
    bounced_at: Mapped[datetime | None] = mapped_column(index=True)

    player: Mapped[Player] = relationship(back_populates="addresses")

    @property
    def is_paused(self) -> bool:
        return self.bounces >= BOUNCES_TO_PAUSE

    def count_bounce(self, now: datetime) -> None:
        self.bounces, self.bounced_at = min(self.bounces + 1, BOUNCES_TO_PAUSE), now

    def forget_bounces(self) -> None:
        if self.bounces:
            self.bounces, self.bounced_at = 0, None


class SignInState(StrEnum):
    #: A link that has been mailed, and one that has been used.
    MAILED = auto()
    SPENT = auto()
    #: A browser's session, and two of the ways in which it ends.
    OPEN = auto()
    SIGNED_OUT = auto()
    BLOCKED = auto()


class SignIn(Model):
    """A browser's session, or a link that starts one. An ended one stays, to say why it ended."""

    __tablename__ = "sign_ins"

    id: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    player_id: Mapped[int] = mapped_column(ForeignKey("players.id", ondelete="CASCADE"), index=True)
    state: Mapped[SignInState]
    #: The player's key generation when this was made.
    key_generation: Mapped[int]
    lapses_at: Mapped[datetime] = mapped_column(index=True)
    #: The path of the page that a link leads on to. Anyone can ask for a link, so it is kept
    #: here: in the link, it could carry a stranger's words into our mail.
    goal: Mapped[str | None]

    player: Mapped[Player] = relationship(lazy="joined")


class HeldMail(Model):
    """A mail that came while its player was locked out, and waits for their yes."""

    __tablename__ = "held_mail"

    #: A keyed digest of the token that we mailed.
    digest: Mapped[str] = mapped_column(primary_key=True)
    player_id: Mapped[int] = mapped_column(ForeignKey("players.id", ondelete="CASCADE"), index=True)
    #: The mail has a password in it, so it is encrypted under that token, which we do not keep.
    sealed: Mapped[str]
    lapses_at: Mapped[datetime] = mapped_column(index=True)

    player: Mapped[Player] = relationship()


class Mute(Model):
    __tablename__ = "mutes"

    player_id: Mapped[int] = mapped_column(ForeignKey("players.id"), primary_key=True)
    muted_id: Mapped[int] = mapped_column(
        ForeignKey("players.id", ondelete="CASCADE"), primary_key=True, index=True
    )


class Ban(Model):
    __tablename__ = "bans"

    id: Mapped[int] = mapped_column(primary_key=True)
    #: A mailbox, `@domain`, or the digest of an erased player's mailbox.
    pattern: Mapped[str] = mapped_column(index=True)
    #: This is set if the ban lasts only as long as this player's block.
    player_id: Mapped[int | None] = mapped_column(ForeignKey("players.id"))

    player: Mapped[Player | None] = relationship()


class Erasure(Model):
    """A signoff or an erasure whose deleted rows may still be in the database's files."""

    __tablename__ = "erasures"

    receipt: Mapped[str] = mapped_column(primary_key=True)
    at: Mapped[datetime]


class Rating(Model):
    """A player's Glicko-2 figures and results in one variant of one game."""

    __tablename__ = "ratings"
    __table_args__ = (Index(None, "game", "variant", "rating"),)

    player_id: Mapped[int] = mapped_column(ForeignKey("players.id"), primary_key=True)
    game: Mapped[str] = mapped_column(primary_key=True)
    variant: Mapped[str] = mapped_column(primary_key=True)
    rating: Mapped[float]
    deviation: Mapped[float]
    volatility: Mapped[float]
    rated_boards: Mapped[int]
    wins: Mapped[int]
    losses: Mapped[int]
    draws: Mapped[int]

    player: Mapped[Player] = relationship()

    @hybrid_property
    def is_rated(self) -> bool:
        """Whether the rating means anything: it comes from boards here, or was imported."""
        return (self.rated_boards > 0) | (self.deviation < UNRATED_DEVIATION)


class Invitation(Model):
    __tablename__ = "invitations"
    __table_args__ = {"sqlite_autoincrement": True}  # noqa: RUF012

    id: Mapped[int] = mapped_column(primary_key=True)
    host_id: Mapped[int] = mapped_column(ForeignKey("players.id"))
    email: Mapped[str]
    game: Mapped[str]
    options: Mapped[tuple[str, ...]]
    lapses_at: Mapped[datetime]

    host: Mapped[Player] = relationship()
