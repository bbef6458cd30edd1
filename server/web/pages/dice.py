"""The page on which a player's own device checks a board's rolls against its seed."""

from math import lcm

from starlette.requests import Request
from starlette.responses import Response

from turnpost.games.dice import Chances
from turnpost.server.club.notifications.views import view_of
from turnpost.server.club.transaction import Transaction
from turnpost.server.club.transaction.refusal import Refusal
from turnpost.server.referee.rolls import rolls_in
from turnpost.server.referee.shown import show_rolls
from turnpost.server.web.layout import page
from turnpost.server.web.parameters import board_in


def show(tx: Transaction, request: Request) -> Response:
    """It gives no verdict, since the server is what is being checked."""
    board = board_in(tx, request)
    view = view_of(tx, board)
    if not board.seed:
        raise Refusal(f"{view.game.title} has no dice, so there is nothing to check.")
    # While the game runs, even what could have been rolled may give a secret away.
    rolls = rolls_in(view.position) if board.ended_at else {}
    tables = list(dict.fromkeys(rolls.values()))
    texts = [board.moves[ply - 1] for ply in rolls] + [text for t in tables for text, _ in t]
    facts = {
        "view": view,
        "seeds": (*board.earlier_seeds, board.seed) if board.ended_at else (),
        "rolls": [(ply, tables.index(chances) + 1) for ply, chances in rolls.items()],
        "words": show_rolls(view.position, texts),
        "tables": [_in_whole_numbers(chances) for chances in tables],
    }
    return page(tx, request, "dice", 200, **facts)


def _in_whole_numbers(chances: Chances) -> dict[str, int]:
    """Only the weights' proportions count, and a script is exact only with whole numbers."""
    scale = lcm(*(weight.denominator for _, weight in chances))
    return {text: int(weight * scale) for text, weight in chances}
