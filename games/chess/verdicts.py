"""The computer's verdicts as chess players give them."""

from turnpost.games.chess.evaluation import lead_of
from turnpost.games.chess.pieces import SIDES
from turnpost.games.verdicts import Verdict

SCALE = "A value is in pawns, from White's side: at +1.0 White is a pawn ahead, and at -1.0 Black."


def in_pawns(verdict: Verdict, side: int) -> str:
    """A mate is counted in the winner's moves, with this one if it is theirs."""
    if verdict.result is None:
        pawns = lead_of(verdict.estimate) / 100
        return f"{-pawns if side else pawns:+z.1f}"
    if verdict.result == "draw":
        return "draw"
    if verdict.plies == 1:
        return "checkmate"
    winner = side if verdict.result == "win" else 1 - side
    return f"mate in {(verdict.plies + 1) // 2} for {SIDES[winner]}"
