"""Stores the members of a list that has been checked.

The club's moves wait for this, so it runs a few statements for all rows together, hashes no
password, and leaves the mail to `background.welcomes`.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict

from sqlalchemy import insert, select, update

from turnpost.server.club.competition.glicko import Strength
from turnpost.server.club.members import players
from turnpost.server.club.moving_in.checking import IMPORTED, Entry
from turnpost.server.club.transaction import Transaction
from turnpost.server.club.transaction.refusal import Refusal
from turnpost.server.club.transaction.seen import record_for_ever
from turnpost.server.store import AccountState, Address, Player, Rating

#: A rating from elsewhere is on another scale, so it is only as sure as one from a few boards here.
DEVIATION = 150


def admit(tx: Transaction, entries: Sequence[Entry], *, resend: bool) -> None:
    entries = [entry for entry in entries if not entry.is_outdated]
    if new := {entry.userid: entry.address for entry in entries if not entry.is_member}:
        _add_players(tx, new)
    record_for_ever(tx, {(IMPORTED, entry.userid, entry.address) for entry in entries})
    _add_ratings(tx, [entry for entry in entries if entry.game])
    if resend:
        listed = Player.userid.in_({entry.userid for entry in entries})
        waiting = update(Player).where(listed, Player.password_hash.is_(None))
        tx.session.connection().execute(waiting.values(is_owed_welcome=True))


def _add_players(tx: Transaction, emails: Mapping[str, str]) -> None:
    """The admin vouches for the addresses, as with `players add`."""
    # A lapsed signup may hold one of the userids, or a new one may have taken it since the check.
    for userid in _ids_of(tx, emails):
        players.take_userid(tx, userid)
    run = tx.session.connection().execute
    alike = {"state": AccountState.ACTIVE, "joined_at": tx.now, "is_owed_welcome": True}
    run(insert(Player), [alike | {"userid": userid} for userid in emails])
    addresses = [
        {"player_id": number, "email": emails[userid], "confirmed": True, "proved": True}
        for userid, number in _ids_of(tx, emails).items()
    ]
    run(insert(Address), addresses)


def _add_ratings(tx: Transaction, entries: Sequence[Entry]) -> None:
    """A game without a rating gets a newcomer's figures, which say only that they play it."""
    ids = _ids_of(tx, {entry.userid for entry in entries})
    wanted: dict[tuple[int, str, str], Strength] = {}
    for entry in entries:
        if entry.userid not in ids:
            raise Refusal(f"The member {entry.userid} has just left or been renamed. Try again.")
        key = ids[entry.userid], entry.game, entry.variant
        wanted[key] = Strength(entry.rating, DEVIATION) if entry.rating else Strength()
    for row in tx.session.scalars(select(Rating).where(Rating.player_id.in_(ids.values()))).all():
        given = wanted.pop((row.player_id, row.game, row.variant), Strength())
        if given != Strength() and not row.rated_boards:
            row.rating, row.deviation = given.rating, given.deviation
    counts = dict.fromkeys(("rated_boards", "wins", "losses", "draws"), 0)
    rows = [
        {"player_id": number, "game": game, "variant": variant, **asdict(strength), **counts}
        for (number, game, variant), strength in wanted.items()
    ]
    if rows:
        tx.session.connection().execute(insert(Rating), rows)


def _ids_of(tx: Transaction, userids: Collection[str]) -> dict[str, int]:
    found = select(Player.userid, Player.id).where(Player.userid.in_(list(userids)))
    return dict(tx.session.execute(found).all())
