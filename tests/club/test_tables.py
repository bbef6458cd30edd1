"""Boards of more than two."""

import re

import pytest

from tests.scenes import in_one_scene
from turnpost.server.club.competition import glicko
from turnpost.server.club.competition.glicko import Strength

pytestmark = pytest.mark.slow


@pytest.fixture
def server(server, load_dice):
    server.sign_up("carol", "dave")
    load_dice()
    return server


@pytest.fixture
def table(server):
    """Board 1, on which each of three has bid."""
    server.act("liarsdice challenge alice bob carol")
    return server.play("1x2 1x3 1x4")


@in_one_scene(
    ("line", "cause"),
    [
        ("blobs challenge alice bob carol", "Blobs is for 2 players. This line has more"),
        ("liarsdice challenge alice", "second userid is missing"),
        ("liarsdice challenge alice" + " anyone" * 6, "is for 2 to 6 players"),
        ("liarsdice challenge -players=4 alice bob carol", "-players=4 does not fit"),
        ("liarsdice challenge alice bob nobody", "third userid"),
        ("liarsdice challenge alice bob alice", "only the computer can take several seats"),
        ("liarsdice challenge computer computer anyone", "must be a person"),
        ("liarsdice tournament create cup alice secret -players=3", "are for two"),
        ("liarsdice invite alice secret eve@example.net -players=3", "are for two"),
    ],
)
def test_a_wrong_table_is_refused_with_its_cause(server, line, cause):
    assert cause in server.refusal(line).words


def test_an_open_table_starts_when_its_last_seat_is_taken(server):
    posted = server.send("liarsdice challenge anyone alice anyone").only
    assert "waits for 2 more players" in posted.words
    joined = server.send("liarsdice join 1 bob secret", by="bob")
    assert "waits for 1 more player." in joined.to("alice").words
    assert "waits for 1 more" in server.send("liarsdice join 1 bob secret", by="bob").only.words
    assert "all of its seats" in server.refusal("liarsdice move 1 bob secret 1x2", by="bob").words

    assert "open again" in server.reply(joined.to("bob"), "resign").to("alice").words
    server.send("liarsdice join 1 carol secret", by="carol")
    started = server.send("liarsdice join 1 dave secret", by="dave")

    assert server.board()["players"] == ["carol", "alice", "dave"]
    server.reply(started.to("carol"), "two fours")
    assert "Your text has gone to carol. Your text has gone to dave." in (
        server.reply(posted, "Good luck to you both").to("alice").words
    )


def test_only_its_poster_withdraws_an_open_table(server):
    server.act("liarsdice challenge bob alice anyone")
    server.move("alice", "resign")
    assert server.board()["reason"] == "alice withdrew it"


def test_chat_goes_to_all_and_each_mail_says_who_is_who(server, table):
    mails = server.reply(table.to("alice"), "2x2\nI mean it")
    for other in ("bob", "carol"):
        assert "alice (Red) played 2x2. alice: I mean it" in mails.to(other).words
        assert "* Red: alice" in mails.to(other).words


def test_one_who_is_out_gets_only_chat_and_the_result(server, table):
    out = server.move("bob", "resign")
    assert "You are out, in third place" in out.to("bob").words
    assert "You are out" in server.refusal("liarsdice resign 1 bob secret", by="bob").words
    assert [who for who, _ in server.play("1x2").subjects] == ["alice", "carol"]
    assert "carol: Hello" in server.move("carol", "1x3", body="Hello").to("bob").words
    assert "bob: Go on" in server.reply(out.to("bob"), "Go on").to("alice").words

    end = server.move("alice", "resign")

    assert end.to("bob").subject.endswith("carol won")
    assert server.board()["places"] == [2, 3, 1]


def test_ratings_count_each_pair_by_place_but_not_one_who_never_moved(server):
    server.act("liarsdice challenge alice bob carol dave")
    server.play("1x2 1x3 1x4")
    server.send("liarsdice decline 1 dave secret", by="dave")
    server.move("alice", "resign")
    end = server.move("carol", "resign").to("dave").words

    first = round(glicko.after(Strength(), [(Strength(), 1)] * 2).rating)
    assert f"bob, first, rated {first} (+{first - 1500})" in end
    assert "carol, second, rated 1500 (+0)" in end
    assert f"alice, third, rated {3000 - first}" in end
    assert "dave, fourth *" in end


def test_a_draw_needs_all_who_remain(server):
    server.act("liarsdice challenge alice bob carol dave")
    server.move("dave", "resign")
    server.play("1x2 1x3 1x4")
    offered = server.move("alice", "propose")
    assert "It waits for bob and carol." in offered.to("bob").words

    assert "It waits for carol." in server.reply(offered.to("bob"), "yes").to("alice").words
    assert "already" in server.refusal("liarsdice move 1 bob secret accept", by="bob").words
    server.play("2x2 2x3")
    server.move("carol", "accept")

    assert (server.board()["winner"], server.board()["places"]) == (None, [1, 1, 1, 4])


@pytest.mark.parametrize("answer", ["reject", "1x6"])
def test_one_no_ends_an_offer(server, table, answer):
    server.play("1x5")
    server.move("alice", "propose")
    server.move("carol", "accept")
    server.move("bob", answer)
    server.move("bob", "propose")

    assert "It waits for carol." in server.move("alice", "accept").to("bob").words


def test_an_undo_needs_all_and_each_can_answer_the_same_mail(server, table):
    asked = server.move("bob", "undo")
    server.reply(asked.to("alice"), "yes")
    assert server.board()["moves"][3:] == ["1x2", "1x3", "1x4"]
    server.reply(asked.to("carol"), "accept")
    assert (server.board()["moves"][3:], server.board()["turn"]) == (["1x2"], "bob")


def test_the_round_is_rolled_again_when_one_signs_off(server, table):
    mails = server.send("signoff carol secret", by="carol")
    assert server.board()["moves"][6:] == ["out:3", "roll:?????", "roll:?????"]
    assert "carol (Green) dropped out" in mails.to("alice").words


def test_computers_play_on_alone_and_the_player_gets_two_mails(server):
    server.act("liarsdice challenge -dice=2 alice computer computer-easy computer-easy")
    assert "takes no draw" in server.refusal("liarsdice move 1 alice secret propose").words

    out, end = server.move("alice", "resign")

    assert "You are out, in fourth place" in out.words
    assert (end.subject[-3:], server.board()["places"][0]) == ("won", 4)


def test_a_rematch_moves_each_up_one_seat(server, table):
    server.move("alice", "resign")
    server.reply(server.move("bob", "resign").to("alice"), "rematch")
    assert server.board(2)["players"] == ["bob", "carol", "alice"]
    assert "| alice -" in server.send("liarsdice history").only.text
    assert "| bob | carol, alice |" in server.send("liarsdice games").only.words


def test_a_table_is_set_and_joined_on_the_web(server):
    site = server.site()
    alice, carol = site.signed_in("alice"), site.signed_in("carol")
    form = {"opponent": "", "userid": "bob", "first": "me"}
    refused = alice.submit("/challenge?game=liarsdice", others="anyone " * 5, **form)
    assert "is for 2 to 6 players" in refused.words(".refusal")

    alice.submit("/challenge?game=liarsdice", others="Anyone, computer", **form)
    assert "You move third" in carol.get("/").words(".challenges")
    carol.submit("/boards/1")

    assert server.board()["players"] == ["alice", "bob", "carol", "computer"]


def test_table_talk_that_reads_as_a_bid_goes_on_after_no(server, table):
    question = server.reply(table.to("alice"), "I have two fives").only
    assert "alice: I have two fives" in server.reply(question, "no").to("bob").words


@pytest.mark.parametrize("opening", ["thinking", "2x2"])
def test_a_quote_with_no_marks_does_not_pass_ones_dice_on(server, load_dice, opening):
    load_dice("13356")
    mail = server.send("liarsdice challenge alice bob carol").to("alice")
    quoted = [line for line in mail.text.splitlines() if re.search("1 ?3 ?3 ?5 ?6", line)]
    assert len(quoted) == 3

    mails = server.reply(mail, "\n".join([opening, "Mine are 66666", *quoted]), quote=False)

    assert "alice: Mine are 66666 alice: (removed)" in mails.to("bob").words
    assert not re.search("1 ?3 ?3 ?5 ?6", mails.to("bob").text)
    assert any("a quote of your secrets" in mail.words for mail in mails)


def test_one_who_is_out_can_watch(server, table):
    server.move("bob", "resign")
    server.act("liarsdice watch 1 bob secret", by="bob")
    assert "alice (Red) played 1x2" in server.play("1x2").to("bob").words


def test_the_page_tells_an_undo_with_no_word_of_hidden_rolls(server):
    server.act("liarsdice challenge alice bob")
    server.play("2x3")
    server.move("alice", "undo")
    server.move("bob", "accept")
    page = server.site().signed_in("alice").get("/boards/1")
    assert re.fullmatch(r"bob accepted the undo\. Taken back: 2x3\.", page.words(".news"))


@pytest.mark.parametrize(("text", "warns"), [("Not sure. Maybe 3x4?", True), ("Maybe 3x4?", False)])
def test_a_question_says_that_a_move_will_take_the_held_text_along(server, table, text, warns):
    asked = server.reply(table.to("alice"), text).only
    assert ("the rest of your text goes on as chat" in asked.words) is warns
    assert ("alice: Not sure." in server.reply(asked, "2x5").to("bob").words) is warns


@pytest.mark.parametrize(
    "way",
    ["message alice secret bob", "liarsdice chat 1 alice secret", "blobs chat 2 alice secret"],
)
@pytest.mark.parametrize("space", [" ", "\n"])
def test_a_pasted_view_is_kept_out_of_all_talk(server, load_dice, way, space):
    load_dice("13356")
    server.act("liarsdice challenge alice bob carol")
    server.act("blobs challenge alice bob")

    mails = server.send(way, f"Look\n\n* Red (you):{space}1 3 3 5 6\nMine are 6 6 6 6 6")

    assert "alice: Mine are 6 6 6 6 6" in mails.to("bob").words
    assert "1 3 3 5 6" not in mails.to("bob").words
    assert "a quote of your secrets" in mails.to("alice").words


@in_one_scene(
    ("line", "goes_on"),
    [
        ("Red (you): 1 3", False),
        ("Look: **Red (you):** *1* *3* 3", False),
        ("(you): 1 3 3 5 6", False),
        ("1 3 3 5 6", False),
        ("you rolled 133", False),
        ("Look at my list, 1-3: rolled 1 3 3 5 6; so there", False),
        ("I rolled 1 3 3 5 6, honest", True),
    ],
)
def test_a_part_of_a_view_is_kept_out_and_a_true_claim_is_not(server, load_dice, line, goes_on):
    load_dice("13356")
    server.act("liarsdice challenge alice bob")

    told = server.send("liarsdice chat 1 alice secret", line).to("bob").words

    assert f"alice: {line if goes_on else '(removed)'}" in told


def test_a_view_pasted_beside_a_move_on_another_board_is_kept_out(server, load_dice):
    load_dice("13356")
    server.act("liarsdice challenge alice bob")
    mail = server.send("blobs challenge alice bob").to("alice")

    told = server.reply(mail, "d1\n\n* You rolled 1 3 3 5 6.\nHello").to("bob").words

    assert "alice: (removed) alice: Hello" in told


def test_one_who_has_not_moved_is_not_told_that_dice_bar_an_undo(server):
    server.act("liarsdice challenge alice bob")
    server.play("2x3")
    assert "You have no move to take back." in server.move("bob", "undo").only.words


@in_one_scene("name", ["Liar's Dice", "liars dice", "Liar\u2019s  dice", "LIAR'S DICE"])
def test_a_games_title_does_for_its_name(server, name):
    server.send(f"{name} challenge alice bob")
    assert server.board()["game"] == "liarsdice"


@in_one_scene("is_muted_first", [True, False])
def test_a_guest_who_has_muted_another_guest_is_still_told(server, is_muted_first):
    lines = [("mute carol secret bob", "carol"), ("liarsdice challenge alice bob carol", "alice")]
    for line, who in lines if is_muted_first else reversed(lines):
        server.act(line, by=who)
    server.play("1x2")

    told = server.move("bob", "1x3", body="Loser").to("carol")

    assert told.subject.endswith("your move") and "Loser" not in told.text


@in_one_scene("by", ["bob", "stranger"])
def test_a_table_that_a_muted_player_may_have_asked_for_stays_hidden(server, by):
    server.act("mute carol secret bob", by="carol")

    mails = server.act("liarsdice challenge alice bob carol", by=by)

    assert mails.to("alice") and "carol" not in dict(mails.subjects)


def test_one_who_has_accepted_can_withdraw_while_the_others_think(server, table):
    server.move("alice", "propose")
    server.move("bob", "accept")

    server.move("bob", "withdraw")

    assert "no offer" in server.why_not("liarsdice move 1 carol secret accept", by="carol")
