"""Short ways for tests to reach a position, and the shared test vectors."""

import json
import random
from pathlib import Path
from typing import Any

from turnpost import games
from turnpost.games.drawing import board_text


def after(game: str, moves: str = "", options: str = "") -> Any:
    return games.find(game).replay(options.split(), moves.split())


def then(position: Any, moves: str) -> Any:
    for text in moves.split():
        position = position.play(position.parse(text))
    return position


def board(game: str, moves: str = "", options: str = "") -> str:
    return board_text(games.find(game), after(game, moves, options))


def legal(position: games.Position) -> list[str]:
    return [str(move) for move in position.moves()]


def perft(position: games.Position, depth: int) -> list[int]:
    """The number of move sequences of each length from 1 to `depth`."""
    level, counts = [position], []
    for _ in range(depth - 1):
        level = [before.play(move) for before in level for move in before.moves()]
        counts.append(len(level))
    return [*counts, sum(len(last.moves()) for last in level)]


def vectors(name: str) -> Any:
    return json.loads((Path(__file__).parent / "vectors" / f"{name}.json").read_text())


def long_game(length: int) -> list[str]:
    """So many moves of 4x4 Gobblet, with no end among them."""
    chance, start = random.Random(0), games.find("gobblet").replay(["-size=4"], [])
    line = [(start, "")]
    while len(line) <= length:
        position = line[-1][0]
        move = chance.choice(position.moves())
        if not (after := position.play(move)).outcome:
            line.append((after, str(move)))
        elif len(line) > 1 and chance.random() < 0.2:
            line.pop()
    return [move for _, move in line[1:]]
