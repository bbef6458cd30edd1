"""The message inside Outlook's winmail.dat (MS-OXTNEF)."""

import logging
from dataclasses import dataclass

from striprtf.striprtf import rtf_to_text
from tnefparse import TNEF
from tnefparse.properties import MAPI_MESSAGE_CLASS

from turnpost.server.intake.reading.charsets import decode
from turnpost.server.intake.reading.unreadable import DAMAGED, Unreadable

# tnefparse can log millions of warnings for one damaged file, and some of them quote it.
logging.getLogger("tnefparse").disabled = True

_REPORT_CLASSES = ("report.", "ipm.microsoft mail.read receipt")


@dataclass(frozen=True, repr=False)
class Winmail:
    text: str
    is_html: bool
    #: It is a read receipt or a delivery report.
    is_report: bool
    has_files: bool


def read_winmail(data: bytes) -> Winmail:
    """Raises Unreadable."""
    try:
        tnef = TNEF(data)
        # tnefparse reads a file that was cut short without complaint, and half a move is another.
        if not tnef.objects[-1].good_checksum:
            raise Unreadable(DAMAGED)
        text, is_html = _body(tnef)
        return Winmail(text, is_html, _is_report(tnef), bool(tnef.attachments))
    except Exception:  # On a damaged file the libraries raise errors of many kinds.
        raise Unreadable(DAMAGED) from None


def _body(tnef: TNEF) -> tuple[str, bool]:
    """The text, and whether it is HTML."""
    if (plain := _as_text(tnef.body, tnef)).strip():
        return plain, False
    if tnef.htmlbody:
        return _as_text(tnef.htmlbody, tnef), True
    rtf = _as_text(tnef.rtfbody, tnef)
    text = rtf_to_text(rtf, errors="replace")  # type: ignore[no-untyped-call]
    # RTF writes an emoji as two surrogates, which this joins.
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace"), False


def _is_report(tnef: TNEF) -> bool:
    classes = [one.data for one in tnef.msgprops if one.name == TNEF.ATTMESSAGECLASS]
    classes += [one.data for one in tnef.mapiprops if one.name == MAPI_MESSAGE_CLASS]
    return any(_as_text(name, tnef).lower().startswith(_REPORT_CLASSES) for name in classes)


def _as_text(value: str | bytes | None, tnef: TNEF) -> str:
    text = decode(value, tnef.codepage) if isinstance(value, bytes) else value or ""
    return text.rstrip("\0")
