"""Standings and ratings, for each variant of each game. Each board is one rating period."""

from dataclasses import asdict, dataclass
from typing import Literal

from sqlalchemy import ColumnElement, func, select
from sqlalchemy.orm import joinedload

from turnpost.games import Game
from turnpost.server.club.boards.positions import game_of, position_of
from turnpost.server.club.competition import glicko
from turnpost.server.club.competition.glicko import Strength
from turnpost.server.club.transaction.visit import Visit
from turnpost.server.store import Board, Player, Rating, Seat

_TOP = 50


def score(seat: Seat) -> float:
    return 0.5 if seat.board.winner is None else float(seat.board.winner == seat.side)


def record(visit: Visit, board: Board, *, is_rated: bool) -> None:
    """Count a finished board between two people in the standings, and perhaps rate it."""
    first, second = board.players
    if first is second or first.is_computer or second.is_computer:
        return
    game, variant = game_of(board), position_of(board).variant
    rows = [_row(visit, player, game, variant) for player in board.players]
    before = [Strength(row.rating, row.deviation, row.volatility) for row in rows]
    for seat, row in zip(board.seats, rows, strict=True):
        points = score(seat)
        row.wins += points == 1
        row.draws += points == 0.5
        row.losses += points == 0
        if is_rated:
            new = glicko.after(before[seat.side], [(before[1 - seat.side], points)])
            seat.rating_before, seat.rating_after = row.rating, new.rating
            row.rating, row.deviation, row.volatility = new.rating, new.deviation, new.volatility
            row.rated_boards += 1


def _row(visit: Visit, player: Player, game: Game, variant: str) -> Rating:
    row = visit.session.get(Rating, (player.id, game.name, variant))
    if row is None:
        counts = dict.fromkeys(("rated_boards", "wins", "losses", "draws"), 0)
        row = Rating(player=player, game=game.name, variant=variant, **asdict(Strength()), **counts)
        visit.session.add(row)
    return row


@dataclass(frozen=True)
class League:
    variant: str
    top: list[Rating]
    size: int


def leagues(
    visit: Visit, game: Game, by: Literal["rating", "wins"], *, limit: int = _TOP, skip: int = 0
) -> list[League]:
    """The top of the table, for each variant that has one."""
    counted: list[ColumnElement[bool]] = [Rating.game == game.name]
    if by == "rating":
        counted.append(Rating.rated_boards > 0)
    order = [Rating.rating.desc()] if by == "rating" else [Rating.wins.desc(), Rating.losses.asc()]
    sizes = select(Rating.variant, func.count()).where(*counted).group_by(Rating.variant)
    found = []
    for variant, size in sorted(visit.session.execute(sizes).all()):
        top = select(Rating).where(*counted, Rating.variant == variant)
        top = top.order_by(*order, Rating.player_id).limit(limit).offset(skip)
        rows = visit.session.scalars(top.options(joinedload(Rating.player))).unique()
        found.append(League(variant, list(rows), size))
    return found


def ratings_of(visit: Visit, *players: Player) -> list[Rating]:
    theirs = select(Rating).where(Rating.player_id.in_([player.id for player in players]))
    return list(visit.session.scalars(theirs.order_by(Rating.game, Rating.variant)))
