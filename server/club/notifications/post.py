"""Addressing notices, and `send`, the one way into the outbox."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from turnpost.server.club.members.bans import is_banned
from turnpost.server.club.members.deliverability import strangers_token, wants_no_mail
from turnpost.server.club.members.players import confirmed_addresses_at
from turnpost.server.club.transaction import Transaction
from turnpost.server.club.transaction.budgets import Budget, spend_all, stranger_budgets
from turnpost.server.identity.tokens import Purpose, Token
from turnpost.server.outgoing import outbox
from turnpost.server.outgoing.notices import Notice, render
from turnpost.server.outgoing.outbox import Mail, Origin
from turnpost.server.store import AccountState, Address, MailPriority, Player


class Urgency(Enum):
    #: Only for those who take each mail.
    NEWS = auto()
    #: Also for those who take a daily digest, which could not hold it.
    PERSONAL = auto()
    #: Whatever the player has set: a reset code, a change of address.
    VITAL = auto()
    #: A deadline's warning, which even tries an address that is paused.
    WARNING = auto()

    def reaches(self, player: Player) -> bool:
        match self:
            case Urgency.NEWS:
                return player.mail == "each"
            case Urgency.PERSONAL:
                return player.mail != "off"
        return True


@dataclass(frozen=True)
class Answer:
    """A notice for the transaction's sender."""

    notice: Notice
    #: If the sender's address is this player's, their choice of format applies.
    player: Player | None = None


@dataclass(frozen=True)
class MailBatch:
    """The mail of a step, or of several."""

    answers: Sequence[Answer] = ()
    #: What was not asked for.
    mails: Sequence[Mail] = ()

    @classmethod
    def together(cls, parts: Iterable["MailBatch"]) -> "MailBatch":
        parts = list(parts)
        answers = [answer for part in parts for answer in part.answers]
        return cls(answers, [mail for part in parts for mail in part.mails])


def answer(template: str, /, **facts: object) -> Answer:
    return Answer(render(template, **facts))


def addresses_for(player: Player, urgency: Urgency, except_at: str = "") -> list[Address]:
    if player.state is AccountState.GONE or not urgency.reaches(player):
        return []
    return [
        address
        for address in player.confirmed_addresses
        if address.email != except_at and (urgency is Urgency.WARNING or not address.is_paused)
    ]


def to_player(
    tx: Transaction,
    player: Player,
    addresses: Iterable[Address],
    notice: Notice,
    token: Token | None = None,
) -> MailBatch:
    unsubscribe = tx.signer.sign(Purpose.UNSUBSCRIBE, player.id, tied_to=player.first_userid)
    html = player.format == "html"
    return MailBatch(
        mails=[Mail(notice, a.email, a.id, html, unsubscribe, token=token) for a in addresses]
    )


def to_players(
    tx: Transaction, players: Iterable[Player], notice: Notice, urgency: Urgency
) -> MailBatch:
    return MailBatch.together(to_player(tx, p, addresses_for(p, urgency), notice) for p in players)


def to_stranger(tx: Transaction, email: str, notice: Notice) -> MailBatch:
    """For an address that no player has confirmed."""
    if email != tx.sender.own_email and (wants_no_mail(tx, email) or is_banned(tx, email)):
        return MailBatch()  # Saying so would tell the asker something about the address.
    notice = replace(notice, priority=MailPriority.NEWCOMER)
    return MailBatch(mails=[Mail(notice, email, unsubscribe=strangers_token(tx, email))])


def budgets_if_stranger(tx: Transaction, purpose: str = "answers") -> list[Budget]:
    """What answers count against if the sender's address holds no player."""
    email = tx.sender.email
    return [] if confirmed_addresses_at(tx, email) else stranger_budgets(tx, email, purpose)


def send(
    tx: Transaction, batch: MailBatch, budgets: list[Budget], *, is_stray: bool = False
) -> None:
    """Queue the answers that the budgets cover, and then the rest.

    A stray mail has asked for nothing.
    """
    strangers_priority = MailPriority.STRAY if is_stray else MailPriority.STRANGER
    mails = [*_addressed(tx, batch.answers, budgets, strangers_priority), *batch.mails]
    origin = Origin(tx.receipt, tx.now, tx.sender.message_id)
    outbox.queue(tx.session, tx.settings, tx.signer, mails, origin)
    tx.mails_queued += len(mails)


def _addressed(
    tx: Transaction,
    answers: Sequence[Answer],
    budgets: list[Budget],
    strangers_priority: MailPriority,
) -> Iterator[Mail]:
    sender = tx.sender
    for each in answers if sender.email else ():
        if not spend_all(budgets):
            return
        notice, player = each.notice, each.player
        if any(budget.left == 0 for budget in budgets):
            notice = notice.followed_by(render("last_reply"))
        if player and sender.is_from_own_address(player):
            home = next(a for a in player.addresses if a.email == sender.email)
            yield Mail(notice, sender.email, home.id, player.format == "html", is_reply=True)
        else:
            known = confirmed_addresses_at(tx, sender.email)
            if not (tx.authenticated or known):
                notice = replace(notice, priority=strangers_priority)
            yield Mail(notice, sender.email, known[0].id if len(known) == 1 else 0, is_reply=True)
