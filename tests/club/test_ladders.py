import re
from datetime import timedelta

import pytest

from tests.club.climbing import challenge, join, rungs, send
from tests.scenes import in_one_scene
from turnpost.games import registry
from turnpost.server.club import admin
from turnpost.server.club.boards import seats
from turnpost.server.club.privacy import personal_data, renaming


@pytest.fixture
def five(server):
    server.sign_up("carol", "dave", "erin")
    join(server, "alice bob carol dave erin")


def why_no_challenge(server, userid, opponent):
    return server.why_not(f"blobs ladder challenge {userid} secret {opponent}", by=userid)


def subjects(mails):
    return [(mail.to.partition("@")[0], mail.subject.partition(": ")[2]) for mail in mails]


def test_a_challenger_who_wins_takes_the_rung_and_those_between_move_down(server, five):
    join(server, "alice")  # A second time changes nothing.
    told = challenge(server, "erin", "bob").to("bob").text
    assert "erin challenged you for rung 2 of the Blobs ladder" in told
    assert "reply decline" not in told
    assert "board 1" in challenge(server, "erin", "bob").only.subject and not server.board(2)
    assert "cannot be declined" in server.why_not("blobs decline 1 bob secret", by="bob")
    assert "You climbed to rung 2" in send(server, "bob", "resign").to("erin").text
    shown = server.act("blobs ladder show", by="dave").only.text
    assert re.findall(r"^\| \d \| (\w+)", shown, re.M) == "alice erin bob carol dave".split()
    assert re.findall(r"challenge dave <password> (\w+)", shown) == ["erin", "bob", "carol"]


@pytest.mark.slow
@in_one_scene(
    ("userid", "opponent", "reason"),
    [
        ("erin", "alice", "only the 3 rungs above"),
        ("bob", "dave", "only the 3 rungs above"),
        ("bob", "bob", "yourself"),
        ("bob", "computer", "computer is not on the Blobs ladder"),
        ("carol", "alice", "yours is on board 1"),
    ],
)
def test_whom_one_cannot_challenge(server, five, userid, opponent, reason):
    challenge(server, "carol", "bob")
    assert reason in why_no_challenge(server, userid, opponent)


def test_a_draw_defends_the_rung_and_the_pair_rests_for_a_week(server):
    assert "Join it first" in why_no_challenge(server, "bob", "alice")
    join(server, "alice bob")
    challenge(server, "bob", "alice")
    server.play("a1 b1")
    send(server, "bob", "propose")
    assert "No rung of the ladder changes hands" in send(server, "alice", "accept").to("bob").text
    assert rungs(server) == "alice bob"
    server.act("blobs ladder leave bob secret", by="bob")
    join(server, "bob")
    assert "meet again in 7 days" in why_no_challenge(server, "bob", "alice")
    server.skip(days=7)
    assert challenge(server, "bob", "alice")


@pytest.mark.slow
def test_after_a_swap_the_result_follows_the_players(server):
    join(server, "alice bob", "hex")
    challenge(server, "bob", "alice", "hex")
    server.play("a1")
    send(server, "alice", "swap")
    send(server, "alice", "resign")
    assert rungs(server, "hex") == "bob alice"


@pytest.mark.slow
def test_a_defender_who_mutes_the_challenger_and_never_moves_loses_the_rung(server):
    join(server, "alice bob")
    server.act("mute alice secret bob")
    assert challenge(server, "bob", "alice").to("alice")
    server.play("a1")
    mails = server.wait(days=8)
    assert any("you forfeit the board" in " ".join(mail.text.split()) for mail in mails)
    assert rungs(server) == "bob alice"


@pytest.mark.slow
@in_one_scene("line", ["blobs ladder leave alice secret", "signoff alice secret"])
def test_a_defender_who_leaves_gives_the_rung_to_the_challengers_in_turn(server, five, line):
    challenge(server, "dave", "alice")
    challenge(server, "carol", "alice")
    assert "You climbed to rung 2" in server.act(line).to("carol").text
    assert rungs(server) == "dave carol bob erin"


@pytest.mark.slow
def test_a_board_counts_for_the_rungs_as_they_are_at_its_end(server, five):
    challenge(server, "carol", "bob")
    challenge(server, "dave", "carol")
    challenge(server, "bob", "alice")
    send(server, "carol", "resign", 2)
    send(server, "alice", "resign", 3)
    assert rungs(server) == "bob alice dave carol erin"
    send(server, "bob", "resign", 1)
    assert rungs(server) == "carol bob alice dave erin"


@pytest.mark.slow
def test_what_the_admin_does(server, five):
    def run(deed, *arguments):
        return server.club.run(lambda tx: deed(tx, admin.anyone(tx, "alice"), *arguments))

    challenge(server, "bob", "alice")
    server.club.run(lambda tx: admin.cancel(tx, seats.known_board(tx, 1)))
    challenge(server, "bob", "alice")  # A cancelled board needs no rest.
    run(admin.set_blocked, True)
    assert rungs(server) == "bob carol dave erin"
    run(admin.set_blocked, False)
    run(renaming.rename, "alicia")
    assert rungs(server) == "alicia bob carol dave erin"
    with server.club.reading() as tx:
        held = personal_data.export_player(tx, admin.anyone(tx, "carol"))
    assert held["ladders"] == [{"game": "blobs", "rung": 3, "idle_seconds": 0}]
    server.club.run(lambda tx: renaming.erase(tx, admin.anyone(tx, "alicia")))
    assert rungs(server) == "bob carol dave erin"
    assert server.board(2)["winner"] == "bob"


@pytest.mark.slow
def test_the_idle_are_warned_and_dropped_but_not_at_the_top_on_vacation_or_in_an_outage(server):
    def wait(days):
        return subjects(server.wait(days=days, step=timedelta(days=days)))

    server.sign_up("carol")
    join(server, "alice bob carol")
    server.act("vacation carol secret 20", by="carol")
    assert wait(19) + wait(33) == []
    assert wait(1) == [("bob", "challenge someone to stay on the Blobs ladder")]
    server.skip(days=30)
    assert subjects(server.wait(days=6)) == []
    assert wait(2) == [("bob", "you are off the Blobs ladder")]
    assert rungs(server) == "alice carol"


@pytest.mark.slow
def test_the_ladder_of_a_game_that_is_not_offered_stands_still(server, five):
    challenge(server, "bob", "alice")
    registry.offer(("chess",))
    assert "does not offer" in why_no_challenge(server, "carol", "bob")
    send(server, "alice", "resign")
    assert not server.wait(days=90)
    assert "stands still" in server.act("blobs ladder leave erin secret", by="erin").only.text
    assert rungs(server) == "bob alice carol dave"
    assert "does not offer" in server.why_not("blobs ladder join erin secret", by="erin")


@pytest.mark.slow
def test_a_ladder_and_its_board_outlast_a_restart(open_server):
    with open_server() as server:
        server.sign_up("alice", "bob")
        join(server, "alice bob")
        challenge(server, "bob", "alice")
    with open_server() as server:
        send(server, "alice", "resign")
        assert rungs(server) == "bob alice"
