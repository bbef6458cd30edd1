"""The PNG of a board, for its mail."""

import logging
from functools import lru_cache

from turnpost import games
from turnpost.games import drawing
from turnpost.server.outgoing.notices import Picture

log = logging.getLogger(__name__)


def picture_of(picture: Picture) -> bytes | None:
    """None if the game cannot draw it. The mail is whole without, so it must still go."""
    try:
        return _png(picture.game, tuple(picture.options), tuple(picture.moves))
    except Exception:
        log.exception("A board of %s has no picture", picture.game)
        return None


@lru_cache(maxsize=32)  # Both players and the watchers get the same one.
def _png(name: str, options: tuple[str, ...], moves: tuple[str, ...]) -> bytes:
    game = games.find(name)
    return drawing.picture_png(game, game.replay(options, moves))
