"""Round robins: opening one, entering it, and its way from round to round."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import select

from turnpost import games
from turnpost.games import Game, Switch
from turnpost.server.club.boards import log, lots
from turnpost.server.club.boards.challenges import begin, new_board
from turnpost.server.club.boards.events import Paired
from turnpost.server.club.boards.listings import Listing
from turnpost.server.club.boards.options import (
    as_asked_for,
    read_more_options,
    read_terms,
    split_options,
)
from turnpost.server.club.boards.positions import require_offered
from turnpost.server.club.competition import removals
from turnpost.server.club.competition.schedule import schedule_of
from turnpost.server.club.transaction import Event, Transaction
from turnpost.server.club.transaction.refusal import Refusal
from turnpost.server.store import AccountState, Entrant, Player, Status, Tournament

NAME = re.compile(r"[a-z0-9][a-z0-9_.-]{0,30}[a-z0-9]")
MOST_ENTRANTS = 16
_FORMATS = (Switch("single"), Switch("together"))
_MOST_WAITING = 5


@dataclass(frozen=True)
class RoundEnded(Event):
    """A round is over. After the last one, the tournament is finished."""

    tournament: Tournament
    round: int


@dataclass(frozen=True)
class TournamentRenamed(Event):
    tournament: Tournament


def find_tournament(tx: Transaction, name: str) -> Tournament | None:
    is_name = NAME.fullmatch(name)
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
        raise Refusal("There is no tournament of that name.", send=listing)
    if game and tournament.game != game.name:
        raise Refusal(
            f"The tournament {name} is one of {tournament.game}, not of {game.name}.",
            send=f"{tournament.game} tournament show {name}",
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
    tx: Transaction, game: Game, name: str, creator: Player, options: Sequence[str]
) -> Tournament:
    """The creator is the first entrant, and may leave."""
    require_offered(game)
    if find_tournament(tx, name):
        raise Refusal(f"There is already a tournament named {name}.")
    waiting = select(Tournament.id).filter_by(creator_id=creator.id, status=Status.OPEN)
    if len(tx.session.scalars(waiting).all()) >= _MOST_WAITING:
        raise Refusal(
            f"You have {_MOST_WAITING} tournaments that have not started. Start or cancel one."
        )
    formats, of_each_board = read_more_options(game, options, _FORMATS)
    own, club = split_options(game, as_asked_for(game, of_each_board))
    if read_terms(club).draws_sides:
        raise Refusal("A tournament shares the sides out evenly, so it takes no -random.")
    tournament = Tournament(
        name=name,
        game=game.name,
        options=own + read_terms(club).unusual,
        is_single="-single" in formats,
        is_together="-together" in formats,
        creator=creator,
        status=Status.OPEN,
        entrants=[Entrant(player=creator)],
    )
    tx.session.add(tournament)
    tx.session.flush()
    return tournament


def join(tx: Transaction, tournament: Tournament, player: Player) -> None:
    _require_open(tournament)
    if player in tournament.players:
        return  # A second mail or click asks for what is so already.
    if removals.was_removed(tx, tournament, player):
        raise Refusal(f"You were removed from {tournament.name}, and cannot enter it again.")
    if len(tournament.entrants) >= MOST_ENTRANTS:
        raise Refusal(f"The tournament is full, with {MOST_ENTRANTS} players.")
    tournament.entrants.append(Entrant(player=player))


def require_creator(tournament: Tournament, player: Player, deed: str) -> None:
    if player is not tournament.creator:
        raise Refusal(f"Only its creator, {tournament.creator.userid}, can {deed} this tournament.")


def start(tx: Transaction, tournament: Tournament, player: Player) -> None:
    _require_open(tournament)
    require_creator(tournament, player, "start")
    # Players are seeded by seniority in the club, so that the order of entry decides nothing.
    players = sorted((p for p in tournament.players if p.is_active), key=lambda p: p.id)
    if len(players) < 2:
        raise Refusal("A tournament needs at least two players.")
    tournament.entrants[:] = [Entrant(player=each) for each in players]
    tournament.status = Status.ACTIVE
    advance(tx, tournament)


def _require_open(tournament: Tournament) -> None:
    if tournament.status is not Status.OPEN:
        state = "is cancelled" if tournament.status is Status.CANCELLED else "has already started"
        raise Refusal(f"The tournament {tournament.name} {state}.")


def _options_for(game: Game, tournament: Tournament, pair: Sequence[Player]) -> tuple[str, ...]:
    """What is drawn by lot is drawn once for a pair, so that each plays it from both sides."""
    for board in tournament.boards:
        if set(board.players) == set(pair):
            return board.options + board.terms
    return lots.draw_options(game, tournament.options)


def advance(tx: Transaction, tournament: Tournament) -> None:
    """Once no board is being played, start the next round that has any, or finish."""
    schedule, staying = schedule_of(tournament), tournament.staying
    ended = None
    while tournament.status is Status.ACTIVE and all(board.ended_at for board in tournament.boards):
        ended = tournament.rounds_started
        if ended == len(schedule):
            tournament.status = Status.FINISHED
            break
        tournament.rounds_started += 1
        for pair in schedule[ended]:
            if all(player in staying for player in pair):
                game = games.find(tournament.game)
                board = new_board(tx, game, _options_for(game, tournament, pair), pair)
                tournament.boards.append(board)
                log.record(tx, Paired(board, None, tournament.name, ended + 1, len(schedule)))
                begin(tx, board)
    if ended:
        tx.events.append(RoundEnded(tournament, ended))
