"""Playing on a game's ladder."""

from dataclasses import replace

from turnpost.games import Game
from turnpost.server.actions.actors import Actor
from turnpost.server.actions.declaring import action
from turnpost.server.actions.fields import OTHER, PLAYER
from turnpost.server.actions.results import Result
from turnpost.server.club.competition import ladder_play, ladders
from turnpost.server.club.members.players import player_at_sender
from turnpost.server.club.notifications.ladder_news import ladder_facts
from turnpost.server.club.notifications.views import view_for_sender
from turnpost.server.club.transaction import Transaction
from turnpost.server.store import Player

OPPONENT = replace(OTHER, name="opponent", usage="<opponent>")


def _ladder(tx: Transaction, game: Game, reader: Player | None) -> Result:
    ladder_play.require_ladder(game)
    return Result("ladder", ladder_facts(tx, game, reader))


@action("GAME ladder join", PLAYER)
def join(tx: Transaction, game: Game, player: Player) -> Result:
    """Join a game's ladder, on the bottom rung. Players who are below you can challenge you.

    You are taken off the ladder after 60 days in which you could have challenged someone but had no
    ladder board.
    """
    ladder_play.join(tx, game, player)
    return _ladder(tx, game, player)


@action("GAME ladder challenge", PLAYER, OPPONENT, cost=1)
def challenge(tx: Transaction, game: Game, player: Player, opponent: Player) -> Result:
    """Play someone up to three rungs above you. If you win, you take their rung.

    The board starts at once, with 7 days for each move, and cannot be declined. You can have one
    challenge at a time on each ladder, and can meet the same player again after 7 days.
    """
    running = ladders.ladder_of(tx, game).challenge_by(player)
    if running and running.defender is opponent:  # A second mail or click gets the same board.
        view = view_for_sender(tx, running.board, prefer=player)
        return Result("board", view=view, leads_to=running.board)
    return Result(leads_to=ladder_play.challenge(tx, game, player, opponent))


@action(
    "GAME ladder leave",
    PLAYER,
    question=(
        "Leave the {game.title} ladder? You give up your rung, and resign any board that you are"
        " playing on the ladder. If you join again, you start at the bottom."
    ).format,
)
def leave(tx: Transaction, game: Game, player: Player) -> Result:
    """Give up your rung, and resign your boards on this ladder."""
    ladder_play.leave(tx, game.name, player)
    return _ladder(tx, game, player)


@action("GAME ladder show", is_query=True)
def show(tx: Transaction, actor: Actor, game: Game) -> Result:
    """See who is on each rung, and the ladder boards that are being played."""
    return _ladder(tx, game, actor.player or player_at_sender(tx))
