"""Who was removed from which tournament, and so may not enter it again."""

from datetime import timedelta

from sqlalchemy import select

from turnpost.server.club.transaction import Transaction
from turnpost.server.store import Player, Removal, Tournament

_KEPT_FOR = timedelta(days=365)


def record(tx: Transaction, tournament: Tournament, player: Player) -> None:
    tx.session.add(Removal(digest=_digest(tx, tournament, player), forget_at=tx.now + _KEPT_FOR))


def was_removed(tx: Transaction, tournament: Tournament, player: Player) -> bool:
    return tx.session.get(Removal, _digest(tx, tournament, player)) is not None


def removed_from(tx: Transaction, player: Player) -> list[Tournament]:
    """A removal names no one, so this asks about each tournament in turn."""
    tournaments = tx.session.scalars(select(Tournament).order_by(Tournament.id)).all()
    return [tournament for tournament in tournaments if was_removed(tx, tournament, player)]


def erase_all_of(tx: Transaction, player: Player) -> None:
    for tournament in removed_from(tx, player):
        tx.session.delete(tx.session.get_one(Removal, _digest(tx, tournament, player)))


def _digest(tx: Transaction, tournament: Tournament, player: Player) -> str:
    # These words are a part of each stored digest, so they must not change.
    return tx.signer.digest("removed from", tournament.id, player.id)
