"""A player's queue: lines of moves that they expect, with their answers. No one else sees it.

Each line starts at the board as it is now, and loses its first moves as they are played. It holds
forced moves too. `queue_reading` makes a line from a player's words.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import groupby, takewhile

from turnpost.games import GameError
from turnpost.server.club.boards import log, plies, setting_aside
from turnpost.server.club.boards.events import QueueDropped, Rolled
from turnpost.server.club.boards.move_numbers import split_number
from turnpost.server.club.boards.positions import position_of
from turnpost.server.club.boards.seats import refusal_at
from turnpost.server.club.transaction import Transaction
from turnpost.server.referee import GameFault
from turnpost.server.referee.shown import NumberedMove, shown_moves
from turnpost.server.store import Board, Seat

MOST_LINES = 100


@dataclass(frozen=True)
class Move:
    #: It is canonical, but after `ANY` it is as typed, and may end in a number such as `#7`.
    text: str
    is_own: bool


#: Whatever the others play until the owner's turn. A line that names their move comes first.
ANY = Move("", is_own=False)
Line = tuple[Move, ...]


def lines_of(seat: Seat) -> list[Line]:
    """In the order in which they are listed, from 1."""
    stored = {} if seat.board.ended_at else seat.queued
    return [_from_stored(start, answer) for start, answer in stored.items()]


def holds(seat: Seat, line: Line) -> bool:
    return any(other[: len(line)] == line for other in lines_of(seat))


def replaced_by(seat: Seat, line: Line) -> list[Line]:
    """The lines that answer the same moves differently."""
    return [other for other in lines_of(seat) if _contradict(line, other)]


def add(seat: Seat, line: Line) -> list[Line]:
    """Returns the lines that it replaces."""
    if holds(seat, line):
        return []
    lines, replaced = lines_of(seat), replaced_by(seat, line)
    kept = [other for other in lines if other not in replaced and other != line[: len(other)]]
    if len(kept) >= MOST_LINES:
        raise refusal_at(seat, f"A board can hold {MOST_LINES} lines of yours. Remove one first.")
    _store(seat, [*kept, line])
    return replaced


def remove(seat: Seat, numbers: Collection[int] = ()) -> list[Line]:
    """Remove the lines with these numbers, or with none all of them. Returns what is removed."""
    lines = dict(enumerate(lines_of(seat), start=1))
    if not lines:
        raise refusal_at(seat, f"You have no move queued on board {seat.board.id}.")
    if not lines.keys() >= set(numbers):
        raise refusal_at(seat, f"You have no line with that number. Your last is {len(lines)}.")
    removed = [lines.pop(number) for number in sorted(set(numbers or lines))]
    _store(seat, list(lines.values()))
    return removed


def listed(seat: Seat) -> list[str]:
    return [written(seat.board, line) for line in lines_of(seat)]


def written(board: Board, line: Line, after: Sequence[str] = ()) -> str:
    """As in `if e5 then Nf3, if Nc6 then Bb5`, which can be queued again as it stands.

    `after` has any moves that are still to be played before it.
    """
    position = position_of(board).play(*after)
    played = len(position.moves)
    known = [move.text for move in takewhile(lambda move: move != ANY, line)]
    texts = [str(move) for move in shown_moves(position.play(*known), played)]
    for ply, move in enumerate(line[len(known) :], start=played + len(known) + 1):
        if move.is_own and position.game.numbers_pairs:
            texts.append(str(NumberedMove(ply, split_number(move.text)[0], is_in_pair=True)))
        else:
            texts.append(move.text or "any")
    turns = (
        (" then " if is_own else ", if ") + ", ".join(text for _, text in turn)
        for is_own, turn in groupby(zip(line, texts, strict=True), key=lambda x: x[0].is_own)
    )
    return "".join(turns).removeprefix(", ") + ("" if line[-1].is_own else " (no answer yet)")


def play_out(
    tx: Transaction, mover: Seat, last: Sequence[plies.Planned], forced: Sequence[plies.Planned]
) -> None:
    """After the mover's turn, play these forced moves, and then each queued answer in turn.

    An offer stays standing, since the owner of a line may not have seen it.
    """
    board = mover.board
    queues = {seat: lines_of(seat) for seat in board.seats if seat.queued}
    # Any lines of the mover's came with this turn, and so start after it.
    _follow(tx, queues, last, but=mover)
    if forced:
        plies.carry_out(tx, board, last := forced)
        _follow(tx, queues, last)
    while (seat := board.to_move) and queues.get(seat):
        last, queues[seat] = _answer(tx, seat, queues[seat], last)
        if last:
            plies.carry_out(tx, board, last, was_queued=True)
            _follow(tx, queues, last)
    for seat, lines in queues.items():
        _store(seat, lines)


def _follow(
    tx: Transaction,
    queues: dict[Seat, list[Line]],
    played: Sequence[plies.Planned],
    but: Seat | None = None,
) -> None:
    """Keep what is left of each line that these moves have followed."""
    moves = [ply.after.moves[-1] for ply in played]
    for seat, lines in queues.items():
        if seat.board.ended_at or seat.is_out:
            queues[seat] = []
        elif lines and seat is not but:
            rests = [rest for line in lines if (rest := _after(line, moves)) is not None]
            if not rests:
                log.record(tx, QueueDropped(seat.board, seat.player, None))
            queues[seat] = [rest for rest in rests if rest]


def _after(line: Line, moves: Sequence[str]) -> Line | None:
    """None if the moves have gone another way."""
    for move in moves:
        if not line or line[0] == ANY:
            break
        if line[0].text != move:
            return None
        line = line[1:]
    return line


def _answer(
    tx: Transaction, seat: Seat, lines: list[Line], last: Sequence[plies.Planned]
) -> tuple[list[plies.Planned], list[Line]]:
    """What the seat plays now, with the lines that start so. If it cannot, both are empty."""
    board = seat.board
    chosen = [line for line in lines if line[0].is_own]
    if not chosen and any(ply.side != seat.side for ply in last):
        chosen = [line[1:] for line in lines if line[0] == ANY]
    turn = max(map(_own_turn, chosen), key=len, default=[])
    is_rolled = any(ply.kind is Rolled for ply in last)
    is_due = bool(turn) and split_number(turn[0])[1] in (None, len(board.moves) + 1)
    if is_rolled or not is_due:
        log.record(tx, QueueDropped(board, seat.player, None, was_rolled=is_due))
        return [], []
    try:
        position = position_of(board)
        for text in turn:
            position = position.play(*position.parse_run(split_number(text)[0]))
        run = position.moves[len(board.moves) :]
        planned = plies.plan(board, *run)
    except GameError as error:
        log.record(tx, QueueDropped(board, seat.player, str(error)))
        return [], []
    except GameFault as fault:  # The move before it stands.
        setting_aside.set_aside(tx, board, fault.trace, fault.moves[len(board.moves) :])
        return [], []
    played = tuple(Move(text, is_own=True) for text in run)
    return planned, [played + line[len(turn) :] for line in chosen]


def _own_turn(line: Line) -> list[str]:
    return [move.text for move in takewhile(lambda move: move.is_own, line)]


def _contradict(one: Line, other: Line) -> bool:
    """Lines may part at another player's move, but not at their owner's."""
    return next((a.is_own and b.is_own for a, b in zip(one, other, strict=False) if a != b), False)


def _store(seat: Seat, lines: Sequence[Line]) -> None:
    seat.queued = dict(map(_to_stored, lines))


def _to_stored(line: Line) -> tuple[str, str]:
    """`Seat.queued` describes the form."""
    by_side = groupby(line, key=lambda move: move.is_own)
    turns = ["\t".join(move.text for move in turn) for _, turn in by_side]
    answer = turns.pop() if line[-1].is_own else ""
    return "\n".join(turns), answer


def _from_stored(start: str, answer: str) -> Line:
    turns = [*start.split("\n"), answer] if answer else start.split("\n")
    return tuple(
        Move(text, is_own=at % 2 == 1) for at, turn in enumerate(turns) for text in turn.split("\t")
    )
