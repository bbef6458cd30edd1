"""Which program a game thinks with, when the settings name none."""

import os
import shutil

from turnpost.games.interface import Game

#: Debian puts its games here, and leaves these folders out of a service's PATH.
GAME_FOLDERS = ("/usr/local/games", "/usr/games")


def installed_engine(game: Game) -> str | None:
    """The path of the first of the game's programs that is installed."""
    paths = (shutil.which(name, path=os.pathsep.join(_folders())) for name in game.engine_programs)
    return next(filter(None, paths), None)


def _folders() -> list[str]:
    return [*os.get_exec_path(), *GAME_FOLDERS]
