"""The chance to win the match, from the score, the cube and the prospects in this game.

It computes its own match table, from a guess at how often a game is worth 1, 2 or 4 points.
"""

from functools import cache
from typing import NamedTuple

from turnpost.games.backgammon.match import Match
from turnpost.games.backgammon.prospects import Prospects

#: These say what a later game is worth, and how often, with a live cube and with a dead one.
_WITH_THE_CUBE = {1: 0.35, 2: 0.45, 4: 0.2}
_WITHOUT = {1: 0.75, 2: 0.25}
#: A player who could always double at just the right moment would have 1 here.
_CUBE_EFFICIENCY = 0.65


class _Mark(NamedTuple):
    """With this chance to win the game, a side has that chance to win the match."""

    game: float
    match: float


def between_games(match: Match, side: int) -> float:
    """Before a game starts."""
    return _table(match.needs(side), match.needs(1 - side), match.is_crawford)


def at_stake(match: Match) -> float:
    """By how much the chance to win the match differs between a plain win and a plain loss."""
    won, lost = (between_games(match.after_game(side, match.cube), 0) for side in (0, 1))
    return won - lost


def cubeless(match: Match, side: int, seen: Prospects) -> float:
    """If the game is played out at its present stake. `seen` is that side's."""
    return _between(*_stakes(match, side, seen).ends(match.cube), seen.win)


def in_a_game(match: Match, side: int, seen: Prospects) -> float:
    """`seen` is that side's. The value lies between those of a dead cube and a perfect one."""
    stakes = _stakes(match, side, seen)
    lost, won = stakes.ends(match.cube)
    dead = _between(lost, won, seen.win)
    low = stakes.take_point(match.cube) if match.may_double(1 - side) else lost
    high = stakes.cash_point(match.cube) if match.may_double(side) else won
    if seen.win < low.game:
        live = _between(lost, low, seen.win)
    elif seen.win > high.game:
        live = _between(high, won, seen.win)
    else:
        live = _between(low, high, seen.win)
    return dead + _CUBE_EFFICIENCY * (live - dead)


class _Stakes(NamedTuple):
    """The points that each side needs, and the share of its wins that are gammons."""

    mine: int
    theirs: int
    my_gammons: float
    their_gammons: float

    def ends(self, cube: int) -> tuple[_Mark, _Mark]:
        """If I lose the game, and if I win it."""
        lost = 1 - self._turned()._won(cube, self.their_gammons)
        return _Mark(0, lost), _Mark(1, self._won(cube, self.my_gammons))

    def cash_point(self, cube: int) -> _Mark:
        """Where taking my double is as bad for them as dropping it."""
        cashed = self._won(cube, 0)
        lost, won = self.ends(2 * cube)
        low = self.take_point(2 * cube) if 2 * cube < self.theirs else lost
        share = (cashed - low.match) / (won.match - low.match)
        return _Mark(low.game + share * (1 - low.game), cashed)

    def take_point(self, cube: int) -> _Mark:
        """Where taking their double is as bad for me as dropping it."""
        game, match = self._turned().cash_point(cube)
        return _Mark(1 - game, 1 - match)

    def _won(self, cube: int, gammons: float) -> float:
        plain = _after_a_win(self.mine, self.theirs, cube)
        return plain + gammons * (_after_a_win(self.mine, self.theirs, 2 * cube) - plain)

    def _turned(self) -> "_Stakes":
        return _Stakes(self.theirs, self.mine, self.their_gammons, self.my_gammons)


def _stakes(match: Match, side: int, seen: Prospects) -> _Stakes:
    gammons = (seen.gammon / (seen.win or 1), seen.gammon_against / (1 - seen.win or 1))
    return _Stakes(match.needs(side), match.needs(1 - side), *gammons)


def _between(low: _Mark, high: _Mark, game: float) -> float:
    return low.match + (high.match - low.match) * (game - low.game) / (high.game - low.game or 1)


def _after_a_win(mine: int, theirs: int, points: int) -> float:
    return _table(mine - points, theirs, mine - points == 1 and theirs > 1)


@cache
def _table(mine: int, theirs: int, is_crawford: bool) -> float:
    """My chance between equal players who need so many points."""
    if min(mine, theirs) <= 0:
        return float(mine <= 0)
    if min(mine, theirs) > 1:
        worths = _WITH_THE_CUBE
    else:  # After the Crawford game, the side that is behind doubles at once.
        worths = {points * (1 if is_crawford else 2): share for points, share in _WITHOUT.items()}
    return sum(
        share * (_after_a_win(mine, theirs, points) + 1 - _after_a_win(theirs, mine, points)) / 2
        for points, share in worths.items()
    )
