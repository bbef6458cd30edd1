"""Lists of boards and players.

Those that return a `Page` have a limit. The others return all that they find.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum, auto
from typing import Any, Generic, TypeVar

from sqlalchemy import ColumnElement, Select, exists, func, select

from turnpost.games import Game
from turnpost.server.club.transaction import Transaction
from turnpost.server.store import AccountState, Board, Player, Seat, Status

ItemT = TypeVar("ItemT")
Order = tuple[ColumnElement[Any], ...]
PAGE = 50
BY_LAST_MOVE: Order = (Board.moved_at.desc(),)
RUNNING_FIRST: Order = (Board.ended_at.is_not(None), Board.ended_at.desc(), *BY_LAST_MOVE)


class Which(StrEnum):
    ACTIVE = auto()
    INACTIVE = auto()
    ALL = auto()
    #: Waiting for the named players.
    NEXT = auto()


@dataclass(frozen=True)
class Page(Generic[ItemT]):
    items: Sequence[ItemT]
    total: int


def boards(
    tx: Transaction,
    game: Game | None = None,
    players: Sequence[Player] = (),
    which: Which | Status = Which.ACTIVE,
    *,
    limit: int | None = PAGE,
    skip: int = 0,
    with_hidden: bool = False,
    order: Order = (),
) -> Page[Board]:
    """The newest boards, or for finished ones the last to end, on which any of `players` sits.

    Hidden are a blocked player's open challenges, and a muted one's among those of `players`.
    """
    wanted: list[ColumnElement[bool]] = [Board.game == game.name] if game else []
    if isinstance(which, Status):
        wanted.append(Board.status == which)
    elif which is Which.INACTIVE:
        wanted.append(Board.ended_at.is_not(None))
    elif which is not Which.ALL:
        wanted.append(Board.status == Status.ACTIVE)
    if which in (Status.OPEN, Which.ALL) and not with_hidden:
        is_blocked = Board.seats.any(Seat.player.has(state=AccountState.BLOCKED))
        wanted.append((Board.status != Status.OPEN) | ~is_blocked)
    ids = select(Board.id).where(*wanted)
    if players:
        theirs: ColumnElement[bool] = Seat.player_id.in_([player.id for player in players])
        if not with_hidden:
            theirs &= ~Seat.is_hidden_by_mute
        ids = ids.where(Board.id.in_(select(Seat.board_id).where(theirs)))
        if which is Which.NEXT:
            ids = ids.where(
                exists().where(Seat.board_id == Board.id, Seat.side == Board.turn, theirs)
            )
    order = (
        *order,
        *([Board.ended_at.desc()] if which is Status.FINISHED else []),
        Board.id.desc(),
    )
    page = ids.order_by(*order).limit(limit).offset(skip)
    found = tx.session.scalars(select(Board).where(Board.id.in_(page)).order_by(*order))
    return Page(found.unique().all(), count_of(tx, ids))


def unfinished_boards(tx: Transaction, player: Player) -> Sequence[Board]:
    return boards_of(tx, player, Board.ended_at.is_(None))


def boards_ended_since(tx: Transaction, player: Player, since: datetime) -> Sequence[Board]:
    return boards_of(tx, player, Board.ended_at >= since)


def boards_of(tx: Transaction, player: Player, *wanted: ColumnElement[bool]) -> Sequence[Board]:
    theirs = Board.id.in_(select(Seat.board_id).where(Seat.player_id == player.id))
    found = tx.session.scalars(select(Board).where(theirs, *wanted).order_by(Board.id))
    return found.unique().all()


def active_players(tx: Transaction, limit: int = 500) -> Page[str]:
    """The userids of the newest players, sorted."""
    userids = select(Player.userid).where(Player.state == AccountState.ACTIVE)
    newest = tx.session.scalars(userids.order_by(Player.id.desc()).limit(limit))
    return Page(sorted(newest), count_of(tx, userids))


def all_players(tx: Transaction) -> Sequence[Player]:
    return tx.session.scalars(select(Player).order_by(Player.userid)).unique().all()


def players_like(tx: Transaction, part: str, *, limit: int, skip: int) -> Page[Player]:
    """The active players with this in their userid. Those whose userid starts so come first."""
    found = select(Player).where(Player.state == AccountState.ACTIVE)
    found = found.where(Player.userid.contains(part, autoescape=True))
    order = (~Player.userid.startswith(part, autoescape=True), Player.userid)
    page = tx.session.scalars(found.order_by(*order).limit(limit).offset(skip))
    return Page(page.unique().all(), count_of(tx, found))


def count_of(tx: Transaction, query: Select[Any]) -> int:
    return tx.session.execute(select(func.count()).select_from(query.subquery())).scalar_one()
