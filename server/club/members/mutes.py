"""Muting: one player hears nothing from another, who is not told."""

from collections.abc import Iterable

from sqlalchemy import bindparam, select

from turnpost.server.club.transaction import Transaction
from turnpost.server.club.transaction.refusal import Refusal
from turnpost.server.store import Mute, Player

_MOST = 500
_MUTING = select(Mute.player_id).where(Mute.muted_id == bindparam("author"))


def mute(tx: Transaction, player: Player, other: Player) -> None:
    muted = muted_by(tx, player)
    if other is player or other.is_computer:
        raise Refusal("You can mute only another person.")
    if other in muted:
        raise Refusal(f"You have muted {other.userid} already.")
    if len(muted) >= _MOST:
        raise Refusal(f"A player may mute {_MOST} others. Unmute one first.")
    tx.session.add(Mute(player_id=player.id, muted_id=other.id))


def unmute(tx: Transaction, player: Player, other: Player) -> None:
    row = tx.session.get(Mute, (player.id, other.id)) if other.id else None
    if row is None:
        raise Refusal(f"You have not muted {other.userid}.")
    tx.session.delete(row)


def muted_by(tx: Transaction, player: Player) -> list[Player]:
    theirs = (
        select(Player).join(Mute, Mute.muted_id == Player.id).where(Mute.player_id == player.id)
    )
    return list(tx.session.scalars(theirs.order_by(Player.userid)).unique())


def who_mute(tx: Transaction, author: Player, among: Iterable[Player]) -> list[Player]:
    ids = set(tx.session.scalars(_MUTING, {"author": author.id}))
    return [player for player in among if player.id in ids]
