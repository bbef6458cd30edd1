"""A random game that is small enough to solve, to test the searches on."""

import random
from dataclasses import dataclass

from turnpost import games
from turnpost.games import Outcome
from turnpost.games.search import Search

AMPLE = 60


@dataclass(frozen=True)
class Maze:
    """A random game. Paths of different lengths meet, and a side often moves twice running."""

    seed: int
    rooms: int = 40
    room: int = 0

    @property
    def turn(self) -> int:
        return self._dice("turn").randrange(2)

    @property
    def outcome(self) -> Outcome | None:
        if self.room < self.rooms:
            return None
        return Outcome(self._dice("winner").choice([0, 1, None]), "the maze is left")

    def moves(self) -> list[int]:
        return [] if self.outcome else self._dice("doors").sample(range(1, 12), 3)

    def parse(self, text: str) -> int:
        return int(text)

    def play(self, move: int) -> "Maze":
        return Maze(self.seed, self.rooms, self.room + move)

    def wild_guess(self) -> float:
        return self._dice("guess").uniform(-2, 2)

    def _dice(self, purpose: str) -> random.Random:
        return random.Random(f"{self.seed} {self.room} {purpose}")


class Mazes(games.Game[Maze]):
    def start(self, options: games.Options) -> Maze:
        return Maze(0)


def misled(maze: Maze, seconds: float) -> Search[Maze]:
    return Search(maze, seconds, evaluate=Maze.wild_guess, key=lambda maze: maze.room)
