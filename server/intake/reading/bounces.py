"""Which of our mails a machine's mail reports as failed for good, and why."""

import re
from collections.abc import Iterator, Sequence

from turnpost.server.config.settings import Settings
from turnpost.server.identity.tokens import SPARE_ID
from turnpost.server.intake.reading.addresses import is_our_id
from turnpost.server.intake.reading.charsets import clean, decode
from turnpost.server.intake.reading.machines import is_auto_reply, is_from_mail_system
from turnpost.server.intake.reading.mime import Part

_MOST_IDS = 50
_EXPLANATION_BYTES = 4000
_STATUS_TYPES = {"message/delivery-status", "message/global-delivery-status"}
_ACTION = re.compile(rb"^action: *+(\w+)", re.IGNORECASE | re.MULTILINE)
_NAMED_ID = re.compile(rb"message-id:\s{0,80}+(<[!-;=?-~]{1,250}+>)", re.IGNORECASE)
_SPARE_ID = re.compile(rb"<%b[!-;=?-~]{1,250}+>" % re.escape(SPARE_ID).encode())
_DIAGNOSIS = re.compile(rb"^(status|diagnostic-code): *+(.*+(?:\n[ \t].*+)*+)", re.I | re.M)
_RETURNED_MAIL = re.compile(
    r"^[> ]*+(?:received|return-path|message-id|subject|references|[\w-]*-signature"
    r"|[\w-]*authentication-results|arc-seal|delivered-to):",
    re.I | re.M,
)
_NOT_FAILED_SUBJECT = re.compile(
    r"^(?:warning|delayed|delivery delayed|delivered|successful)|\((?:delay|success|relay)\w*\)"
)
_NOT_FAILED = re.compile(
    r"warning (?:message )?only|only a (?:temporary|warning)|has been delayed|is delayed"
    r"|not yet been delivered|will (?:be )?retr|will (?:keep|continue) (?:trying|to try)"
    r"|attempts will continue|do not need to resend|successfully (?:delivered|relayed)"
)
_FAILED = re.compile(
    r"fail|error|undeliver|not (?:be )?(?:deliver|reach|found|sent)|n't (?:be |able to )?deliver"
    r"|unable|エラー|unknown|rejected|returned|\b5\d\d\b|\b5\.\d\.\d"
)


def bounced(
    mail: Part, subject: str, senders: Sequence[str], settings: Settings
) -> tuple[str, ...]:
    limit = settings.limits.text_bytes
    if not _reports_failure(mail, subject, senders, limit):
        return ()
    own = mail.headers.message_ids("message-id")[:1]
    named = (one for one in _named_ids(mail, limit) if is_our_id(one, settings))
    return tuple(dict.fromkeys(one for one in named if one not in own))[:_MOST_IDS]


def _reports_failure(mail: Part, subject: str, senders: Sequence[str], limit: int) -> bool:
    parts = list(mail.own_parts())
    actions = {
        action.lower()
        for part in parts
        if part.type in _STATUS_TYPES
        for action in _ACTION.findall(part.content(limit)[0])
    }
    if actions:
        return bool(actions & {b"failed", b"expired"})  # RFC 3464, 2.3.3
    report = mail.parameters.get("report-type", "").lower()
    if report not in {"", "delivery-status"} or is_auto_reply(mail, subject):
        return False
    if not report and not is_from_mail_system(mail, subject, senders):
        return False
    prose = _explanation(mail).lower()  # Many hosts send prose and no report.
    if _NOT_FAILED_SUBJECT.search(subject.lower()) or _NOT_FAILED.search(prose):
        return False
    return mail.headers.has("x-failed-recipients") or bool(
        _FAILED.search(f"{subject.lower()} {prose}")
    )


def reason_of(mail: Part) -> str:
    """The report's status and diagnosis (RFC 3464, 2.3), and with no diagnosis the prose."""
    fields = {
        name.lower(): decode(value)
        for part in mail.own_parts()
        if part.type in _STATUS_TYPES
        for name, value in _DIAGNOSIS.findall(part.content(_EXPLANATION_BYTES)[0])
    }
    words = fields.get(b"diagnostic-code") or _explanation(mail)
    return " ".join(clean(f"{fields.get(b'status', '')} {words}").split())


def _explanation(mail: Part) -> str:
    """Our own words, returned below it, must not count."""
    first = next((part for part in mail.own_parts() if not part.children), mail)
    prose = decode(first.content(_EXPLANATION_BYTES)[0], first.parameters.get("charset", ""))
    return " ".join(_RETURNED_MAIL.split(prose, maxsplit=1)[0].split())


def _named_ids(mail: Part, limit: int) -> Iterator[str]:
    for part in mail.walk():
        yield from part.headers.message_ids("(?:x-original-)?message-id")
        yield from (
            i for i in part.headers.message_ids("references") if _SPARE_ID.match(i.encode())
        )
        if not part.children:
            content = part.content(limit)[0]
            yield from map(bytes.decode, _NAMED_ID.findall(content) + _SPARE_ID.findall(content))
    yield from mail.headers.message_ids("in-reply-to")
    yield from reversed(mail.headers.message_ids("references"))
