"""Inviting a friend by address. Nothing tells the host whether that address holds a player."""

import re
import unicodedata
from datetime import timedelta

from sqlalchemy import select

from turnpost.games import Game
from turnpost.server.club.members.events import Invited
from turnpost.server.club.members.mutes import who_mute
from turnpost.server.club.members.players import SIGNUP, confirmed_addresses_at
from turnpost.server.club.members.speech import Speech
from turnpost.server.club.transaction import Transaction
from turnpost.server.club.transaction.budgets import Budget, spend_on_new_address
from turnpost.server.club.transaction.refusal import Refusal
from turnpost.server.identity.tokens import REMOVED, Token
from turnpost.server.store import Invitation, Player
from turnpost.server.store.columns import random_id

GOOD_FOR = timedelta(days=14)
LONGEST_NOTE = 300
# Mail clients make a link of a bare domain or address too. A stranger must get none from us.
_LINK = re.compile(
    r"(?<!\S)(?=\S*?(?:://|\w[.\u3002][^\W\d_]{2}|\d(?:\.\d+){3}|\w@\w|\w:\+?\w{4}))\S+"
)


def invite(
    tx: Transaction, game: Game, host: Player, email: str, options: tuple[str, ...], speech: Speech
) -> str:
    """`options` are those of the board to come, as canonical words. Returns the note as it goes."""
    note = _LINK.sub(REMOVED, " ".join(unicodedata.normalize("NFKC", speech.text).split()))
    if len(note) > LONGEST_NOTE:
        note = f"{note[:LONGEST_NOTE]} [cut]"
    if tx.settings.signup == "closed":
        raise Refusal("This club takes no signups by mail. Ask its admin to add your friend.")
    earlier = select(Invitation).filter_by(host_id=host.id, email=email)
    if tx.session.scalar(earlier.where(Invitation.lapses_at > tx.now)):
        raise Refusal("You have invited that address already, and we write to it only once.")
    budget = Budget(tx, "invitations_per_day", host.userid)
    if not budget.spend():
        raise Refusal(f"A player may send {budget.limit} invitations a day.")
    spend_on_new_address(tx, email)
    invitation = Invitation(
        id=random_id(tx.session, Invitation),
        host=host,
        email=email,
        game=game.name,
        options=options,
        lapses_at=tx.now + GOOD_FOR,
    )
    tx.session.add(invitation)
    tx.session.flush()
    # An unproved address may be someone else's, so its player's mutes do not count for it.
    owners = [address.player for address in confirmed_addresses_at(tx, email) if address.proved]
    if not who_mute(tx, host, owners):
        tx.events.append(Invited(invitation, game, note))
    return note


def address_invited(tx: Transaction, token: Token) -> str | None:
    """Where this token went. Once its invitation is gone, only that address itself is known."""
    invitation = tx.session.get(Invitation, token.numbers[0])
    email = invitation.email if invitation else tx.sender.email
    return email if tx.signer.verifies(token, email) else None


def standing_invitation(tx: Transaction, token: Token) -> Invitation:
    invitation = tx.session.get(Invitation, token.numbers[0])
    if invitation is None or invitation.lapses_at <= tx.now:
        raise Refusal(
            f"That invitation is used, is over {GOOD_FOR.days} days old, or was lost when the club"
            " was restored from a backup. You can still sign up.",
            send=SIGNUP,
        )
    return invitation
