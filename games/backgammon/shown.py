"""A move as players write it: a turn with its dice and hits, as in `52: 13/8 13/11*`."""

from collections import Counter

from turnpost.games.backgammon.moves import WINS, Call, Move, Opener, Play, Resignation, Roll
from turnpost.games.backgammon.position import BackgammonPosition
from turnpost.games.interface import ShownMove


def shown(position: BackgammonPosition, move: Move) -> ShownMove:
    match move:
        case Play():
            return ShownMove(_turn(position, move))
        case Resignation(times):
            return ShownMove(f"resign {WINS[times]}")
        case Roll():
            return ShownMove(f"a roll of {move.name}", is_listed=False)
        case Opener():
            return ShownMove("the roll for the first turn", is_listed=False)
        case Call.ROLL:
            return ShownMove("no double", is_listed=False)
    return ShownMove(str(move))


def _turn(position: BackgammonPosition, play: Play) -> str:
    assert position.roll
    blots = {step.target for step in play.steps if position.layout.is_hit(step.target)}
    steps = []
    for step, times in Counter(play.steps).items():
        steps.append(
            f"{step}{'*' if step.target in blots else ''}{f'({times})' if times > 1 else ''}"
        )
        blots.discard(step.target)
    return f"{position.roll.high}{position.roll.low}: {' '.join(steps) or play}"
