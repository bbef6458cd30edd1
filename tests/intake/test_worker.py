"""Mail that is read in a child process: its deadline, its limits and its death."""

import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.intake.mails import mail
from tests.intake.wrapped import ENDLESS_WINMAIL
from tests.loopback import wait_until
from tests.mails import ADDRESS, compose
from turnpost.server.intake.arrival import Arrival, SmtpReply
from turnpost.server.intake.reading import worker
from turnpost.server.intake.reception import receive
from turnpost.server.isolation.processes import ProcessPool

pytestmark = pytest.mark.slow

MOVE = compose("blobs move 1 alice secret a1")


def hand_in(server, raw):
    return receive(server.club, Arrival(raw, "alice@example.com", (ADDRESS,)))


def test_a_mail_past_the_deadline_is_refused(server, monkeypatch):
    monkeypatch.setattr(worker, "DEADLINE_SECONDS", 0.2)

    refusal = "5.3.4 Mail takes too long to read: the limit is 0.2 seconds"
    assert hand_in(server, ENDLESS_WINMAIL) == SmtpReply(552, refusal)


def test_a_slow_mail_holds_up_no_other_and_is_put_off_if_its_process_is_killed(
    server, blobs, monkeypatch
):
    monkeypatch.setattr(worker, "DEADLINE_SECONDS", 60)

    with ThreadPoolExecutor() as threads:
        slow = threads.submit(hand_in, server, ENDLESS_WINMAIL)
        assert hand_in(server, MOVE).code == 250
        assert not slow.done()
        assert wait_until(lambda: worker.pool.stop() or slow.done())

    assert slow.result().code == 451


def test_a_failing_process_never_refuses_a_move_for_good(server, blobs, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(worker, "pool", ProcessPool(1, initializer=sys.exit))
        assert [hand_in(server, MOVE).code for _ in range(3)] == [451] * 3

    assert hand_in(server, MOVE).code == 250
    assert server.board()["moves"] == ["a1"]


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux counts all memory as data")
def test_a_mail_that_exhausts_the_memory_is_put_off(server, monkeypatch):
    large = mail("a line\n" * 1_000_000)
    with monkeypatch.context() as patch:
        patch.setattr(worker, "_BASE_MEMORY", 0)
        patch.setattr(worker, "_MEMORY_PER_BYTE", 1)
        assert hand_in(server, large).code == 451

    assert server.send("help")


def test_the_settings_reach_the_process(start_server):
    server = start_server(limits={"mail_bytes": 1000, "header_bytes": 100})

    assert hand_in(server, mail("a" * 1000)).text == "5.3.4 Mail too large: the limit is 1000 bytes"
    assert hand_in(server, mail("", f"X: {'a' * 100}")).text.endswith("the limit is 100 bytes")
