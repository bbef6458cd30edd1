"""Makes lines for the queue from a player's words, and checks each move in its position."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

from turnpost.games import IllegalMove, UnreadableMove, tidy
from turnpost.server.club.boards import move_numbers, moves, pending_moves, queue
from turnpost.server.club.boards.move_numbers import split_number
from turnpost.server.club.boards.positions import game_of, keeps_secrets, position_of
from turnpost.server.club.boards.queue import ANY, Line, Move
from turnpost.server.club.boards.seats import refusal_at, require_active
from turnpost.server.club.transaction.refusal import Refusal
from turnpost.server.referee import Position, runs
from turnpost.server.referee.shown import NumberedMove
from turnpost.server.store import Seat

#: The moves of all sides in one line.
MOST_MOVES = 40
_MOST_CHARACTERS = 1000
_TOO_LONG = f"A line can have {MOST_MOVES} moves, counting both sides', so this is not queued."

#: The words after each `if` and after each `then`, in turn, with "" where one is left out. A move
#: that has no `if` at all is `(None, move)`.
Plan = tuple[str | None, ...]
#: For some texts, how the game is to read each in a position. The flag says that it is the very
#: position in which they would be played.
Translator = Callable[[Position, Sequence[str], bool], Mapping[str, str]]

_IF_OR_THEN = re.compile(r"(?i),?(?:^| )(if|then)(?= |$)")
_WORD = re.compile(r"[^\s,;]+")
#: As in `2.`, `2...`, `2. ...`, a bare `...`, and the `2` of `2 Nf3`.
_LABEL = re.compile(r"([0-9]{1,3})?( ?\.[. ]*|(?<=[0-9]) (?=[^\W\d]|0-0))")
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
        raise refusal_at(seat, _TOO_LONG)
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
    reader = _Reader(seat, translate)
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
    reader = _Reader(seat, translate)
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


@dataclass
class _Reader:
    """Makes a line longer, a move at a time."""

    seat: Seat
    translate: Translator
    line: Line = ()

    def __post_init__(self) -> None:
        self._position = position_of(self.seat.board)

    @property
    def position(self) -> Position:
        """After the line, or as far as it names its moves."""
        known = self.line[: self.line.index(ANY)] if ANY in self.line else self.line
        moves = self.seat.board.moves + tuple(move.text for move in known)
        if moves != self._position.moves:  # A position remembers what the game has said of it.
            self._position = position_of(self.seat.board).play(*(move.text for move in known))
        return self._position

    def take_any(self) -> None:
        board = self.seat.board
        if ANY not in self.line:
            while self.position.forced_move and self.position.turn == self.seat.side:
                self._append(Move(self.position.forced_move, is_own=True))
            self._require_turn("any", is_own=False)
            if board.seed and self.position.is_roll_due:
                raise refusal_at(
                    self.seat, "Dice are rolled before your turn, so no move can be queued."
                )
        if game_of(board).renumbers_moves:
            raise Refusal(
                "In this game the same text is another move once your opponent has moved, so say"
                " which move you are answering.",
                send=f"{board.game} queue {board.id} {self.seat.player.userid} <password>"
                " if <move> then <move>",
            )
        if self.line[-1:] != (ANY,):
            self._append(ANY)

    def take(self, text: str, is_own: bool | None, may_run_on: bool) -> None:
        """Take all of the text's moves. Past the first, they may run on into others' turns."""
        pending_moves.require_no_word(self.seat, split_number(text)[0])
        if ANY in self.line:
            return self._take_unchecked(text, is_own)
        is_first = True
        while text := text.lstrip(" ,;"):
            label, text = self._split_label(text)
            self._skip_forced_moves(text, is_own if is_first else None)
            # Where a turn has several moves, one too many would be taken for the next player's.
            is_free = label or (may_run_on and not runs.takes_runs(self.position.game))
            self._require_turn(text, None if is_free and not is_first else is_own)
            typed, run = self._first_move(text)
            self._require_number(typed, label)
            is_mine = self.position.turn == self.seat.side
            self._append(*(Move(move, is_mine) for move in run))
            text, is_first = text.removeprefix(typed), False
        return None

    def _take_unchecked(self, text: str, is_own: bool | None) -> None:
        """After a move that is not named, the game can only say whether this is its notation."""
        if is_own is False or self.line[-1] != ANY:
            raise self._refusal(
                text, "It follows a move that is not named, so it cannot be checked. Name that one."
            )
        label, text = self._split_label(text)
        if self.position.game.numbers_pairs:
            self._require_number(text, label)
        move, number = split_number(text)
        move = self.translate(self.position, [move], False).get(move, move)
        try:
            self.position.parse_run(move)
        except UnreadableMove as error:
            raise self._refusal(text, str(error)) from None
        except IllegalMove:
            pass  # It is not this player's position yet.
        self._append(Move(move if number is None else f"{move}#{number}", is_own=True))

    def _first_move(self, text: str) -> tuple[str, tuple[str, ...]]:
        """The most words that make a legal move or run, with each move's canonical text."""
        meant, legal = self._readings(text)
        typed = next((each for each in reversed(meant) if legal.get(meant[each])), None)
        typed = typed or next((each for each in meant if meant[each] in legal), next(iter(meant)))
        try:
            return typed, moves.legal_run(self.seat, self.position, meant[typed])
        except Refusal as refusal:
            raise self._refusal(typed, str(refusal)) from None

    def _readings(self, text: str) -> tuple[dict[str, str], Mapping[str, str | None]]:
        """How the game reads the first word, the first two and so on, and which are legal."""
        words = islice(_WORD.finditer(text), pending_moves.MOST_WORDS)
        bare = {text[: word.end()]: split_number(text[: word.end()])[0] for word in words}
        try:
            english = self.translate(self.position, list(bare.values()), True)
        except Refusal as refusal:
            raise self._refusal(next(iter(bare)), str(refusal)) from None
        meant = {typed: english.get(move, move) for typed, move in bare.items()}
        return meant, self.position.legal_among(tuple(meant.values()))

    def _skip_forced_moves(self, text: str, is_own: bool | None) -> None:
        """The server plays them, so a line may leave them out."""
        while forced := self.position.forced_move:
            is_mine = self.position.turn == self.seat.side
            if is_own in (None, is_mine) and forced in self._readings(text)[1].values():
                return
            self._append(Move(forced, is_mine))

    def _split_label(self, text: str) -> tuple[re.Match[str] | None, str]:
        label = _LABEL.match(text) if self.position.game.numbers_pairs else None
        rest = text[label.end() :].lstrip(" ,;") if label else ""
        return (label, rest) if rest else (None, text)

    def _require_turn(self, text: str, is_own: bool | None) -> None:
        if self.position.chances:
            reason = "Dice are rolled before it."
        elif self.position.turn is None:
            reason = "The game would be over by then."
        elif is_own not in (None, self.position.turn == self.seat.side):
            reason = "It would not be your turn yet." if is_own else "It would be your own turn."
        else:
            return
        raise self._refusal(text.partition(" ")[0], reason)

    def _require_number(self, typed: str, label: re.Match[str] | None) -> None:
        ply = len(self.seat.board.moves) + len(self.line) + 1
        if split_number(typed)[1] not in (None, ply):
            raise self._refusal(typed, f"The number after # does not fit: it would be move {ply}.")
        due = NumberedMove(ply, "", is_in_pair=True)
        if label and (
            int(label[1] or due.number) != due.number or (".." in label[2] and not due.ends_pair)
        ):
            reason = (
                f'Its number would be "{due.label}" Each line starts with if, at the next move.'
            )
            raise self._refusal(label[0] + typed, reason)

    def _append(self, *moves: Move) -> None:
        self.line += moves
        if len(self.line) > MOST_MOVES:
            raise refusal_at(self.seat, _TOO_LONG)

    def _refusal(self, typed: str, reason: str) -> Refusal:
        which = f"Move {len(self.line) + 1} of the line, {typed[:40].rstrip(',')},"
        return refusal_at(self.seat, f"{which} cannot be queued. {reason}")
