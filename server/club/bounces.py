"""What follows when a mail of ours comes back.

Anyone who has had a mail from us can write its bounce, so a bounce never holds other mail.
"""

import logging
from collections.abc import Iterable
from datetime import timedelta

from turnpost.server.club.boards import deadlines, seat_tokens
from turnpost.server.club.members.deliverability import address_sent_to
from turnpost.server.club.members.players import confirmed_addresses_at
from turnpost.server.club.transaction import Transaction
from turnpost.server.club.transaction.seen import has_seen, record_if_new
from turnpost.server.identity.tokens import Purpose, Token, find_tokens, without_tokens
from turnpost.server.outgoing import blame, troubles
from turnpost.server.outgoing.blame import Blame
from turnpost.server.outgoing.carriers import Undelivered
from turnpost.server.store import Address

log = logging.getLogger(__name__)

_CHECK_THE_DOMAIN = "Check SPF, DKIM and DMARC, and that the host has not blocked the account."
_REMEMBER = timedelta(days=365)
#: A turn's mail goes again after each of these. A host's block for its quota lasts up to a day.
_RETELL_AFTER = (timedelta(hours=1), timedelta(hours=6), timedelta(hours=18))


def note_bounce(tx: Transaction, message_ids: Iterable[str], reason: str) -> None:
    """A bounce counts once, and only if it names a mail that we really sent to a player."""
    whose = blame.for_bounce(reason)
    for tokens in filter(None, map(find_tokens, message_ids)):
        address = address_sent_to(tx, tokens[-1])
        if not (address and record_if_new(tx, "bounce", tokens[-1], remember=_REMEMBER)):
            continue
        if whose is Blame.RECIPIENT:
            for same in confirmed_addresses_at(tx, address.email):
                same.count_bounce(tx.now)
        elif whose.is_the_clubs:
            advice = _CHECK_THE_DOMAIN if whose is Blame.ACCOUNT else None
            failure = Undelivered(whose, without_tokens(blame.without_addresses(reason)), advice)
            log.error("A mail bounced through the club's own fault: %s %s", failure, failure.advice)
            troubles.note(tx.session, troubles.Source.BOUNCE, failure, tx.now)
            _tell_again(tx, address, tokens[0])


def _tell_again(tx: Transaction, address: Address, token: Token) -> None:
    """If it was about a turn, and has reached none of the player's addresses."""
    seat = seat_tokens.seat_for(tx, token) if token.purpose is Purpose.REPLY else None
    if not (seat and seat.player is address.player and deadlines.is_on_the_clock(seat)):
        return
    turn = (seat.token_salt, seat.board.id, len(seat.board.moves))
    record_if_new(tx, "unreached", turn, address.email, remember=_REMEMBER)
    others = (a.email for a in seat.player.confirmed_addresses if not a.is_paused)
    if all(has_seen(tx, "unreached", turn, email) for email in others):
        deadlines.withdraw_warning(tx, seat)
        if seat.board.retell_at is None:
            waits = (w for w in _RETELL_AFTER if record_if_new(tx, turn, w, remember=_REMEMBER))
            if wait := next(waits, None):
                deadlines.schedule_resend(seat.board, tx.now + wait)
