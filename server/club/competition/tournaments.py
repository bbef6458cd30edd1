"""Finding a tournament, opening one, entering it and starting it."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

from sqlalchemy import select

from turnpost.games import Game
from turnpost.server.club.boards import lots
from turnpost.server.club.boards.listings import Listing
from turnpost.server.club.boards.options import (
    as_asked_for,
    read_more_options,
    read_terms,
    split_options,
)
from turnpost.server.club.boards.positions import installed_game, require_offered
from turnpost.server.club.competition import ratings, removals
from turnpost.server.club.competition.formats import FORMAT_OPTIONS, read_format
from turnpost.server.club.competition.names import NAME, name_for
from turnpost.server.club.competition.rounds import advance
from turnpost.server.club.transaction import Event, Transaction
from turnpost.server.club.transaction.refusal import Refusal
from turnpost.server.referee import Position
from turnpost.server.store import AccountState, Entrant, Player, Status, Tournament

_MOST_WAITING = 5


@dataclass(frozen=True)
class TournamentRenamed(Event):
    tournament: Tournament


def find_tournament(tx: Transaction, name_or_title: str) -> Tournament | None:
    is_name = NAME.fullmatch(name := name_for(name_or_title))
    return tx.session.scalar(select(Tournament).filter_by(name=name)) if is_name else None


def public_tournament(tx: Transaction, name: str) -> Tournament | None:
    """A blocked player's tournament is hidden until it has started."""
    found = find_tournament(tx, name)
    is_hidden = found and found.status is Status.OPEN and not found.creator.is_active
    return None if is_hidden else found


def known_tournament(tx: Transaction, game: Game | None, name: str) -> Tournament:
    """With a game, it must be one of that game."""
    tournament = public_tournament(tx, name)
    if tournament is None:
        listing = f"{game.name} tournament list" if game else ()
        raise Refusal(
            "There is no tournament of that name.",
            tip="Check that no other word stands beside the name.",
            send=listing,
        )
    if game and tournament.game != game.name:
        raise Refusal(
            f"The tournament {tournament.title} is one of {tournament.game}, not of {game.name}.",
            send=f"{tournament.game} tournament show {tournament.name}",
        )
    return tournament


def listing(game: Game | None, *, unfinished_first: bool) -> Listing[Tournament]:
    """List the public tournaments, from the newest."""
    # This looks up one creator at a time. For EXISTS, PostgreSQL reads every player.
    creator_state = select(Player.state).where(Player.id == Tournament.creator_id).scalar_subquery()
    has_active_creator = creator_state == AccountState.ACTIVE
    found = select(Tournament).where((Tournament.status != Status.OPEN) | has_active_creator)
    if game:
        found = found.where(Tournament.game == game.name)
    if unfinished_first:
        found = found.order_by(Tournament.status.not_in([Status.OPEN, Status.ACTIVE]))
    return Listing(found.order_by(Tournament.id.desc()))


def all_tournaments(tx: Transaction) -> Sequence[Tournament]:
    return tx.session.scalars(select(Tournament).order_by(Tournament.id)).all()


def tournaments_of(tx: Transaction, player: Player) -> Sequence[Tournament]:
    """Return the tournaments that the player has made or entered."""
    theirs = (Tournament.creator == player) | Tournament.entrants.any(player_id=player.id)
    return tx.session.scalars(select(Tournament).where(theirs).order_by(Tournament.id)).all()


def create(
    tx: Transaction, game: Game, title: str, creator: Player, options: Sequence[str]
) -> Tournament:
    """The creator is the first entrant, and may leave."""
    require_offered(game)
    if namesake := find_tournament(tx, title):
        if namesake.status is not Status.CANCELLED or namesake.rounds_started:
            raise Refusal(
                f"There is already a tournament named {namesake.title}. You could add the year."
            )
        give_up_name(tx, namesake)
    waiting = select(Tournament.id).filter_by(creator_id=creator.id, status=Status.OPEN)
    if len(tx.session.scalars(waiting).all()) >= _MOST_WAITING:
        raise Refusal(
            f"You have {_MOST_WAITING} tournaments that have not started. Start or cancel one."
        )
    format_options, of_each_board = read_more_options(game, options, FORMAT_OPTIONS)
    read_format(format_options)  # It refuses those that clash.
    own, club = split_options(game, as_asked_for(game, of_each_board))
    if read_terms(club).draws_sides:
        raise Refusal("A tournament shares the sides out evenly, so it takes no -random.")
    tournament = Tournament(
        name=name_for(title),
        title=title,
        game=game.name,
        options=own + read_terms(club).unusual,
        format_options=format_options,
        creator=creator,
        status=Status.OPEN,
        entrants=[Entrant(player=creator)],
    )
    tx.session.add(tournament)
    tx.session.flush()
    return tournament


def give_up_name(tx: Transaction, tournament: Tournament) -> None:
    """From now on it goes by a number."""
    numbered = (f"tournament-{number}" for number in count(tournament.id))
    tournament.name = next(name for name in numbered if not find_tournament(tx, name))
    tx.session.flush()


def join(tx: Transaction, tournament: Tournament, player: Player) -> None:
    _require_open(tournament)
    if player in tournament.players:
        return  # A second mail or click asks for what is so already.
    if removals.was_removed(tx, tournament, player):
        raise Refusal(f"You were removed from {tournament.title}, and cannot enter it again.")
    if len(tournament.entrants) >= read_format(tournament.format_options).most_entrants:
        raise Refusal(f"The tournament is full, with {len(tournament.entrants)} players.")
    tournament.entrants.append(Entrant(player=player))


def require_creator(tournament: Tournament, player: Player, deed: str) -> None:
    if player is not tournament.creator:
        raise Refusal(f"Only its creator, {tournament.creator.userid}, can {deed} this tournament.")


def start(tx: Transaction, tournament: Tournament, player: Player) -> None:
    _require_open(tournament)
    require_creator(tournament, player, "start")
    players = _in_order_of_seeds(tx, tournament)
    if len(players) < 2:
        raise Refusal("A tournament needs at least two players.")
    tournament.entrants[:] = [Entrant(player=each) for each in players]
    tournament.status = Status.ACTIVE
    advance(tx, tournament)


def _in_order_of_seeds(tx: Transaction, tournament: Tournament) -> list[Player]:
    """Seniority in the club decides between equals, so that the order of entry decides nothing."""
    players = sorted((p for p in tournament.players if p.is_active), key=lambda p: p.id)
    if not read_format(tournament.format_options).seeds_by_rating:
        return players
    game = installed_game(tournament.game)
    own, _ = split_options(game, lots.draw_options(game, tournament.options))
    return ratings.best_first(tx, players, game, Position(game, own, ()).variant)


def _require_open(tournament: Tournament) -> None:
    if tournament.status is not Status.OPEN:
        state = "is cancelled" if tournament.status is Status.CANCELLED else "has already started"
        raise Refusal(f"The tournament {tournament.title} {state}.")
