"""The one line that an expected failure gives the admin."""

from turnpost.games import GameError
from turnpost.server.club.transaction.refusal import Refusal
from turnpost.server.config.settings import SetupError
from turnpost.server.isolation.processes import NoProcess
from turnpost.server.referee import GameFault
from turnpost.server.store import Unavailable


def line_for(error: Exception) -> str:
    """The line for an expected error. Any other is a bug, and is raised again."""
    match error:
        case SetupError() | Refusal() | GameError():
            return str(error)
        case GameFault():
            return f"The code of {error.game.name} failed: {error.trace}"
        case NoProcess():
            return f"A game's code cannot be run: {error}"
        case Unavailable():
            return f"The database is unavailable: {error}"
    raise error
