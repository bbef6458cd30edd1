"""A player's account: signing up, addresses, the password and preferences."""

import base64
import hmac
import secrets
from collections.abc import Mapping, Sequence
from datetime import timedelta

from sqlalchemy import update

from turnpost.server import languages
from turnpost.server.club.members import local_time
from turnpost.server.club.members.events import (
    AddressClaimed,
    AddressesReplaced,
    PasswordChanged,
    ResetAsked,
)
from turnpost.server.club.members.players import new_player, wrong_passwords
from turnpost.server.club.transaction import PasswordSource, Transaction
from turnpost.server.club.transaction.budgets import DAY, Budget, spend_all, spend_on_new_address
from turnpost.server.club.transaction.refusal import Refusal, TryLater
from turnpost.server.club.transaction.seen import forget, has_seen, record_if_new
from turnpost.server.identity.addresses import mailbox_of, own_tag
from turnpost.server.store import AccountState, Address, Player, SignIn, SignInState

MOST_ADDRESSES = 5
_CHOICES = {
    "format": ("html", "text"),
    "mail": ("each", "daily", "off"),
    "copies": ("on", "off"),
    "broadcasts": ("on", "off"),
    "language": ("default", *languages.CODES),
}
PREFERENCES = (*_CHOICES, "timezone", "digest_hour")
_ONE_REQUEST_IN = timedelta(days=30)


def sign_up(tx: Transaction, userid: str, password: str, others: Sequence[str] = ()) -> Player:
    """Make a player at the sender's address, and ask the other addresses to confirm."""
    player = _admit(tx, userid, password)
    emails = require_usable(tx, [tx.sender.email, *others])
    if tx.sender.own_email and tx.settings.signup == "open":
        # A newcomer can play at once. Their first reply or link proves the address.
        _add_first_address(player, Address(email=tx.sender.email, proved=False))
    _request_new_addresses(tx, player, emails)
    return player


def sign_up_by_reply(tx: Transaction, userid: str, password: str) -> Player:
    """The reply to a mail of ours has confirmed the sender's address."""
    player = _admit(tx, userid, password)
    add_proved_address(player, tx.sender.email)
    tx.session.flush()
    return player


def require_open_club(tx: Transaction) -> None:
    if tx.settings.signup == "closed":
        raise Refusal("This club takes no signups. Ask its admin to add you.")


def _admit(tx: Transaction, userid: str, password: str) -> Player:
    """A new player, if the club takes any by mail just now."""
    require_open_club(tx)
    signups = Budget(tx, "all_signups_per_hour")
    theirs = Budget(tx, "all_signups_per_hour", mailbox_of(tx.sender.email), share=4)
    if theirs.left <= 0:
        raise Refusal(f"One address may sign up {theirs.limit} players an hour. Try again later.")
    if signups.left <= 0:
        raise TryLater("Too many signups this hour")
    player = new_player(tx, userid, password)
    spend_all([signups, theirs])
    return player


def add_proved_address(player: Player, email: str) -> None:
    """Give a new player an address that needs no confirming."""
    _add_first_address(player, Address(email=email, proved=True))


def _add_first_address(player: Player, address: Address) -> None:
    address.confirmed, address.bounces = True, 0
    player.addresses.append(address)
    player.state = AccountState.ACTIVE


def change_addresses(tx: Transaction, player: Player, emails: Sequence[str]) -> None:
    """Replace the addresses. The old ones stay until one of these is confirmed."""
    if not all(emails):
        raise Refusal("Name at least one address.")
    for address in list(player.addresses):
        address.leaving = address.email not in emails
        if address.leaving and not address.confirmed:
            player.addresses.remove(address)
    _request_new_addresses(tx, player, require_usable(tx, emails))
    if kept := next((a for a in player.confirmed_addresses if not a.leaving), None):
        _drop_replaced_addresses(tx, kept)


def _request_new_addresses(tx: Transaction, player: Player, emails: Sequence[str]) -> None:
    for email in emails:
        if all(address.email != email for address in player.addresses):
            player.addresses.append(Address(email=email, confirmed=False, bounces=0, leaving=False))
        if not player.has_address(email):
            _request_confirmation(tx, player, email)
    tx.session.flush()


def require_usable(tx: Transaction, emails: Sequence[str]) -> list[str]:
    """The addresses without duplicates, or a refusal."""
    emails = list(dict.fromkeys(emails))
    if len(emails) > MOST_ADDRESSES:
        raise Refusal(f"A player has at most {MOST_ADDRESSES} addresses.")
    if any(own_tag(email, tx.settings.addresses) is not None for email in emails):
        which = "One of those addresses" if len(emails) > 1 else "That address"
        raise Refusal(f"{which} is this server's own.")
    return emails


def _request_confirmation(tx: Transaction, player: Player, email: str) -> None:
    if record_if_new(tx, *_request_to(player, email), remember=_ONE_REQUEST_IN):
        spend_on_new_address(tx, email)
        tx.events.append(AddressClaimed(player, email))


def _request_to(player: Player, email: str) -> tuple[object, ...]:
    return "request", player.userid, player.joined_at.date(), email


def confirm_address(tx: Transaction, address: Address) -> None:
    """Our request has been answered, so use the address in place of those that it replaces."""
    player = address.player
    _drop_replaced_addresses(tx, address)
    revoke_tokens(player)
    address.confirmed = address.proved = True
    forget(tx, *_request_to(player, address.email))
    if player.state is AccountState.PENDING:
        player.state = AccountState.ACTIVE


def _drop_replaced_addresses(tx: Transaction, successor: Address) -> None:
    player = successor.player
    if leaving := [old for old in player.addresses if old.leaving]:
        earlier = tuple(other for other in player.confirmed_addresses if other is not successor)
        tx.events.append(AddressesReplaced(player, successor.email, earlier))
        for old in leaving:
            player.addresses.remove(old)
        revoke_tokens(player)


def note_token_used(player: Player) -> None:
    """One of the player's reply tokens, links or codes has come back.

    The same one goes to all of their addresses, so it proves an address only if there is no other.
    It cannot have gone to an earlier address, since a change of address voids it.
    """
    if len(addresses := player.confirmed_addresses) == 1:
        addresses[0].proved = True


def set_password(tx: Transaction, player: Player, password: str) -> None:
    is_first = player.password_hash is None
    player.password_hash = tx.hashes.new(player.userid, password)
    if is_first:
        _end_ways_in(tx, player)
    else:
        revoke_tokens(player)
    for source in PasswordSource:
        wrong_passwords(tx, player, source).refill()
    tx.events.append(PasswordChanged(player, is_first))


def _end_ways_in(tx: Transaction, player: Player) -> None:
    """No earlier password can have leaked, so the boards in a newcomer's mail still take moves."""
    player.is_owed_welcome = False
    player.reset_digest = player.reset_until = None
    unused = update(SignIn).filter_by(player_id=player.id, state=SignInState.MAILED)
    tx.session.execute(unused.values(state=SignInState.SPENT))


def revoke_tokens(player: Player) -> None:
    """Void the player's tokens, play links and reset codes."""
    player.key_generation += 1
    player.reset_digest = player.reset_until = None


def send_reset_code(tx: Transaction, player: Player) -> None:
    if player.is_computer:
        raise Refusal("The computer has no password.")
    if not Budget(tx, "resets_per_hour", player.userid).spend():
        raise Refusal(f"A code went to {player.userid} within the last hour. Use it, or wait.")
    if player.reset_digest and player.reset_until and tx.now < player.reset_until:
        # Anyone can ask again, and that must not spoil the code that is already on its way.
        left = player.reset_until - tx.now
        record_if_new(tx, *_earlier_code(player, player.reset_digest), remember=left)
    code = _new_code()
    player.reset_digest = tx.signer.digest("reset", code)
    player.reset_until = tx.now + DAY
    tx.events.append(ResetAsked(player, code))


def lasting_reset_code(tx: Transaction, player: Player, lasts: timedelta) -> str:
    """A code that was not asked for, and so may lie unread for more than a day."""
    code = _new_code()
    record_if_new(tx, *_earlier_code(player, tx.signer.digest("reset", code)), remember=lasts)
    return code


def _new_code() -> str:
    return base64.b32encode(secrets.token_bytes(10)).decode().lower()  # 80 bits


def _earlier_code(player: Player, digest: str) -> tuple[object, ...]:
    has_password = player.password_hash is not None
    return "reset code", player.first_userid, player.key_generation, has_password, digest


def reset_password(tx: Transaction, player: Player, code: str, password: str) -> None:
    digest = tx.signer.digest("reset", code.lower())
    is_fresh = player.reset_until is not None and tx.now < player.reset_until
    is_latest = is_fresh and hmac.compare_digest(player.reset_digest or "", digest)
    if not (is_latest or has_seen(tx, *_earlier_code(player, digest))):
        raise Refusal(
            "That code is wrong, used, or more than a day old. Ask for a new one.",
            send=f"reset {player.userid}",
        )
    note_token_used(player)
    set_password(tx, player, password)


def set_preferences(tx: Transaction, player: Player, choices: Mapping[str, str]) -> None:
    earlier_hour = player.timezone, player.digest_hour
    for name, text in choices.items():
        setattr(player, name, _read_preference(name, text))
    if player.mail != "daily":
        player.digest_due = player.digest_since = None
    elif player.digest_due is None or (player.timezone, player.digest_hour) != earlier_hour:
        player.digest_due = local_time.next_digest(player, tx.now)
        player.digest_since = player.digest_since or tx.now


def _read_preference(name: str, text: str) -> str | int:
    if name == "timezone":
        return local_time.read_zone(text)
    if name == "digest_hour":
        return local_time.read_hour(text)
    if text not in _CHOICES.get(name, ()):
        offered = ", ".join(f"{key}={'|'.join(values)}" for key, values in _CHOICES.items())
        cause = f"{name} cannot have that value" if name in _CHOICES else "No such setting"
        raise Refusal(
            f"{cause}. The settings are: {offered}, timezone=Region/City, digest_hour=0..23."
        )
    return text
