"""A board as JSON: for the admin's scripts, and as a record that another server can import."""

import json
from datetime import UTC, datetime
from typing import Annotated, Any

from pydantic import BaseModel, Field, ValidationError

from turnpost import games
from turnpost.games import GameError
from turnpost.server.club.boards import endings, log, pending_moves
from turnpost.server.club.boards.challenges import new_board
from turnpost.server.club.boards.events import Imported, Moved, Swapped
from turnpost.server.club.boards.options import read_terms
from turnpost.server.club.boards.positions import position_of
from turnpost.server.club.boards.turns import pass_turn
from turnpost.server.club.members.players import known_player, require_able
from turnpost.server.club.transaction.refusal import Refusal
from turnpost.server.club.transaction.visit import Visit
from turnpost.server.store import Board, Player, Status

FORMAT = 1


def summary(board: Board, after: int | None = None) -> dict[str, Any]:
    """The board now, or after so many moves."""
    if after is not None and after < len(board.moves):
        userids = [player.userid for player in _players_before(board, after + 1)]
        return summary(board) | {
            "players": userids,
            "moves": list(board.moves[:after]),
            "status": Status.ACTIVE.value,
            "turn": userids[position_of(board, after).turn],
            "winner": None,
            "reason": None,
        }
    return {
        "board": board.id,
        "game": board.game,
        "options": list(board.options),
        "players": [player.userid for player in board.players],
        "moves": list(board.moves),
        "status": board.status.value,
        "turn": board.to_move.player.userid if board.to_move else None,
        "winner": None if board.winner is None else board.players[board.winner].userid,
        "reason": board.reason,
    }


def _players_before(board: Board, move: int) -> list[Player]:
    """Who had which side when that move was played. A swap comes after the first."""
    return board.players[::-1] if board.swapped and move == 1 else board.players


def record_of(board: Board) -> dict[str, Any]:
    """The whole record. It holds no address and no chat."""
    more = {"terms": board.terms, "move_times": board.move_times, "swapped": board.swapped}
    return {"format": FORMAT, **summary(board), **more}


def export(board: Board) -> str:
    return json.dumps(record_of(board), indent=2) + "\n"


class _Record(BaseModel):
    """What an import needs. A summary will do."""

    format: Annotated[int, Field(le=FORMAT)] = FORMAT
    game: str
    options: list[str] = []
    terms: list[str] = []
    players: tuple[str, str]
    moves: list[str]
    move_times: list[Annotated[int, Field(ge=0, lt=2**34)]] = []
    swapped: bool = False
    status: Status = Status.ACTIVE
    winner: str | None = None
    reason: Annotated[str, Field(max_length=300)] | None = None


def import_board(visit: Visit, raw: bytes) -> Board:
    """A new, unrated board from a record. Its players must exist here."""
    record = _read(raw)
    try:
        game = games.find(record.game)
    except GameError as error:
        raise Refusal(str(error)) from None
    userids = [userid.strip().lower() for userid in record.players]
    players = [known_player(visit, userid, f"userid {userid!a}") for userid in userids]
    board = new_board(visit, game, [*record.options, *record.terms, "-unrated"], players)
    board.moves = pending_moves.preview(board, record.moves, "record")
    has_times = len(record.move_times) == len(board.moves)
    board.move_times = (
        record.move_times if has_times else [int(visit.now.timestamp())] * len(board.moves)
    )
    if board.moves:
        board.moved_at = min(datetime.fromtimestamp(board.move_times[-1], UTC), visit.now)
    board.swapped = record.swapped and read_terms(board.terms).swap and bool(board.moves)
    for seat in board.seats:
        seat.has_moved = board.swapped or len(board.moves) > seat.side
    _log_moves(visit, board)
    position = position_of(board)
    if position.outcome:
        board.winner = position.outcome.winner
        endings.close(visit, board, Status.FINISHED, position.outcome.reason)
    elif record.status in (Status.FINISHED, Status.CANCELLED):
        _end_as_recorded(visit, board, record, userids)
    else:
        for player in players:
            require_able(player)
        pass_turn(visit, board, position.turn)
    log.record(visit, Imported(board, None))
    return board


def _log_moves(visit: Visit, board: Board) -> None:
    for ply, (move, seconds) in enumerate(zip(board.moves, board.move_times, strict=True), start=1):
        mover = _players_before(board, ply)[position_of(board, ply - 1).turn]
        at = datetime.fromtimestamp(seconds, UTC)
        log.store(visit, Moved(board, mover, move), ply=ply, at=at)
        if board.swapped and ply == 1:
            log.store(visit, Swapped(board, board.players[0]), ply=ply, at=at)


def _read(raw: bytes) -> _Record:
    try:
        return _Record.model_validate(json.loads(raw))  # json finds the encoding, and drops a BOM.
    except ValidationError as error:
        fault = error.errors()[0]
        where = ".".join(map(str, fault["loc"])) or "the file"
        raise Refusal(f"This is no record that we can read: {where}: {fault['msg']}.") from None
    except (ValueError, RecursionError) as error:
        raise Refusal(f"The record is not JSON: {error}.") from None


def _end_as_recorded(visit: Visit, board: Board, record: _Record, userids: list[str]) -> None:
    if record.winner is not None and record.status is Status.FINISHED:
        if (winner := record.winner.strip().lower()) not in userids:
            raise Refusal("The record's winner is not one of its players.")
        board.winner = userids.index(winner)
    words = "".join(c if c.isprintable() else " " for c in record.reason or "").split()
    endings.close(visit, board, record.status, " ".join(words) or "as recorded")
