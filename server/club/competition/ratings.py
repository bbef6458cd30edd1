"""Standings and ratings, for each variant of each game. Each board is one rating period."""

from dataclasses import asdict, dataclass
from typing import Literal

from sqlalchemy import ColumnElement, func, select
from sqlalchemy.orm import joinedload

from turnpost.games import Game
from turnpost.server.club.boards.positions import game_of, position_of
from turnpost.server.club.competition import glicko
from turnpost.server.club.competition.glicko import Strength
from turnpost.server.club.transaction import Transaction
from turnpost.server.store import Board, Player, Rating, Seat

_TOP = 50


def score(seat: Seat, against: Seat | None = None) -> float:
    """Against that seat, or against the best of the others."""
    places = seat.board.places
    own = places.pop(seat.side)
    other = seat.board.places[against.side] if against else min(places)
    return 0.5 if own == other else float(own < other)


def record(tx: Transaction, board: Board, *, is_rated: bool) -> None:
    """Count a finished board between people in the standings, and perhaps rate each pair."""
    if len(set(board.players)) < board.size or any(p.is_computer for p in board.players):
        return
    game, variant = game_of(board), position_of(board).variant
    # Anyone can be seated without being asked, so one who never moved loses nothing.
    seats = [seat for seat in board.seats if seat.has_moved or board.size == 2]
    rows = {seat: _row(tx, seat.player, game, variant) for seat in seats}
    before = {s: Strength(row.rating, row.deviation, row.volatility) for s, row in rows.items()}
    for seat, row in rows.items():
        points = score(seat)
        row.wins += points == 1
        row.draws += points == 0.5
        row.losses += points == 0
        if is_rated:
            pairs = [(before[other], score(seat, other)) for other in seats if other is not seat]
            new = glicko.after(before[seat], pairs)
            seat.rating_before, seat.rating_after = row.rating, new.rating
            row.rating, row.deviation, row.volatility = new.rating, new.deviation, new.volatility
            row.rated_boards += 1


def _row(tx: Transaction, player: Player, game: Game, variant: str) -> Rating:
    row = tx.session.get(Rating, (player.id, game.name, variant))
    if row is None:
        counts = dict.fromkeys(("rated_boards", "wins", "losses", "draws"), 0)
        row = Rating(player=player, game=game.name, variant=variant, **asdict(Strength()), **counts)
        tx.session.add(row)
    return row


@dataclass(frozen=True)
class League:
    variant: str
    top: list[Rating]
    size: int


def leagues(
    tx: Transaction, game: Game, by: Literal["rating", "wins"], *, limit: int = _TOP, skip: int = 0
) -> list[League]:
    """The top of the table, for each variant that has one."""
    counted: list[ColumnElement[bool]] = [Rating.game == game.name]
    if by == "rating":
        counted.append(Rating.rated_boards > 0)
    order = [Rating.rating.desc()] if by == "rating" else [Rating.wins.desc(), Rating.losses.asc()]
    sizes = select(Rating.variant, func.count()).where(*counted).group_by(Rating.variant)
    found = []
    for variant, size in sorted(tx.session.execute(sizes).all()):
        top = select(Rating).where(*counted, Rating.variant == variant)
        top = top.order_by(*order, Rating.player_id).limit(limit).offset(skip)
        rows = tx.session.scalars(top.options(joinedload(Rating.player))).unique()
        found.append(League(variant, list(rows), size))
    return found


def ratings_of(tx: Transaction, *players: Player) -> list[Rating]:
    theirs = select(Rating).where(Rating.player_id.in_([player.id for player in players]))
    return list(tx.session.scalars(theirs.order_by(Rating.game, Rating.variant)))
