"""Asks a game to write or read records in its own format, such as PGN."""

import json
import re
from dataclasses import dataclass

from turnpost.games import Game
from turnpost.games.interface import overrides
from turnpost.server.referee.calls import Lane, ask


@dataclass(frozen=True)
class RecordFile:
    suffix: str
    text: str


def write(game: Game, record: str) -> RecordFile | None:
    """None if the game has no format of its own. Anyone may ask, so it holds up no move."""
    return ask(game, _write, record, lane=Lane.PAGES) if overrides(game, "record_file") else None


# The functions below run in a child process.


def _write(game: Game, record: str) -> RecordFile | None:
    found = game.record_file(json.loads(record))
    return RecordFile(re.sub(r"\W", "", found[0], flags=re.ASCII), str(found[1])) if found else None
