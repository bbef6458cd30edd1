"""A total time, with an increment or a time control, and what an undo does to it."""

from datetime import timedelta

import pytest

from turnpost import games
from turnpost.games import dice
from turnpost.server.club import admin
from turnpost.server.club.boards import exporting, importing, setting_aside
from turnpost.server.club.boards.options import read_terms, split_options
from turnpost.server.club.boards.time_budgets import clocks_of
from turnpost.server.club.transaction.refusal import Refusal
from turnpost.server.outgoing.option_words import in_words
from turnpost.server.store import Board

DAY = timedelta(days=1)

pytestmark = pytest.mark.usefixtures("mail_without_pictures")


def days_left(server, number=1):
    with server.club.reading() as tx:
        clocks = clocks_of(tx.session.get(Board, number), tx.now)
        return {seat.player.userid: round(c.left / DAY, 2) for seat, c in clocks.items()}


def after(server, days, moves):
    server.wait(days=days)
    return server.play(moves)


def undo(server, asker, granter):
    server.act(f"blobs move 1 {asker} secret undo", by=asker)
    return server.act(f"blobs move 1 {granter} secret accept", by=granter)


def terms_of(words):
    return read_terms(split_options(games.find("blobs"), words.split())[1])


@pytest.mark.parametrize(
    ("words", "a_move", "budgets"),
    [
        ("-totaltime=30", 21, [30, 30, 30]),
        ("-totaltime=30 -increment=2", 0, [30, 48, 50]),
        ("-control=10/50", 0, [50, 50, 100]),
        ("-Control=010/50days -increment=1", 0, [50, 59, 110]),
        ("-control=10/50 -forfeittime=21", 21, [50, 50, 100]),
        ("-control=0 -increment=0", 21, [0, 0, 0]),
    ],
)
def test_the_terms_combine(words, a_move, budgets):
    terms = terms_of(words)

    assert terms.forfeit.days == a_move
    assert [terms.budget_after(turns).days for turns in (0, 9, 10)] == budgets
    assert terms_of(" ".join(terms.unusual)) == terms


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        ("-increment=1", "needs a time to add to"),
        ("-control=10/50 -totaltime=30", "cannot both hold"),
        *((f"-control{bad}", "ten moves in fifty days") for bad in ("", "=10", "=0/5", "=5/9999")),
    ],
)
def test_terms_that_mean_nothing_are_refused(words, reason):
    with pytest.raises(Refusal, match=reason):
        terms_of(words)


@pytest.mark.slow
def test_a_game_keeps_its_own_options_of_those_names(install_game, server):
    install_game("tests.hops:TunedHops", "hop")
    server.act("hop challenge -increment=5 -tight -totaltime=9 alice bob")
    server.act("hop move 1 alice secret resign")
    server.act("hop rematch 1 alice secret")

    server.play("1", board=2)

    assert server.board(2)["options"] == ["-increment=5", "-tight"]
    assert days_left(server, 2) == {"alice": 9, "bob": 9}
    form = server.site().signed_in("alice").get("/challenge?game=hop")
    assert form.values("[name='-increment']", "value") == ["2"]


@pytest.mark.slow
def test_a_control_carries_unused_time_on_and_one_move_may_take_it_all(server):
    server.act("blobs challenge -control=2/20 -nagtime=0 alice bob")
    mail = after(server, 3, "a1").to("bob")
    assert "alice has 17 days left for 1 move. * bob has 20 days left for 2 moves." in mail.words
    server.play("b1")
    after(server, 2, "f2 h4")
    assert "35 days left for 2 moves" in server.site().get("/boards/1").words(".players")

    assert server.wait(days=33) == []
    assert "your time runs out at 10 Apr 2030, 12:00 UTC" in server.wait(days=1).only.words
    server.wait(days=2)
    assert server.board()["reason"] == "alice ran out of time"


def test_earned_time_gets_a_warning_of_its_own(server):
    server.act("blobs challenge -totaltime=2 -increment=2 alice bob")
    assert "Warning" in server.wait(hours=42).only.words
    server.play("a1 b1")

    assert server.wait(hours=24) == []
    assert "Warning" in server.wait(hours=6).only.words


@pytest.mark.slow
def test_a_run_is_one_move_and_so_is_a_swap(install_game, server):
    install_game("tests.hops:Hops", "hop")
    server.act("hop challenge -totaltime=10 -increment=1 alice bob")
    after(server, 2, "2 4")
    assert days_left(server) == {"alice": 8, "bob": 10}
    server.play("1")
    server.wait(days=4)

    server.act("hop move 1 bob secret swap", by="bob")

    assert days_left(server) == {"alice": 9, "bob": 7}


@pytest.mark.slow
def test_a_roll_and_its_play_are_one_move(server, monkeypatch):
    monkeypatch.setattr(dice, "new_seed", lambda imported_rolls=0: "ab" * 32)
    server.act("backgammon challenge -points=3 -totaltime=10 -increment=1 alice bob")

    def play_any():
        position = games.find("backgammon").replay(["-points=3"], server.board()["moves"])
        server.play(str(position.moves()[0]))

    play_any()
    server.play("roll")
    assert days_left(server) == {"alice": 11, "bob": 10}
    play_any()
    assert days_left(server) == {"alice": 11, "bob": 11}


@pytest.mark.slow
def test_each_undo_puts_both_clocks_back_to_the_start_of_that_turn(server):
    server.act("blobs challenge -control=2/20 -increment=1 alice bob")
    earlier = []
    for days, move in enumerate(["a1", "b1", "f2", "h4"], start=1):
        earlier.append(days_left(server))
        after(server, days, move)
    server.wait(days=5)
    assert days_left(server) == {"alice": 33, "bob": 36}

    undo(server, "alice", "bob")
    assert days_left(server) == earlier[2] == {"alice": 20, "bob": 19}
    server.wait(days=2)
    undo(server, "bob", "alice")
    assert days_left(server) == earlier[1]
    server.club.run(lambda tx: admin.undo(tx, tx.session.get(Board, 1)))
    assert days_left(server) == earlier[0]


def test_whoever_grants_an_undo_after_their_warning_is_warned_again(server):
    server.act("blobs challenge -totaltime=3 alice bob")
    server.play("a1")
    assert "Warning" in server.wait(hours=66).to("bob").words
    undo(server, "alice", "bob")
    server.play("a1")

    assert server.wait(hours=42) == []
    assert "Warning" in server.wait(hours=6).to("bob").words


@pytest.mark.slow
def test_an_undo_that_no_one_grants_gives_no_time_back(server):
    server.act("blobs challenge -totaltime=10 -increment=1 alice computer-easy")
    after(server, 3, "a1")
    assert days_left(server) == {"alice": 8}

    server.act("blobs move 1 alice secret undo")

    assert days_left(server) == {"alice": 7}


@pytest.mark.slow
def test_time_that_was_never_charged_is_not_given_back(server):
    server.act("blobs challenge -totaltime=10 alice bob")
    server.wait(days=1)
    server.act("vacation alice secret 2")
    server.wait(days=1)
    assert days_left(server)["alice"] == 9
    server.wait(days=1)
    server.club.run(lambda tx: setting_aside.set_aside(tx, tx.session.get(Board, 1), "a fault"))
    server.wait(days=1)
    assert days_left(server)["alice"] == 9
    server.club.run(lambda tx: setting_aside.resume(tx, tx.session.get(Board, 1)))
    server.play("a1")
    server.skip(days=3)
    server.play("b1")
    assert days_left(server) == {"alice": 9, "bob": 10}

    undo(server, "alice", "bob")

    assert days_left(server) == {"alice": 10, "bob": 10}


@pytest.mark.slow
def test_every_way_to_start_a_board_keeps_the_terms(server):
    terms = "-control=10/50 -increment=1"
    server.act(f"blobs tournament create cup alice secret -single {terms}")
    server.act("blobs tournament join cup bob secret", by="bob")
    server.act("blobs tournament start cup alice secret")
    fields = dict(word.split("=") for word in terms.split())
    server.site().signed_in("alice").submit("/challenge", ".challenge", opponent="bob", **fields)
    server.club.run(lambda tx: importing.import_board(tx, exported(tx, 2)))
    server.act("blobs move 2 alice secret resign")
    server.act("blobs rematch 2 alice secret")
    invited = server.act(f"blobs invite alice secret carol@example.com {terms}").to("carol")
    server.reply(invited, "carol secret")

    for number in range(1, 6):
        shown = server.act(f"blobs show {number}").only.words
        assert f"Terms: {in_words(terms.split(), 'blobs')}" in shown


def exported(tx, number):
    return exporting.as_json(tx, tx.session.get(Board, number)).text.encode()
