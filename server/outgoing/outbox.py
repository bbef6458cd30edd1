"""Puts addressed notices into the stored outbox, and lets the admin see what is in it."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from email.utils import format_datetime
from itertools import groupby
from typing import Any
from urllib.parse import quote

from sqlalchemy import insert, select
from sqlalchemy.orm import Session

from turnpost.server.config.settings import Settings
from turnpost.server.identity.tokens import SPARE_ID, Purpose, Signer, Token
from turnpost.server.outgoing import postponing, warnings
from turnpost.server.outgoing.notices import Notice
from turnpost.server.store import Outgoing, Progress, Rank


@dataclass(frozen=True)
class Mail:
    """A notice for one address."""

    notice: Notice
    email: str
    #: The stored address that a bounce counts against, or 0 if it is not stored.
    address_id: int = 0
    html: bool = True
    #: Mail that was not asked for carries this token, with which its reader can stop it.
    unsubscribe: Token | None = None
    #: It answers the sender, and so counts against the sender's budgets.
    is_reply: bool = False
    #: This reader's own token, which replaces that of a notice that many share.
    token: Token | None = None


@dataclass(frozen=True)
class Origin:
    """What a transaction's mails have in common."""

    receipt: str
    now: datetime
    #: The Message-ID of the mail that we are answering.
    message_id: str | None


def queue(
    session: Session, settings: Settings, signer: Signer, mails: Sequence[Mail], origin: Origin
) -> None:
    rows = []
    # Watchers and a broadcast's readers share a notice, which is then laid out once.
    for (notice, html), alike in groupby(mails, lambda mail: (mail.notice, mail.html)):
        content = _content(settings, notice, html)
        rows += [content | _envelope(settings, signer, mail, origin) for mail in alike]
    if rows:
        session.connection().execute(insert(Outgoing), rows)
    prompt = [mail for mail in mails if not mail.notice.is_postponed]
    news = {(mail.notice.thread, mail.email) for mail in prompt if mail.notice.thread}
    postponing.release_before(session, news, origin.now)


def mailto(settings: Settings, token: Token, subject: str) -> str:
    """A link that starts a mail with `token` in it."""
    address = _reply_address(settings, token)
    if address == settings.address:
        subject = f"{subject} [{token}]"
    return f"mailto:{address}?subject={quote(subject)}"


def _reply_address(settings: Settings, token: Token) -> str:
    local_part = f"{settings.local_part}+{token}"
    fits = len(local_part) <= 64  # RFC 5321 section 4.5.3.1.1
    if settings.plus_addresses and fits:
        return f"{local_part}@{settings.domain}"
    return settings.address


def _content(settings: Settings, notice: Notice, html: bool) -> dict[str, Any]:
    picture = notice.picture if html and settings.delivery.pictures else None
    branding = settings.branding
    markup = notice.html(branding, settings.address, with_picture=bool(picture)) if html else None
    return {
        "subject": notice.subject,
        "text": notice.text(branding),
        "html": markup,
        "picture": picture and vars(picture),
        "attachment": notice.attachment,
        "warning_for": notice.warning_for,
        "reset_digest": notice.reset_digest,
        "need": notice.priority,  # That is the name of its column.
        "shows_board": notice.thread if notice.shows_picture else None,
        "rank": Rank.BULK if notice.is_bulk else Rank.PROMPT,
    }


def _envelope(settings: Settings, signer: Signer, mail: Mail, origin: Origin) -> dict[str, Any]:
    is_postponed = mail.notice.is_postponed
    return {
        "receipt": origin.receipt,
        "recipient": mail.email,
        "headers": _headers(settings, signer, mail, origin),
        "queued_at": origin.now,
        "progress": Progress.POSTPONED if is_postponed else Progress.WAITING,
        "next_try_at": origin.now + postponing.WAIT if is_postponed else origin.now,
    }


def _headers(settings: Settings, signer: Signer, mail: Mail, origin: Origin) -> dict[str, str]:
    # The signed Message-ID is how we know later that a bounce is of a mail that we really sent.
    # Its numbers make it unique, and are the key to the mail's copy, so no one may guess them.
    numbers = (mail.address_id, secrets.randbits(31), secrets.randbits(31))
    sent = signer.sign(Purpose.SENT, *numbers, tied_to=mail.email)
    token = mail.token or mail.notice.token
    unique = f"{token}.{sent}" if token else sent
    headers = {
        "Date": format_datetime(origin.now),
        "Message-ID": f"<{unique}@{settings.domain}>",
        "Auto-Submitted": "auto-replied" if mail.is_reply else "auto-generated",  # RFC 3834
        # These are all kinds but NDR, since we need the bounces (MS-OXCMAIL, 2.1.3.2.20).
        "X-Auto-Response-Suppress": "DR, RN, NRN, OOF, AutoReply",
        # Without this, Outlook offers a thumbs-up, which players would take for an answer.
        "X-MS-Reactions": "disallow",
    }
    parents = [f"<board-{mail.notice.thread}@{settings.domain}>"] if mail.notice.thread else []
    if mail.is_reply and origin.message_id:
        parents.append(origin.message_id)
    if parents:
        headers["In-Reply-To"] = parents[-1]
    # Some relays replace the Message-ID. They leave References, which replies and bounces repeat.
    headers["References"] = " ".join([*parents, f"<{SPARE_ID}{unique}@{settings.domain}>"])
    if token:
        headers["Reply-To"] = _reply_address(settings, token)
    if mail.unsubscribe:
        headers |= _unsubscribe_headers(settings, mail.unsubscribe)
    return headers


def _unsubscribe_headers(settings: Settings, token: Token) -> dict[str, str]:
    links, url = f"<{mailto(settings, token, 'unsubscribe')}>", settings.web_url
    if url is None:
        return {"List-Unsubscribe": links}
    headers = {"List-Unsubscribe": f"{links}, <{url}/unsubscribe/{token}>"}
    if url.lower().startswith("https:"):  # RFC 8058, 3.1
        headers["List-Unsubscribe-Post"] = "List-Unsubscribe=One-Click"
    return headers


def unsent(session: Session) -> Sequence[Outgoing]:
    """What waits and what has failed, oldest first."""
    return session.scalars(select(Outgoing).order_by(Outgoing.id)).all()


def retry(mail: Outgoing, now: datetime) -> None:
    mail.progress = Progress.WAITING
    mail.tries = 0
    mail.queued_at = mail.next_try_at = now


def drop(session: Session, mail: Outgoing) -> None:
    if mail.progress is Progress.WAITING:
        warnings.note_unsent(session, mail, by_their_mailbox=False)
    session.delete(mail)
