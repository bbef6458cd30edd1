"""A board's game and its position."""

from collections.abc import Iterable

from turnpost.games import Game
from turnpost.games.drawing import Viewer
from turnpost.games.interface import has_secrets
from turnpost.games.registry import offered, registry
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


def require_offered(game: Game) -> None:
    """Only what is new needs this. Whatever has been set up already plays out."""
    if game not in offered():
        raise Refusal(f"This club does not offer new games of {game.title}.", send="list")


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
    return Position(
        game_of(board), board.options, board.moves[:after], board.id, players=names_at(board)
    )


def names_at(board: Board) -> tuple[str, ...]:
    """For the game's own words. Until all seats are taken, it has only its sides."""
    is_full = len(board.seats) == board.size
    return tuple(player.userid for player in board.players) if is_full else ()


def first_turn_length(board: Board) -> int:
    """How many moves a swap takes over: the first, and those that it has earned."""
    length = 1
    if is_installed(board.game) and game_of(board).moves_again:
        while length < len(board.moves) and position_of(board, length).turn == 0:
            length += 1
    return length


def start_of_turn(board: Board, count: int) -> int:
    """How many moves came before the turn that was under way after `count` moves."""
    if game_of(board).moves_again:
        side = position_of(board, count).turn
        while count and position_of(board, count - 1).turn == side:
            count -= 1
    return count
