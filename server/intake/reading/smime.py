"""The mail inside an opaque S/MIME signature (RFC 8551, 3.5.2). The signature is not checked."""

from turnpost.server.intake.reading.unreadable import DAMAGED, ENCRYPTED, Unreadable

_ENCRYPTED_TYPES = {"enveloped_data", "encrypted_data", "authenticated_enveloped_data"}


def signed_content(data: bytes) -> bytes:
    """The eContent of a SignedData (RFC 5652, 5.2). Raises Unreadable."""
    from asn1crypto.cms import ContentInfo  # It is slow to import, and few mails need it.

    try:
        info = ContentInfo.load(data)
        if info["content_type"].native in _ENCRYPTED_TYPES:
            raise Unreadable(ENCRYPTED)
        return bytes(info["content"]["encap_content_info"]["content"].native)
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        raise Unreadable(DAMAGED) from None
