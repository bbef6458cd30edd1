"""Leaving the club, which touches each of its rooms."""

from sqlalchemy import delete, or_, select, update

from turnpost.server.club.boards import leaving, listings, log
from turnpost.server.club.boards.events import SignedOff
from turnpost.server.club.boards.seats import own_seat
from turnpost.server.club.competition import ladder_play, removals, withdrawals
from turnpost.server.club.members import accounts, bans, deliverability
from turnpost.server.club.privacy import scrubbing
from turnpost.server.club.transaction import Transaction
from turnpost.server.identity.addresses import mailbox_of
from turnpost.server.outgoing import purging
from turnpost.server.store import (
    AccountState,
    Broadcast,
    Fault,
    HeldMail,
    Invitation,
    Job,
    Mute,
    Player,
    Question,
    SignIn,
    Watcher,
)

#: The two ways to leave. They go into stored marks, so they never change.
SIGNED_OFF, ERASED = "signed off", "erased"
#: A row is deleted when the player in one of these columns signs off.
_OWNERS = (
    Broadcast.author_id,
    HeldMail.player_id,
    Invitation.host_id,
    Mute.muted_id,
    Mute.player_id,
    SignIn.player_id,
    Watcher.player_id,
)


def sign_off(tx: Transaction, player: Player) -> None:
    """Resign everything and erase what is personal. The opponents keep their history."""
    player.state = AccountState.GONE
    add_mark(tx, player, SIGNED_OFF)
    player.password_hash = player.vacation_since = player.vacation_until = None
    player.digest_due = player.digest_since = None
    player.timezone = "UTC"
    player.may_broadcast = False
    accounts.revoke_tokens(player)
    boards = listings.unfinished_boards(tx, player)
    for board in boards:
        log.record(tx, SignedOff(board, player))
    withdrawals.leave_all(tx, player)
    ladder_play.leave_all(tx, player)
    removals.erase_all_of(tx, player)
    for board in boards:
        if not (board.ended_at or (seat := own_seat(board, player)).is_out):
            leaving.resign(tx, seat)
    # The addresses go only now, since they decide whether those boards are rated.
    _erase_addresses(tx, player)
    log.erase_chat_of(tx, player)
    for owner in _OWNERS:
        tx.session.execute(delete(owner.class_).where(owner == player.id))
    scrubbing.schedule(tx)


def mark_of(tx: Transaction, player: Player, way: str) -> str:
    """Their id alone would not do, since a restore gives ids out again."""
    return tx.signer.digest(way, player.id, player.first_userid, player.joined_at.timestamp())


def add_mark(tx: Transaction, player: Player, way: str) -> None:
    player.departure_marks = (*player.departure_marks, mark_of(tx, player, way))


def _erase_addresses(tx: Transaction, player: Player) -> None:
    emails = purging.purge(tx.session, player)
    bans.keep_as_digests(tx, player)
    # An address that was never proved may be someone else's, whose wish must stand.
    for address in player.proved_addresses:
        deliverability.erase_unsubscribe(tx, address.email)
    for column in (Question.email, Fault.sender):
        tx.session.execute(delete(column.class_).where(column.in_(emails)))
    mailboxes = set(map(mailbox_of, emails))
    for invitation in tx.session.scalars(select(Invitation)).all():
        if mailbox_of(invitation.email) in mailboxes:
            tx.session.delete(invitation)
    # A move that the computer owes must still be made.
    theirs = or_(Job.email.in_(emails), Job.player_id == player.id)
    tx.session.execute(update(Job).where(theirs).values(email=""))
    player.addresses.clear()
