"""Opening the containers that clients put a mail's text in: opaque S/MIME and winmail.dat."""

from dataclasses import dataclass

from turnpost.server.intake.reading import mime
from turnpost.server.intake.reading.body import shown_text
from turnpost.server.intake.reading.mime import Part
from turnpost.server.intake.reading.settings import ReadingSettings
from turnpost.server.intake.reading.smime import signed_content
from turnpost.server.intake.reading.unreadable import ENCRYPTED, ONLY_FILES, TOO_DEEP, Unreadable
from turnpost.server.intake.reading.winmail import read_winmail

_MOST_SIGNATURES = 3
_SMIME = {"application/pkcs7-mime", "application/x-pkcs7-mime"}
_TNEF = {"application/ms-tnef", "application/vnd.ms-tnef"}
_ENCRYPTED = {"multipart/encrypted", "application/x-microsoft-rpmsg-message"}
# Clients attach parts of these types by themselves.
_AUTOMATIC_ATTACHMENTS = ("-signature", "/pgp-keys", "vcard", "/directory")


@dataclass(frozen=True, repr=False)
class Unwrapped:
    #: The parts of the mail and of its signed layers, but not those of an attached mail.
    parts: tuple[Part, ...]
    #: The text as a client would show it, with its quotes.
    text: str = ""
    #: The text of a winmail.dat, which counts if `text` holds nothing new.
    winmail_text: str = ""
    #: What to tell the sender if neither holds anything new.
    unreadable: str | None = None
    has_winmail_report: bool = False


def unwrap(mail: Part, settings: ReadingSettings) -> Unwrapped:
    parts: tuple[Part, ...] = ()
    for _ in range(_MOST_SIGNATURES + 1):
        layer = tuple(mail.own_parts())
        parts += layer
        if any(map(_is_encrypted, layer)):
            return Unwrapped(parts, unreadable=ENCRYPTED)
        signed = next((part for part in layer if _is_smime(part, part is mail)), None)
        if signed is None:
            return _read_innermost(layer, parts, settings)
        try:
            mail = mime.parse(signed_content(signed.data), settings)
        except Unreadable as reason:
            return Unwrapped(parts, unreadable=str(reason))
    return Unwrapped(parts, unreadable=TOO_DEEP)


def _read_innermost(
    layer: tuple[Part, ...], parts: tuple[Part, ...], settings: ReadingSettings
) -> Unwrapped:
    text = shown_text(layer[0], settings)
    container = next(filter(_is_winmail, layer), None)
    if container is None:
        return Unwrapped(parts, text, unreadable=_why_no_text(layer, text))
    try:
        winmail = read_winmail(container.data)
    except Unreadable as reason:
        return Unwrapped(parts, text, unreadable=str(reason))
    # As a part of its own, its text is read by the same rules and limits as any other.
    subtype = "html" if winmail.is_html else "plain"
    inner = mime.parse(
        f"Content-Type: text/{subtype}; charset=utf-8\n\n{winmail.text}".encode(), settings
    )
    unreadable = ONLY_FILES if winmail.has_files else None
    return Unwrapped(parts, text, shown_text(inner, settings), unreadable, winmail.is_report)


def _is_encrypted(part: Part) -> bool:
    """Any text beside such a part is the host's advice on how to open it."""
    return (
        part.type in _ENCRYPTED
        or part.keyword("content-class") == "rpmsg.message"
        or part.file_name.endswith(".rpmsg")
    )


def _is_smime(part: Part, is_mail: bool) -> bool:
    """Under any name but smime.p7m (RFC 8551, 3.10) it is a document that the sender attached."""
    if part.type in _SMIME:
        return is_mail or part.file_name in {"", "smime.p7m"}
    return part.type == "application/octet-stream" and part.file_name == "smime.p7m"


def _is_winmail(part: Part) -> bool:
    return part.type in _TNEF or part.file_name == "winmail.dat"


def _why_no_text(layer: tuple[Part, ...], text: str) -> str | None:
    files = [part for part in layer if _is_file(part)]
    # Exchange turns multipart/encrypted into attachments.
    if any(one.type.endswith("/pgp-encrypted") or one.file_name.endswith(".gpg") for one in files):
        return ENCRYPTED
    # A picture inside a quote or a signature is not what the sender has to say.
    if text.strip():
        files = [part for part in files if part.is_attachment() or "content-id" not in part]
    return ONLY_FILES if files else None


def _is_file(part: Part) -> bool:
    if part.type.startswith("multipart/") or part.type.endswith(_AUTOMATIC_ATTACHMENTS):
        return False
    return not part.type.startswith("text/") or part.is_attachment() or bool(part.file_name)
