"""The score and the cube. A single game is a match to one point."""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Match:
    points: int
    score: tuple[int, int] = (0, 0)
    cube: int = 1
    #: The side that took the last double; None while the cube is in the middle.
    owner: int | None = None
    is_crawford: bool = False

    def needs(self, side: int) -> int:
        return self.points - self.score[side]

    def may_double(self, side: int) -> bool:
        """Not if a win at this stake already wins the match: the cube is then dead."""
        is_live = self.cube < self.needs(side)
        return is_live and self.owner in (None, side) and not self.is_crawford

    def taken_by(self, side: int) -> "Match":
        return replace(self, cube=2 * self.cube, owner=side)

    def after_game(self, winner: int, points: int) -> "Match":
        white, black = self.score
        score = (white + points, black) if winner == 0 else (white, black + points)
        return Match(
            self.points, score, is_crawford=max(self.score) < max(score) == self.points - 1
        )
