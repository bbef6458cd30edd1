"""Turns a board's text into the game's own position, in the process that runs the game."""

from collections import OrderedDict

from turnpost.games import Game, Position
from turnpost.games.interface import advance
from turnpost.server.referee import snapshots

#: A snapshot is saved after every so many moves, so a replay seldom has more to play.
SNAPSHOT_EVERY = 32
_MOST_REMEMBERED = 1000
#: The key is the whole text, so no entry goes stale.
_remembered: OrderedDict[tuple[Game, tuple[str, ...], tuple[str, ...]], Position] = OrderedDict()


def replay(game: Game, options: tuple[str, ...], moves: tuple[str, ...]) -> Position:
    """The same as `game.replay`, but it starts from the latest position that is at hand."""
    known, position = _latest_known(game, options, moves)
    for count, move in enumerate(moves[known:], start=known + 1):
        before, position = position, advance(game, position, move)
        if count % SNAPSHOT_EVERY == 0:
            snapshots.save(game, options, moves[:count], before, position)
            _remember(game, options, moves[:count], position)
    _remember(game, options, moves, position)
    return position


def _latest_known(
    game: Game, options: tuple[str, ...], moves: tuple[str, ...]
) -> tuple[int, Position]:
    """A position on the way, and how many of the moves lead to it."""
    for start in (moves, moves[:-1]):
        if (position := _remembered.get((game, options, start))) is not None:
            return len(start), position
    for count in reversed(range(SNAPSHOT_EVERY, len(moves) + 1, SNAPSHOT_EVERY)):
        start = moves[:count]
        position = _remembered.get((game, options, start)) or snapshots.load(game, options, start)
        if position is not None:
            _remember(game, options, start, position)
            return count, position
    return 0, game.replay(options, ())


def _remember(
    game: Game, options: tuple[str, ...], moves: tuple[str, ...], position: Position
) -> None:
    key = (game, options, moves)
    _remembered[key] = position
    _remembered.move_to_end(key)
    if len(_remembered) > _MOST_REMEMBERED:
        _remembered.popitem(last=False)
