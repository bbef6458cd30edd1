"""The token by which the reader of a message or broadcast answers it, without a password."""

from turnpost.server.club.transaction import Transaction
from turnpost.server.identity.tokens import Purpose, Token
from turnpost.server.store import Player


def message_token(tx: Transaction, author: Player, reader: Player) -> Token:
    return tx.signer.sign(Purpose.MESSAGE, author.id, reader.id, tied_to=_tie(author, reader))


def author_and_reader(tx: Transaction, token: Token) -> tuple[Player, Player] | None:
    """None unless the token is genuine and still good."""
    author, reader = (tx.session.get(Player, token.numbers[at]) for at in (0, -1))
    if author and reader and reader.is_active and tx.signer.verifies(token, _tie(author, reader)):
        return author, reader
    return None


def _tie(author: Player, reader: Player) -> object:
    # A restore gives out ids again.
    return author.first_userid, reader.first_userid, reader.key_generation
