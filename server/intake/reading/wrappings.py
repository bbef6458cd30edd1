"""Opening what a client has put around a mail's text: opaque S/MIME and winmail.dat."""

from dataclasses import dataclass

from turnpost.server.config.settings import Settings
from turnpost.server.intake.reading import mime, smime, tnef
from turnpost.server.intake.reading.body import shown_text
from turnpost.server.intake.reading.headers import Headers
from turnpost.server.intake.reading.mime import Part
from turnpost.server.intake.reading.unreadable import ENCRYPTED, ONLY_FILES, TOO_LARGE, Unreadable

_MOST_SIGNATURES = 3
_SMIME = {"application/pkcs7-mime", "application/x-pkcs7-mime"}
_TNEF = {"application/ms-tnef", "application/vnd.ms-tnef"}
_ENCRYPTED = {"multipart/encrypted", "application/x-microsoft-rpmsg-message"}
# What clients attach by themselves.
_TRIMMINGS = ("-signature", "/pgp-keys", "vcard", "/directory")


@dataclass(frozen=True, repr=False)
class Unwrapped:
    #: The parts of the mail and of its signed layers, but not those of an attached mail.
    parts: tuple[Part, ...]
    #: As a client would show it, with its quotes.
    text: str = ""
    #: The text of a winmail.dat, which counts if `text` holds nothing new.
    spare_text: str = ""
    #: What to tell the sender if neither holds anything new.
    unreadable: str | None = None
    has_winmail_report: bool = False


def unwrap(mail: Part, settings: Settings) -> Unwrapped:
    if mail.type == "text/plain" and not mail.is_attachment:
        return Unwrapped((mail,), shown_text(mail, settings))
    parts: tuple[Part, ...] = ()
    try:
        for _ in range(_MOST_SIGNATURES + 1):
            layer = tuple(mail.own_parts())
            parts += layer
            if any(map(_is_encrypted, layer)):
                raise Unreadable(ENCRYPTED)
            signed = next((part for part in layer if _is_smime(part, part is mail)), None)
            if not signed:
                return _innermost(layer, parts, settings)
            mail = mime.parse(smime.signed_content(_whole(signed)), settings)
        raise Unreadable(TOO_LARGE)
    except Unreadable as reason:
        return Unwrapped(parts, unreadable=str(reason))


def _innermost(layer: tuple[Part, ...], parts: tuple[Part, ...], settings: Settings) -> Unwrapped:
    text = shown_text(layer[0], settings)
    wrapped = next((one for one in layer if _is_winmail(one)), None)
    if not wrapped:
        return Unwrapped(parts, text, unreadable=_why_no_text(layer, text))
    try:
        winmail = tnef.read_winmail(_whole(wrapped), settings.limits.text_bytes)
    except Unreadable as reason:
        return Unwrapped(parts, text, unreadable=str(reason))
    kind = "text/html" if winmail.is_html else "text/plain"
    data = memoryview(winmail.text.encode(errors="replace"))
    spare_text = shown_text(Part(Headers(b""), kind, {"charset": "utf-8"}, data, ()), settings)
    unreadable = ONLY_FILES if winmail.has_files else None
    return Unwrapped(parts, text, spare_text, unreadable, winmail.is_report)


def _whole(part: Part) -> bytes:
    return part.content(len(part.body))[0]


def _is_encrypted(part: Part) -> bool:
    """Any text beside such a part is the host's advice on how to open it."""
    return (
        part.type in _ENCRYPTED
        or part.headers.keyword("content-class") == "rpmsg.message"
        or part.file_name.endswith(".rpmsg")
    )


def _is_smime(part: Part, is_mail: bool) -> bool:
    """RFC 8551, 3.10. Under another name it is a signed document that the sender attached."""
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
        files = [part for part in files if part.is_attachment or not part.headers.has("content-id")]
    return ONLY_FILES if files else None


def _is_file(part: Part) -> bool:
    if part.type.startswith("multipart/") or part.type.endswith(_TRIMMINGS):
        return False
    return not part.type.startswith("text/") or part.is_attachment or bool(part.file_name)
