"""Which mail of ours a mail answers, as its tokens show."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from turnpost.server.club.boards import seat_tokens
from turnpost.server.club.members import deliverability, invitations, questions
from turnpost.server.club.members.message_tokens import author_and_reader
from turnpost.server.club.transaction import Transaction
from turnpost.server.identity.addresses import mailbox_of
from turnpost.server.identity.tokens import Purpose, Token, find_tokens
from turnpost.server.store import Address, Player, Question, Seat


@dataclass(frozen=True)
class Context:
    """At most one of the fields from `seat` to `lost_board` is set."""

    #: For a question, that of the mail which was unclear.
    token: Token | None = None
    #: The address that our mail went to, if the sender writes from that mailbox.
    own_address: str | None = None
    #: The player whom our mail was for, even if the sender is somewhere else.
    player: Player | None = None
    #: If our mail asked one. The other fields then describe the mail that was unclear.
    question: Question | None = None
    question_token: Token | None = None

    seat: Seat | None = None
    message_from: Player | None = None
    invitation: Token | None = None
    to_confirm: Address | None = None
    #: The number of a board that a restore has lost.
    lost_board: int | None = None


def context_of(tx: Transaction, tokens: Iterable[Token]) -> Context:
    """That of the first token which can carry one."""
    for token in tokens:
        if read := _READERS.get(token.purpose):
            context = read(tx, token)
            if context.player and not context.own_address:
                return Context(token, player=context.player)
            return replace(context, token=context.token or token)
    return Context()


def _board(tx: Transaction, token: Token) -> Context:
    if seat := seat_tokens.seat_for(tx, token):
        return Context(own_address=_own_address_of(tx, seat.player), player=seat.player, seat=seat)
    is_lost = seat_tokens.is_of_another_game(tx, token)
    return Context(lost_board=token.numbers[0] if is_lost else None)


def _message(tx: Transaction, token: Token) -> Context:
    if found := author_and_reader(tx, token):
        return Context(
            own_address=_own_address_of(tx, found[1]), player=found[1], message_from=found[0]
        )
    return Context()


def _invitation(tx: Transaction, token: Token) -> Context:
    email = invitations.address_invited(tx, token)
    own_address = _own_address_among(tx, [email] if email else [])
    return Context(own_address=own_address, invitation=token if own_address else None)


def _request(tx: Transaction, token: Token) -> Context:
    address = deliverability.address_to_confirm(tx, token)
    own_address = _own_address_among(tx, [address.email] if address else [])
    return Context(own_address=own_address, to_confirm=address if own_address else None)


def _question(tx: Transaction, token: Token) -> Context:
    question = questions.question_for(tx, token)
    if question is None:
        return Context()
    if question.token:
        context = context_of(tx, find_tokens(question.token))
    else:
        context = Context(own_address=_own_address_among(tx, [question.email]))
    return (
        replace(context, question=question, question_token=token)
        if context.own_address
        else context
    )


def _own_address_of(tx: Transaction, player: Player) -> str | None:
    return _own_address_among(tx, [address.email for address in player.confirmed_addresses])


def _own_address_among(tx: Transaction, emails: list[str]) -> str | None:
    own = tx.sender.own_email
    if own in emails:
        return own
    return next((email for email in emails if mailbox_of(email) == mailbox_of(own)), None)


_READERS = {
    Purpose.REPLY: _board,
    Purpose.MESSAGE: _message,
    Purpose.INVITATION: _invitation,
    Purpose.CONFIRM: _request,
    Purpose.QUESTION: _question,
}
