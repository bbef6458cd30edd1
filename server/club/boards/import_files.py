"""Making boards from a file: a JSON record, or games in a format that one of the games reads."""

import re
from collections.abc import Iterable, Mapping

from turnpost import games
from turnpost.server.club.boards.importing import import_board, name_key, userid_for
from turnpost.server.club.boards.records import Record, read_record
from turnpost.server.club.members.players import COMPUTERS, find_player
from turnpost.server.club.saved_text import text_of
from turnpost.server.club.transaction import Transaction
from turnpost.server.club.transaction.refusal import Refusal
from turnpost.server.referee import record_files
from turnpost.server.store import Board, Status

#: An import is one transaction, and the club's moves wait for it.
MOST_GAMES = 50
MOST_BYTES = 2_000_000
_MOST_NAMES_SHOWN = 10
#: The start of an object, in any of JSON's encodings.
_JSON = re.compile(rb'[\s\0\xef\xbb\xbf\xfe\xff]*\{[\s\0]*["}]')


def read_names(words: Iterable[str]) -> dict[str, str]:
    """Each word is `NAME=USERID`."""
    names = {}
    for word in words:
        name, _, userid = word.rpartition("=")
        if not (name.strip() and userid.strip()):
            raise Refusal('--as takes a name and a userid, as in --as "Smith, Alice=alice".')
        names[name_key(name)] = userid.strip().lower()
    return names


def is_json(raw: bytes) -> bool:
    """Whether it is meant to be. One that is broken then gets the JSON parser's complaint."""
    return _JSON.match(raw) is not None


def import_games(tx: Transaction, raw: bytes, names: Mapping[str, str]) -> list[Board]:
    """A board for each game in the file. Of several, only those that go on are mailed."""
    texts = _records_in(raw)
    records = [read_record(text)[1] for text in texts]
    _require_players(tx, records, names)
    boards = []
    for number, (text, record) in enumerate(zip(texts, records, strict=True), start=1):
        try:
            boards.append(import_board(tx, text, names, tells_of_ended=len(texts) == 1))
            _require_same_result(boards[-1], record)
        except Refusal as refusal:
            who = " against ".join(f"{name[:60]!r}" for name in record.players)
            raise Refusal(f"Nothing was imported. Game {number}, {who}: {refusal}") from None
    return boards


def _records_in(raw: bytes) -> list[bytes]:
    if len(raw) > MOST_BYTES:
        raise Refusal(f"A file of games may have {MOST_BYTES // 10**6} MB at most. Split it.")
    text = text_of(raw)
    for game in games.installed():
        records, fault = record_files.read(game, text, MOST_GAMES + 1)
        if fault:
            raise Refusal(f"Nothing was imported. Game {len(records) + 1}: {fault}")
        if len(records) > MOST_GAMES:
            raise Refusal(f"One import takes at most {MOST_GAMES} games. Split the file.")
        if records:
            return [record.encode() for record in records]
    raise Refusal("The file is not JSON, nor in a format that one of the installed games reads.")


def _require_players(tx: Transaction, records: list[Record], names: Mapping[str, str]) -> None:
    """It names all who are missing, so that the admin need not find them one by one."""
    userids = {name: userid_for(name, names) for record in records for name in record.players}
    missing = [
        f"{name[:60]!r}" + (f" (as {userid[:60]!r})" if name_key(name) in names else "")
        for name, userid in userids.items()
        if not (userid in COMPUTERS or find_player(tx, userid))
    ]
    if more := len(missing[_MOST_NAMES_SHOWN:]):
        missing[_MOST_NAMES_SHOWN:] = [f"and {more} more"]
    if missing:
        raise Refusal(
            f"Nothing was imported. These are not players here: {'; '.join(missing)}."
            ' Give each a userid with --as "NAME=USERID".'
        )


def _require_same_result(board: Board, record: Record) -> None:
    if record.status is Status.FINISHED and board.winner != record.side_of_winner:
        raise Refusal(f"Its result is not that of its moves: {board.reason}.")
