"""A player's account."""

from turnpost.server.actions.declaring import Field, action
from turnpost.server.actions.fields import (
    NAMED_PLAYER,
    PLAYER,
    PLAYER_WITH_PASSWORD,
    many,
    read_count,
    read_email,
    read_userid,
)
from turnpost.server.actions.reading import UsageError, WordReader
from turnpost.server.actions.results import Result
from turnpost.server.club.boards import deadlines
from turnpost.server.club.boards.vacations import VACATION_DAYS
from turnpost.server.club.members import accounts, players
from turnpost.server.club.privacy.signoff import sign_off
from turnpost.server.club.transaction import Transaction
from turnpost.server.store import Player


def _secret(name: str, usage: str, what: str) -> Field:
    label = f"The {what}"
    return Field(name, usage, label, lambda words: words.take_password(what), is_secret=True)


def _read_choice(words: WordReader) -> tuple[str, str]:
    name, equals, value = words.take("setting").removesuffix(",").partition("=")
    if not equals:
        raise UsageError(
            "A setting is written name=value with no spaces, as in format=text"
            " or timezone=America/New_York."
        )
    return name, value


def _read_days(words: WordReader) -> int:
    days = read_count(words)
    if words.peek() in ("day", "days"):
        words.take("unit")
    return days


USERID = Field("userid", "<userid>", "The userid", read_userid)
PASSWORD = _secret("password", "<password>", "password")
NEW_PASSWORD = _secret("password", "<new-password>", "new password")
CODE = _secret("code", "<code>", "code")
EMAILS = Field("emails", "[<address>...]", "Your addresses", many(read_email, "addresses"))
CHOICES = Field("choices", "<name>=<value>...", "Settings", many(_read_choice, "settings", least=1))
DAYS = Field("days", "<days>", "Days from now", _read_days)


@action("signup", USERID, PASSWORD, EMAILS, subject_aliases=("add",))
def signup(tx: Transaction, userid: str, password: str, emails: list[str]) -> Result:
    """Become a player, at the address that you write from.

    A userid is 2 to 32 characters from a-z, 0-9, _ . and -, and starts with a letter. A password
    is one word of 4 to 128 characters. Mail is not secret, so use one that you use nowhere else.

    You may have five addresses. Each other one gets a request, and is used once a reply from it
    confirms it.
    """
    player = accounts.sign_up(tx, userid, password, emails)
    if not tx.sender.is_from_own_address(player):
        return Result()  # The request to confirm the sender's address is the answer.
    return Result("welcome", {"player": player}, reader=player)


@action("change password", PLAYER_WITH_PASSWORD, NEW_PASSWORD)
def change_password(tx: Transaction, player: Player, password: str) -> Result:
    """Set a new password. Replies to earlier mail, and earlier play links, stop working."""
    accounts.set_password(tx, player, password)
    return Result("password_changed", {"player": player})


@action("change address", PLAYER_WITH_PASSWORD, EMAILS)
def change_address(tx: Transaction, player: Player, emails: list[str]) -> Result:
    """Replace your addresses.

    Each new one gets a request. The old addresses stay until a new one is confirmed, and are then
    told. If you name none, the address that you write from is meant.
    """
    accounts.change_addresses(tx, player, emails or [tx.sender.email])
    return Result("account", {"player": player, "subject": "addresses"})


@action("reset", NAMED_PLAYER)
def ask_reset(tx: Transaction, player: Player) -> Result:
    """Forgotten your password? This mails a code to your addresses, good once within a day."""
    accounts.send_reset_code(tx, players.require_can_play(player))
    if tx.sender.is_from_own_address(player):
        return Result()  # The code is the answer.
    return Result("reset_sent", {"player": player})


@action("reset", NAMED_PLAYER, CODE, NEW_PASSWORD)
def reset(tx: Transaction, player: Player, code: str, password: str) -> Result:
    """Set a new password with that code."""
    accounts.reset_password(tx, players.require_can_play(player), code, password)
    return Result("password_changed", {"player": player}, reader=player)


@action("set", PLAYER, CHOICES)
def set_(tx: Transaction, player: Player, choices: list[tuple[str, str]]) -> Result:
    """Choose what mail you get, your time zone, and how your replies are read.

    format=html or text. mail=each, daily (one digest a day) or off. copies=on or off, for the mail
    after your own move. broadcasts=on or off. Warnings of a forfeit always come.

    timezone=Europe/Berlin gives you all times in that zone; at first it is UTC. digest_hour=7 is
    the hour there, from 0 to 23, at which the digest comes.

    language=en, de, fr, es, it, nl or pt is that of your replies, with its letters for chess.
    language=default leaves it to the club. Our mail and the commands stay English.
    """
    accounts.set_preferences(tx, player, dict(choices))
    return Result("account", {"player": player, "subject": "settings", "now": tx.now})


@action("vacation", PLAYER, DAYS)
def vacation(tx: Transaction, player: Player, days: int) -> Result:
    """Stop your clocks for so many days, up to 45 a year. 0 ends a vacation.

    A day is 24 hours, counted from now, and one that has begun is used.
    """
    deadlines.take_vacation(tx, player, days)
    return Result("vacation", {"player": player, "days": days, "allowed": VACATION_DAYS})


@action(
    "signoff",
    PLAYER_WITH_PASSWORD,
    question="Close the account of {player.userid} for good?".format,
    subject_aliases=("delete",),
)
def signoff(tx: Transaction, player: Player) -> Result:
    """Leave for good: resign your boards, and erase your addresses, password and messages."""
    sign_off(tx, player)
    return Result("goodbye", {"player": player})
