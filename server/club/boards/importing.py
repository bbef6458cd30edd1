"""Making a board from a record."""

import unicodedata
from collections.abc import Mapping
from datetime import UTC, datetime

from sqlalchemy import select

from turnpost.games import GameError, IllegalMove, Outcome, dice
from turnpost.games.interface import side_leaving
from turnpost.server.club.boards import endings, log, places, plies
from turnpost.server.club.boards.challenges import begin, new_board
from turnpost.server.club.boards.events import Imported, Swapped
from turnpost.server.club.boards.options import read_terms
from turnpost.server.club.boards.positions import first_turn_length, position_of
from turnpost.server.club.boards.records import Record, players_before, read_record
from turnpost.server.club.members.players import known_player, require_can_play
from turnpost.server.club.transaction import Transaction
from turnpost.server.club.transaction.refusal import Refusal
from turnpost.server.referee import Position
from turnpost.server.referee.shown import NumberedMove
from turnpost.server.store import Board, Status


def name_key(name: str) -> str:
    """The same for `Smith, Alice` and `smith,alice`."""
    return "".join(unicodedata.normalize("NFKC", name).casefold().split())


def userid_for(name: str, names: Mapping[str, str]) -> str:
    return names.get(name_key(name), name.strip().lower())


def import_board(
    tx: Transaction, raw: bytes, names: Mapping[str, str] = {}, *, tells_of_ended: bool = True
) -> Board:
    """A new, unrated board. Its players must exist here, by their names or as `names` has them."""
    game, record = read_record(raw)
    if record.hides_moves:
        raise Refusal(
            "This record hides the secrets of a running game. For a whole one, its admin runs"
            " `turnpost games export --reveal`."
        )
    userids = [userid_for(name, names) for name in record.players]
    players = [known_player(tx, userid, f"userid {userid!a}") for userid in userids]
    board = new_board(tx, game, [*record.options, *record.terms, "-unrated"], players)
    board.swapped = record.swapped and read_terms(board.terms).swap and bool(record.moves)
    _store_moves(tx, board, record)
    position = position_of(board)
    position.check()
    is_over = bool(position.outcome) or record.status in (Status.FINISHED, Status.CANCELLED)
    _require_own_secrets(tx, board, record, is_over=is_over)
    if board.seed and is_over and record.seed:
        _require_right_dice(board, record.seeds)
        board.earlier_seeds, board.seed = record.seeds[:-1], record.seed
    elif board.seed:  # Whoever wrote the record must not know the rolls to come.
        board.seed = dice.new_seed(board.rolls)
    if position.outcome:
        places.settle(board, position.outcome)
        endings.close(tx, board, Status.FINISHED, position.outcome.reason)
    elif is_over:
        _end_as_recorded(tx, board, record)
    if tells_of_ended or not is_over:
        log.record(tx, Imported(board, None))
    else:
        log.store(tx, Imported(board, None), ply=len(board.moves), at=tx.now)
    if not is_over:
        for player in players:
            require_can_play(player)
        begin(tx, board)
    return board


def _store_moves(tx: Transaction, board: Board, record: Record) -> None:
    has_times = len(record.move_times) == len(record.moves)
    times = record.move_times if has_times else [int(tx.now.timestamp())] * len(record.moves)
    for number, (text, seconds) in enumerate(zip(record.moves, times, strict=True), start=1):
        position, at = position_of(board), datetime.fromtimestamp(seconds, UTC)
        try:
            ply = plies.planned(position, _canonical(board, position, text))
        except GameError as error:
            which = f"Move {_number_of(position, text)} of the record: " if len(times) > 1 else ""
            raise Refusal(f"{which}{error}") from None
        plies.store(board, ply, seconds)
        places.note_who_is_out(board, ply.after.out)
        board.moved_at = min(at, tx.now)
        mover = None if ply.side is None else players_before(board, number)[ply.side]
        log.store(tx, ply.event(board, mover), ply=number, at=at)
        if board.swapped and _ends_first_turn(board):
            log.store(tx, Swapped(board, board.players[0]), ply=number, at=at)
            board.seats[1].has_moved = True


def _number_of(position: Position, text: str) -> str:
    """The next move's number. One of a pair, as in `5... e5`, needs its text to be read."""
    is_in_pair = position.game.numbers_pairs
    move = NumberedMove(len(position.moves) + 1, ascii(text[:20])[1:-1], is_in_pair=is_in_pair)
    return str(move) if is_in_pair else move.label


def _ends_first_turn(board: Board) -> bool:
    return len(board.moves) == first_turn_length(board) and position_of(board).turn != 0


def _canonical(board: Board, position: Position, text: str) -> str:
    if (side := side_leaving(position.game, text)) is None:
        return position.parse(text)
    remaining = [seat.side for seat in board.remaining]
    if position.outcome or side not in remaining or len(remaining) < 3:
        raise IllegalMove("That side cannot drop out here.")
    return text


def _require_own_secrets(tx: Transaction, board: Board, record: Record, *, is_over: bool) -> None:
    """Two boards may share secrets only if both have ended.

    To hide them on the copy would not do, since a move can show them, as a call does in a bluff.
    """
    if not board.masks:
        return
    shared = board.moves[: max(map(int, board.masks))]
    others = select(Board.id, Board.moves, Board.move_times).filter_by(game=board.game)
    if is_over:
        others = others.filter_by(ended_at=None)
    for number, moves, times in tx.session.execute(others.where(Board.id != board.id)).all():
        # Another game may have dealt the same by chance, but not in the same second too.
        if moves[: len(shared)] == shared and record.move_times[:1] in ([], times[:1]):
            raise Refusal(
                f"This record holds the secrets of board {number}. Either board would give them"
                " away while the other runs, so nothing is imported."
            )


def _require_right_dice(board: Board, seeds: tuple[str, ...]) -> None:
    try:
        position_of(board).verify(seeds)
    except GameError as error:
        raise Refusal(str(error)) from None


def _end_as_recorded(tx: Transaction, board: Board, record: Record) -> None:
    if record.status is Status.FINISHED:
        if record.winner is not None and record.side_of_winner is None:
            raise Refusal("The record's winner is not one of its players.")
        if len(record.places or ()) not in (0, board.size):
            raise Refusal("The record's places must have one for each player.")
        places.settle(board, Outcome(record.side_of_winner, "", record.places or ()))
    reason = record.reason or ""
    for name, player in zip(record.players, board.players, strict=True):
        if reason.startswith(f"{name} "):  # As in "Smith, Alice resigned".
            reason = player.userid + reason.removeprefix(name)
            break
    words = "".join(c if c.isprintable() else " " for c in reason).split()
    endings.close(tx, board, record.status, " ".join(words) or "as recorded")
