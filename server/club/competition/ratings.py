"""Standings and ratings, for each variant of each game.

Each board is one rating period, so a deviation does not grow while a player is away.
"""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any, Literal

from sqlalchemy import Float, Select, SQLColumnExpression, cast, func, select
from sqlalchemy.orm import contains_eager

from turnpost.games import Game
from turnpost.server.club.boards.listings import Listing, Page
from turnpost.server.club.boards.positions import game_of, position_of
from turnpost.server.club.competition import glicko
from turnpost.server.club.competition.glicko import Strength
from turnpost.server.club.transaction import Transaction
from turnpost.server.store import AccountState, Board, Player, Rating, Seat

_TOP = 50
RankedBy = Literal["rating", "wins"]


@dataclass(frozen=True)
class Ranked:
    """One line of a league."""

    rank: int
    row: Rating


@dataclass(frozen=True)
class _League(Listing[Ranked]):
    """Players share a rank if they are equal in the figures that are shown."""

    query: Select[Any]
    shown: tuple[SQLColumnExpression[Any], ...]

    def read(self, tx: Transaction, limit: int | None, skip: int = 0) -> Sequence[Ranked]:
        rows = Listing(self.query.options(contains_eager(Rating.player))).read(tx, limit, skip)
        # A tie may begin on an earlier page. SQL's RANK would sort the whole league for each page.
        so_far = self.query.with_only_columns(*self.shown).limit(skip + len(rows))
        first_places: dict[object, int] = {}
        ranks = [
            first_places.setdefault(figures, place)
            for place, figures in enumerate(tx.session.execute(so_far), start=1)
        ]
        return [Ranked(rank, row) for rank, row in zip(ranks[skip:], rows, strict=True)]


def score(seat: Seat, against: Seat | None = None) -> float:
    """Return 1, 0.5 or 0, against that seat or else against the best of the others."""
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
    rows = {seat: _find_or_add_rating(tx, seat.player, game, variant) for seat in seats}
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


def _find_or_add_rating(tx: Transaction, player: Player, game: Game, variant: str) -> Rating:
    row = tx.session.get(Rating, (player.id, game.name, variant))
    if row is None:
        counts = dict.fromkeys(("rated_boards", "wins", "losses", "draws"), 0)
        row = Rating(player=player, game=game.name, variant=variant, **asdict(Strength()), **counts)
        tx.session.add(row)
    return row


def leagues(tx: Transaction, game: Game, by: RankedBy) -> dict[str, Page[Ranked]]:
    """Return the top of the table for each variant that has one."""
    return {each: league(game, each, by).page(tx, _TOP) for each in variants(tx, game, by)}


def league(game: Game, variant: str, by: RankedBy) -> Listing[Ranked]:
    rows = _ranked(game.name, by).where(Rating.variant == variant)
    if by == "rating":
        rows = rows.order_by(Rating.rating.desc(), Rating.player_id)
        return _League(rows, shown=(func.round(Rating.rating),))
    rows = rows.order_by(Rating.wins.desc(), Rating.losses.asc(), Rating.player_id)
    return _League(rows, shown=(Rating.wins, Rating.losses))


def rank_of(tx: Transaction, row: Rating) -> int | None:
    """Its rank in the league by rating, or None if it is not in that."""
    if not (row.is_rated and row.player.is_active):
        return None
    # The plain comparison lets the index serve, and the rounded one makes equals share a rank.
    ahead = _ranked(row.game, "rating").where(
        Rating.variant == row.variant,
        Rating.rating > row.rating,
        func.round(Rating.rating) > func.round(cast(row.rating, Float)),
    )
    return 1 + tx.session.execute(ahead.with_only_columns(func.count())).scalar_one()


def own_lines(tx: Transaction, game: Game, player: Player | None) -> dict[str, Ranked]:
    """The reader's line in each variant's league by rating, however far down it is."""
    rows = [row for row in ratings_of(tx, player) if row.game == game.name] if player else []
    return {row.variant: Ranked(rank, row) for row in rows if (rank := rank_of(tx, row))}


def variants(tx: Transaction, game: Game, by: RankedBy) -> list[str]:
    """Return the variants that have a table, in order."""
    # DISTINCT would read every player's row. This steps through the index, a variant at a time.
    first = (
        _ranked(game.name, by).with_only_columns(Rating.variant).order_by(Rating.variant).limit(1)
    )
    found, variant = [], tx.session.scalar(first)
    while variant is not None:
        found.append(variant)
        variant = tx.session.scalar(first.where(Rating.variant > variant))
    return found


def _ranked(game_name: str, by: RankedBy) -> Select[Rating]:
    rows = select(Rating).join(Rating.player)
    rows = rows.where(Rating.game == game_name, Player.state == AccountState.ACTIVE)
    has_results = Rating.wins + Rating.losses + Rating.draws > 0
    return rows.where(Rating.is_rated if by == "rating" else has_results)


def best_first(tx: Transaction, players: list[Player], game: Game, variant: str) -> list[Player]:
    """One who has no rating counts as a newcomer does."""
    rows = (row for row in ratings_of(tx, *players) if row.game == game.name)
    rating = {row.player_id: row.rating for row in rows if row.variant == variant}
    return sorted(players, key=lambda player: -rating.get(player.id, Strength().rating))


def ratings_of(tx: Transaction, *players: Player) -> list[Rating]:
    theirs = select(Rating).where(Rating.player_id.in_([player.id for player in players]))
    return list(tx.session.scalars(theirs.order_by(Rating.game, Rating.variant)))
