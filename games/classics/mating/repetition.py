"""Asks pyffish who is to blame for a repetition: one who gave check or chased all along.

Every other ending is judged by our own rules. pyffish is known to miss some of xiangqi's chases:
https://github.com/fairy-stockfish/Fairy-Stockfish/issues/468
"""

from collections.abc import Sequence
from importlib.util import find_spec

# The import itself is slow and takes much memory, so it waits until a position repeats.
if find_spec("pyffish") is None:
    raise ModuleNotFoundError("No module named 'pyffish'", name="pyffish")


def worth_of_repetition(variant: str, fen: str, moves: Sequence[str]) -> int:
    """For the side to move after those moves: above 0 for a win, below for a loss, 0 for a draw."""
    import pyffish

    is_over, worth = pyffish.is_optional_game_end(variant, fen, list(moves))
    return worth if is_over else 0
