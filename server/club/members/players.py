"""Finding players, making them, and checking their passwords."""

import re
from datetime import timedelta

from sqlalchemy import bindparam, select

from turnpost.server.club.members.events import LockedOut
from turnpost.server.club.transaction import PasswordSource, Transaction
from turnpost.server.club.transaction.budgets import Budget
from turnpost.server.club.transaction.refusal import Refusal
from turnpost.server.club.transaction.seen import has_seen
from turnpost.server.store import AccountState, Address, Player

USERID = re.compile(r"[a-z][a-z0-9_.-]{0,30}[a-z0-9_-]")
USERID_RULE = (
    "A userid is 2 to 32 characters from a-z, 0-9, _ . and -. It starts with a letter, and does"
    " not end in a dot."
)
ANYONE = "anyone"
COMPUTERS = ("computer", "computer-medium", "computer-easy")
_RESERVED = {"all", "next", "active", "inactive", ANYONE}
#: An unconfirmed signup holds its userid for so long. After that, a newcomer can take it.
CONFIRM_WITHIN = timedelta(days=14)
#: Remembered for a userid that a renamed player had.
FORMER = "former userid"
SIGNUP = "signup <userid> <password>"

_BY_USERID = select(Player).where(Player.userid == bindparam("userid"))
_AT_ADDRESS = select(Address).where(Address.email == bindparam("email"), Address.confirmed)


def find_player(tx: Transaction, userid: str) -> Player | None:
    for loaded in tx.session.identity_map.values():  # A board brings its players.
        if isinstance(loaded, Player) and loaded.userid == userid:
            return loaded
    return tx.session.scalars(_BY_USERID, {"userid": userid}).unique().one_or_none()


def known_player(tx: Transaction, userid: str, which: str = "userid") -> Player:
    """Anyone who is or was a player. `which` names the word, since we must not repeat it."""
    player = find_player(tx, userid)
    if player is None and userid in COMPUTERS:
        # It is stored with its first board, since a query must write nothing.
        return Player(userid=userid, state=AccountState.COMPUTER, joined_at=tx.now, addresses=[])
    if player is None and userid.startswith(COMPUTERS[0]):
        raise Refusal(f"The computer's userids are {', '.join(COMPUTERS)}.")
    if player is None and (tx.authenticated or userid in _RESERVED):
        raise Refusal(f"The {which} is not a player here. Check its spelling.")
    if player is None:
        raise Refusal(
            f"The {which} is not a player here. Check its spelling; or, to be one, sign up.",
            send=SIGNUP,
        )
    return player


def player_who_can_play(tx: Transaction, userid: str, which: str = "userid") -> Player:
    """A player who can play now."""
    return require_can_play(known_player(tx, userid, which))


def require_can_play(player: Player) -> Player:
    obstacle = {
        AccountState.PENDING: "has not confirmed an address yet: our request needs a reply",
        AccountState.BLOCKED: "is blocked by the admin",
        AccountState.GONE: "has signed off",
    }.get(player.state)
    if obstacle:
        raise Refusal(f"The player {player.userid} {obstacle}.")
    return player


def confirmed_addresses_at(tx: Transaction, email: str) -> list[Address]:
    """This address as each of its players has it: those who have proved it first, then by age."""
    addresses = tx.session.scalars(_AT_ADDRESS, {"email": email})
    return sorted(addresses, key=lambda address: (not address.proved, address.id))


def player_at_sender(tx: Transaction) -> Player | None:
    """The first active player at the address that the transaction comes from."""
    players = (address.player for address in confirmed_addresses_at(tx, tx.sender.own_email))
    return next((player for player in players if player.is_active), None)


def timezone_of_sender(tx: Transaction) -> str:
    """The zone in which to answer: that of the player at the sender's address, or on the web."""
    player = player_at_sender(tx) if tx.sender.email else tx.authenticated
    return player.timezone if player else "UTC"


def require_free(tx: Transaction, userid: str) -> Player | None:
    """Refuses a userid that no newcomer can have. Returns the lapsed signup that holds it."""
    if not USERID.fullmatch(userid):
        raise Refusal(USERID_RULE, send=SIGNUP)
    if (
        userid in _RESERVED
        or userid.startswith(COMPUTERS[0])
        or re.fullmatch(r"erased-\d+", userid)
    ):
        raise Refusal("That userid is reserved, since commands would misread it.", send=SIGNUP)
    earlier = find_player(tx, userid)
    is_held = earlier and (
        earlier.state is not AccountState.PENDING or tx.now < earlier.joined_at + CONFIRM_WITHIN
    )
    if is_held or has_seen(tx, FORMER, userid):
        raise Refusal(f"The userid {userid} is taken. Choose another.", send=SIGNUP)
    return earlier


def take_userid(tx: Transaction, userid: str) -> None:
    """Take it from the lapsed signup that holds it, if any. Refuses one that is not free."""
    if lapsed := require_free(tx, userid):
        tx.session.delete(lapsed)
        tx.session.flush()


def new_player(tx: Transaction, userid: str, password: str) -> Player:
    """A player with no address yet."""
    take_userid(tx, userid)
    player = Player(
        userid=userid,
        state=AccountState.PENDING,
        joined_at=tx.now,
        password_hash=tx.hashes.new(userid, password),
        addresses=[],
    )
    tx.session.add(player)
    tx.session.flush()
    return player


def wrong_passwords(tx: Transaction, player: Player, source: PasswordSource) -> Budget:
    return Budget(tx, "wrong_passwords_per_hour", (player.userid, source.value))


def password_source(tx: Transaction, player: Player) -> PasswordSource:
    if player is tx.recognised:
        return PasswordSource.RECOGNISED
    if tx.sender.is_from_own_address(player):
        return PasswordSource.OWN_ADDRESS
    return PasswordSource.ELSEWHERE


def count_wrong_password(tx: Transaction, player: Player, source: PasswordSource) -> None:
    tries = wrong_passwords(tx, player, source)
    tx.wrong_passwords.append((player.userid, source))
    if tries.spend() and tries.left == 0:
        tx.events.append(LockedOut(player, source, tries.limit))


def has_tries_left(tx: Transaction, player: Player) -> bool:
    return wrong_passwords(tx, player, password_source(tx, player)).left > 0


def try_password(tx: Transaction, player: Player, password: str) -> bool:
    """Ask `has_tries_left` first. A wrong one is counted, so do not roll that back."""
    assert player.password_hash is not None
    is_right = tx.hashes.matches(player.password_hash, password)
    if not is_right:
        count_wrong_password(tx, player, password_source(tx, player))
    return is_right


def authenticate(tx: Transaction, userid: str, password: str) -> Player:
    """The player, if the password is right. See `try_password`."""
    player, reset = player_who_can_play(tx, userid), f"reset {userid}"
    if player.is_computer:
        raise Refusal("The computer makes its own moves. Give your own userid and password.")
    if player.password_hash is None:
        raise Refusal(
            f"The player {userid} has no password yet. Our welcome mail says how to choose one, or"
            " you can do as if you had forgotten it.",
            send=reset,
        )
    if not has_tries_left(tx, player):
        raise Refusal(
            f"There have been too many wrong passwords for {userid}, so none from here is tried for"
            " up to an hour. The replies and links of our mail still work.",
            tip="So does a short mail from your own address that has only commands with your"
            " password. Or set a new password.",
            send=reset,
        )
    if not try_password(tx, player, password):
        raise Refusal(
            f"That is the wrong password for {userid}. Its letter case counts.",
            tip="It comes right after the userid. If you have forgotten it, ask for a code.",
            send=reset,
        )
    tx.authenticated = player
    return player
