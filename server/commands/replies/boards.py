"""The step for a reply to a board's mail: an act, an answer, a question or chat."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

from turnpost.games import GameError
from turnpost.server.club.boards import moves
from turnpost.server.club.boards.positions import is_installed, position_of
from turnpost.server.club.members.speech import Secret, Speech, speech_of
from turnpost.server.club.transaction import Transaction
from turnpost.server.commands.chat import is_withheld, names_of, own_text
from turnpost.server.commands.contents import Contents, Line
from turnpost.server.commands.lines import NearMiss, read_line
from turnpost.server.commands.prose.meaning import LOOKING, Meaning, Word
from turnpost.server.commands.prose.reading import meaning_of, meaning_of_signed
from turnpost.server.commands.prose.signatures import Signed
from turnpost.server.commands.replies import acts, asking, conditionals
from turnpost.server.commands.replies.acts import Deed
from turnpost.server.commands.replies.context import Context
from turnpost.server.commands.replies.reply import Reply, situation_of
from turnpost.server.commands.steps import Agenda, MailKind, Step
from turnpost.server.referee import GameFault
from turnpost.server.store import Question, Seat

_ANSWERS = {Word.YES, Word.NO, Word.CANCEL}


def opens_with_act(seat: Seat, contents: Contents) -> bool:
    """Such a reply is that act alone, whatever commands stand below it."""
    board, lines = seat.board, [contents.lines[at].text for at in contents.openings]
    if any(line.lower().rstrip(".!,") in moves.KEYWORDS for line in lines):
        return True
    can_read = is_installed(board.game) and not board.set_aside_at
    return can_read and any(moves.reads_as_move(board, line) for line in lines)


def agenda_for(tx: Transaction, contents: Contents, context: Context) -> Agenda | None:
    """None if the reply holds nothing but commands, or attempts at them."""
    seat, token = context.seat, context.token
    assert seat and token
    if not is_installed(seat.board.game):
        return None
    contents, reply = _with_subject_as_text(contents), Reply(seat, token, context.question)
    new = own_text(tx, contents, contents.own_new_lines, seat.player)
    if request := conditionals.request_in(new.text):
        run = partial(acts.list_or_remove, reply, *request, has_more="\n" in new.text)
        return Agenda([Step(request[0], run, token=token)], MailKind.COMMAND)
    meaning = _read(tx, contents, reply, new)
    act, choices = meaning.act, meaning.choices
    speak = partial(_speech, tx, contents, seat, meaning)
    removed = [Secret.THOUGHT] * meaning.has_private_words
    deed = Deed(act, speak(meaning.chat, *removed), meaning.offers_draw, meaning.conditionals)

    kind = MailKind.COMMAND
    if reply.question and _is_answer(meaning, reply.question):
        step = Step(
            "answer", partial(asking.take_answer, reply, deed), token=context.question_token
        )
    elif choices and not act:
        step = Step(
            "question", partial(asking.ask, reply, choices, deed, speak(meaning.chat_if_no))
        )
        kind = MailKind.UNCLEAR
    elif act or deed.conditionals:
        name = act if isinstance(act, Word) else "move" if act else "queue"
        run = partial(acts.carry_out, reply, deed)
        step = Step(name, run, is_anonymous=act in LOOKING, token=token)
        # On a board that is set aside, any text reads as a move, even an automatic reply's.
        kind = MailKind.CHAT if seat.board.set_aside_at and name == "move" else kind
    elif deed.speech.text.strip() or not contents.near_misses:
        run = partial(acts.chat, reply, deed.speech, _slip_in(contents))
        step, kind = Step("chat", run, token=token), MailKind.CHAT
    else:
        return None
    return Agenda([step], kind, unrun=sum(map(is_withheld, contents.own_new_lines)))


def _is_answer(meaning: Meaning, question: Question) -> bool:
    """An answer that we cannot read is not chat, or a later `yes` would answer something else."""
    if not (meaning.choices or meaning.conditionals):
        return question.meaning is not None
    is_move = meaning.act is not None and not isinstance(meaning.act, Word)
    return is_move or not _ANSWERS.isdisjoint(meaning.choices)


def _with_subject_as_text(contents: Contents) -> Contents:
    """A link starts a mail with the token in its address, and the move may go in its Subject."""
    if (
        contents.is_follow_up
        or any(line.text for line in contents.lines)
        or contents.subject.reading
    ):
        return contents
    text = contents.subject.text.partition(" [")[0]
    is_ours = text.isdigit() or contents.has_our_subject
    return contents if is_ours else replace(contents, lines=(Line(text, None),), certainly_new=1)


def _read(tx: Transaction, contents: Contents, reply: Reply, new: Signed) -> Meaning:
    seat, player = reply.seat, reply.seat.player
    first_line = new.text.strip().partition("\n")[0]
    situation = situation_of(tx, reply, names_of(contents, player), first_line)
    meaning = meaning_of_signed(new, situation)
    if not meaning.choices and first_line and _game_fails_on(seat, first_line):
        return Meaning((first_line,), is_sure=True)  # It is refused, and not passed on as chat.
    if contents.is_unfit_for_chat:
        return Meaning(meaning.choices, is_sure=True) if meaning.is_sure else Meaning()
    if contents.near_misses and not opens_with_act(seat, contents):
        # The move may be the end of a broken command, for another board.
        meaning = replace(meaning, is_sure=False)
    doubted = own_text(tx, contents, contents.own_lines[contents.certainly_new :], player).text
    return _with_doubted_text(meaning, meaning_of(doubted, situation)) if doubted else meaning


def _game_fails_on(seat: Seat, line: str) -> bool:
    """Then no move can be told from chat."""
    if seat.board.set_aside_at:
        return True
    try:
        with suppress(GameError):
            position_of(seat.board).parse(line)
    except GameFault:
        return True
    return False


def _with_doubted_text(new: Meaning, doubted: Meaning) -> Meaning:
    """Text that may be an old mail still goes on as chat, but can only raise a question."""
    return replace(
        new,
        choices=new.choices or doubted.choices,
        chat=f"{new.chat}\n{doubted.chat}".strip(),
        chat_if_no=f"{new.chat_if_no}\n{doubted.chat_if_no}".strip(),
    )


def _speech(
    tx: Transaction, contents: Contents, seat: Seat, meaning: Meaning, text: str, *removed: Secret
) -> Speech:
    speech = speech_of(
        tx, seat.player, text, passwords=contents.passwords, lone_words=meaning.lone_words
    )
    plan = [Secret.PLAN] * meaning.has_unread_plan
    return replace(speech, removed=(*speech.removed, *removed, *plan))


def _slip_in(contents: Contents) -> NearMiss | None:
    """A line that goes on as chat, though it starts with a game and one of its commands."""
    readings = (read_line(line.text) for line in contents.lines[:10] if line.reading is None)
    misses = (reading for reading in readings if isinstance(reading, NearMiss))
    return next((miss for miss in misses if miss.names_a_command and not miss.may_be_prose), None)
