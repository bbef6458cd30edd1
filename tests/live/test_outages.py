"""Kills, a full disk and a stopped database."""

import pytest

from tests.benchmarks.crashes import crash_under_load
from tests.harness import running_server
from tests.loopback import wait_until
from tests.mails import compose, submit
from tests.postgresql import PASSWORD
from tests.services import small_disk

pytestmark = pytest.mark.slow


def test_no_move_or_reply_is_lost_or_doubled_by_sigkill(each_database, tmp_path):
    assert crash_under_load(tmp_path, kills=1).moves >= 1


@pytest.fixture
def full_disk(tmp_path):
    with small_disk(tmp_path / "data", megabytes=16) as full:
        yield full


def assert_recovers(server, move):
    assert submit(server.port, move)[0] == 250
    assert server.new_mail().to("bob").subject == "Blobs board 1: your move"
    assert server.board()["moves"] == ["a1"]


def start_a_board(server):
    server.sign_up("alice", "bob")
    server.send("blobs challenge alice bob")
    return compose("blobs move 1 alice secret a1")


def test_a_full_disk_gives_451_and_sends_no_mail_twice(full_disk, tmp_path, relay, caplog):
    with running_server(tmp_path / "data", relay) as server:
        move = start_a_board(server)
        relay.answers["carol@example.com"] = "451 Not now"
        server.send("help", by="carol")
        relay.answers.clear()

        with full_disk():
            assert submit(server.port, move)[0] == 451
            server.skip(minutes=1)
            wait_until(lambda: caplog.text.count("delivery worker waits for the database") >= 2)

        assert server.new_mail().only.to == "carol@example.com"
        assert_recovers(server, move)


def test_a_stopped_database_gives_451_until_it_is_back(
    cluster, postgresql, tmp_path, relay, caplog
):
    with running_server(tmp_path / "data", relay, database=postgresql) as server:
        move = start_a_board(server)

        with cluster.stopped():
            assert [submit(server.port, move)[0] for _ in range(4)] == [451] * 4

        assert_recovers(server, move)
    assert "unavailable" in caplog.text
    assert PASSWORD not in caplog.text and "bug" not in caplog.text
