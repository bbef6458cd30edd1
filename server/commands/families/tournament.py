"""Tournaments."""

from turnpost.games import Game
from turnpost.server.club.competition import tournaments, withdrawals
from turnpost.server.club.telling.post import Answer, answer
from turnpost.server.club.telling.tournament_news import table
from turnpost.server.club.transaction import Transaction
from turnpost.server.commands.grammar import command
from turnpost.server.commands.slots import NEW_NAME, OPTIONS, OTHER, PLAYER, TOURNAMENT
from turnpost.server.store import Player, Tournament


def _table(tx: Transaction, tournament: Tournament) -> Answer:
    return Answer(table(tx, tournament))


@command("GAME tournament create", NEW_NAME, PLAYER, OPTIONS)
def create(tx: Transaction, game: Game, name: str, player: Player, options: list[str]) -> Answer:
    """Open a round robin for up to 16 players, in which each pair plays both colours.

    You are its first entrant, and may leave. The options are those of a challenge, and two more:
    with -single each pair meets once, and with -together all boards start at once.
    """
    return _table(tx, tournaments.create(tx, game, name, player, options))


@command("GAME tournament join", TOURNAMENT, PLAYER)
def join(tx: Transaction, tournament: Tournament, player: Player) -> Answer:
    """Enter a tournament that has not started."""
    tournaments.join(tx, tournament, player)
    return _table(tx, tournament)


@command("GAME tournament leave", TOURNAMENT, PLAYER, aliases=("GAME tournament withdraw",))
def leave(tx: Transaction, tournament: Tournament, player: Player) -> Answer:
    """Withdraw. Once it has started, you resign your boards in it, and lose those still to come.

    Running out of time on two of its boards, with no move made, withdraws you too.
    """
    withdrawals.leave(tx, tournament, player)
    return _table(tx, tournament)


@command("GAME tournament remove", TOURNAMENT, PLAYER, OTHER)
def remove(tx: Transaction, tournament: Tournament, player: Player, other: Player) -> Answer:
    """Take an entrant out of your tournament. Their remaining games go to their opponents."""
    tournaments.require_creator(tournament, player, "remove a player from")
    (withdrawals.leave if other is player else withdrawals.remove)(tx, tournament, other)
    return _table(tx, tournament)


@command("GAME tournament cancel", TOURNAMENT, PLAYER)
def cancel(tx: Transaction, tournament: Tournament, player: Player) -> Answer:
    """Call your tournament off, with its running boards. It then has no final table."""
    tournaments.require_creator(tournament, player, "cancel")
    withdrawals.cancel(tx, tournament)
    return _table(tx, tournament)


@command("GAME tournament start", TOURNAMENT, PLAYER)
def start(tx: Transaction, tournament: Tournament, player: Player) -> Answer:
    """Start your tournament. Each round's boards start when the round before has ended."""
    tournaments.start(tx, tournament, player)
    return _table(tx, tournament)


@command("GAME tournament show", TOURNAMENT, is_query=True)
def show(tx: Transaction, tournament: Tournament) -> Answer:
    """The cross table, with Sonneborn-Berger for ties. Equal players share a rank.

    A board that is cancelled for want of a first move scores as a loss for the player who owed it.
    """
    return _table(tx, tournament)


@command("GAME tournament list", is_query=True)
def list_(tx: Transaction, game: Game) -> Answer:
    """The latest tournaments."""
    return answer("tournaments", game=game, tournaments=tournaments.latest(tx, game).items)
