"""The true verdicts of a small position, by plain minimax over every move."""

from functools import cache

from turnpost.games import Position, Verdict
from turnpost.games.verdicts import best_first


@cache
def true_verdicts(position: Position) -> list[Verdict]:
    return best_first(_true_verdict(position, move) for move in position.moves())


def _true_verdict(position: Position, move: object) -> Verdict:
    after = position.play(move)
    if after.outcome:
        winner, plies = after.outcome.winner, 1
    else:
        best = true_verdicts(after)[0]
        winner = {"win": after.turn, "loss": 1 - after.turn}.get(best.result or "")
        plies = best.plies + 1
    if winner is None:
        return Verdict(str(move), "draw", 0, 0)
    if winner == position.turn:
        return Verdict(str(move), "win", plies, 1)
    return Verdict(str(move), "loss", plies, -1)


def assert_proofs_hold(position: Position, verdicts: list[Verdict]) -> None:
    """A search that was cut short may overstate a distance, but never mistake a result."""
    truths = {truth.move: truth for truth in true_verdicts(position)}
    assert sorted(verdict.move for verdict in verdicts) == sorted(truths)
    for verdict in verdicts:
        if verdict.result:
            assert verdict.result == truths[verdict.move].result, position
            assert verdict.plies >= truths[verdict.move].plies, position
        else:
            assert -1 < verdict.estimate < 1
