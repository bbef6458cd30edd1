"""Records as files: one board's, or all of a player's."""

import json
from contextlib import suppress
from dataclasses import dataclass

from sqlalchemy import func

from turnpost.games import Game
from turnpost.games.drawing import Viewer
from turnpost.games.interface import overrides
from turnpost.games.records import JOINABLE
from turnpost.server.club.boards import listings
from turnpost.server.club.boards.positions import game_of
from turnpost.server.club.boards.records import record_of
from turnpost.server.club.transaction import Transaction
from turnpost.server.referee import GameFault, record_files
from turnpost.server.referee.record_files import RecordFile
from turnpost.server.store import Board, Player

#: One export of a player's games ends at either. The text must fit into a mail.
MOST_BOARDS, MOST_CHARACTERS = 200, 500_000


@dataclass(frozen=True)
class Collection:
    """A player's games, or the newest of them."""

    #: By board, from the oldest.
    files: dict[Board, RecordFile]
    #: The board from which another export would go on, if this one is cut.
    next_board: int | None


def as_json(tx: Transaction, board: Board, viewer: Viewer = None) -> RecordFile:
    return RecordFile("json", json.dumps(record_of(tx, board, viewer), indent=2) + "\n")


def in_own_format(tx: Transaction, board: Board, viewer: Viewer = None) -> RecordFile | None:
    return record_files.write(game_of(board), as_json(tx, board, viewer).text)


def own_suffix(tx: Transaction, board: Board) -> str | None:
    """It asks for the record before the first move, since a whole one takes a replay."""
    if not overrides(game_of(board), "record_file"):
        return None
    at_start = record_of(tx, board) | {"moves": [], "move_times": [], "status": "active"}
    at_start |= dict.fromkeys(("winner", "winning_side", "reason"))
    with suppress(GameFault):
        if file := record_files.write(game_of(board), json.dumps(at_start)):
            return file.suffix
    return None


def name_of(board: Board, file: RecordFile) -> str:
    return f"{board.game}-{board.id}.{file.suffix}"


def counts_of(tx: Transaction, player: Player) -> dict[str, int]:
    """For each game, how many boards an export of the player's games would have."""
    played = listings.played_by(None, player, None).query.order_by(None)
    counts = played.with_only_columns(Board.game, func.count()).group_by(Board.game)
    return dict(tx.session.execute(counts.order_by(Board.game)).all())


def games_of(tx: Transaction, game: Game, player: Player, newest: int | None) -> Collection:
    """Their running and finished boards up to the number `newest`, as anyone may see them."""
    files, size, next_board = dict[Board, RecordFile](), 0, None
    for board in listings.played_by(game, player, newest).read(tx, MOST_BOARDS + 1):
        if len(files) == MOST_BOARDS or size >= MOST_CHARACTERS:
            next_board = board.id
            break
        files[board] = as_json(tx, board)
        with suppress(GameFault):  # One board on which the game fails must not cost the others.
            files[board] = record_files.write(game, files[board].text) or files[board]
        size += len(files[board].text)
    return Collection(dict(reversed(files.items())), next_board)


def packed(game: Game, player: Player, collection: Collection) -> dict[str, str]:
    """By name: one file if the format holds many games, and else the members of a zip archive."""
    stem, files = f"{game.name}-{player.userid}", collection.files
    suffix, *others = {file.suffix for file in files.values()}
    if suffix in JOINABLE and not others:
        return {f"{stem}.{suffix}": "\n".join(file.text for file in files.values())}
    return {f"{stem}.zip/{name_of(board, file)}": file.text for board, file in files.items()}
