"""Boards, with their seats, events and watchers."""

from datetime import datetime
from enum import StrEnum, auto
from typing import TYPE_CHECKING, Any

from sqlalchemy import JSON, ColumnElement, ForeignKey, Index
from sqlalchemy.ext.hybrid import hybrid_property
from sqlalchemy.orm import Mapped, mapped_column, relationship

from turnpost.server.store.columns import Model
from turnpost.server.store.ladders import LadderChallenge
from turnpost.server.store.players import Player

if TYPE_CHECKING:
    from turnpost.server.store.tournaments import Tournament

#: In a mask, the key for all who have none of their own.
PUBLIC = ""


class Status(StrEnum):
    OPEN = auto()
    ACTIVE = auto()
    FINISHED = auto()
    CANCELLED = auto()


class Offer(StrEnum):
    DRAW = auto()
    UNDO = auto()


class WarningFate(StrEnum):
    #: It was sent, or the player's own mailbox refused it.
    OUT = auto()
    #: It got no further than the club or its relay, so it does not count.
    LOST = auto()


class Board(Model):
    """One game. Its position is not in the database: it is replayed from `options` and `moves`."""

    __tablename__ = "boards"
    __table_args__ = (
        Index(None, "game", "status"),
        Index(None, "game", "ended_at"),
        Index(None, "status", "id"),
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    game: Mapped[str]
    #: The game's own options, as canonical text.
    options: Mapped[tuple[str, ...]]
    #: The club's options: clocks, -swap and -unrated.
    terms: Mapped[tuple[str, ...]]
    #: The number of sides.
    size: Mapped[int] = mapped_column(default=2)
    #: These include rolls and secrets, so what is shown must come from `moves_for`.
    moves: Mapped[tuple[str, ...]] = mapped_column(default=())
    #: By a move's number, and then by side: its text for those who do not see it as it is.
    #: Stored, so that it stays secret while the game's code is missing, and emptied at the end.
    masks: Mapped[dict[str, dict[str, str]]] = mapped_column(JSON, default=dict)
    #: For a game with chance: what its rolls follow from, secret until the end, and their count.
    seed: Mapped[str | None]
    rolls: Mapped[int] = mapped_column(default=0)
    #: The seeds that restores have replaced, oldest first. They too are secret until the end.
    earlier_seeds: Mapped[tuple[str, ...]] = mapped_column(default=())
    #: When each move was played, in seconds since 1970.
    move_times: Mapped[list[int]] = mapped_column(JSON, default=list)
    #: This changes with every move, undo and offer. A reply token is good for one revision.
    revision: Mapped[int] = mapped_column(default=0)
    #: The revisions that this position had before its latest offers. A move may answer those too.
    same_position: Mapped[tuple[str, ...]] = mapped_column(default=())
    status: Mapped[Status]
    #: The side to move, while the board is active.
    turn: Mapped[int | None]
    winner: Mapped[int | None]
    reason: Mapped[str | None]
    swapped: Mapped[bool] = mapped_column(default=False)
    offer: Mapped[Offer | None]
    offered_by: Mapped[int | None]
    #: None if a stranger or the admin asked for the board.
    asker_id: Mapped[int | None] = mapped_column(ForeignKey("players.id"))
    tournament_id: Mapped[int | None] = mapped_column(ForeignKey("tournaments.id"), index=True)
    started_at: Mapped[datetime]
    #: When the last move was played; before the first, when the board was asked for.
    moved_at: Mapped[datetime] = mapped_column(index=True)
    ended_at: Mapped[datetime | None]

    #: The number of the last event in the log.
    logged: Mapped[int] = mapped_column(default=0)
    #: The first event whose mail waits for the computer's move, if any does.
    untold_from: Mapped[int | None]

    #: When this turn began, moved later by any vacation in it.
    turn_began: Mapped[datetime] = mapped_column(index=True)
    #: The server's running time at that moment, on a board with a total time.
    turn_began_at_uptime: Mapped[float | None]
    reminders: Mapped[int] = mapped_column(default=0)
    #: This turn's last warning: its receipt, what became of its mail, and the server's running
    #: time once it was out.
    warning: Mapped[str | None]
    warning_fate: Mapped[WarningFate | None]
    warned_at_uptime: Mapped[float | None]
    #: Set while the game's code fails on this board: the time at which its clocks stand.
    set_aside_at: Mapped[datetime | None] = mapped_column(index=True)
    #: The moves after the board's own on which it failed, if any.
    failed_moves: Mapped[tuple[str, ...] | None]
    #: When the clocks first found this turn's deadline passed.
    overdue_since: Mapped[datetime | None]
    #: Its players have yet to hear that a restore has brought it back.
    was_restored: Mapped[bool] = mapped_column(default=False)
    #: When the clocks must next look at this board.
    due_at: Mapped[datetime | None] = mapped_column(index=True)

    #: The computer's verdicts on the moves. `club.computer.analysis` reads them.
    analysis: Mapped[list[dict[str, Any]] | None] = mapped_column(
        JSON(none_as_null=True), deferred=True
    )

    seats: Mapped[list["Seat"]] = relationship(
        back_populates="board", cascade="all, delete-orphan", order_by="Seat.side", lazy="joined"
    )
    watchers: Mapped[list["Watcher"]] = relationship(cascade="all, delete-orphan", lazy="joined")
    tournament: Mapped["Tournament | None"] = relationship(back_populates="boards")
    ladder_challenge: Mapped[LadderChallenge | None] = relationship(back_populates="board")

    @hybrid_property
    def is_binding(self) -> bool:
        """Whether it is a tournament's or a ladder's, and so must be played or lost."""
        return self.tournament_id is not None or self.ladder_challenge is not None

    @is_binding.inplace.expression
    @classmethod
    def _is_binding_in_sql(cls) -> ColumnElement[bool]:
        return cls.tournament_id.is_not(None) | cls.ladder_challenge.has()

    @property
    def players(self) -> list[Player]:
        return [seat.player for seat in self.seats]

    @property
    def to_move(self) -> "Seat | None":
        return None if self.turn is None else self.seats[self.turn]

    @property
    def players_shown_to(self) -> list[Player]:
        """The players from whom no mute hides this board, each named once."""
        return list(dict.fromkeys(seat.player for seat in self.seats if not seat.is_hidden_by_mute))

    @property
    def poster(self) -> "Seat":
        """The seat of the player who posted this open challenge."""
        return next((s for s in self.seats if s.player.id == self.asker_id), self.seats[0])

    @property
    def remaining(self) -> list["Seat"]:
        """The seats that are not out of this running board."""
        return [seat for seat in self.seats if seat.place is None]

    @property
    def answerers(self) -> list[Player]:
        """The people who have yet to answer the standing offer."""
        seats = (s for s in self.remaining if s.side != self.offered_by and not s.agrees)
        return [s.player for s in seats if not s.player.is_computer] if self.offer else []

    @property
    def places(self) -> list[int]:
        """Each side's place on this finished board, counted from 1."""
        return [s.place or (1 if self.winner in (None, s.side) else 2) for s in self.seats]

    @property
    def userids(self) -> list[str]:
        """Each side's userid, or "anyone" for an open seat."""
        return [self.userid_of(side) for side in range(self.size)]

    def userid_of(self, side: int) -> str:
        return next((seat.player.userid for seat in self.seats if seat.side == side), "anyone")

    def moves_for(self, side: int | None) -> tuple[str, ...]:
        """Return the moves as that side may see them. None stands for the public."""
        if not self.masks:
            return self.moves
        masks = (self.masks.get(str(ply), {}) for ply in range(1, len(self.moves) + 1))
        pairs = zip(self.moves, masks, strict=True)
        return tuple(mask.get(str(side)) or mask.get(PUBLIC, move) for move, mask in pairs)


class Seat(Model):
    """One side of a board, which changes hands in a swap.

    An open challenge has only the seats that are taken, which may be any sides.
    """

    __tablename__ = "seats"

    board_id: Mapped[int] = mapped_column(ForeignKey("boards.id"), primary_key=True)
    side: Mapped[int] = mapped_column(primary_key=True)
    player_id: Mapped[int] = mapped_column(ForeignKey("players.id"), index=True)
    #: The player's tokens are signed with this. It is empty on a seat from schema 0001.
    token_salt: Mapped[str] = mapped_column(default="")
    has_moved: Mapped[bool] = mapped_column(default=False)
    #: On a board of more than two: from 1, once this side is out or the board is finished.
    place: Mapped[int | None]
    #: It has accepted the standing offer, which waits for others.
    agrees: Mapped[bool] = mapped_column(default=False)
    #: This side made no first move, or is out of its tournament.
    defaulted: Mapped[bool] = mapped_column(default=False)
    #: Its player has muted the challenger, and hears nothing of the board unless they move on it.
    is_hidden_by_mute: Mapped[bool] = mapped_column(default=False)
    #: This is counted only on a board with a total time. Time that the admin adds is taken off.
    seconds_used: Mapped[float] = mapped_column(default=0)
    #: What an undo can give back of those seconds, by how many moves the board had when they
    #: were charged.
    charges: Mapped[dict[str, float]] = mapped_column(JSON, default=dict)
    #: How many moves the board had after each of this player's turns. They are counted only with
    #: a total time, or from the first extension on.
    turn_ends: Mapped[list[int]] = mapped_column(JSON, default=list)
    #: The seconds that the admin has added to a move's limit, by the turns counted before it.
    extensions: Mapped[dict[str, float]] = mapped_column(JSON, default=dict)
    #: The running time, on earlier turns, since the warning that the total time is running out.
    grace_used: Mapped[float | None]
    #: The number of the last event that this player's digest has covered.
    digested: Mapped[int] = mapped_column(default=0)
    #: The number of the last event that this player's own page has shown.
    chat_read: Mapped[int] = mapped_column(default=0)
    #: The server makes the game's routine move for this side.
    autoroll: Mapped[bool] = mapped_column(default=False)
    #: When its player last moved here, if that was on the web.
    moved_on_web_at: Mapped[datetime | None]
    #: The computer's verdict, if its player has asked for a hint in this position. It is empty if
    #: the computer failed.
    hint: Mapped[dict[str, Any] | None] = mapped_column(JSON(none_as_null=True))
    submitted: Mapped[str | None]
    #: The last answer of each queued line, by the turns before it. Those start with the others'
    #: turn, in which "" stands for any move. A newline parts two turns, and a tab a turn's moves.
    queued: Mapped[dict[str, str]] = mapped_column(JSON, default=dict)
    rating_before: Mapped[float | None]
    rating_after: Mapped[float | None]

    board: Mapped[Board] = relationship(back_populates="seats")
    player: Mapped[Player] = relationship(lazy="joined")

    @property
    def opponents(self) -> list[Player]:
        """The players at the other seats that are taken."""
        return [seat.player for seat in self.board.seats if seat is not self]

    @property
    def is_out(self) -> bool:
        """Whether this side has dropped out while the others play on."""
        return self.place is not None and self.board.ended_at is None


class Watcher(Model):
    __tablename__ = "watchers"

    board_id: Mapped[int] = mapped_column(ForeignKey("boards.id"), primary_key=True)
    player_id: Mapped[int] = mapped_column(ForeignKey("players.id"), primary_key=True)

    player: Mapped[Player] = relationship()


class LogEntry(Model):
    """One event of a board. `club.boards.log` writes and reads these."""

    __tablename__ = "events"
    __table_args__ = {"sqlite_with_rowid": False}  # noqa: RUF012

    board_id: Mapped[int] = mapped_column(ForeignKey("boards.id"), primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True)
    kind: Mapped[str]
    player_id: Mapped[int | None] = mapped_column(ForeignKey("players.id"))
    #: How many moves the board had once this had happened.
    ply: Mapped[int]
    at: Mapped[datetime]
    facts: Mapped[dict[str, Any]] = mapped_column(JSON)
