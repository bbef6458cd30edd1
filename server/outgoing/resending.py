"""Keeps a copy of each sent mail for a few days, so that it can go again if it bounces.

A copy is encrypted under the token in its Message-ID, which we do not keep. So only the bounce can
open it, and neither the database nor a backup shows a sent mail's words, links or codes.
"""

import base64
import hashlib
import json
import zlib
from collections.abc import Collection
from datetime import datetime, timedelta
from email.utils import parsedate_to_datetime

from cryptography.fernet import Fernet
from sqlalchemy import bindparam, delete, select
from sqlalchemy.orm import Session

from turnpost.server.identity.tokens import Token, find_tokens
from turnpost.server.outgoing import outbox, quota
from turnpost.server.store import Address, Board, Erasure, Outgoing, Progress, SentCopy

#: A relay commonly tries for five days before it sends a bounce (RFC 5321, 4.5.4.1).
_KEPT_FOR = timedelta(days=6)
#: A mail goes again after each of these. A host's block for its quota lasts up to a day.
_WAITS = (timedelta(hours=1), timedelta(hours=6), timedelta(hours=18))
_FIELDS = (
    "receipt",
    "recipient",
    "subject",
    "headers",
    "text",
    "html",
    "picture",
    "attachment",
    "shows_board",
    "reset_digest",
    "rank",
    "priority",
    "bounces",
)
_IS_OF_A_SIGNOFF = Outgoing.receipt.in_(select(Erasure.receipt))  # A goodbye gets one try.
_SENT = select(Outgoing).where(Outgoing.id.in_(bindparam("sent")), ~_IS_OF_A_SIGNOFF)
_BOUNCED = select(Outgoing).filter_by(progress=Progress.BOUNCED)


def keep_copies(session: Session, sent: Collection[int], now: datetime) -> None:
    """Of the mails with these ids. A warning needs none, since the clocks write a new one."""
    for mail in session.scalars(_SENT, {"sent": [*sent]}).all():
        if mail.warning_for or quota.is_dropped(mail.priority) or mail.bounces >= len(_WAITS):
            continue
        token = find_tokens(mail.headers["Message-ID"])[-1]
        fields = {name: getattr(mail, name) for name in _FIELDS}
        content = _cipher(token).encrypt(zlib.compress(json.dumps(fields).encode())).decode()
        session.merge(
            SentCopy(
                key=_key(token), content=content, board=mail.shows_board, forget_at=now + _KEPT_FOR
            )
        )


def take_back(session: Session, token: Token, now: datetime) -> None:
    """Put the mail that had this token into the outbox again, if its copy is still kept."""
    if copy := session.get(SentCopy, _key(token)):
        fields = json.loads(zlib.decompress(_cipher(token).decrypt(copy.content)))
        mail = Outgoing(**fields, progress=Progress.BOUNCED, queued_at=now, next_try_at=now)
        mail.bounces += 1
        mail.error = "It bounced, and will be sent again"
        session.add(mail)
        session.delete(copy)
        session.flush()  # One bounce may name the mail twice.


def release_due(session: Session, now: datetime) -> None:
    """Let each bounced mail go whose wait is over, unless it has become pointless meanwhile."""
    for mail in session.scalars(_BOUNCED).all():
        if now < mail.queued_at + _WAITS[mail.bounces - 1]:
            continue
        if _is_outdated(session, mail) or _is_to_former_address(session, mail):
            session.delete(mail)
        else:
            outbox.retry(mail, now)


def forget_copies(session: Session, boards: Collection[int]) -> None:
    """For a player who leaves these boards. Any copy but another board's may hold their words."""
    session.execute(delete(SentCopy).where(SentCopy.board.is_(None) | SentCopy.board.in_(boards)))


def _is_outdated(session: Session, mail: Outgoing) -> bool:
    board = session.get(Board, mail.shows_board) if mail.shows_board else None
    if board is None:
        return False
    changed_at = (board.ended_at or board.moved_at).replace(microsecond=0)  # As in a Date.
    return changed_at > parsedate_to_datetime(mail.headers["Date"])


def _is_to_former_address(session: Session, mail: Outgoing) -> bool:
    address_id = find_tokens(mail.headers["Message-ID"])[-1].numbers[0]  # A stranger's is 0.
    return address_id != 0 and session.get(Address, address_id) is None


def _key(token: Token) -> str:
    return hashlib.sha256(f"key {token}".encode()).hexdigest()


def _cipher(token: Token) -> Fernet:
    return Fernet(base64.urlsafe_b64encode(hashlib.sha256(f"cipher {token}".encode()).digest()))
