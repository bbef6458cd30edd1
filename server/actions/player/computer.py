"""What the computer can be asked. It answers once it has thought."""

from turnpost.server.actions.actors import Actor
from turnpost.server.actions.declaring import action
from turnpost.server.actions.fields import BOARD, SEAT
from turnpost.server.actions.results import Result
from turnpost.server.club.computer import analysis, hints
from turnpost.server.club.transaction import Transaction
from turnpost.server.store import Board, Seat


@action("GAME hint", SEAT, cost=1)
def hint(tx: Transaction, actor: Actor, seat: Seat) -> Result:
    """The best move, and why. Only against the computer or with -unrated; your opponent is told."""
    hints.ask(tx, seat, is_private=actor.is_private)
    return Result()


@action("GAME analyse", BOARD, cost=1, aliases=("GAME analyze",))
def analyse(tx: Transaction, board: Board) -> Result:
    """For a finished board: each move's value, the move that gave most away, and what was better.

    It draws the board before that move, and says which verdicts are proved and which are
    estimates. For 3x3 Gobblet all are exact.
    """
    analysis.ask_analysis(tx, board)
    return Result(leads_to=board)
