"""Inspect and manage players."""

from typing import Any

from turnpost.server.actions.admin import admin_action, done, table
from turnpost.server.actions.declaring import Field
from turnpost.server.actions.results import AdminResult
from turnpost.server.club import admin
from turnpost.server.club.boards import listings
from turnpost.server.club.competition import ratings
from turnpost.server.club.members import accounts, bans
from turnpost.server.club.privacy import renaming
from turnpost.server.club.privacy.personal_data import export_player
from turnpost.server.club.transaction import Transaction
from turnpost.server.identity.addresses import mailbox_of
from turnpost.server.store import Player

#: Any player, even one who has signed off.
ANY_PLAYER = Field("player", "USERID", look_up=lambda call, userid: admin.anyone(call.tx, userid))
MEMBER = Field("player", "USERID", look_up=lambda call, userid: admin.member(call.tx, userid))
PATTERN = Field("pattern", "ADDRESS|@DOMAIN", look_up=lambda call, text: bans.read_pattern(text))
PASSWORD = Field(
    "password",
    "--password TEXT",
    "Asked for if left out, which keeps it out of history.",
    is_secret=True,
)


def _summary(player: Player) -> dict[str, Any]:
    return {
        "userid": player.userid,
        "addresses": [address.email for address in player.confirmed_addresses],
        "paused": [address.email for address in player.addresses if address.is_paused],
        "status": player.state.value,
        "joined": player.joined_at,
    }


def _unproved(player: Player) -> list[str]:
    return [address.email for address in player.confirmed_addresses if not address.proved]


def _changed(player: Player, how: str) -> AdminResult:
    return done(f"The player {player.userid} {how}.", _summary(player))


def _matching(tx: Transaction, pattern: str | None) -> list[Player]:
    people = [player for player in listings.all_players(tx) if not player.is_computer]
    if pattern is None:
        return people
    return [p for p in people if any(pattern in bans.patterns_for(a.email) for a in p.addresses)]


@admin_action(
    "players list",
    Field("address", "--address ADDRESS|@DOMAIN", "Only those who have it."),
    is_query=True,
)
def list_(tx: Transaction, address: str | None) -> AdminResult:
    """Everyone who has signed up."""
    pattern = None if address is None else bans.read_pattern(address)
    rows = [_summary(player) for player in _matching(tx, pattern)]
    if_none = "No one has that address." if pattern else "No one has signed up yet."
    return table(rows, if_none=if_none)


@admin_action("players show", ANY_PLAYER, is_query=True)
def show(tx: Transaction, player: Player) -> AdminResult:
    """One player's addresses, settings, boards and ratings."""
    facts = _summary(player) | {
        "unconfirmed": [address.email for address in player.addresses if not address.confirmed],
        "unproved": _unproved(player),
        "banned": [a.email for a in player.addresses if bans.is_banned(tx, a.email)],
        "settings": {name: getattr(player, name) for name in accounts.PREFERENCES},
        "may_broadcast": player.may_broadcast,
        "vacation_until": player.vacation_until,
        "boards": [board.id for board in listings.unfinished_boards(tx, player)],
        "ratings": {
            f"{row.game} {row.variant}".strip(): round(row.rating)
            for row in ratings.ratings_of(tx, player)
            if row.is_rated
        },
    }
    return AdminResult(facts, [facts])


@admin_action("players add", Field("userid", "USERID"), Field("address", "ADDRESS"), PASSWORD)
def add(tx: Transaction, userid: str, address: str, password: str) -> AdminResult:
    """Make a player, whatever the signup setting. The address gets a welcome."""
    player = admin.add_player(tx, userid.lower(), password, address)
    return done(f"Added {player.userid}.", _summary(player))


@admin_action("players password", MEMBER, PASSWORD)
def password(tx: Transaction, player: Player, password: str) -> AdminResult:
    """Set a player's password. They are told that it changed."""
    accounts.set_password(tx, player, password)
    return _changed(player, "has a new password")


@admin_action("players block", MEMBER)
def block(tx: Transaction, player: Player) -> AdminResult:
    """Stop a player, and all mail from their proved addresses. Their clocks run on."""
    admin.set_blocked(tx, player, blocked=True)
    mailboxes = [mailbox_of(address.email) for address in player.proved_addresses]
    sharing = {other.userid for mailbox in mailboxes for other in _matching(tx, mailbox)}
    others = sorted(sharing - {player.userid})
    sentence = f"The player {player.userid} is blocked."
    if others:
        sentence += (
            f" These share an address: {', '.join(others)}. It is stopped for them too, unless an"
            f" active player who has it joined before {player.userid}."
        )
    for email in (unproved := _unproved(player)):
        sentence += (
            f" They never proved that {email} is theirs, so its mail is still taken."
            f" If you are sure of it, run `turnpost players ban {email}`."
        )
    return done(sentence, _summary(player) | {"same_address": others, "unproved": unproved})


@admin_action("players unblock", MEMBER)
def unblock(tx: Transaction, player: Player) -> AdminResult:
    """Let a blocked player play again."""
    admin.set_blocked(tx, player, blocked=False)
    return _changed(player, "is not blocked")


@admin_action("players ban", PATTERN)
def ban(tx: Transaction, pattern: str) -> AdminResult:
    """Take no command from an address, or from a domain and its subdomains."""
    bans.ban(tx, pattern)
    userids = [player.userid for player in _matching(tx, pattern)]
    sentence = f"{pattern} is banned."
    if userids:
        named = ", ".join(userids)
        sentence += f" Unless you block them too, these can still play from elsewhere: {named}."
    return done(sentence, {"ban": pattern, "players": userids})


@admin_action("players unban", PATTERN)
def unban(tx: Transaction, pattern: str) -> AdminResult:
    """Lift a ban."""
    bans.unban(tx, pattern)
    return done(f"The ban on {pattern} is lifted.", {"ban": pattern})


@admin_action("players bans", is_query=True)
def bans_(tx: Transaction) -> AdminResult:
    """What is banned, and what a player's block covers."""
    rows = [
        {"ban": row.pattern, "block_of": row.player and row.player.userid}
        for row in bans.all_bans(tx)
    ]
    return table(rows, if_none="Nothing is banned.")


@admin_action("players rename", MEMBER, Field("new", "NEW"))
def rename(tx: Transaction, player: Player, new: str) -> AdminResult:
    """Give a player another userid. They are told, and their tokens and links go on working."""
    old = player.userid
    renaming.rename(tx, player, new.strip().lower())
    return _changed(player, f"was {old} until now")


@admin_action("players address", MEMBER, Field("addresses", "ADDRESS..."))
def address(tx: Transaction, player: Player, addresses: list[str]) -> AdminResult:
    """Replace a player's addresses. The new ones get the boards that wait, and old links end."""
    admin.set_addresses(tx, player, addresses)
    return _changed(player, "has those addresses now")


@admin_action("players unpause", MEMBER)
def unpause(tx: Transaction, player: Player) -> AdminResult:
    """Mail a player whose address has bounced again, starting with the boards that wait."""
    admin.unpause(tx, player)
    return _changed(player, "gets mail again")


@admin_action("players export", ANY_PLAYER, is_query=True)
def export(tx: Transaction, player: Player) -> AdminResult:
    """Print all that is held on a player, which is JSON with or without --json."""
    return AdminResult(export_player(tx, player))


@admin_action(
    "players erase",
    ANY_PLAYER,
    question="Erase {player.userid} for good, and resign their boards?".format,
)
def erase(tx: Transaction, player: Player) -> AdminResult:
    """Sign a player off, and take their userid off every board, page and table."""
    renaming.erase(tx, player)
    sentence = f"The player is erased, and stands on their opponents' boards as {player.userid}."
    return done(sentence, {"userid": player.userid})


@admin_action(
    "players allow-broadcast", MEMBER, Field("revoke", "--revoke", "Take the right away.")
)
def allow_broadcast(tx: Transaction, player: Player, revoke: bool) -> AdminResult:
    """Let a player write to the whole club."""
    player.may_broadcast = not revoke
    return _changed(player, "may not broadcast" if revoke else "may broadcast")
