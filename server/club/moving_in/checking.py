"""Works out what each row of a list of members would do. It only reads, so it holds up no one."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from turnpost import games
from turnpost.games import UnknownGame, fold
from turnpost.server.club.members import accounts, bans, deliverability, players
from turnpost.server.club.moving_in.spreadsheet import Row, bare
from turnpost.server.club.transaction import Transaction
from turnpost.server.club.transaction.refusal import Refusal
from turnpost.server.club.transaction.seen import has_seen
from turnpost.server.identity.addresses import read_address
from turnpost.server.referee import Position
from turnpost.server.store import AccountState, Rating

#: Remembered for a userid and an address, so that an old list brings back no one who has left.
IMPORTED = "imported member"
#: No rating is as low as 1.5, so in this range 1,500 and 1.500 have only one meaning.
LOWEST, HIGHEST = 100, 4000


@dataclass
class Entry:
    """A row as it was understood. A faulty cell is left empty."""

    line: int
    userid: str = ""
    address: str = ""
    game: str = ""
    rating: float | None = None
    #: The variant that the game's default options give.
    variant: str = ""
    is_member: bool = False
    #: The member was imported before, and no longer has this userid and address.
    is_outdated: bool = False
    #: The rating that they have here, and whether boards have made it.
    present_rating: float | None = None
    has_played: bool = False
    faults: list[str] = field(default_factory=list)


def check(tx: Transaction, rows: Sequence[Row]) -> list[Entry]:
    entries = [_read(row) for row in rows]
    named = [entry for entry in entries if entry.userid and entry.address]
    _check_against_each_other(named)
    listed = {(entry.userid, entry.address) for entry in named}
    variants = {
        name: Position(games.find(name), (), ()).variant
        for name in {entry.game for entry in named if entry.game}
    }
    for entry in named:
        entry.variant = variants.get(entry.game, "")
        try:
            _check_against_club(tx, entry, listed)
        except Refusal as refusal:
            entry.faults.append(str(refusal))
    return entries


def _read(row: Row) -> Entry:
    entry = Entry(row.line)
    for name, read in _READERS.items():
        text = getattr(row, name)
        try:
            if text:
                setattr(entry, name, read(text))
            elif name in ("userid", "address"):
                entry.faults.append(f"The {name} is missing.")
        except (Refusal, UnknownGame) as error:
            entry.faults.append(f"The {name} {text[:60]!r} will not do. {error}")
    if row.rating and not row.game:
        entry.faults.append("A rating needs a game: give it on the row, or with --game.")
    return entry


def _read_userid(text: str) -> str:
    if players.USERID.fullmatch(userid := fold(text)):
        return userid
    raise Refusal(players.USERID_RULE)


def _read_address(text: str) -> str:
    if text.count("<") < 2 and (email := read_address(text)):
        return email
    raise Refusal("Give one mail address, such as bob@example.org.")


def _read_game(text: str) -> str:
    """People write a game's title as often as its name."""
    titled = (game for game in games.installed() if bare(game.title) == bare(text))
    return (next(titled, None) or games.find(text)).name


def _read_rating(text: str) -> float:
    # The mark between the thousands is dropped. It cannot be the decimal mark as well.
    plain = re.sub(r"^([0-9])([.,'\u2019\s])([0-9]{3})(?![0-9]|\2)", r"\1\3", text)
    if re.fullmatch(r"[0-9]{3,4}([.,][0-9]+)?", plain):
        rating = float(plain.replace(",", "."))
        if LOWEST <= rating <= HIGHEST:
            return rating
    raise Refusal(f"Give a number from {LOWEST} to {HIGHEST}, or leave the cell empty.")


_READERS = {
    "userid": _read_userid,
    "address": _read_address,
    "game": _read_game,
    "rating": _read_rating,
}


def _check_against_each_other(entries: Sequence[Entry]) -> None:
    firsts: dict[object, Entry] = {}
    for entry in entries:
        if (first := firsts.setdefault(entry.userid, entry)).address != entry.address:
            entry.faults.append(f"Line {first.line} gives {entry.userid} another address.")
        elif (first := firsts.setdefault((entry.userid, entry.game), entry)) is not entry:
            # They may be two of a family, of whom one would be lost.
            entry.faults.append(
                f"Line {first.line} has the same userid and game. Each person needs a userid of"
                " their own, and only one row for a game."
            )


def _check_against_club(tx: Transaction, entry: Entry, listed: set[tuple[str, str]]) -> None:
    userid, email = entry.userid, entry.address
    player = players.find_player(tx, userid)
    if player and player.has_address(email):
        entry.is_member = True
        row = tx.session.get(Rating, (player.id, entry.game, entry.variant))
        if row and row.is_rated:
            entry.present_rating, entry.has_played = row.rating, row.rated_boards > 0
    elif has_seen(tx, IMPORTED, userid, email):
        entry.is_outdated = True
    elif player and player.state is AccountState.ACTIVE:
        raise Refusal(
            f"The userid {userid} is taken, by a member at another address. Choose another; or,"
            " if this is the same person, change their address with `turnpost players address`."
        )
    else:
        players.require_free(tx, userid)
        _require_open_address(tx, email)
        # A family may share an address, but one person should not get a second account unasked.
        owners = [address.player.userid for address in players.confirmed_addresses_at(tx, email)]
        if owners and not any((owner, email) in listed for owner in owners):
            raise Refusal(
                f"That is the address of the member {owners[0]}. If this is the same person, give"
                f" that userid. If they share the address, add a row for {owners[0]} too."
            )


def _require_open_address(tx: Transaction, email: str) -> None:
    accounts.require_usable(tx, [email])
    if bans.is_banned(tx, email):
        raise Refusal("That address is banned. Take the row out, or lift the ban.")
    if deliverability.wants_no_mail(tx, email):
        raise Refusal("That address has asked for no mail from this club. Take the row out.")
