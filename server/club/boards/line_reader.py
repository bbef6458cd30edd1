"""Reads the moves of one line for the queue, and checks each in its position."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

from turnpost.games import IllegalMove, UnreadableMove
from turnpost.server.club.boards import moves, pending_moves
from turnpost.server.club.boards.move_numbers import split_number
from turnpost.server.club.boards.positions import game_of, position_of
from turnpost.server.club.boards.queue import ANY, Line, Move
from turnpost.server.club.boards.seats import refusal_at
from turnpost.server.club.transaction.refusal import Refusal
from turnpost.server.referee import Position, runs
from turnpost.server.referee.shown import NumberedMove
from turnpost.server.store import Seat

#: The moves of all sides in one line.
MOST_MOVES = 40
TOO_LONG = f"A line can have {MOST_MOVES} moves, counting both sides', so this is not queued."

#: For some texts, how the game is to read each in a position. The flag says that it is the very
#: position in which they would be played.
Translator = Callable[[Position, Sequence[str], bool], Mapping[str, str]]

_WORD = re.compile(r"[^\s,;]+")
#: As in `2.`, `2...`, `2. ...`, a bare `...`, and the `2` of `2 Nf3`.
_LABEL = re.compile(r"([0-9]{1,3})?( ?\.[. ]*|(?<=[0-9]) (?=[^\W\d]|0-0))")


@dataclass
class LineReader:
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
            raise refusal_at(self.seat, TOO_LONG)

    def _refusal(self, typed: str, reason: str) -> Refusal:
        which = f"Move {len(self.line) + 1} of the line, {typed[:40].rstrip(',')},"
        return refusal_at(self.seat, f"{which} cannot be queued. {reason}")
