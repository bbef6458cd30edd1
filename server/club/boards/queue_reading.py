"""Makes lines for the queue from a player's words: `if e5 then Nf3`, or `Nc6#4`."""

import re
from collections.abc import Sequence

from turnpost.games import tidy
from turnpost.server.club.boards import move_numbers, pending_moves, queue
from turnpost.server.club.boards.line_reader import MOST_MOVES, TOO_LONG, LineReader, Translator
from turnpost.server.club.boards.move_numbers import split_number
from turnpost.server.club.boards.positions import game_of, keeps_secrets
from turnpost.server.club.boards.queue import ANY, Line
from turnpost.server.club.boards.seats import refusal_at, require_active
from turnpost.server.referee.shown import NumberedMove
from turnpost.server.store import Seat

_MOST_CHARACTERS = 1000

#: The words after each `if` and after each `then`, in turn, with "" where one is left out. A move
#: that has no `if` at all is `(None, move)`.
Plan = tuple[str | None, ...]

_IF_OR_THEN = re.compile(r"(?i),?(?:^| )(if|then)(?= |$)")
_UP_TO_NUMBER = re.compile(r"(?<=#)([0-9]+)[\s,;]+")


def plan_in(text: str) -> Plan:
    """Cut `if e5 then Nf3 if Nc6 then Bb5` at its words `if` and `then`."""
    if text.lower().partition(" ")[0] != "if":
        return None, text
    _, *pieces = _IF_OR_THEN.split(text)
    parts: list[str] = []
    for word, piece in zip(pieces[::2], pieces[1::2], strict=True):
        if (word.lower() == "then") != (len(parts) % 2 == 1):
            parts.append("")
        parts.append(piece.strip())
    return tuple(parts)


def plan_of(line: Line) -> Plan:
    """Each move has a part to itself, so that no two can be read as one."""
    parts: list[str] = []
    for move in line:
        if move.is_own != (len(parts) % 2 == 1):
            parts.append("")
        parts.append(move.text)
    return tuple(parts)


def add(seat: Seat, plan: Plan, translate: Translator = lambda *_: {}) -> list[Line]:
    """Queue what the plan says, and return the lines that it replaces."""
    parts = [re.sub(r" ?# ?(?=[0-9])", "#", tidy(part or "")) for part in plan]
    is_numbered = plan[0] is None and split_number(parts[1])[1] is not None
    _require_queue(seat, is_numbered)
    if sum(map(bool, parts)) > MOST_MOVES or sum(map(len, parts)) > _MOST_CHARACTERS:
        raise refusal_at(seat, TOO_LONG)
    if any(part.endswith(";") for part in parts[1:-1:2]):
        raise refusal_at(
            seat,
            "After a semicolon, if may go on with the line or start another. Leave it out, or queue"
            " each branch by itself.",
        )
    if not is_numbered:
        pending_moves.require_no_word(seat, parts[-1])
        parts[0] = "any" if plan[0] is None else parts[0]
        return queue.add(seat, _line_of(seat, parts, translate))
    numbered = _UP_TO_NUMBER.sub("\\1\n", parts[1]).split("\n")
    return [old for text in numbered for old in queue.add(seat, _extended(seat, text, translate))]


def _require_queue(seat: Seat, is_numbered: bool) -> None:
    require_active(seat)
    if seat is seat.board.to_move:
        if is_numbered:
            raise move_numbers.misfit(seat, "It is your turn, so make that move before you queue.")
        raise refusal_at(seat, "It is your turn now, so there is nothing to wait for: just move.")
    if keeps_secrets(seat.board):
        raise refusal_at(
            seat, "This game has secrets, which checking a queued move could give away."
        )


def _line_of(seat: Seat, parts: Sequence[str], translate: Translator) -> Line:
    reader = LineReader(seat, translate)
    for at, text in enumerate(parts):
        is_own = at % 2 == 1
        if not is_own and text.lower().rstrip(",") == "any":
            reader.take_any()
        elif text:
            # In `if d4, e5, f6 then g7`, the e5 is hardly meant as the player's own.
            reader.take(text, is_own, may_run_on=is_own or not any(parts[at + 1 : at + 2]))
    if not (reader.line and reader.line[-1].is_own):
        raise refusal_at(
            seat, "A line must end with a move of yours, as in: if <move> then <move>."
        )
    return reader.line


def _extended(seat: Seat, text: str, translate: Translator) -> Line:
    """The line that ends with a move such as `Nc6#4`, which may be the opponent's."""
    board, number = seat.board, split_number(text)[1]
    assert number is not None
    lines, before = queue.lines_of(seat), number - len(board.moves) - 1
    if before < 0:
        raise move_numbers.misfit(seat)
    starts: set[Line] = {line[:before] for line in lines if len(line) >= before} if before else {()}
    if len(starts) > 1:  # One that waits for its answer is the one that is being written.
        starts = {line for line in starts if line in lines and not line[-1].is_own} or starts
    if not starts:
        starts = {(*line, ANY) for line in lines if len(line) == before - 1 and line[-1].is_own}
    if not starts and before < board.size:
        starts = {(ANY,)}
    if not starts:
        raise move_numbers.misfit(seat, "Queue your own moves before that one first.")
    if len(starts) > 1:
        raise refusal_at(
            seat, f"Several of your lines lead to move {number}. Send the whole line, with if."
        )
    reader = LineReader(seat, translate)
    for move in starts.pop():
        if move == ANY:
            reader.take_any()
        else:
            reader.line += (move,)
    reader.take(text, is_own=None, may_run_on=False)
    if reader.line[-1].is_own:
        _require_one_meaning(seat, number, lines)
    return reader.line


def _require_one_meaning(seat: Seat, number: int, lines: Sequence[Line]) -> None:
    """Our mail numbers some games in pairs, and that number may name a later turn in a line."""
    played, in_pairs = len(seat.board.moves), 2 * number - 1 + seat.side
    reach = played + max((len(line) for line in lines), default=0) + 2
    if game_of(seat.board).numbers_pairs and number < in_pairs <= reach:
        one, other = (NumberedMove(ply, "", is_in_pair=True).label for ply in (number, in_pairs))
        raise refusal_at(
            seat,
            f'#{number} could mean your move "{one}" or your move "{other}", so nothing is queued.'
            " Send the whole line, with if.",
        )
