"""What can happen to a member, away from any board."""

from dataclasses import dataclass, field

from turnpost.games import Game
from turnpost.server.club.transaction import Event, PasswordSource
from turnpost.server.identity.tokens import Token
from turnpost.server.store import Address, Invitation, Player


@dataclass(frozen=True)
class Admitted(Event):
    """By the admin or on the web, so that no answer to a mail welcomes them."""

    player: Player


@dataclass(frozen=True)
class MovedIn(Event):
    """An imported player is to choose a password, with a reset code or by a sign-in link."""

    player: Player
    code: str = field(repr=False)
    link: Token


@dataclass(frozen=True)
class AddressClaimed(Event):
    """The address has yet to confirm that it is the player's."""

    player: Player
    email: str
    #: After a signup on the web, the link that confirms it there.
    link: Token | None = None


@dataclass(frozen=True)
class AddressesReplaced(Event):
    player: Player
    email: str
    #: The confirmed addresses that the player had besides `email`.
    earlier: tuple[Address, ...]


@dataclass(frozen=True)
class AddressesSetByAdmin(Event):
    player: Player


@dataclass(frozen=True)
class Renamed(Event):
    player: Player
    old: str


@dataclass(frozen=True)
class PasswordChanged(Event):
    player: Player
    #: An imported player had none before.
    is_first: bool


@dataclass(frozen=True)
class ResetAsked(Event):
    player: Player
    code: str = field(repr=False)


@dataclass(frozen=True)
class SignInAsked(Event):
    player: Player
    link: Token
    only_at: Address | None = None


@dataclass(frozen=True)
class LockedOut(Event):
    player: Player
    source: PasswordSource
    tries: int


@dataclass(frozen=True)
class Invited(Event):
    invitation: Invitation
    game: Game
    note: str


@dataclass(frozen=True)
class MessageWritten(Event):
    author: Player
    recipients: tuple[Player, ...]
    text: str
    to_all: bool
