"""Your account."""

import re

from turnpost.games import read_number
from turnpost.server.club.boards import deadlines
from turnpost.server.club.members import accounts, players
from turnpost.server.club.signoff import sign_off
from turnpost.server.club.telling.post import Answer, answer
from turnpost.server.club.transaction import Transaction
from turnpost.server.commands import slots
from turnpost.server.commands.grammar import Slot, UsageError, Words, command
from turnpost.server.commands.slots import EMAILS, NEW_PASSWORD, PLAYER, SOMEONE
from turnpost.server.outgoing.notices import render
from turnpost.server.store import Player


def _read_choice(words: Words) -> tuple[str, str]:
    name, equals, value = words.take("setting").removesuffix(",").partition("=")
    if not equals:
        raise UsageError("A setting is written name=value with no spaces, as in format=text.")
    return name, value


def _read_days(words: Words) -> int:
    if not re.fullmatch("[0-9]+", days := words.take("number of days")):
        raise UsageError("The number of days must be a whole number.")
    if words.peek() in ("day", "days"):
        words.take("unit")
    return read_number(days)


@command(
    "signup",
    Slot("userid", "<userid>", slots.read_userid),
    slots.password("password", "<password>", "password"),
    EMAILS,
    subject_aliases=("add",),
)
def signup(tx: Transaction, userid: str, password: str, emails: list[str]) -> Answer | None:
    """Become a player, at the address that you write from.

    A userid is 2 to 32 characters from a-z, 0-9, _ . and -, and starts with a letter. A password
    is one word of 4 to 128 characters. Mail is not secret, so use one that you use nowhere else.

    You may have five addresses. Each other one gets a request, and is used once a reply from it
    confirms it.
    """
    player = accounts.sign_up(tx, userid, password, emails)
    if not tx.sender.is_from_own_address(player):
        return None  # The request to confirm the sender's address is the answer.
    return Answer(render("welcome", player=player), player)


@command("change password", PLAYER, NEW_PASSWORD)
def change_password(tx: Transaction, player: Player, password: str) -> Answer:
    """Set a new password. Replies to earlier mail, and earlier play links, stop working."""
    accounts.set_password(tx, player, password)
    return answer("password_changed", player=player)


@command("change address", PLAYER, EMAILS)
def change_address(tx: Transaction, player: Player, emails: list[str]) -> Answer:
    """Replace your addresses with these, or with the one that you write from.

    An address that you do not write from gets a request. The old addresses stay until a new one
    is confirmed, and are then told.
    """
    accounts.change_addresses(tx, player, emails or [tx.sender.email])
    return answer("account", player=player, subject="addresses")


@command("reset", SOMEONE)
def ask_reset(tx: Transaction, player: Player) -> Answer | None:
    """Forgotten your password? This mails a code to your addresses, good once within a day."""
    accounts.send_reset_code(tx, players.require_able(player))
    return None if tx.sender.is_from_own_address(player) else answer("reset_sent", player=player)


@command("reset", SOMEONE, slots.password("code", "<code>", "code"), NEW_PASSWORD)
def reset(tx: Transaction, player: Player, code: str, password: str) -> Answer:
    """Set a new password with that code."""
    accounts.reset_password(tx, players.require_able(player), code, password)
    return answer("password_changed", player=player)


@command(
    "set",
    PLAYER,
    Slot("choices", "<name>=<value>...", slots.many(_read_choice, "settings", least=1)),
)
def set_(tx: Transaction, player: Player, choices: list[tuple[str, str]]) -> Answer:
    """Choose what mail you get.

    format=html or text. mail=each, daily (one digest a day) or off. copies=on or off, for the mail
    after your own move. broadcasts=on or off. Warnings of a forfeit always come.
    """
    accounts.set_preferences(tx, player, dict(choices))
    return Answer(render("account", player=player, subject="settings"), player)


@command("vacation", PLAYER, Slot("days", "<days>", _read_days))
def vacation(tx: Transaction, player: Player, days: int) -> Answer:
    """Stop your clocks for so many days, up to 45 a year. 0 ends a vacation.

    A day that has begun is used.
    """
    deadlines.take_vacation(tx, player, days)
    return answer("vacation", player=player, days=days, allowed=deadlines.VACATION_DAYS)


@command("signoff", PLAYER, subject_aliases=("delete",))
def signoff(tx: Transaction, player: Player) -> Answer:
    """Leave for good: resign your boards, and erase your addresses, password and messages."""
    sign_off(tx, player)
    return answer("goodbye", player=player)
