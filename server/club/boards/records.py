"""A board as JSON: for the admin's scripts, and as a record that another server can import."""

import json
from contextlib import suppress
from typing import Annotated, Any

from pydantic import BaseModel, Field, ValidationError
from sqlalchemy import select

from turnpost import games
from turnpost.games import Game, GameError, dice
from turnpost.games.drawing import Viewer
from turnpost.server.club.boards.options import read_terms
from turnpost.server.club.boards.positions import (
    first_turn_length,
    is_installed,
    moves_seen,
    position_of,
)
from turnpost.server.club.transaction import Transaction
from turnpost.server.club.transaction.refusal import Refusal
from turnpost.server.referee import GameFault
from turnpost.server.store import Board, Pairing, Player, Rating, Seat, Status

FORMAT = 1


def summary(board: Board, after: int | None = None, viewer: Viewer = None) -> dict[str, Any]:
    """The board now, or after so many moves. By default, it holds no secret."""
    moves = moves_seen(board, viewer)
    found: dict[str, Any] = {
        "board": board.id,
        "game": board.game,
        "options": list(board.options),
        "players": [player.userid for player in board.players],
        "moves": list(moves[:after]),
        "status": board.status.value,
        "turn": board.to_move.player.userid if board.to_move else None,
        "winner": None if board.winner is None else board.players[board.winner].userid,
        "reason": board.reason,
    }
    if after is not None and after < len(moves):
        userids = [player.userid for player in players_before(board, after + 1)]
        side = position_of(board, after).turn
        found |= {"players": userids, "turn": None if side is None else userids[side]}
        found |= {"status": Status.ACTIVE.value, "winner": None, "reason": None}
    if board.size > 2:
        found["places"] = board.places if found["status"] == Status.FINISHED else None
    if board.seed:
        found |= _commitment(board, board.seed)
    if board.earlier_seeds:
        found["earlier_seeds"] = [_commitment(board, seed) for seed in board.earlier_seeds]
    if moves != board.moves:
        found["hides_moves"] = True
    return found


def _commitment(board: Board, seed: str) -> dict[str, str | None]:
    return {"seed_sha256": dice.sha256(seed), "seed": seed if board.ended_at else None}


def players_before(board: Board, move: int) -> list[Player]:
    """Who had which side when that move was played. A swap comes after the first turn."""
    is_before_swap = board.swapped and move <= first_turn_length(board)
    return board.players[::-1] if is_before_swap else board.players


def record_of(tx: Transaction, board: Board, viewer: Viewer = None) -> dict[str, Any]:
    """The whole record. It holds no mail address and no chat."""
    web = tx.settings.web_url
    return {
        "format": FORMAT,
        **summary(board, viewer=viewer),
        "terms": board.terms,
        "move_times": board.move_times,
        "swapped": board.swapped,
        "winning_side": board.winner,
        "ratings": [_rating_at(tx, seat) for seat in board.seats],
        "clock": _clock_of(board),
        "tournament": board.tournament.title if board.tournament else None,
        "round": board.tournament
        and tx.session.scalar(select(Pairing.round).filter_by(board=board)),
        "club": tx.settings.name,
        "url": f"{web}/boards/{board.id}" if web else None,
    }


def _rating_at(tx: Transaction, seat: Seat) -> int | None:
    """The rating that went into the result. While a board runs, it is the player's present one."""
    board, rating = seat.board, seat.rating_before
    if board.ended_at is None and is_installed(board.game):
        with suppress(GameFault):
            row = tx.session.get(Rating, (seat.player_id, board.game, position_of(board).variant))
            rating = row.rating if row and row.is_rated else None
    return None if rating is None else round(rating)


def _clock_of(board: Board) -> dict[str, int]:
    terms = read_terms(board.terms)
    times = {"per_move": terms.forfeit, "total": terms.total, "increment": terms.increment}
    seconds = {name: int(time.total_seconds()) for name, time in times.items()}
    return seconds | {"moves": terms.control}


class Commitment(BaseModel):
    seed: str | None = None
    seed_sha256: str | None = None


class Record(Commitment):
    """What an import or a check of the dice needs. A summary will do."""

    format: Annotated[int, Field(le=FORMAT)] = FORMAT
    game: str
    options: list[str] = []
    terms: list[str] = []
    players: Annotated[list[str], Field(min_length=2)]
    moves: list[str]
    move_times: list[Annotated[int, Field(ge=0, lt=2**34)]] = []
    swapped: bool = False
    status: Status = Status.ACTIVE
    winner: str | None = None
    #: It tells which side has won if the winner has several.
    winning_side: int | None = None
    reason: Annotated[str, Field(max_length=300)] | None = None
    places: list[int] | None = None
    earlier_seeds: list[Commitment] = []
    hides_moves: bool = False

    @property
    def side_of_winner(self) -> int | None:
        """None if there is no winner, or if it is none of the players."""
        winner = (self.winner or "").strip().lower()
        sides = [side for side, name in enumerate(self.players) if name.strip().lower() == winner]
        return self.winning_side if self.winning_side in sides else next(iter(sides), None)

    @property
    def commitments(self) -> list[Commitment]:
        return [*self.earlier_seeds, self]

    @property
    def seeds(self) -> tuple[str, ...]:
        """Those that it gives out, oldest first."""
        return tuple(each.seed for each in self.commitments if each.seed)


def read_record(raw: bytes) -> tuple[Game, Record]:
    try:
        record = Record.model_validate(json.loads(raw))  # json finds the encoding, and drops a BOM.
        return games.find(record.game), record
    except GameError as error:
        raise Refusal(str(error)) from None
    except ValidationError as error:
        fault = error.errors()[0]
        where = ".".join(map(str, fault["loc"])) or "the file"
        raise Refusal(f"This is no record that we can read: {where}: {fault['msg']}.") from None
    except (ValueError, RecursionError) as error:
        raise Refusal(f"The record is not JSON: {error}.") from None
