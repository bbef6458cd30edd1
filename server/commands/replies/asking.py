"""Asks what a reply to a board's mail meant, and acts on the answer."""

from collections.abc import Sequence
from dataclasses import replace

from turnpost.games import either
from turnpost.server.club.boards.seats import faces_computer
from turnpost.server.club.members import questions
from turnpost.server.club.members.speech import Secret, Speech
from turnpost.server.club.notifications.post import Answer
from turnpost.server.club.notifications.views import view_of
from turnpost.server.club.transaction import Transaction
from turnpost.server.club.transaction.refusal import Refusal
from turnpost.server.commands.prose.meaning import Word
from turnpost.server.commands.replies import acts
from turnpost.server.commands.replies.acts import Deed
from turnpost.server.commands.replies.reply import Reply, lacks_language

#: A question names so many moves at most.
_MOST_CHOICES = 8


def ask(reply: Reply, choices: Sequence[str], deed: Deed, talk: Speech, tx: Transaction) -> Answer:
    """`deed` is what goes with the choice, and `talk` what is passed on after `no`."""
    seat, listed = reply.seat, tuple(choices[:_MOST_CHOICES])
    token = questions.ask(
        tx,
        "" if choices[1:] else choices[0],
        reply.token,
        choices=listed,
        offers_draw=deed.offers_draw,
        conditionals=list(deed.conditionals),
        text_if_yes=deed.speech.text,
        text_if_no=talk.text,
    )
    return replace(view_of(tx, seat.board, seat.player), token=token).answer(
        "board/question",
        choices=listed,
        deed=deed,
        has_chat=bool(deed.speech.text) and not faces_computer(seat),
        has_private_words=Secret.THOUGHT in deed.speech.removed,
        removed=talk.removed,
        lacks_language=lacks_language(tx, seat),
    )


def take_answer(reply: Reply, said: Deed, tx: Transaction) -> Answer | None:
    """Yes, no, cancel, or a move. A move counts even once the question is answered."""
    question = reply.question
    assert question
    act = questions.require_open(question) if isinstance(said.act, Word) else said.act
    if said.act is None:
        raise Refusal(
            "We are still not sure what you mean, so nothing was played or passed on."
            " Reply with only yes, no, or a move."
        )
    held = question.text_if_no if said.act is Word.NO else question.text_if_yes
    speech = replace(said.speech, text=f"{held}\n{said.speech.text}".strip())
    if said.act is Word.CANCEL:
        answer: Answer | None = acts.view_with_same_token(tx, reply).answer("board/dropped")
    elif said.act is Word.NO:
        answer = acts.chat(reply, speech, None, tx, is_answer=True)
    elif not act:
        raise Refusal(f"Yes could mean {either(question.choices)}. Reply with the one you want.")
    else:
        deed = replace(said, act=Word(act) if act in set(Word) else act, speech=speech)
        if act in question.choices:  # They were meant for that move, and may not suit another.
            conditionals = (*question.conditionals, *said.conditionals)
            # To name the one move that we asked about is to play it without the offer.
            keeps_offer = said.act is Word.YES or not question.meaning
            offers_draw = said.offers_draw or (question.offers_draw and keeps_offer)
            deed = replace(deed, offers_draw=offers_draw, conditionals=conditionals)
        answer = acts.carry_out(reply, deed, tx)
    questions.close(question)
    return answer
