"""The step for a reply to a board's mail: a move, a word, an answer, a question or chat."""

from dataclasses import replace
from functools import partial

from turnpost.server.club.boards import moves
from turnpost.server.club.boards.positions import is_installed
from turnpost.server.club.members.speech import SILENCE, Speech
from turnpost.server.club.transaction import Transaction
from turnpost.server.commands.chat import is_withheld, speech_in
from turnpost.server.commands.contents import Contents, Line, openings_of
from turnpost.server.commands.lines import NearMiss, read_line
from turnpost.server.commands.prose.meaning import Meaning, Word
from turnpost.server.commands.replies import acts
from turnpost.server.commands.replies.context import Context
from turnpost.server.commands.replies.reading import Reply, bare_move_at, meaning_of
from turnpost.server.commands.steps import Agenda, MailKind, Step
from turnpost.server.store import Seat


def opens_with_act(seat: Seat, contents: Contents) -> bool:
    """Such a reply is that act alone, whatever commands stand below it."""
    lines = [line.text for line in contents.own_lines]
    if any(lines[at].lower().rstrip(".!,") in moves.KEYWORDS for at in contents.openings):
        return True
    return (
        is_installed(seat.board.game) and bare_move_at(seat, lines, contents.openings) is not None
    )


def agenda_for(tx: Transaction, contents: Contents, context: Context) -> Agenda | None:
    """None if the reply holds nothing but commands, or attempts at them."""
    seat, token = context.seat, context.token
    assert seat and token
    if not is_installed(seat.board.game):
        return None
    contents = _with_subject_as_text(contents)
    question = context.question
    reply = Reply(seat, token.numbers[-1], question.meaning or "" if question else None, token)
    meaning, speech = _read(tx, contents, reply)
    act, said = meaning.act, replace(speech, text=meaning.rest)
    unrun = sum(map(is_withheld, contents.own_new_lines))
    if act is None:
        run = partial(acts.chat, reply=reply, speech=speech, slip=_slip_in(contents))
        is_chat = speech.text.strip() or not contents.near_misses
        return (
            Agenda([Step("chat", run, token=token)], MailKind.CHAT, unrun=unrun)
            if is_chat
            else None
        )
    if question and (
        act in (Word.YES, Word.NO, Word.CANCEL) or (meaning.is_sure and not isinstance(act, Word))
    ):
        run = partial(acts.take_answer, reply, question, meaning, said)
        return Agenda([Step("answer", run, token=context.question_token)], unrun=unrun)
    if not meaning.is_sure:
        step = Step("question", partial(acts.ask, context, meaning, speech))
        return Agenda([step], MailKind.UNCLEAR, unrun=unrun)
    name, run = act if isinstance(act, Word) else "move", partial(acts.carry_out, reply, act, said)
    # On a board that is set aside, any text reads as a move, even an automatic reply's.
    kind = MailKind.CHAT if seat.board.set_aside_at and name == "move" else MailKind.COMMAND
    return Agenda(
        [Step(name, run, is_anonymous=act in acts.LOOKING, token=token)], kind, unrun=unrun
    )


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


def _read(tx: Transaction, contents: Contents, reply: Reply) -> tuple[Meaning, Speech]:
    """What the reply means, and all of its words."""
    seat, lines = reply.seat, contents.own_lines
    written = [line.text for line in lines if line.text]
    if len(written) == 1 and bare_move_at(seat, written, [0]) == 0:  # It holds no password.
        return Meaning(written[0], True), SILENCE
    speech = speech_in(tx, contents, lines, seat.player)
    texts = speech.text.split("\n")
    kept = [line for line in contents.own_new_lines if not is_withheld(line)]
    count = sum(line.text.count("\n") + 1 for line in kept)
    new, doubted = texts[:count], texts[count:]
    meaning = meaning_of(reply, new, openings_of(new))
    if contents.is_unfit_for_chat:
        return (replace(meaning, rest="") if meaning.is_sure else Meaning()), SILENCE
    if meaning.act is None:
        act = meaning_of(reply, doubted, []).act
        return Meaning(act, False, "\n".join(new)), speech
    # The move may be the end of a broken command, for another board.
    is_cut_off = contents.near_misses and not opens_with_act(seat, contents)
    rest = "\n".join([meaning.rest, *doubted]).strip()
    return Meaning(meaning.act, meaning.is_sure and not is_cut_off, rest), speech


def _slip_in(contents: Contents) -> NearMiss | None:
    """A line that goes on as chat, though it starts with a game and one of its commands."""
    readings = (read_line(line.text) for line in contents.lines[:10] if line.reading is None)
    return next((r for r in readings if isinstance(r, NearMiss) and r.names_a_command), None)
