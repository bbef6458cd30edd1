"""Whatever comes in gives a reply, a refusal or silence: never an exception or a changed board."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.mails import ADDRESS, compose
from turnpost.server.actions.player import ACTIONS
from turnpost.server.intake.arrival import Arrival
from turnpost.server.intake.reception import receive

seeded = settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=250,
    suppress_health_check=list(HealthCheck),
)
# A challenge makes a new board, so it is left out; with no right password, the rest change none.
names = [c.name.replace("GAME", "blobs") for c in ACTIONS if c.name != "GAME challenge"]
words = st.one_of(
    st.sampled_from(
        ["1", "#1", "1#0", "alice", "bob", "a1", "all", "-swap", "if", "then", "9" * 30]
    ),
    st.sampled_from(["cup", "computer", "a@example.net", "format=text", "\x00", "²", "٣", "."]),
    st.text(max_size=8),
)
lines = st.one_of(
    st.text(),
    st.builds(
        lambda name, rest: " ".join([name, *rest]),
        st.sampled_from(names),
        st.lists(words, max_size=5),
    ),
)


@pytest.mark.slow
def test_any_bytes_as_a_mail(server, blobs):
    before = server.boards()

    @seeded
    @given(st.sampled_from([b"", compose("help")[:-2], b"From: a@example.net\r\n"]), st.binary())
    def check(start, rest):
        server.skip(minutes=5)
        assert receive(server.club, Arrival(start + rest, "a@example.net", (ADDRESS,))).code == 250

    check()
    assert server.boards() == before


@pytest.mark.slow
def test_any_text_as_a_command(server, blobs):
    before = server.boards()

    @seeded
    @given(st.lists(lines, min_size=1, max_size=3))
    def check(text):
        server.skip(minutes=5)
        raw = compose("", "\n".join(text))
        assert receive(server.club, Arrival(raw, "alice@example.com", (ADDRESS,))).code == 250

    check()
    assert server.boards() == before


@pytest.mark.slow
def test_any_words_after_a_right_password(server, blobs):
    starts = [
        f"{command.usage_for('blobs').partition('<password>')[0]} secret"
        for command in ACTIONS
        if "<password>" in command.usage and command.name not in ("signoff", "change password")
    ]

    @seeded
    @given(st.sampled_from(starts), st.lists(words, max_size=4), st.text())
    def check(start, rest, text):
        server.skip(minutes=5)
        line = start.replace("<board>", "1").replace("<userid>", "alice").replace("<name>", "cup")
        raw = compose("", f"{line} {' '.join(rest)}\n{text}")
        assert receive(server.club, Arrival(raw, "alice@example.com", (ADDRESS,))).code == 250

    check()
