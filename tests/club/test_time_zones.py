"""Each player reads times in their own zone, and no one else learns it."""

from datetime import UTC, datetime, timedelta
from itertools import pairwise
from zoneinfo import ZoneInfo

import pytest

from tests.harness import FIGURE
from tests.web.pages import play_link
from turnpost.server.club.members import local_time
from turnpost.server.club.members.players import known_player
from turnpost.server.club.privacy.personal_data import export_player
from turnpost.server.club.transaction.refusal import Refusal
from turnpost.server.outgoing.phrases import moment
from turnpost.server.store import Player

HOUR = timedelta(hours=1)

pytestmark = pytest.mark.usefixtures("mail_without_pictures")


@pytest.mark.parametrize("typed", ["America/New_York", "AMERICA/NEW_YORK", " america/new york "])
def test_a_zone_is_read_in_any_letter_case(typed):
    assert local_time.read_zone(typed) == "America/New_York"


@pytest.mark.parametrize(
    ("typed", "advice"),
    [
        ("Europe/Berln", "Did you mean Europe/Berlin?"),
        ("tokyo", "Did you mean Asia/Tokyo?"),
        *((bad, "name. A zone is") for bad in ("UTC+2", "CEST", "localtime", "../x", "")),
    ],
)
def test_a_wrong_zone_is_refused_with_near_names(typed, advice):
    with pytest.raises(Refusal) as refusal:
        local_time.read_zone(typed)

    assert advice in str(refusal.value)


def test_a_zone_with_no_abbreviation_is_named_by_its_offset():
    noon = datetime(2030, 3, 1, 12, tzinfo=UTC)

    assert moment(noon, "Asia/Kathmandu") == "1 Mar 2030, 17:45 UTC+05:45"


@pytest.mark.slow
def test_each_reads_times_in_their_own_zone_only(server):
    server.sign_up("carol")
    server.send("set alice secret timezone=EUROPE/berlin")
    server.act("set carol secret timezone=Pacific/Auckland", by="carol")
    start = server.act("blobs challenge -forfeittime=40 alice bob")
    assert "Deadline: 15 Mar 2030, 13:00 CET" in start.to("alice").text
    assert "Deadline: 15 Mar 2030, 12:00 UTC" in start.to("bob").text
    for mail in (server.act(f"blobs {c}", by="carol") for c in ("watch 1 carol secret", "show 1")):
        assert "Deadline: 16 Mar 2030, 01:00 NZDT" in mail.only.text

    assert "until 3 Mar 2030, 13:00 CET" in server.act("vacation alice secret 2").only.text
    moved = server.play("a1 b1")
    assert "Deadline: 12 Apr 2030, 14:00 CEST" in moved.to("alice").text
    assert "until 3 Mar 2030, 12:00 UTC" in moved.to("bob").text
    assert "until 4 Mar 2030, 01:00 NZDT" in moved.to("carol").text

    site = server.site()
    assert "14:00 CEST" in site.get(play_link(moved.to("alice"))).words(".facts")
    assert "12:00 UTC" in site.get("/boards/1").words(".facts")
    assert "00:00 NZST" in site.signed_in("carol").get("/boards/1").words(".facts")
    assert "13:00 CET" in site.signed_in("alice").get("/me").words()

    server.play(FIGURE.removeprefix("a1 b1"))
    assert "2030-03-02" in server.act("blobs history", by="carol").only.text
    assert "2030-03-01" in server.act("blobs history", by="bob").only.text
    assert "2 Mar 2030" in site.signed_in("carol").get("/players/bob").words()


@pytest.mark.parametrize("zone", ["Europe/Berlin", "America/Santiago", "Australia/Lord_Howe"])
@pytest.mark.parametrize("hour", [0, 2, 23])
def test_the_digests_hour_comes_once_on_each_day_of_a_year(zone, hour):
    player, dues = Player(timezone=zone, digest_hour=hour), [datetime(2030, 1, 1, tzinfo=UTC)]
    for _ in range(365):
        dues.append(local_time.next_digest(player, dues[-1]))
    local = [due.astimezone(ZoneInfo(zone)) for due in dues[1:]]

    assert {b.toordinal() - a.toordinal() for a, b in pairwise(local)} == {1}
    assert sum(due.hour != hour for due in local) <= 1


@pytest.mark.slow
def test_a_digest_keeps_its_hour_and_loses_no_news_across_daylight_saving(server):
    server.skip(days=28)  # It is 13:00 in Berlin, two days before the clocks go forward.
    server.act("set alice secret mail=daily timezone=Europe/Berlin digest_hour=02:00")
    server.act("blobs challenge alice bob")

    def digest_after(hours):
        assert server.wait(hours=hours - 1, step=HOUR) == []
        return server.wait(hours=1, step=HOUR).only.words

    for hours in (13, 24, 23):
        assert "One board waits for you" in digest_after(hours)
    server.send("blobs chat 1 bob secret", "Good night", by="bob")
    server.wait(hours=23)
    server.act("set alice secret timezone=America/New_York")
    assert "bob: Good night" in digest_after(7)


def test_the_zone_is_exported_and_erased(server):
    def exported():
        with server.club.reading() as tx:
            return export_player(tx, tx.session.get(Player, number))["settings"]["timezone"]

    number = server.club.run(lambda tx: known_player(tx, "alice").id)
    server.act("set alice secret timezone=Asia/Tokyo")
    assert exported() == "Asia/Tokyo"

    server.act("signoff alice secret")

    assert exported() == "UTC"
