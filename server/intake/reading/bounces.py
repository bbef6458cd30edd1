"""Which of our mails a machine's mail reports as failed for good, and why."""

import re
from collections.abc import Iterator, Sequence

from turnpost.server.identity.tokens import SPARE_ID
from turnpost.server.intake.reading.addresses import is_our_id
from turnpost.server.intake.reading.charsets import clean, decode
from turnpost.server.intake.reading.machines import is_auto_reply, is_from_mail_system
from turnpost.server.intake.reading.mime import Part
from turnpost.server.intake.reading.settings import ReadingSettings

_MOST_IDS = 50
_EXPLANATION_BYTES = 4000
_STATUS_TYPES = {"message/delivery-status", "message/global-delivery-status"}
_ACTION = re.compile(r"^action: *+(\w+)", re.IGNORECASE | re.MULTILINE)
_NAMED_ID = re.compile(rb"message-id:\s{0,80}+(<[!-;=?-~]{1,250}+>)", re.IGNORECASE)
_SPARE_ID = re.compile(rb"<%b[!-;=?-~]{1,250}+>" % re.escape(SPARE_ID).encode())
_DIAGNOSIS = re.compile(r"^(status|diagnostic-code): *+(.*+(?>(?:\n[ \t].*+)*))", re.I | re.M)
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


def bounced_ids(
    mail: Part, subject: str, senders: Sequence[str], settings: ReadingSettings
) -> tuple[str, ...]:
    """The Message-IDs of ours that the mail names, if it reports a failure for good."""
    limit = settings.text_bytes
    if not _reports_failure(mail, subject, senders, limit):
        return ()
    own = mail.message_ids("message-id")[:1]
    named = (one for one in _named_ids(mail, limit) if is_our_id(one, settings))
    return tuple(dict.fromkeys(one for one in named if one not in own))[:_MOST_IDS]


def _reports_failure(mail: Part, subject: str, senders: Sequence[str], limit: int) -> bool:
    actions = {action.lower() for action in _ACTION.findall(_status_report(mail, limit))}
    if actions:
        return bool(actions & {"failed", "expired"})  # RFC 3464, 2.3.3
    report = mail.parameter("report-type")
    if report not in {"", "delivery-status"} or is_auto_reply(mail, subject):
        return False
    if not report and not is_from_mail_system(mail, subject, senders):
        return False
    prose = _explanation(mail).lower()  # Many hosts send prose and no report.
    if _NOT_FAILED_SUBJECT.search(subject.lower()) or _NOT_FAILED.search(prose):
        return False
    return "x-failed-recipients" in mail or bool(_FAILED.search(f"{subject.lower()} {prose}"))


def bounce_reason(mail: Part) -> str:
    """The report's status and diagnosis (RFC 3464, 2.3), or the prose if it has no diagnosis."""
    report = _status_report(mail, _EXPLANATION_BYTES)
    fields = {name.lower(): value for name, value in _DIAGNOSIS.findall(report)}
    words = fields.get("diagnostic-code") or _explanation(mail)
    return " ".join(clean(f"{fields.get('status', '')} {words}").split())


def _status_report(mail: Part, limit: int) -> str:
    """The report as text. The parser takes some of its blocks for headers, and some for a body."""
    reports = (part for part in mail.own_parts() if part.type in _STATUS_TYPES)
    lines = []
    for block in (block for report in reports for block in report.children):
        lines += [f"{name}: {value}" for name, value in block.items()]
        lines.append(decode(block.data))
    return "\n".join(lines)[:limit]


def _explanation(mail: Part) -> str:
    """The host's own words. Those of our mail, which it returns below them, must not count."""
    first = next((part for part in mail.own_parts() if not part.children), mail)
    prose = decode(first.data[:_EXPLANATION_BYTES], first.get_content_charset())
    return " ".join(_RETURNED_MAIL.split(prose, maxsplit=1)[0].split())


def _named_ids(mail: Part, limit: int) -> Iterator[str]:
    for part in mail.walk():
        yield from part.message_ids("message-id")
        yield from part.message_ids("x-original-message-id")
        yield from (one for one in part.message_ids("references") if one.startswith(f"<{SPARE_ID}"))
        content = part.data[:limit]
        yield from map(bytes.decode, _NAMED_ID.findall(content) + _SPARE_ID.findall(content))
    yield from mail.message_ids("in-reply-to")
    yield from reversed(mail.message_ids("references"))
