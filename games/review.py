"""The analysis of a finished game, for which it needs only the game's `analyse`.

`review` judges a game from its end, so that what later moves reveal counts for earlier ones:

1. It searches every position, from the last to the first.
2. Each played move takes the value of the position that it led to, and the best move is chosen
   again. An estimate never replaces a proof.
3. Where a better move has only an estimate, it checks that move by searching the position after
   it, the largest gain first. If the move fails the check, the next best takes its place. While
   time lasts, the moves that hold are checked again, for longer.

With dice, secrets or more than two players, `review_each_choice` does only the searches, so each
choice is judged by what its player knew at the time.

An analysis can miss these things:

- A position may be lost beyond the search's sight. The blame then falls on too late a move, and
  the better move loses too. Only a better move that is proved to win or draw is certain.
- A game that slips away in small steps has no move to blame.
- The time is shared among all positions, so a long game is searched less deeply than a short one.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from time import perf_counter
from typing import Literal, TypeVar

from turnpost.games.interface import Game, Position, advance, side_leaving
from turnpost.games.verdicts import LEAST_MISTAKE, Verdict

#: A game is as good as lost if there is less left to lose than so many mistakes.
_HOPELESS = 1.2
#: Below this estimate, a further loss hardly counts in choosing the move to blame.
_ALL_BUT_LOST = -0.7
#: How long each check of a move lasts, in searches. A ply more takes several times as long.
_CHECKS = (1, 6)
#: In place of a move: the verdict is on a whole position.
_UNNAMED = ""
_OPPOSITE: dict[str | None, Literal["win", "draw", "loss"] | None] = {
    "win": "loss",
    "draw": "draw",
    "loss": "win",
    None: None,
}


@dataclass(frozen=True)
class ValuedMove:
    """A move that was played, and the best that is known in its place."""

    side: int
    played: Verdict
    best: Verdict
    least_mistake: float = field(default=LEAST_MISTAKE, kw_only=True)

    @property
    def cost(self) -> float:
        return self.best.estimate - self.played.estimate

    @property
    def better(self) -> Verdict | None:
        """The best move, if it was clearly better and is not lost too."""
        is_lost = self.best.estimate < _HOPELESS * self.least_mistake - 1
        return self.best if self.cost >= self.least_mistake and not is_lost else None


StepT = TypeVar("StepT", bound=ValuedMove)


def review(game: Game, start: Position, moves: Sequence[str], seconds: float) -> list[ValuedMove]:
    """Judge each move. Half of `seconds` goes to the positions, the rest to checking advice."""
    deadline, each = perf_counter() + seconds, seconds / 2 / (len(moves) + 1)
    positions = [start]
    for move in moves:
        positions.append(positions[-1].play(positions[-1].parse(move)))

    def seen_from_after(index: int, move: str, within: float) -> Verdict:
        before = positions[index]
        after = before.play(before.parse(move))
        if outcome := after.outcome:
            return Verdict.final(move, outcome.winner, before.turn)
        return _a_ply_earlier(move, _worth(game.analyse(after, within)), after.turn == before.turn)

    ending = seen_from_after(len(moves) - 1, moves[-1], each)
    choices = [
        _Choice(
            position.turn,
            move,
            {verdict.move: verdict for verdict in game.analyse(position, each)},
            game.least_mistake(position),
        )
        for position, move in zip(positions[-2::-1], reversed(moves), strict=True)
    ][::-1]
    choices[-1].learn(ending)

    # A played move has been seen a ply deeper than its rivals, which may be just as bad.
    checks: Counter[tuple[int, str]] = Counter()
    while True:
        steps = _reconcile(choices)
        doubts = [
            (checks[index, step.best.move], -step.cost, index, step.best.move)
            for index, step in enumerate(steps)
            if _is_in_doubt(step)
        ]
        if not doubts:
            return steps
        done, _, index, move = min(doubts)
        left = deadline - perf_counter()
        if done == len(_CHECKS) or left < each * _CHECKS[done] / 2:
            return steps
        checks[index, move] += 1
        choices[index].check(seen_from_after(index, move, min(each * _CHECKS[done], left)))


def review_each_choice(
    game: Game, start: Position, moves: Sequence[str], seconds: float
) -> dict[int, ValuedMove]:
    """Judge each choice on its own, and return the steps by move number.

    With dice or secrets, what came after a move says little about it.
    """
    choices, position = {}, start
    for number, move in enumerate(moves, start=1):
        is_players = side_leaving(game, move) is None and not game.chances(position)
        if is_players and len(position.moves()) > 1:
            choices[number] = position
        position = advance(game, position, move)
    deadline, steps = perf_counter() + seconds, dict[int, ValuedMove]()
    for done, (number, position) in enumerate(choices.items()):
        share = max(deadline - perf_counter(), 0) / (len(choices) - done)
        verdicts = game.analyse(position, min(share, seconds / len(choices)))
        # A move that the game does not list, such as an offer to resign, has no verdict.
        if played := next((each for each in verdicts if each.move == moves[number - 1]), None):
            least = game.least_mistake(position)
            steps[number] = ValuedMove(position.turn, played, verdicts[0], least_mistake=least)
    return steps


def losing_move(steps: Sequence[StepT], loser: int) -> StepT | None:
    """The loser's mistake that gave most away, the later of equals.

    None if the loser was not behind at the end: then it was no move that lost the game.
    """
    last = steps[-1]
    if last.played.estimate * (1 if last.side == loser else -1) > -LEAST_MISTAKE:
        return None
    return costliest([step for step in steps if step.side == loser])


def costliest(steps: Sequence[StepT]) -> StepT | None:
    mistakes = (step for step in reversed(steps) if step.better)
    return max(mistakes, key=_harm, default=None)


def _harm(step: ValuedMove) -> tuple[float, float]:
    """What a move throws away once the game is all but lost counts only among equals."""
    best, played = (max(verdict.estimate, _ALL_BUT_LOST) for verdict in (step.best, step.played))
    return best - played, step.cost


@dataclass
class _Choice:
    """A position of the game, and the latest word on each of its moves."""

    side: int
    move: str
    verdicts: dict[str, Verdict]
    least_mistake: float

    def __post_init__(self) -> None:
        # A game may allow moves that are too many to list, such as each choice of dead stones.
        self.verdicts.setdefault(self.move, Verdict(self.move, None, 0, 0.0))

    @property
    def played(self) -> Verdict:
        return self.verdicts[self.move]

    def step(self) -> ValuedMove:
        # The played move comes first, so that it counts as the best among equals.
        best = max(self.played, *self.verdicts.values(), key=lambda verdict: verdict.rank)
        return ValuedMove(self.side, self.played, best, least_mistake=self.least_mistake)

    def learn(self, new: Verdict) -> None:
        """Take a deeper verdict. A proof gives way only to a proof, and not to a longer one."""
        old = self.verdicts[new.move]
        if not old.result or (new.result == old.result and new.plies < old.plies):
            self.verdicts[new.move] = new

    def check(self, new: Verdict) -> None:
        """Take a deeper verdict on the best move."""
        if not new.result and self.verdicts[new.move].estimate - new.estimate < self.least_mistake:
            # It holds. Its rivals must not overtake it just for having been seen less deeply.
            self.cap(new.estimate)
        self.learn(new)

    def cap(self, highest: float) -> None:
        for verdict in list(self.verdicts.values()):
            self.learn(Verdict(verdict.move, None, 0, min(verdict.estimate, highest)))


def _reconcile(choices: Sequence[_Choice]) -> list[ValuedMove]:
    pairs = list(pairwise(choices))
    for choice, following in reversed(pairs):
        worth = _worth(list(following.verdicts.values()))
        choice.learn(_a_ply_earlier(choice.move, worth, following.side == choice.side))
    # A search can miss what the one before it proved.
    for choice, following in pairs:
        proof = choice.played
        if proof.result == "draw":
            following.cap(0.0)
        elif proof.result == ("loss" if following.side == choice.side else "win"):
            for move in list(following.verdicts):
                following.learn(Verdict(move, "loss", proof.plies - 1, -1.0))
    return [choice.step() for choice in choices]


def _is_in_doubt(step: ValuedMove) -> bool:
    """True if the best move is a guess on which advice rests, or which holds up a proof."""
    return not step.best.result and (step.better is not None or step.played.result == "loss")


def _worth(verdicts: Sequence[Verdict]) -> Verdict:
    """A position's value for the side to move. One move proves a win; a draw or loss takes all."""
    best = max(verdicts, key=lambda verdict: (verdict.result == "win", verdict.rank))
    if best.result == "win" or all(verdict.result for verdict in verdicts):
        return best
    return Verdict(_UNNAMED, None, 0, best.estimate)


def _a_ply_earlier(move: str, worth: Verdict, moves_again: bool) -> Verdict:
    """The verdict on a move, from the worth of the position that it leads to."""
    plies = worth.plies + 1 if worth.result in ("win", "loss") else 0
    if moves_again:
        return Verdict(move, worth.result, plies, worth.estimate)
    return Verdict(move, _OPPOSITE[worth.result], plies, -worth.estimate)
