"""The PNG of a board, for its mail."""

from turnpost import games
from turnpost.games import UnknownGame
from turnpost.server.outgoing.notices import Picture
from turnpost.server.referee import Position
from turnpost.server.referee.painter import Painter

# It paints two at once, so that one picture that is stuck holds up no other.
_PAINTER = Painter(at_once=2)


async def picture_of(picture: Picture) -> bytes | None:
    """None if it cannot be painted. The mail is whole without, so it must still go."""
    try:
        game = games.find(picture.game)
    except UnknownGame:
        return None
    options, moves, players = tuple(picture.options), tuple(picture.moves), tuple(picture.players)
    return await _PAINTER.png(Position(game, options, moves, viewer=picture.sight, players=players))
