"""A backgammon match through the server: autoroll, resigning one game, and what players hear."""

import pytest

from tests.web.pages import play_link
from turnpost.games import dice
from turnpost.server.store import Board

OPENING = "13/11,13/8"


@pytest.fixture
def mails(server, load_dice):
    """The first mails of a match in which alice is to play 5-2."""
    load_dice("52")
    return server.act("backgammon challenge -points=5 alice bob")


def moves(server):
    return server.board()["moves"][1:]


@pytest.mark.parametrize("text", ["13/8 13/11 autoroll", "Autoroll\n13/8 13/11\nGood luck!"])
def test_autoroll_beside_a_move_rolls_from_then_on_and_the_opponent_is_not_told(
    server, mails, load_dice, text
):
    load_dice("52 31 64")
    sent = server.reply(mails.to("alice"), text)
    assert "Autoroll is on" in sent.to("alice").text
    assert "Autoroll is on" not in sent.to("bob").text
    assert "Autoroll\n" not in sent.to("bob").text

    sent = server.play("roll 8/5,6/5")
    assert moves(server)[-2:] == ["roll", "roll:64"]
    assert "You rolled 6-4" in sent.to("alice").text
    assert "chose to roll" not in sent.to("alice").text + sent.to("bob").text


def test_autoroll_rolls_at_once_and_an_old_mail_can_turn_it_off(server, mails, load_dice):
    load_dice("52 31 64")
    server.play(OPENING)
    assert "You rolled 3-1" in server.act("backgammon autoroll 1 bob secret", by="bob").only.text
    answer = server.reply(mails.to("bob"), "stop autoroll").only
    assert "Autoroll is off" in answer.text
    assert "has changed" in server.reply(answer, "8/5 6/5").only.words
    server.play("8/5,6/5 roll 24/14")
    assert moves(server)[-1] == "24/18,18/14"


def test_autoroll_lasts_into_the_next_game_and_is_no_first_move(server, mails):
    server.act("backgammon autoroll 1 bob secret on", by="bob")
    assert "To be asked again" in server.play(OPENING).to("bob").words
    server.act("backgammon decline 1 bob secret", by="bob")
    assert server.board()["status"] == "cancelled"

    server.act("backgammon challenge -points=5 alice bob")
    server.act("backgammon autoroll 2 bob secret", by="bob")
    assert "Autoroll is on" in server.play("resign:game accept", board=2).to("bob").text


def test_a_game_that_never_asks_whether_to_roll_has_no_autoroll(server, blobs):
    assert "has no autoroll" in server.why_not("blobs autoroll 1 alice secret")


def test_a_resignation_is_refused_and_a_higher_one_accepted(server, mails):
    asked = server.act("backgammon resign 1 alice secret game").to("bob")
    assert "alice offered to resign a game" in asked.words
    again = server.reply(asked, "no").to("alice")
    assert "alice to play: 5-2" in again.text
    sent = server.reply(server.reply(again, "I resign a gammon").to("bob"), "accept")
    assert moves(server)[:4] == ["resign:game", "reject", "resign:gammon", "accept"]
    assert "In game 2 of a match to 5 points, bob leads alice by 2 to 0." in sent.to("bob").words


@pytest.mark.parametrize("line", ["resign 1 bob secret game", "move 1 bob secret resign gammon"])
def test_off_turn_a_resignation_gives_up_nothing(server, mails, line):
    assert "only on your own turn" in server.why_not(f"backgammon {line}", by="bob")


def test_a_wrapped_command_does_not_give_up_the_match(server, mails):
    command = "backgammon resign 1 alice secret"
    for subject, body in (("", f"{command}\ngammon"), (command, "Just this game, a single.")):
        assert "nothing is given up" in server.refusal(subject, body).words
    server.send(command, "Good game!")
    assert server.board()["status"] != "active"


def test_in_a_single_game_to_resign_the_game_is_to_resign(server, load_dice):
    load_dice("52 31")
    server.act("backgammon challenge alice bob")
    server.play(f"{OPENING} 8/5,6/5")
    server.act("backgammon resign 1 bob secret game", by="bob")
    assert server.board()["winner"] == "alice"


def test_an_accept_meant_for_a_resignation_cannot_agree_to_a_draw(server, mails, load_dice):
    load_dice("52 31")
    server.play(f"{OPENING} roll 8/5,6/5")
    server.act("backgammon move 1 alice secret propose")
    server.play("resign:gammon")
    assert "must be answered first" in server.why_not("backgammon move 1 alice secret propose")
    server.play("accept")
    assert server.board()["status"] == "active"


def test_a_refused_resignation_earns_no_time(server, load_dice):
    load_dice("52")
    server.act(
        "backgammon challenge -points=5 -forfeittime=10 -totaltime=20 -increment=5 alice bob"
    )
    server.play("resign:game reject")
    with server.club.reading() as tx:
        assert [seat.turn_ends for seat in tx.session.get(Board, 1).seats] == [[], []]


def test_the_challenged_player_who_wins_the_roll_off_may_still_decline(server, monkeypatch):
    monkeypatch.setattr(dice, "roll", lambda seed, number, chances: chances[0][0])
    mails = server.act("backgammon challenge -rolloff alice bob")
    assert "bob threw the higher die" in mails.to("alice").words
    assert "You threw the higher die" in mails.to("bob").words
    assert "It is bob's move" in mails.to("alice").words
    assert "To turn it down, reply decline" in mails.to("bob").words
    server.reply(mails.to("bob"), "decline")
    assert server.board()["status"] == "cancelled"


@pytest.mark.slow
def test_the_page_has_buttons_for_autoroll_and_for_each_resignation(server, mails):
    site, own = server.site(), play_link(mails.to("alice"))
    offered = site.get(own).values(".choices .asking button, #autoroll", "value")
    assert offered == [
        "resign:game",
        "resign:gammon",
        "resign:backgammon",
        "resign match",
        "autoroll on",
    ]
    assert "the server rolls for you" in site.get(own).words("#autoroll + p")
    site.play(own, "autoroll on")
    assert "Say how much" in site.play(own, "resign").text
    site.play(own, "resign:gammon")
    assert site.get(own).values(".choices .asking button, #autoroll", "value") == [
        "resign match",
        "autoroll off",
    ]
    page = site.get(play_link(server.new_mail().to("bob")))
    assert page.values("#picture [data-move]", "data-move") == ["accept", "reject"]
    assert "alice offered to resign a gammon, which is worth 2 points." in page.words("#news")
    assert "bob and alice have 0 points each" in page.words("#score")


@pytest.mark.slow
def test_however_many_turns_were_forced_mail_and_page_tell_them_all(server, load_dice):
    load_dice("21 43 66 21 66 21 66 21 66 21 66 21 43")
    link = play_link(server.act("backgammon challenge alice bob").to("alice"))
    server.play("13/11,6/5 24/20,24/21 13/10 13/10 13/10 13/10")
    mail = server.play("13/10").to("alice")

    assert "bob rolled 4-3. * Played: 24/21 24/20 * On this board: 1/4 1/5 * It hit" in mail.words
    assert mail.words.count("alice rolled 6-6 and could not move") == 5
    told = server.site().get(link).words("#meanwhile + ul")
    assert "bob played 43: 24/21 24/20*, hitting a checker" in told
    assert "bob rolled" not in told
    assert told.count("You had no choice") == 5


def test_a_board_with_its_options_spelt_the_old_way_gets_one_rematch(server):
    server.act("backgammon challenge alice bob")
    server.act("backgammon resign 1 alice secret")
    server.club.run(lambda tx: setattr(tx.session.get(Board, 1), "options", ("-points=1",)))
    server.act("backgammon rematch 1 alice secret")
    server.act("backgammon rematch 1 bob secret", by="bob")
    assert (server.board(2)["status"], server.board(3)) == ("active", None)


def test_a_match_with_no_offers_asks_before_one_game_is_resigned(server, monkeypatch):
    monkeypatch.setattr("turnpost.server.referee.Position.is_match", True)
    mails = server.act("chess challenge alice bob")
    asked = server.reply(mails.to("alice"), "I resign this game").only
    assert "resign the whole match" in asked.words
    assert server.board()["status"] == "active"
