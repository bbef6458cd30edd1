"""A player who plays on the page is not mailed each turn."""

import pytest

from turnpost.server.outgoing import progress, quota, troubles

YOUR_MOVE = "Blobs board 1: your move"


def alices(mails):
    return [mail.subject for mail in mails if mail.to == "alice@example.com"]


@pytest.fixture
def postponed(server, site, link):
    """alice has moved on the web, and bob has answered by mail."""
    site.play(link, "a1")
    assert server.new_mail().only.to == "bob@example.com"
    assert server.play("d3").only.to == "bob@example.com"


def test_it_is_dropped_once_she_has_moved_and_only_her_last_copy_goes(
    server, site, link, postponed
):
    site.play(link, "b1")
    assert server.new_mail().only.subject == YOUR_MOVE
    assert "You played b1" in server.wait(minutes=6).only.words


def test_it_goes_after_a_few_minutes_and_can_be_answered(server, postponed):
    assert server.wait(minutes=4) == []
    mail = server.wait(minutes=1).only
    assert mail.subject == YOUR_MOVE and "bob played d3" in mail.words
    server.reply(mail, "b1")
    assert alices(server.play("d4")) == [YOUR_MOVE]  # She plays by mail again.


def test_one_who_left_the_page_a_while_ago_is_told_at_once(server, site, link):
    site.play(link, "a1")
    server.wait(minutes=11)
    assert alices(server.play("d3")) == [YOUR_MOVE]


def test_a_move_with_chat_is_told_at_once(server, site, link):
    site.play(link, "a1")
    assert "bob: Watch out" in server.move("bob", "d3", body="Watch out").to("alice").text


@pytest.mark.whole_mail
def test_it_holds_up_no_other_mail_and_goes_before_newer_news_of_its_board(server, postponed):
    assert server.act("blobs challenge alice bob").to("alice").subject.startswith("Blobs board 2")
    mails = server.move("bob", "propose")
    first, second = (mail.words for mail in mails if mail.to == "alice@example.com")
    assert "bob played d3" in first and "proposes a draw" in second
    assert server.wait(minutes=6) == []


def test_the_result_takes_its_place(server, postponed):
    result = server.move("bob", "resign").to("alice")
    assert "alice won" in result.words and "a1 d3" in result.words
    assert server.wait(minutes=6) == []


def test_it_outlasts_an_outage_and_raises_no_alarm(server, postponed):
    server.skip(hours=2)
    with server.club.reading() as tx:
        assert progress.backlog(tx.session, tx.now).waiting == 0
        assert quota.allowance(tx.session, 10, tx.now).turns_waiting == 0
        assert troubles.alarm(tx.session, 10, tx.now) is None
    assert server.wait(minutes=1).only.subject == YOUR_MOVE


@pytest.mark.slow
def test_a_game_against_the_computer_sends_one_mail_when_she_stops(server, alice):
    server.act("fourinarow challenge alice computer-easy")
    for move in ("a", "undo", "b"):
        assert alice.play("/boards/1", move).status == 303
        assert server.new_mail() == []
    assert server.wait(minutes=5).only.subject.endswith("your move")
