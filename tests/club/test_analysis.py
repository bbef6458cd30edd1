from dataclasses import asdict

import pytest

from tests.games.test_review import LOST_AT_12, about, loses, wins
from tests.harness import FIGURE
from turnpost.games.review import ValuedMove
from turnpost.server.club.computer.analysis import ask_analysis, review_of
from turnpost.server.store import Board, Job, Player


def store(server, steps):
    def work(tx):
        tx.session.get(Board, 1).analysis = [asdict(step) for step in steps]

    server.club.run(work)


def even(moves):
    return [ValuedMove(n % 2, about(move, 0.0), about(move, 0.0)) for n, move in enumerate(moves)]


def test_an_analysis_blames_the_right_move_and_draws_the_board_before_it(server, blobs):
    server.play(LOST_AT_12)
    ending = [
        ValuedMove(1, about("d6", -0.9), about("a5", -0.2)),
        ValuedMove(0, about("f6", 0.9), about("f6", 0.9)),
        ValuedMove(1, loses("b15", 2), about("a4", -0.9)),
        ValuedMove(0, wins("b17", 1), wins("f4", 1)),
    ]
    store(server, even(LOST_AT_12.split()[:11]) + ending)

    mail = server.send("blobs analyse 1").only

    assert "by estimate: move 12, bob's d6 (about -0.90). Better was a5 (about -0.20)" in mail.words
    assert "the board before move 12, where bob played d6 and a5 was better" in mail.words
    assert "Last move: alice played c14" in mail.words
    assert "At 5: a5 f5 At 6: d6 e6" in mail.words


def test_a_resignation_in_an_even_game_blames_no_move(server, blobs):
    server.play("a1 b1")
    server.move("alice", "resign")
    store(server, even(["a1", "b1"]))

    mail = server.send("blobs analyse 1").only

    assert "No single move" in mail.words and "Last move: bob played b1" in mail.words


@pytest.mark.slow
def test_a_member_with_no_sender_address_gets_an_analysis_and_no_mail(server, blobs):
    server.play(FIGURE)

    def ask(tx):
        board = tx.session.get(Board, 1)
        tx.authenticated = board.players[1]
        ask_analysis(tx, board)

    server.club.run(ask)

    with server.club.reading() as tx:
        assert tx.session.get(Player, tx.session.query(Job).one().player_id).userid == "bob"
    assert not server.new_mail()
    server.club.run(ask)
    assert not server.new_mail()
    with server.club.reading() as tx:
        assert str(review_of(tx, tx.session.get(Board, 1)).moves[-1].played) == "loses in 1"
