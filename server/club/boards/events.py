"""What can happen at a board. Each event is stored in the board's log.

A class's name and fields are its stored format, and the name of its macro in
templates/mail/events.txt. A new field needs a default, and a new name a migration. Only a class
that adds fields needs its own `@dataclass`.
"""

import re
from dataclasses import dataclass, field
from enum import Enum, StrEnum, auto
from typing import ClassVar

from turnpost.server.club.members.speech import Secret
from turnpost.server.club.transaction import Event
from turnpost.server.store import Board, Offer, Player


class Audience(Enum):
    ANYONE = auto()
    PLAYERS = auto()
    #: Only the player whom the event names.
    ITS_PLAYER = auto()


class Limit(StrEnum):
    """What a deadline is for."""

    JOINING = auto()
    FIRST_MOVE = auto()
    MOVE = auto()
    TOTAL = auto()


KINDS: dict[str, type["BoardEvent"]] = {}


@dataclass(frozen=True)
class BoardEvent(Event):
    kind: ClassVar[str]
    audience: ClassVar[Audience] = Audience.ANYONE

    board: Board
    #: Who acted, or whom the clocks acted on; None for the admin or the club itself. It is never
    #: a seat, since a seat changes hands in a swap.
    player: Player | None

    def __init_subclass__(cls) -> None:
        cls.kind = re.sub(r"\B(?=[A-Z])", "_", cls.__name__).lower()
        KINDS[cls.kind] = cls

    @property
    def changes_board(self) -> bool:
        """All that anyone may see changes the board, and nothing else does."""
        return self.audience is Audience.ANYONE

    def is_seen_by(self, reader: Player | None) -> bool:
        """A reader of None is the public."""
        if self.audience is Audience.ITS_PLAYER:
            return reader is self.player
        return self.audience is Audience.ANYONE or reader in self.board.players


class Challenged(BoardEvent):
    """With no player, a stranger asked for the board."""


class Joined(BoardEvent):
    pass


@dataclass(frozen=True)
class Paired(BoardEvent):
    tournament: str
    round: int
    rounds: int
    is_replay: bool = False


@dataclass(frozen=True)
class ChallengedOnLadder(BoardEvent):
    #: The defender's, at the time.
    rung: int


@dataclass(frozen=True)
class Climbed(BoardEvent):
    """A ladder's challenger has won this rung."""

    rung: int


class SidesDrawn(BoardEvent):
    pass


class Imported(BoardEvent):
    pass


class Left(BoardEvent):
    """A player has left an open challenge, whose seat is then open again."""


@dataclass(frozen=True)
class Ply(BoardEvent):
    """One of the board's moves. Only its kinds below are stored."""

    #: As the public sees it.
    move: str
    #: Its player's side. A board of more than two names it, and has no swap to change it.
    side: int | None = None
    is_secret: bool = False
    #: The move as each side sees it, where that differs from the public's.
    seen: dict[str, str] = field(default_factory=dict, compare=False)
    #: As people write it, where that differs. It is kept since an undo may take its position away.
    shown: str = field(default="", kw_only=True, compare=False)


@dataclass(frozen=True)
class Moved(Ply):
    was_queued: bool = False


class Rolled(Ply):
    """A roll of the dice. It has a player if the game rolls for someone."""


class Forced(Ply):
    """The server has moved for a player who had no choice or has left."""


class Routine(Ply):
    """The server has moved for a player who has `autoroll` on. Only the roll after it is news."""


class DroppedOut(Ply):
    """A player has left a board of more than two, and the others play on."""


@dataclass(frozen=True)
class KnockedOut(BoardEvent):
    """The game's rules have put a player out, on a board of more than two."""

    side: int


@dataclass(frozen=True)
class Offered(BoardEvent):
    offer: Offer


@dataclass(frozen=True)
class Rejected(BoardEvent):
    offer: Offer


@dataclass(frozen=True)
class OfferWithdrawn(BoardEvent):
    offer: Offer


@dataclass(frozen=True)
class Agreed(BoardEvent):
    """A player has accepted an offer that still waits for others."""

    offer: Offer


class DrawAccepted(BoardEvent):
    pass


@dataclass(frozen=True)
class Undone(BoardEvent):
    #: As the public saw them.
    moves: tuple[str, ...]
    #: As people write them in a line. Events of older releases lack it.
    shown: str = field(default="", compare=False)


class Swapped(BoardEvent):
    pass


class Resigned(BoardEvent):
    pass


class SignedOff(BoardEvent):
    pass


class Declined(BoardEvent):
    pass


class Withdrew(BoardEvent):
    """A player is out of the board's tournament, by their own wish or not."""


class CalledOff(BoardEvent):
    """The board's tournament is cancelled."""


class Restored(BoardEvent):
    """The board has come back from a backup, so later moves may be lost."""


@dataclass(frozen=True)
class TimedOut(BoardEvent):
    limit: Limit


class SetAside(BoardEvent):
    pass


class Resumed(BoardEvent):
    pass


@dataclass(frozen=True)
class Ended(BoardEvent):
    """The result is the board's own."""

    is_rated: bool = False


@dataclass(frozen=True)
class Said(BoardEvent):
    audience = Audience.PLAYERS
    player: Player
    text: str
    #: The ids of those who had muted its author.
    muted_by: tuple[int, ...] = ()

    def is_seen_by(self, reader: Player | None) -> bool:
        return reader is not None and reader.id not in self.muted_by and super().is_seen_by(reader)


@dataclass(frozen=True)
class Ruling(BoardEvent):
    """The admin has stepped in. Only its kinds below are stored."""

    audience = Audience.PLAYERS
    #: The admin's reason. It may be personal, so it is as private as chat.
    text: str


class Adjudicated(Ruling):
    pass


@dataclass(frozen=True)
class TimeAdded(Ruling):
    """Its player has been given the days."""

    days: int


class HintAsked(BoardEvent):
    audience = Audience.PLAYERS


@dataclass(frozen=True)
class NotSaid(BoardEvent):
    """The chat that came with a move was refused, and the move stands."""

    audience = Audience.ITS_PLAYER
    reason: str


@dataclass(frozen=True)
class SecretsRemoved(BoardEvent):
    """Secrets were taken out of the chat that came with a move."""

    audience = Audience.ITS_PLAYER
    secrets: tuple[Secret, ...]


@dataclass(frozen=True)
class QueueDropped(BoardEvent):
    audience = Audience.ITS_PLAYER
    #: Why the game refuses the move; None if it was meant for another position.
    reason: str | None
    #: Dice were rolled before its turn.
    was_rolled: bool = False


class Reminded(BoardEvent):
    audience = Audience.ITS_PLAYER


@dataclass(frozen=True)
class Warned(BoardEvent):
    audience = Audience.ITS_PLAYER
    limit: Limit
    #: The deadline had passed before we could warn, as in an outage.
    is_overdue: bool


@dataclass(frozen=True)
class BoardAskedFor(Event):
    """The player wants the board with its latest chat, ready to answer. This one is not stored."""

    board: Board
    player: Player
