"""Keeps a mail that has a password in it, so that only the reply to our question can open it.

The key is made from 93 random bits in the question's token. Once the question has gone out, they
are in the player's mailbox alone, so neither the database nor a backup gives the password away.
"""

import secrets

from turnpost.server.club.transaction import Transaction
from turnpost.server.club.transaction.budgets import DAY
from turnpost.server.club.transaction.refusal import Refusal
from turnpost.server.identity.addresses import mailbox_of
from turnpost.server.identity.tokens import Purpose, Token
from turnpost.server.store import HeldMail, Player


def hold(tx: Transaction, player: Player, mail: bytes) -> Token:
    numbers = (secrets.randbits(31) for _ in range(3))
    token = tx.signer.sign(Purpose.HELD, *numbers, tied_to=mailbox_of(tx.sender.email))
    sealed = tx.signer.cipher(token).encrypt(mail).decode()
    tx.session.add(
        HeldMail(digest=_digest(tx, token), player=player, sealed=sealed, lapses_at=tx.now + DAY)
    )
    return token


def is_senders(tx: Transaction, token: Token) -> bool:
    """Whether this is the token of a mail that we held for the sender's mailbox."""
    mailbox = mailbox_of(tx.sender.own_email)
    return token.purpose is Purpose.HELD and tx.signer.verifies(token, mailbox)


def take(tx: Transaction, token: Token) -> tuple[Player, bytes]:
    """The mail and its player. It can be taken only once."""
    row = tx.session.get(HeldMail, _digest(tx, token))
    if row is None or row.lapses_at <= tx.now:
        raise Refusal("You have answered that question already, or it is more than a day old.")
    tx.session.delete(row)
    return row.player, tx.signer.cipher(token).decrypt(row.sealed)


def _digest(tx: Transaction, token: Token) -> str:
    return tx.signer.digest("held mail", token)
