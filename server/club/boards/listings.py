"""Lists of boards and players.

A `Listing` is read a page at a time. Functions that return a sequence return all that they find.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum, auto
from typing import Any, Generic, TypeVar

from sqlalchemy import ColumnElement, Select, func, select, true

from turnpost.games import Game
from turnpost.server.club.transaction import Transaction
from turnpost.server.store import AccountState, Board, Player, Rating, Seat, Status, Watcher

ItemT = TypeVar("ItemT")
Order = tuple[ColumnElement[Any], ...]
PAGE = 50
BY_LAST_MOVE: Order = (Board.moved_at.desc(),)
BY_END: Order = (Board.ended_at.desc(),)
# A count is worked out for each board that is read. For EXISTS, PostgreSQL reads every player.
_BLOCKED_SEATS = (
    select(func.count())
    .join_from(Seat, Player)
    .where(Seat.board_id == Board.id, Player.state == AccountState.BLOCKED)
    .scalar_subquery()
)


class Which(StrEnum):
    ACTIVE = auto()
    INACTIVE = auto()
    ALL = auto()
    #: Waiting for the named players.
    NEXT = auto()


@dataclass(frozen=True)
class Page(Generic[ItemT]):
    """A part of a list, and the length of the whole."""

    items: Sequence[ItemT]
    total: int


@dataclass(frozen=True)
class Listing(Generic[ItemT]):
    """A sorted list that has yet to be read."""

    query: Select[ItemT]

    def read(self, tx: Transaction, limit: int | None, skip: int = 0) -> Sequence[ItemT]:
        return tx.session.scalars(self.query.limit(limit).offset(skip)).unique().all()

    def page(self, tx: Transaction, limit: int | None, skip: int = 0) -> Page[ItemT]:
        """Also count the whole list, which takes longer as the club grows."""
        count = select(func.count()).select_from(self.query.order_by(None).subquery())
        return Page(self.read(tx, limit, skip), tx.session.execute(count).scalar_one())


@dataclass(frozen=True)
class _BoardListing(Listing[Board]):
    """Picks a page by ids alone, since a board's row is too large to sort many of them."""

    order: Order

    def read(self, tx: Transaction, limit: int | None, skip: int = 0) -> Sequence[Board]:
        ids = self.query.with_only_columns(Board.id).limit(limit).offset(skip)
        page = select(Board).where(Board.id.in_(ids)).order_by(*self.order)
        return tx.session.scalars(page).unique().all()


def boards(
    tx: Transaction,
    game: Game | None = None,
    players: Sequence[Player] = (),
    which: Which | Status = Which.ACTIVE,
    *,
    limit: int | None = PAGE,
    with_hidden: bool = False,
) -> Page[Board]:
    return board_listing(game, players, which, with_hidden=with_hidden).page(tx, limit)


def board_listing(
    game: Game | None,
    players: Sequence[Player],
    which: Which | Status,
    *,
    with_hidden: bool = False,
    order: Order = (),
) -> Listing[Board]:
    """List the boards on which any of `players` sits, from the newest or the last to finish.

    A blocked player's open challenges are hidden, and so is a challenge from one whom the named
    player has muted.
    """
    found = select(Board).where(_is_in_state(which))
    if game:
        found = found.where(Board.game == game.name)
    if which in (Status.OPEN, Which.ALL) and not with_hidden:
        found = found.where((Board.status != Status.OPEN) | (_BLOCKED_SEATS == 0))
    if players:
        theirs: ColumnElement[bool] = Seat.player_id.in_([player.id for player in players])
        if not with_hidden:
            theirs &= ~Seat.is_hidden_by_mute
        found = found.where(Board.id.in_(select(Seat.board_id).where(theirs)))
        if which is Which.NEXT:
            found = found.where(Board.seats.any(theirs & (Seat.side == Board.turn)))
    if which is Status.FINISHED:
        order += BY_END
    order += (Board.id.desc(),)
    return _BoardListing(found.order_by(*order), order)


def running_of(player: Player) -> Listing[Board]:
    """List their open and active boards, from the last moved on."""
    found = board_listing(None, [player], Which.ALL, order=BY_LAST_MOVE)
    return replace(found, query=found.query.where(Board.ended_at.is_(None)))


def played_by(game: Game | None, player: Player, newest: int | None) -> Listing[Board]:
    """List their running and finished boards, from the number `newest` down."""
    found = board_listing(game, [player], Which.ALL).query
    found = found.where(Board.status.in_([Status.ACTIVE, Status.FINISHED]))
    return _BoardListing(found.where(Board.id <= newest) if newest else found, (Board.id.desc(),))


def _is_in_state(which: Which | Status) -> ColumnElement[bool]:
    match which:
        case Which.ALL:
            return true()
        case Which.INACTIVE:
            return Board.ended_at.is_not(None)
        case Which.ACTIVE | Which.NEXT:
            return Board.status == Status.ACTIVE
        case _:
            return Board.status == which


def unfinished_boards(tx: Transaction, player: Player) -> Sequence[Board]:
    return boards_of(tx, player, Board.ended_at.is_(None))


def boards_ended_since(tx: Transaction, player: Player, since: datetime) -> Sequence[Board]:
    return boards_of(tx, player, Board.ended_at >= since)


def watched_by(tx: Transaction, player: Player) -> Sequence[Board]:
    """Those that have not ended."""
    watched = Board.id.in_(select(Watcher.board_id).where(Watcher.player_id == player.id))
    found = select(Board).where(watched, Board.ended_at.is_(None)).order_by(Board.id)
    return tx.session.scalars(found).unique().all()


def boards_of(tx: Transaction, player: Player, *wanted: ColumnElement[bool]) -> Sequence[Board]:
    theirs = Board.id.in_(select(Seat.board_id).where(Seat.player_id == player.id))
    found = tx.session.scalars(select(Board).where(theirs, *wanted).order_by(Board.id))
    return found.unique().all()


def active_players(tx: Transaction, game: Game | None = None, limit: int = 500) -> Page[str]:
    """The userids of the newest players, sorted. With a game, only of those who play it."""
    userids = select(Player.userid).where(Player.state == AccountState.ACTIVE)
    if game:
        # A game that a player was imported with has a row in the ratings, even with no rating.
        listed = select(Rating.player_id).filter_by(game=game.name)
        seats = select(Seat.player_id).join(Board).where(Board.game == game.name)
        seated = seats.where(Board.status != Status.CANCELLED, ~Seat.is_hidden_by_mute)
        userids = userids.where(Player.id.in_(listed.union(seated)))
    newest = Listing(userids.order_by(Player.id.desc())).page(tx, limit)
    return Page(sorted(newest.items), newest.total)


def all_players(tx: Transaction) -> Sequence[Player]:
    return tx.session.scalars(select(Player).order_by(Player.userid)).unique().all()


def players_like(part: str) -> Listing[Player]:
    """List the active players with this in their userid, and first those whose userid starts so."""
    found = select(Player).where(Player.state == AccountState.ACTIVE)
    if part:  # A search reads every userid, but the plain list can follow their index.
        found = found.where(Player.userid.contains(part, autoescape=True))
        found = found.order_by(~Player.userid.startswith(part, autoescape=True))
    return Listing(found.order_by(Player.userid))
