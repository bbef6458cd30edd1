"""A reply to a board's mail, and the situation against which its words are read."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache

from turnpost.server import languages
from turnpost.server.club.boards import autoroll, move_numbers, moves
from turnpost.server.club.boards.options import may_swap
from turnpost.server.club.boards.positions import game_of, keeps_secrets, position_of
from turnpost.server.club.boards.turns import has_same_position
from turnpost.server.club.transaction import Transaction
from turnpost.server.commands.prose.meaning import LOOKING, Word
from turnpost.server.commands.prose.moves import Legality, Notation
from turnpost.server.commands.prose.situation import Situation
from turnpost.server.identity.tokens import Token
from turnpost.server.languages import Language, Phrase
from turnpost.server.referee import GameFault, Position
from turnpost.server.referee.runs import takes_runs
from turnpost.server.store import Board, Offer, Player, Question, Seat

_FINAL = frozenset({Word.RESIGN, Word.ACCEPT, Word.DECLINE, Word.CONFIRM, Word.STOP})
#: Alone on the first line, these are meant even where they cannot be done. A refusal says why.
_COMMAND_WORDS = {*moves.KEYWORDS, Word.PASS, Word.CONFIRM, Word.REMATCH, Word.HINT}


@dataclass(frozen=True)
class Reply:
    seat: Seat
    #: That of the board's mail. Its last number is the board's revision when we wrote.
    token: Token
    #: If our mail was a question about an earlier reply.
    question: Question | None = None

    @property
    def has_same_revision(self) -> bool:
        return self.token.numbers[-1] == self.seat.board.revision

    @property
    def is_fresh(self) -> bool:
        return has_same_position(self.seat.board, self.token.numbers[-1])

    @property
    def offer(self) -> Offer | None:
        """The one that our mail asked this player to answer."""
        board = self.seat.board
        is_asked = self.has_same_revision and self.seat.player in board.answerers
        return board.offer if is_asked else None


def situation_of(
    tx: Transaction, reply: Reply, names: frozenset[Phrase], first_line: str
) -> Situation:
    seat, board, question = reply.seat, reply.seat.board, reply.question
    notation = Notation()
    if not board.set_aside_at:
        notation = notation_of(tx, seat, position_of(board), can_move=board.to_move is seat)
        notation = replace(notation, offered=question.choices if question else ())
    # A game may put a question of its own, as backgammon does with a double.
    found = notation.legal_among((Word.YES.value, Word.NO.value))
    answers = {Word(word): move for word, move in found.items() if move}
    is_match = position_of(board).is_match
    requests = _requests(reply, answers)
    if (word := first_line.lower().rstrip(".")) in _COMMAND_WORDS:
        requests.setdefault(Word(word), Word(word))
    final = _FINAL.union(answers.values(), _resignations(board) if is_match else ())
    return Situation(
        languages=_languages_of(tx, seat.player),
        names=names | {languages.plain(player.userid) for player in board.players},
        notation=notation,
        requests=requests,
        final=final | {Word.YES} if question and question.meaning in final else final,
        is_match=is_match,
        hides_moves=keeps_secrets(board) and not seat.has_moved,
        is_answer=question is not None,
        last_move=board.moves_for(seat.side)[-1] if board.moves else "",
        first_for_later=move_numbers.first_for_later(seat),
    )


def _resignations(board: Board) -> tuple[str, ...]:
    with suppress(GameFault):
        return () if board.set_aside_at else position_of(board).resignations
    return ()


def notation_of(tx: Transaction, seat: Seat, position: Position, *, can_move: bool) -> Notation:
    """If the game fails, nothing is a move. The player can still resign."""

    def legal_among(texts: tuple[str, ...]) -> Legality:
        with suppress(GameFault):
            found = position.legal_among(texts)
            return found if can_move else dict.fromkeys(found)
        return {}

    @cache
    def legal_moves() -> Sequence[str]:
        with suppress(GameFault):
            return position.legal_moves() if can_move else ()
        return ()

    spoken = _languages_of(tx, seat.player)
    glossaries = filter(None, (each.glossaries.get(seat.board.game) for each in spoken))
    has_language = _language_code(tx, seat.player) is not None
    return Notation(
        legal_among,
        legal_moves,
        tuple(glossaries),
        has_language,
        takes_runs=takes_runs(position.game),
    )


def lacks_language(tx: Transaction, seat: Seat) -> bool:
    """Whether to set one would spare this player questions in this game."""
    has_words = any(seat.board.game in each.glossaries for each in languages.every_language())
    return has_words and _language_code(tx, seat.player) is None


def _language_code(tx: Transaction, player: Player) -> str | None:
    return player.language if player.language in languages.CODES else tx.settings.language


def _languages_of(tx: Transaction, player: Player) -> tuple[Language, ...]:
    """Our own mail teaches English words, so those always count."""
    code = _language_code(tx, player)
    return tuple(map(languages.language, {code, "en"})) if code else languages.every_language()


def _requests(reply: Reply, answers: dict[Word, str]) -> dict[Word, str]:
    """What each word would do now. Of two that share a phrase, the earlier gets it."""
    seat, board = reply.seat, reply.seat.board
    yes, no = answers.get(Word.YES), answers.get(Word.NO)
    if reply.offer:
        yes, no = Word.ACCEPT, Word.REJECT
    is_running = board.ended_at is None
    may_confirm = seat.submitted and reply.is_fresh
    requests: dict[Word, str | None] = {
        Word.YES: yes or (Word.CONFIRM if may_confirm else None),
        Word.NO: no,
        Word.ACCEPT: yes,
        Word.REJECT: no,
        Word.PROPOSE: Word.ACCEPT if reply.offer is Offer.DRAW else None,
    }
    if is_running:
        has_offers = position_of(board).may_resign_a_game
        requests[Word.RESIGN_GAME] = moves.RESIGN_GAME if has_offers else Word.RESIGN
        requests[Word.RESIGN_MATCH] = Word.RESIGN
    if is_running and autoroll.is_offered(game_of(board)):
        requests |= {Word.AUTOROLL: autoroll.ON, Word.AUTOROLL_OFF: autoroll.OFF}
    possible = {
        **dict.fromkeys((*LOOKING, Word.STOP), True),
        **dict.fromkeys((Word.RESIGN, Word.UNDO, Word.HINT), is_running),
        **dict.fromkeys((Word.YES, Word.NO, Word.CANCEL), reply.question is not None),
        Word.PROPOSE: is_running and reply.offer is not Offer.DRAW,
        Word.WITHDRAW: board.offer is not None and (board.offered_by == seat.side or seat.agrees),
        Word.DECLINE: moves.may_decline(seat),
        Word.SWAP: board.to_move is seat and may_swap(board),
        Word.CONFIRM: seat.submitted is not None,
        Word.REMATCH: not is_running,
    }
    requests |= {word: word for word, is_possible in possible.items() if is_possible}
    return {word: act for word, act in requests.items() if act}
