"""What we compose, the standard library reads back as it was meant."""

import email.policy

from hypothesis import example, given, settings
from hypothesis import strategies as st

from turnpost.server.config.settings import Settings
from turnpost.server.outgoing.mime import compose
from turnpost.server.store import Outgoing

SETTINGS = Settings()


@settings(derandomize=True, database=None, deadline=None, max_examples=150)
@given(st.text(), st.text(min_size=1), st.binary())
@example("Grüße\nBcc: mallory@example.net", "x" * 2000, b"")
@example("word " * 400, "a\n--=_turnpost_alternative--\nb\r.\n", b"png")
def test_any_words_come_back_whole(subject, text, png):
    words = {"subject": subject, "text": text, "html": text, "attachment": ["a-1.json", text]}
    raw = compose(Outgoing(recipient="bob@example.com", headers={}, **words), SETTINGS, png)

    mail = email.message_from_bytes(raw, policy=email.policy.default)
    leaves = [part.get_payload(decode=True) for part in mail.walk() if not part.is_multipart()]
    sent = [text.encode()] * 2 + [png] * bool(png) + [text.encode()]
    assert [leaf.replace(b"\r\n", b"\n") for leaf in leaves] == [
        leaf.replace(b"\r\n", b"\n") for leaf in sent
    ]
    assert mail.keys() == ["From", "To", "Subject", "MIME-Version", "Content-Type"]
    assert mail["Subject"].split() == subject.split()
    assert not any(part.defects for part in mail.walk())
    assert max(map(len, raw.split(b"\r\n"))) <= 998
