"""Asks a game to write or read records in its own format, such as PGN."""

import json
import re
from dataclasses import dataclass

from turnpost.games import Game, GameError
from turnpost.games.interface import overrides
from turnpost.server.referee.calls import Lane, ask


@dataclass(frozen=True)
class RecordFile:
    suffix: str
    text: str


def write(game: Game, record: str) -> RecordFile | None:
    """None if the game has no format of its own. Anyone may ask, so it holds up no move."""
    return ask(game, _write, record, lane=Lane.PAGES) if overrides(game, "record_file") else None


def read(game: Game, text: str, most: int) -> tuple[list[str], str]:
    """The first records in the text, as JSON, and what is wrong with the next one, if anything."""
    return ask(game, _read, text, most) if overrides(game, "read_records") else ([], "")


# The functions below run in a child process.


def _write(game: Game, record: str) -> RecordFile | None:
    found = game.record_file(json.loads(record))
    return RecordFile(re.sub(r"\W", "", found[0], flags=re.ASCII), str(found[1])) if found else None


def _read(game: Game, text: str, most: int) -> tuple[list[str], str]:
    records = []
    try:
        for record in game.read_records(text):
            records.append(json.dumps({**record, "game": game.name}))
            if len(records) == most:
                break
    except GameError as error:
        return records, str(error)
    return records, ""
