"""A board's game and its position."""

from collections.abc import Iterable

from turnpost.games import Game
from turnpost.games.drawing import Viewer
from turnpost.games.interface import has_secrets
from turnpost.games.registry import registry
from turnpost.server.club.transaction.refusal import Refusal
from turnpost.server.referee import Position
from turnpost.server.store import Board


def is_installed(name: str) -> bool:
    """The admin may have removed a game whose boards are still stored."""
    return name in registry().games


def installed_game(name: str) -> Game:
    if game := registry().games.get(name):
        return game
    raise Refusal(f"That is a game of {name}, which is not installed here just now.")


def installed_only(boards: Iterable[Board]) -> list[Board]:
    return [board for board in boards if is_installed(board.game)]


def game_of(board: Board) -> Game:
    return installed_game(board.game)


def keeps_secrets(board: Board) -> bool:
    return board.ended_at is None and has_secrets(game_of(board))


def moves_seen(board: Board, viewer: Viewer) -> tuple[str, ...]:
    return board.moves if isinstance(viewer, str) else board.moves_for(viewer)


def position_of(board: Board, after: int | None = None) -> Position:
    """The position now, or after so many moves."""
    return Position(game_of(board), board.options, board.moves[:after], board.id)
