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

    A userid is your name in the club. It has 2 to 32 characters from a-z, 0-9, _ . and -, and
    starts with a letter. A password is one word of 4 to 128 characters. Mail is not secret, so
    choose a password that you use nowhere else.

    You may have up to five addresses. We write to each further address that you name, and start to
    use it once you have replied from there.
    """
    player = accounts.sign_up(tx, userid, password, emails)
    if not tx.sender.is_from_own_address(player):
        return Result()  # The request to confirm the sender's address is the answer.
    return Result("welcome", {"player": player}, reader=player)


@action("change password", PLAYER_WITH_PASSWORD, NEW_PASSWORD)
def change_password(tx: Transaction, player: Player, password: str) -> Result:
    """Set a new password. You can then no longer move by our earlier mails or their links."""
    facts = {"player": player, "is_first": player.password_hash is None}
    accounts.set_password(tx, player, password)
    return Result("password_changed", facts)


@action("change address", PLAYER_WITH_PASSWORD, EMAILS)
def change_address(tx: Transaction, player: Player, emails: list[str]) -> Result:
    """Replace your addresses with those that you name, or else with the one that you write from.

    We write to each new address, and you confirm it by replying. Your old addresses stay in use
    until you have confirmed a new one, and we then tell them of the change.
    """
    accounts.change_addresses(tx, player, emails or [tx.sender.email])
    return Result("account", {"player": player, "subject": "addresses"})


@action("reset", NAMED_PLAYER)
def ask_reset(tx: Transaction, player: Player) -> Result:
    """Get a code by mail if you have forgotten your password. It works once, within a day."""
    accounts.send_reset_code(tx, players.require_can_play(player))
    if tx.sender.is_from_own_address(player):
        return Result()  # The code is the answer.
    return Result("reset_sent", {"player": player})


@action("reset", NAMED_PLAYER, CODE, NEW_PASSWORD)
def reset(tx: Transaction, player: Player, code: str, password: str) -> Result:
    """Set a new password, with the code that we mailed to you."""
    facts = {"player": player, "is_first": player.password_hash is None}
    accounts.reset_password(tx, players.require_can_play(player), code, password)
    return Result("password_changed", facts, reader=player)


@action("set", PLAYER, CHOICES)
def set_(tx: Transaction, player: Player, choices: list[tuple[str, str]]) -> Result:
    """Choose what mail you get, your time zone, and the language of your replies.

    mail=each sends a mail for each turn, mail=daily sends one digest a day, and mail=off sends
    neither. You are always warned before your time runs out.

    copies=off stops the mail that follows your own move, and broadcasts=off stops mail to the whole
    club. Set either to on to get that mail again. format=text sends plain text only, and
    format=html adds a picture of the board.

    timezone=Europe/Berlin shows all times in that zone, in place of UTC. digest_hour=18 sends your
    digest at 18:00 in your zone. The hour may be 0 to 23, and is 7 at first.

    language=fr says that you reply in French, with the French letters for pieces. The choices are
    en, de, fr, es, it, nl and pt, or default for the club's own choice. Our mail and the commands
    stay in English.
    """
    accounts.set_preferences(tx, player, dict(choices))
    return Result("account", {"player": player, "subject": "settings", "now": tx.now})


@action("vacation", PLAYER, DAYS)
def vacation(tx: Transaction, player: Player, days: int) -> Result:
    """Stop your clocks for this many days, up to 45 a year. Give 0 days to end a vacation.

    The vacation starts now. A day is 24 hours, and a day that has begun counts as used.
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
