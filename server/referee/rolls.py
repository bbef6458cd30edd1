"""Asks a game which of a board's moves were rolls, and what else each could have been."""

from turnpost.games import Game, dice
from turnpost.server.referee.calls import Lane, ask
from turnpost.server.referee.operations import Texts
from turnpost.server.referee.position import Position


def rolls_in(position: Position) -> dict[int, dice.Chances]:
    """By each roll's number among the moves. Anyone may ask, so it holds up no move."""
    return ask(position.game, _rolls, position.options, position.moves, lane=Lane.PAGES)


def _rolls(game: Game, options: Texts, moves: Texts) -> dict[int, dice.Chances]:
    """This runs in a child process. Equal chances share one object, and so are sent back once."""
    known: dict[dice.Chances, dice.Chances] = {}
    rolls = dice.rolls_among(game, options, moves)
    return {count: known.setdefault(chances, chances) for count, chances in rolls}
