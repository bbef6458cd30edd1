"""Three textbook players, which know nothing of a game but its rules."""

import math
import random
from contextlib import suppress
from dataclasses import dataclass, field
from time import process_time
from typing import Any

from turnpost.games import Position

WIN = 1000


def two_ply(position: Position, seconds: float) -> Any:
    """Sees every move and every answer, whatever the time, and picks at random among the best."""
    moves = shuffled(position)
    return max(moves, key=lambda move: -negamax(position.play(move), 1, -WIN, WIN, math.inf))


def alpha_beta(position: Position, seconds: float) -> Any:
    """Iterative deepening that knows only wins and losses, and tries its best move first."""
    deadline, moves = process_time() + seconds, shuffled(position)
    with suppress(TimeoutError):
        for depth in range(100):
            best = -WIN
            for move in moves.copy():
                score = -negamax(position.play(move), depth, -WIN, -best, deadline)
                if score > best:
                    best = score
                    moves.remove(move)
                    moves.insert(0, move)
            if best:
                break
    return moves[0]


def negamax(position: Position, depth: int, alpha: int, beta: int, deadline: float) -> int:
    if outcome := position.outcome:
        if outcome.winner is None:
            return 0
        # Depth that is left over makes a win sooner, and so better.
        return 1 + depth if outcome.winner == position.turn else -1 - depth
    if not depth:
        return 0
    if process_time() > deadline:
        raise TimeoutError
    for move in position.moves():
        alpha = max(alpha, -negamax(position.play(move), depth - 1, -beta, -alpha, deadline))
        if alpha >= beta:
            break
    return alpha


@dataclass
class Node:
    position: Position
    untried: list[Any]
    children: dict[Any, "Node"] = field(default_factory=dict)
    visits: int = 0
    #: For the side that moved here.
    points: float = 0

    def most_promising(self) -> "Node":
        doubt = 2 * math.log(self.visits)
        return max(
            self.children.values(),
            key=lambda child: child.points / child.visits + math.sqrt(doubt / child.visits),
        )


def uct(position: Position, seconds: float) -> Any:
    """UCB1 with random playouts. It makes the move that it visited most."""
    deadline, root = process_time() + seconds, Node(position, shuffled(position))
    while not root.children or process_time() < deadline:
        path = [node := root]
        while node.children and not node.untried:
            path.append(node := node.most_promising())
        if node.untried:
            after = node.position.play(move := node.untried.pop())
            node.children[move] = Node(after, shuffled(after))
            path.append(node.children[move])
        end = path[-1].position
        while not end.outcome:
            end = end.play(random.choice(end.moves()))
        for node in path:
            node.visits += 1
            node.points += (
                0.5 if end.outcome.winner is None else end.outcome.winner != node.position.turn
            )
    return max(root.children, key=lambda move: root.children[move].visits)


def shuffled(position: Position) -> list[Any]:
    moves = position.moves()
    return random.sample(moves, len(moves))
