"""The computer's verdicts. It averages over all rolls, and so knows nothing of the coming ones.

It first judges each play by the layout that it leaves (`prospects.py`), and turns that into the
chance to win the match (`equity.py`). While time lasts, it judges the few best plays again by the
opponent's best reply to each of the 21 rolls. It looks ahead in the same way for the cube. The
weaker levels do not look ahead, and add a random error to each judgement.

An estimate is the chance to win the match, scaled from -1 to 1, for plays and the cube alike.

It accepts a resignation unless playing on is worth more to the match, and allows for dice that are
already rolled. An engine decides the plays and the cube, but never answers a resignation.
"""

import random
from contextlib import suppress
from time import perf_counter

from turnpost.games.backgammon import equity
from turnpost.games.backgammon.checkers import BAR, CHECKERS, OFF, Layout, multiplier, plays
from turnpost.games.backgammon.engine import Gnubg
from turnpost.games.backgammon.match import Match
from turnpost.games.backgammon.moves import ROLLS, Answer, Call, Move, Play, Roll
from turnpost.games.backgammon.position import BackgammonPosition, Offer, Phase
from turnpost.games.backgammon.prospects import Prospects, has_contact, prospects
from turnpost.games.errors import IllegalMove
from turnpost.games.search import require_unfinished
from turnpost.games.verdicts import Level, Verdict, best_first

#: The standard deviation of each level's error in the log-odds of a win.
_BLUR = {Level.STRONG: 0.0, Level.MEDIUM: 0.1, Level.EASY: 0.3}
#: Only so many plays get a second look, and only if their chance to win is this near the best's.
_RIVALS, _NEAR = 6, 0.03
#: It thinks for this share of the time, less the seconds that each verdict takes to write.
_SHARE_OF_THE_TIME, _WRITING = 0.8, 0.00001
#: An estimate stays within this, since 1 and -1 are for what is proved.
_SUREST = 0.999
#: A game is not played out for a smaller gain than this in the chance to win the match.
_NOT_WORTH_PLAYING = 0.0005
#: With so few checkers left to bear off, a backgammon is in sight.
_LAST_CHECKERS = 6


class Thinker:
    """Judges one position, for `seconds` from now. All worths are chances to win the match."""

    def __init__(
        self,
        position: BackgammonPosition,
        seconds: float,
        level: Level = Level.STRONG,
        engine: Gnubg | None = None,
    ) -> None:
        require_unfinished(position)
        if position.chances:
            raise IllegalMove("The server has yet to roll the dice.")
        self._position, self._seconds, self._blur = position, seconds, _BLUR[level]
        self._engine = engine
        self._deadline = perf_counter() + seconds * _SHARE_OF_THE_TIME
        self._deadline -= _WRITING * len(position.moves())

    def verdicts(self) -> list[Verdict]:
        roll, offer = self._position.roll, self._position.offer
        if offer:
            worths = self._answers(offer)
        elif self._engine:
            worths = self._engine.worths(self._position, self._seconds)
        else:
            worths = self._plays(roll) if roll else self._calls()
        return best_first(self._verdict(move, worth) for move, worth in worths.items())

    def _verdict(self, move: Move, worth: float) -> Verdict:
        if worth in (0, 1) and (outcome := self._position.play(move).outcome):
            return Verdict.final(str(move), outcome.winner, self._position.turn)
        return Verdict(str(move), None, 0, _SUREST * (2 * worth - 1))

    def _plays(self, roll: Roll) -> dict[Move, float]:
        position = self._position
        match, side = position.match, position.turn
        legal = plays(position.layout, roll.dice)
        seen: dict[Layout, Prospects] = {}
        worths: dict[Layout, float] = {}
        for after in sorted(legal, key=_tidiness, reverse=True):
            if seen and perf_counter() > self._deadline:
                break
            seen[after] = self._glance(after)
            if after.mine[OFF] == CHECKERS:
                worths[after] = equity.between_games(position.play(Play(legal[after])).match, side)
            else:
                worths[after] = equity.in_a_game(match, side, seen[after])

        ranked = sorted(worths, key=worths.__getitem__, reverse=True)[:_RIVALS]
        least = seen[ranked[0]].win - _NEAR
        rivals = [new for new in ranked if seen[new].win > least and new.mine[OFF] < CHECKERS]
        # A race is judged well enough at a glance.
        if len(rivals) > 1 and not self._blur and any(map(has_contact, rivals)):
            worths = self._reconsidered(worths, rivals)
        unseen = min(worths.values())
        return {Play(steps): worths.get(after, unseen) for after, steps in legal.items()}

    def _reconsidered(
        self, worths: dict[Layout, float], rivals: list[Layout]
    ) -> dict[Layout, float]:
        match, side = self._position.match, self._position.turn
        deeper: dict[Layout, float] = {}
        with suppress(TimeoutError):
            for after in rivals:
                deeper[after] = equity.in_a_game(match, side, self._look_ahead(after, match, side))
        # The other plays stay as far behind the last of these as they were.
        shift = min((deeper[after] - worths[after] for after in deeper), default=0)
        shifted = {after: min(max(worth + shift, 0), 1) for after, worth in worths.items()}
        return shifted | deeper

    def _calls(self) -> dict[Move, float]:
        position = self._position
        match, is_asked = position.match, position.phase is Phase.ANSWER
        # The taker is not on roll, and that is the side whose prospects a layout gives.
        taker = position.turn if is_asked else 1 - position.turn
        layout = position.layout if is_asked else position.layout.turned()
        seen = self._glance(layout)
        if not self._blur:
            with suppress(TimeoutError):
                seen = self._look_ahead(layout, match, taker)
        taken = equity.in_a_game(match.taken_by(taker), taker, seen)
        dropped = equity.between_games(match.after_game(1 - taker, match.cube), taker)
        if is_asked:
            return {Call.TAKE: taken, Call.DROP: dropped}
        waiting = equity.in_a_game(match, taker, seen)
        return {Call.DOUBLE: 1 - max(taken, dropped), Call.ROLL: 1 - waiting}

    def _answers(self, offer: Offer) -> dict[Move, float]:
        """No level errs here, or a player could get off lightly by asking in every game."""
        match, side, layout = self._position.match, self._position.turn, self._position.layout

        def winning(times: int) -> float:
            return equity.between_games(match.after_game(side, times * match.cube), side)

        seen = prospects(layout)
        if offer.roll:
            replies = map(prospects, plays(layout.turned(), offer.roll.dice))
            seen = max(replies, key=lambda each: equity.cubeless(match, 1 - side, each)).turned()
        playing_on = equity.in_a_game(match, side, seen)
        if multiplier(layout.theirs) == 3 and CHECKERS - layout.mine[OFF] <= _LAST_CHECKERS:
            # The prospects count a backgammon as a gammon. Here we guess that half of them are.
            playing_on += seen.gammon * (winning(3) - winning(2)) / 2
        return {
            Answer.ACCEPT: winning(offer.times),
            Answer.REJECT: max(playing_on - _NOT_WORTH_PLAYING, 0),
        }

    def _glance(self, layout: Layout) -> Prospects:
        return prospects(layout, random.gauss(0, self._blur))

    def _look_ahead(self, layout: Layout, match: Match, side: int) -> Prospects:
        """That side's prospects after the other's best reply, on average over the rolls."""
        replies = []
        for roll, weight in ROLLS:
            choices = map(self._in_time, plays(layout.turned(), roll.dice))
            best = max(choices, key=lambda seen: equity.cubeless(match, 1 - side, seen))
            replies += [best.turned()] * weight
        return Prospects(*(sum(column) / len(replies) for column in zip(*replies, strict=True)))

    def _in_time(self, layout: Layout) -> Prospects:
        if perf_counter() > self._deadline:
            raise TimeoutError
        return prospects(layout)


def _tidiness(layout: Layout) -> int:
    """A quick guess at which plays to judge first, in case there is no time for all."""
    return 2 * layout.theirs[BAR] + layout.mine[OFF] - layout.mine.count(1)
