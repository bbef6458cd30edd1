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
    """Ask the computer for the best move, and why. Your opponent is told that you asked.

    You can have hints only against the computer, or on a board that was started with -unrated.
    """
    hints.ask(tx, seat, is_private=actor.is_private)
    return Result()


@action("GAME analyse", BOARD, cost=1, aliases=("GAME analyze",))
def analyse(tx: Transaction, board: Board) -> Result:
    """Have the computer go through a finished board, and say what each move was worth.

    The analysis names the move that gave most away, draws the board before that move, and says what
    would have been better. It also says which values are proved and which are estimates.
    """
    analysis.ask_analysis(tx, board)
    return Result(leads_to=board)
