"""Chess from any position."""

from tests.games.playing import then
from turnpost import games
from turnpost.games.chess.state import ChessState
from turnpost.games.kit.position import GridPosition


def played(fen, moves=""):
    return then(GridPosition(games.find("chess"), ChessState.of(fen)), moves)
