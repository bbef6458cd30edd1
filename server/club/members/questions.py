"""The questions that we ask when a mail is unclear. Nothing is done until one is answered."""

from datetime import timedelta

from turnpost.server.club.transaction import Transaction
from turnpost.server.club.transaction.refusal import Refusal
from turnpost.server.identity.tokens import Purpose, Token
from turnpost.server.store import Question
from turnpost.server.store.columns import random_id

KEPT = timedelta(days=30)


def ask(tx: Transaction, meaning: str, about: Token | None, **held: object) -> Token:
    """Store a question to the sender. `held` are more of its columns."""
    number = random_id(tx.session, Question)
    email, lapses_at = tx.sender.email, tx.now + KEPT
    token = about and str(about)
    tx.session.add(
        Question(id=number, email=email, token=token, meaning=meaning, lapses_at=lapses_at, **held)
    )
    return tx.signer.sign(Purpose.QUESTION, number, tied_to=email)


def question_for(tx: Transaction, token: Token) -> Question | None:
    question = tx.session.get(Question, token.numbers[0])
    return question if question and tx.signer.verifies(token, question.email) else None


def require_open(question: Question) -> str:
    """What yes means."""
    if question.meaning is None:
        raise Refusal("You have answered that question already.")
    return question.meaning


def close(question: Question) -> None:
    """The row stays, so that a later reply to the question's mail still finds its board."""
    question.meaning = question.password_hash = None
    question.text_if_yes = question.text_if_no = ""
    question.choices, question.offers_draw, question.conditionals = (), False, []
