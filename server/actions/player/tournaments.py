"""Entering tournaments, and running them."""

from turnpost.games import Game
from turnpost.server.actions.declaring import Call, Field, action
from turnpost.server.actions.fields import OPTIONS, OTHER, PLAYER
from turnpost.server.actions.reading import UsageError, WordReader
from turnpost.server.actions.results import Result
from turnpost.server.club.boards.listings import PAGE
from turnpost.server.club.competition import names, tournaments, withdrawals
from turnpost.server.club.competition.formats import read_format
from turnpost.server.club.members import players
from turnpost.server.club.notifications.tournament_news import table_facts
from turnpost.server.club.transaction import Transaction
from turnpost.server.club.transaction.refusal import Refusal
from turnpost.server.store import Player, Status, Tournament


class TypedName(str):
    """A tournament's name that remembers how it was typed. A fingerprint sees the name alone."""

    as_typed: str
    is_guessed: bool


def _read_name(words: WordReader) -> TypedName:
    typed = words.take_phrase("tournament's name")
    if not names.is_title(typed):
        raise UsageError(names.RULE)
    name = TypedName(names.name_for(typed))
    name.as_typed, name.is_guessed = typed, bool(words.guessed)
    return name


def _look_up_tournament(call: Call, name: str) -> Tournament:
    return tournaments.known_tournament(call.tx, call.game, name)


NEW_NAME = Field("name", "<name>", "Its name", _read_name)
TOURNAMENT = Field("tournament", "<name>", "The tournament's name", _read_name, _look_up_tournament)


def _table(tx: Transaction, tournament: Tournament) -> Result:
    return Result("tournament", table_facts(tx, tournament), leads_to=tournament)


@action("GAME tournament create", NEW_NAME, PLAYER, OPTIONS)
def create(
    tx: Transaction, game: Game, name: TypedName, player: Player, options: list[str]
) -> Result:
    """Open a tournament, with a name such as Spring Cup. You are its first entrant, but may leave.

    Unless you choose another format, it is a round robin for up to 16 players, in which each pair
    plays twice, once from each side. With -single each pair plays only once, and with -together all
    boards start at once.

    For up to 128 players, choose -knockout, or -swiss=5 for five Swiss rounds. You may also add the
    options of a challenge, except -random.
    """
    inner_words = name.as_typed.lower().split()[1:-1]
    if name.is_guessed and any(players.find_player(tx, word) for word in inner_words):
        raise Refusal(
            "That name holds a userid, so the word after it may be a password. If you do mean this"
            " name, put it in quotation marks."
        )
    return _table(tx, tournaments.create(tx, game, name.as_typed, player, options))


@action("GAME tournament join", TOURNAMENT, PLAYER)
def join(tx: Transaction, tournament: Tournament, player: Player) -> Result:
    """Enter a tournament that has not started."""
    tournaments.join(tx, tournament, player)
    return _table(tx, tournament)


def _before_leaving(tournament: Tournament, player: Player) -> str | None:
    if tournament.status is Status.OPEN:
        return None  # One can join again.
    question = f"Leave {tournament.title} for good? You resign your boards in it, and play no more."
    return f"{question} {read_format(tournament.format_options).warning_to_leavers}".strip()


@action(
    "GAME tournament leave",
    TOURNAMENT,
    PLAYER,
    question=_before_leaving,
    aliases=("GAME tournament withdraw",),
)
def leave(tx: Transaction, tournament: Tournament, player: Player) -> Result:
    """Withdraw from a tournament. If it has started, you resign your boards in it.

    If you have played less than half of your games in a round robin, none of them counts in the
    table. You are also withdrawn if your time runs out on two boards before your first move.
    """
    withdrawals.leave(tx, tournament, player)
    facts = table_facts(tx, tournament) | {"player": player, "cause": withdrawals.Cause.LEFT}
    return Result("withdrawn", facts, leads_to=tournament)


@action(
    "GAME tournament remove",
    TOURNAMENT,
    PLAYER,
    OTHER,
    question="Remove {other.userid} from {tournament.title}, for good?".format,
)
def remove(tx: Transaction, tournament: Tournament, player: Player, other: Player) -> Result:
    """Take an entrant out of your tournament.

    A board on which both players have moved is still played to its end. If you play in the
    tournament yourself, you can remove an entrant only until they have moved or any game has a
    result.
    """
    tournaments.require_creator(tournament, player, "remove a player from")
    if other is player:
        withdrawals.leave(tx, tournament, player)
    else:
        withdrawals.remove(tx, tournament, other, by=player)
    return _table(tx, tournament)


@action(
    "GAME tournament cancel",
    TOURNAMENT,
    PLAYER,
    question="Cancel {tournament.title}, for good?".format,
)
def cancel(tx: Transaction, tournament: Tournament, player: Player) -> Result:
    """Call your tournament off. It then has no final table and no winner.

    A board on which both players have moved is still played to its end. If you play in the
    tournament yourself, you can cancel it only until any game has a result.
    """
    tournaments.require_creator(tournament, player, "cancel")
    withdrawals.cancel(tx, tournament, by=player)
    return _table(tx, tournament)


@action(
    "GAME tournament start",
    TOURNAMENT,
    PLAYER,
    question="Start {tournament.title}? No one can join it after that.".format,
)
def start(tx: Transaction, tournament: Tournament, player: Player) -> Result:
    """Start your tournament. Each round's boards start when the round before has ended."""
    tournaments.start(tx, tournament, player)
    return _table(tx, tournament)


@action("GAME tournament show", TOURNAMENT, is_query=True)
def show(tx: Transaction, tournament: Tournament) -> Result:
    """See a tournament's table, or a knockout's bracket.

    Players who are equal share a rank. If a board is cancelled because a player never made their
    first move, it scores as a loss for that player.
    """
    return _table(tx, tournament)


@action("GAME tournament list", is_query=True)
def list_(tx: Transaction, game: Game) -> Result:
    """List the latest tournaments."""
    latest = tournaments.listing(game, unfinished_first=False).read(tx, PAGE, 0)
    return Result("tournaments", {"game": game, "tournaments": latest})
