"""Two servers, each with its own data_dir, on one PostgreSQL."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from tests.harness import Clock, running_server
from tests.mails import compose, submit
from turnpost import games
from turnpost.server.club.background import clocks
from turnpost.server.commands.answering import answer
from turnpost.server.commands.incoming_mail import Author, IncomingMail
from turnpost.server.outgoing import outbox


@pytest.fixture
def servers(tmp_path, relay, postgresql):
    shared = {"database": postgresql, "clock": Clock(), "delivery": {"pictures": False}}
    with running_server(tmp_path / "one", relay, **shared) as one:
        shutil.copytree(tmp_path / "one", tmp_path / "other")
        with running_server(tmp_path / "other", relay, **shared) as other:
            one.sign_up("alice", "bob")
            yield one, other


def at_once(act, *arguments):
    with ThreadPoolExecutor() as pool:
        return list(pool.map(act, *arguments))


def test_of_racing_moves_one_is_played_and_each_mail_is_sent_once(servers, relay):
    one, other = servers
    one.send("blobs challenge alice bob -max_grid=8")

    for count in range(3):
        board = one.board()
        mover, legal = board["turn"], games.find("blobs").replay((), board["moves"]).moves()
        rivals = [compose(f"blobs move 1 {mover} secret {move}", by=mover) for move in legal[:2]]
        ports = [one.port, other.port, other.port, one.port]  # Each mail goes to both.

        answers = at_once(submit, ports, rivals * 2)

        assert [code for code, _ in answers] == [250] * 4
        assert len(one.board()["moves"]) == count + 1
        assert sorted("Refused:" in mail.text for mail in one.new_mail()) == [False, False, True]
    assert len({mail.message["Message-ID"] for mail in relay.mails}) == len(relay.mails)


def test_a_token_works_at_either_and_each_reminder_and_computer_move_happens_once(servers):
    one, other = servers
    board = one.send("blobs challenge alice bob").to("alice")
    other.reply(board, "a1")
    assert len(one.new_mail()) == 2

    one.club.clock.now += timedelta(days=7)
    at_once(clocks.tick, [one.club, other.club] * 2)
    assert one.new_mail().only.to == "bob@example.com"

    for _ in range(2):
        one.send("blobs challenge computer alice")
    assert [len(one.board(number)["moves"]) for number in (2, 3)] == [1, 1]


def test_a_rollback_leaves_no_gap_in_the_board_numbers(servers, monkeypatch):
    one, _ = servers
    letter = IncomingMail("alice@example.com", Author.PERSON, "blobs challenge alice bob", ())
    with monkeypatch.context() as bug, pytest.raises(TypeError):
        bug.setattr(outbox, "queue", None)
        answer(one.club, letter)

    at_once(lambda server: answer(server.club, letter, lambda *_: True), servers * 2)

    assert [summary["board"] for summary, *_ in one.boards()] == [1, 2, 3, 4]
