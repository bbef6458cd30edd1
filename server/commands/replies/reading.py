"""Reads a reply to a board's mail in the light of that board: sure, unsure, or chat."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import takewhile

from turnpost.server.club.boards import moves
from turnpost.server.club.boards.positions import position_of
from turnpost.server.club.boards.turns import has_same_position
from turnpost.server.commands.prose.english import is_only_courtesies
from turnpost.server.commands.prose.meaning import Meaning, Word
from turnpost.server.commands.prose.moves import Scene, move_in, opening_move
from turnpost.server.commands.prose.words import resigns_all, word_in
from turnpost.server.identity.tokens import Token
from turnpost.server.referee import GameFault
from turnpost.server.store import Offer, Seat

_MOST_PARTS = 4
_ANSWERS = {Word.ACCEPT, Word.REJECT}
_YES_OR_NO = {Word.YES, Word.NO}
#: These change what a move below them would mean.
_BEFORE_A_MOVE = {Word.UNDO, Word.SWAP, Word.ACCEPT, Word.RESIGN}
_WHEN_ENDED = {Word.REMATCH, Word.BOARD, Word.RULES, Word.HELP, Word.STOP, Word.CANCEL}
#: With these alone on the first line, a refusal says more than passing the word on would.
_IN_PLACE_OF_A_MOVE = {
    *(Word.RESIGN, Word.PROPOSE, Word.UNDO, Word.ACCEPT, Word.REJECT, Word.SWAP, Word.PASS),
    *(Word.CONFIRM, Word.REMATCH, Word.HINT, Word.DECLINE),
}


@dataclass(frozen=True)
class Reply:
    seat: Seat
    #: The board's revision when our mail was written.
    revision: int
    #: If our mail was a question: the move or word that it was about, or "" once it is answered.
    asked_about: str | None = None
    token: Token | None = None

    @property
    def was_asked(self) -> bool:
        return self.asked_about is not None

    @property
    def is_fresh(self) -> bool:
        return has_same_position(self.seat.board, self.revision)

    @property
    def can_move(self) -> bool:
        return self.seat.board.to_move is self.seat and self.is_fresh

    @property
    def offer(self) -> Offer | None:
        """The one that our mail asked this player to answer."""
        board = self.seat.board
        is_asked = self.revision == board.revision and self.seat.player in board.answerers
        return board.offer if is_asked else None

    @property
    def names(self) -> frozenset[str]:
        return frozenset(player.userid for player in self.seat.board.players)


def bare_move_at(seat: Seat, lines: Sequence[str], openings: Sequence[int]) -> int | None:
    """The opening line that is a move and nothing else, legal or not."""
    if seat.board.set_aside_at:
        return None
    reads = partial(moves.reads_as_move, seat.board)

    def is_asked(line: str) -> bool:
        """A game may read `Nf3?` as a move with a remark, but a player may mean a question."""
        return bool(re.search(r"(?<![!?])\?\W*$", line)) and reads(line.replace("?", ""))

    return next((at for at in openings if reads(lines[at]) and not is_asked(lines[at])), None)


def meaning_of(reply: Reply, lines: Sequence[str], openings: Sequence[int]) -> Meaning:
    board = reply.seat.board
    scene = Scene(
        lambda texts: _legal_among(reply, texts),
        reply.names,
        board.moves_for(reply.seat.side)[-1] if board.moves else None,
    )
    word = word_in(lines, reply.names, _words_that_count(reply, lines, openings))
    if word.act is Word.RESIGN and not resigns_all(lines) and position_of(board).is_match:
        word = replace(word, is_sure=False)
    if (at := bare_move_at(reply.seat, lines, openings)) is not None:
        # The game may know `I accept` too, but an offer that stands comes first.
        is_answer = reply.offer and word.act in _ANSWERS and lines[at] not in word.rest
        return word if is_answer else opening_move(_joined(lines, at, scene), at, scene)
    if board.set_aside_at:  # No move can be told from chat, and neither must be passed on.
        return word if word.act else Meaning(lines[openings[0]] if openings else None, True)
    if word.act in _YES_OR_NO:
        return _yes_or_no(reply, word, lines, move_in(word.rest.split("\n"), scene))
    if word.act is Word.PROPOSE and reply.offer is Offer.DRAW:
        word = Meaning(
            Word.ACCEPT, word.is_sure and not any("?" in line for line in lines), word.rest
        )
    move = Meaning() if board.ended_at else move_in(lines, scene)
    if word.act in _BEFORE_A_MOVE and lines[openings[0] if openings else 0] not in word.rest:
        return word
    return move if move.is_sure or not word.act else word


def _joined(lines: Sequence[str], at: int, scene: Scene) -> Sequence[str]:
    """A move in several parts may have a line for each."""
    parts = [line.rstrip(".,") for line in takewhile(bool, lines[at : at + _MOST_PARTS])]
    runs = [" ".join(parts[:count]) for count in range(1, len(parts) + 1)]
    found = scene.read(tuple(dict.fromkeys([*parts, *runs]))) if parts[1:] else {}
    for count, run in enumerate(runs, start=1):
        if found.get(run) and all(part in found for part in parts[:count]):
            return [*lines[:at], run if count > 1 else lines[at], *lines[at + count :]]
    return lines


def _legal_among(reply: Reply, texts: tuple[str, ...]) -> Mapping[str, str | None]:
    with suppress(GameFault):
        found = position_of(reply.seat.board).legal_among(texts)
        return found if reply.can_move else dict.fromkeys(found)
    return {}


def _words_that_count(reply: Reply, lines: Sequence[str], openings: Sequence[int]) -> set[Word]:
    seat = reply.seat
    words = set(_WHEN_ENDED) if seat.board.ended_at else set(Word) - {Word.REMATCH}
    if not reply.offer:
        words -= {Word.ACCEPT, Word.REJECT, *_YES_OR_NO}
    if not moves.may_decline(seat):
        words -= {Word.DECLINE}
    if not reply.was_asked:
        words -= {Word.CANCEL}
    if not seat.submitted:
        words -= {Word.CONFIRM}
    if reply.was_asked or (seat.submitted and reply.can_move):
        words |= _YES_OR_NO
    bare = {lines[at].lower().rstrip(".!, ") for at in openings}
    return words | {word for word in _IN_PLACE_OF_A_MOVE if word in bare}


def _yes_or_no(reply: Reply, word: Meaning, lines: Sequence[str], move: Meaning) -> Meaning:
    """To our question, to an offer, or to a move that was submitted. `move` is in the rest."""
    if move.act and move.act.lower() != (reply.asked_about or "").lower():
        if word.act is Word.YES:  # Unless it only took up the thread, it may have meant both.
            is_only_ok = next(filter(None, lines)).lower().startswith("ok")
            return replace(move, is_sure=move.is_sure and is_only_ok)
        if move.is_sure:
            return move
    is_alone = is_only_courtesies(word.beside, reply.names)
    if reply.was_asked:
        return _to_question(reply, word, is_alone)
    if word.act is Word.NO:
        return replace(word, act=Word.REJECT) if reply.offer else Meaning()
    # With more to it, yes may as well answer some chat.
    is_sure = word.is_sure and is_alone and not (reply.offer and reply.seat.submitted)
    is_refused = word_in(word.rest.split("\n"), reply.names, {Word.REJECT}).act is not None
    return Meaning(
        Word.ACCEPT if reply.offer else Word.CONFIRM, is_sure and not is_refused, word.rest
    )


def _to_question(reply: Reply, word: Meaning, is_alone: bool) -> Meaning:
    if word.act is Word.NO and word_in([word.beside], reply.names, {Word.CANCEL}).act:
        return Meaning(Word.CANCEL, True)
    # More words on that line are said to us, and not to the opponent.
    return word if is_alone else replace(word, rest=word.rest.replace(word.beside, "", 1).strip())
