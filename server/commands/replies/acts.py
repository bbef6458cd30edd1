"""Does what a reply to a board's mail has been read to mean."""

from dataclasses import replace

from turnpost.server.actions.actors import ANONYMOUS
from turnpost.server.actions.declaring import Action
from turnpost.server.actions.performing import perform
from turnpost.server.actions.player import challenges, computer, help, playing, talking
from turnpost.server.actions.results import Result
from turnpost.server.club.boards import pending_moves, talk
from turnpost.server.club.boards.events import BoardAskedFor
from turnpost.server.club.boards.offers import may_draw
from turnpost.server.club.boards.positions import game_of
from turnpost.server.club.boards.seats import (
    faces_computer,
    refusal_at,
    require_active,
    set_aside_reason,
)
from turnpost.server.club.members import questions
from turnpost.server.club.members.speech import Speech
from turnpost.server.club.notifications.post import Answer
from turnpost.server.club.notifications.views import BoardView, view_of
from turnpost.server.club.transaction import Transaction
from turnpost.server.club.transaction.refusal import Refusal
from turnpost.server.commands.command import answer_to
from turnpost.server.commands.lines import NearMiss
from turnpost.server.commands.prose.meaning import Meaning, Word
from turnpost.server.commands.prose.words import word_in
from turnpost.server.commands.replies.context import Context
from turnpost.server.commands.replies.members import SAME_TEXT, by_reply, stop
from turnpost.server.commands.replies.reading import Reply
from turnpost.server.store import Question

LOOKING = {Word.HINT, Word.BOARD, Word.RULES, Word.HELP}


def carry_out(reply: Reply, act: str, speech: Speech, tx: Transaction) -> Answer | None:
    seat, board, player = reply.seat, reply.seat.board, reply.seat.player
    answer, tx.authenticated = None, player
    with tx.all_or_nothing():
        if act in (*LOOKING, Word.REMATCH) and not faces_computer(seat):
            talk.say_with_move(tx, seat, speech)
        match act:
            case Word.STOP:
                return stop(tx, player)
            case Word.HELP:
                answer = _view_with_same_token(tx, reply).answer("board/help")
            case Word.RULES:
                rules = perform(tx, help.rules, ANONYMOUS, {"game": game_of(board)}).notice()
                token = _view_with_same_token(tx, reply).token
                answer = Answer(replace(rules, token=token), player)
            case Word.BOARD:
                tx.events.append(BoardAskedFor(board, player))
            case Word.HINT:
                answer = _at_seat(tx, reply, computer.hint)
            case Word.REMATCH:
                answer = _at_seat(tx, reply, challenges.rematch)
            case _:
                _play(tx, reply, act, speech)
    return answer


def _at_seat(
    tx: Transaction, reply: Reply, action: Action[Result], **more: object
) -> Answer | None:
    actor = by_reply(reply.seat.player)
    return answer_to(tx, action, actor, seat=reply.seat.board.id, **more)


def _play(tx: Transaction, reply: Reply, move: str, speech: Speech) -> None:
    seat, board = reply.seat, reply.seat.board
    if board.set_aside_at:
        raise refusal_at(seat, set_aside_reason(board))
    # A challenge is the same one after the challenger's first move.
    is_fresh = reply.is_fresh or (move is Word.DECLINE and not board.offer)
    if not is_fresh or (move in (Word.ACCEPT, Word.REJECT) and reply.revision != board.revision):
        if board.ended_at:
            require_active(seat)
        raise refusal_at(
            seat,
            "The board has changed since the mail that you answered, so your move might now mean"
            " another one. Here is the board as it is now; answer this mail instead.",
        )
    # `Draw?` beside a move is an offer, which outlives its maker's move.
    offer = word_in(speech.text.split("\n"), reply.names, {Word.PROPOSE})
    if offer.is_sure and not (isinstance(move, Word) or board.offer) and may_draw(board):
        _at_seat(tx, reply, playing.move, move=Word.PROPOSE)
        speech = replace(speech, text=offer.rest)
    if move == Word.CONFIRM:
        move = pending_moves.submitted(seat)
    _at_seat(tx, reply, playing.move, move=move, speech=speech)


def ask(context: Context, meaning: Meaning, speech: Speech, tx: Transaction) -> Answer:
    assert context.seat and meaning.act
    held = {"text_if_yes": meaning.rest, "text_if_no": speech.text}
    token = questions.ask(tx, meaning.act, context.token, **held)
    view = replace(view_of(tx, context.seat.board, context.seat.player), token=token)
    has_chat = bool(meaning.rest) and not faces_computer(context.seat)
    return view.answer("board/question", act=meaning.act, has_chat=has_chat, removed=speech.removed)


def take_answer(
    reply: Reply, question: Question, said: Meaning, more: Speech, tx: Transaction
) -> Answer | None:
    """Yes, no, cancel, or another move. A move counts even once the question is answered."""
    act = questions.require_open(question) if isinstance(said.act, Word) else said.act
    if not (said.is_sure and act):
        raise Refusal("We are still not sure what you mean. Reply with only yes, no, or a move.")
    held = question.text_if_no if said.act is Word.NO else question.text_if_yes
    speech = replace(more, text=f"{held}\n{more.text}".strip())
    if said.act is Word.CANCEL:
        answer: Answer | None = _view_with_same_token(tx, reply).answer("board/dropped")
    elif said.act is Word.NO:
        answer = chat(tx, reply, speech, None, is_answer=True)
    else:
        answer = carry_out(reply, Word(act) if act in set(Word) else act, speech, tx)
    questions.close(question)
    return answer


def chat(
    tx: Transaction, reply: Reply, speech: Speech, slip: NearMiss | None, *, is_answer: bool = False
) -> Answer | None:
    seat, board, view = reply.seat, reply.seat.board, _view_with_same_token(tx, reply)
    if not speech.text.strip() or (faces_computer(seat) and board.to_move is seat):
        return view.answer("board/no_move")
    if talk.is_repeat(tx, seat, speech):
        raise Refusal(SAME_TEXT)
    perform(tx, talking.chat, by_reply(seat.player), {"seat": board.id, "speech": speech})
    is_unheard = any(p.mail == "off" or p.is_paused for p in seat.opponents)
    has_news = speech.removed or slip or is_answer or is_unheard
    if board.to_move is seat or has_news or not (board.ended_at or seat.player.copies == "off"):
        return view.answer("board/passed_on", removed=speech.removed, slip=slip)
    return None


def _view_with_same_token(tx: Transaction, reply: Reply) -> BoardView:
    """A mail that does not show the board must not turn a stale token into a fresh one."""
    view = view_of(tx, reply.seat.board, reply.seat.player)
    return view if reply.is_fresh else replace(view, token=reply.token)
