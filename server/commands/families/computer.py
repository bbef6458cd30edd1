"""The computer."""

from turnpost.server.club.computer import analysis
from turnpost.server.club.transaction import Transaction
from turnpost.server.commands.grammar import command
from turnpost.server.commands.slots import BOARD, SEAT
from turnpost.server.store import Board, Seat


@command("GAME hint", SEAT)
def hint(tx: Transaction, seat: Seat) -> None:
    """The best move, and why. Only against the computer or with -unrated; your opponent is told."""
    analysis.ask_hint(tx, seat)


@command("GAME analyse", BOARD, aliases=("GAME analyze",))
def analyse(tx: Transaction, board: Board) -> None:
    """For a finished board: each move's value, the move that gave most away, and what was better.

    It draws the board before that move, and says which verdicts are proved and which are
    estimates. For 3x3 Gobblet all are exact.
    """
    analysis.ask_analysis(tx, board)
