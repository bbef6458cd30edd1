"""Moves as people read them, while the stored text stays as it is."""

import pytest

from turnpost import games
from turnpost.games import Verdict
from turnpost.server.referee import Position, operations, shown
from turnpost.server.referee.replay import SNAPSHOT_EVERY

CHESS = games.find("chess")
BEFORE_MATE = "e4 e5 Bc4 Nc6 Qh5 Nf6"


def test_chess_is_numbered_in_pairs_and_marks_its_checks(server):
    server.act("chess challenge alice bob")
    mail = server.play("e4 f5 Qh5").to("bob")
    assert "* alice played 2. Qh5+." in mail.text
    assert "* Moves: 1. e4 f5 2. Qh5+\n" in mail.text
    assert server.board()["moves"] == ["e4", "f5", "Qh5"]
    assert "After: 2... g6 3. Qxg6+" in server.send("chess preview 1 2... g6 3. Qxg6+").only.text
    past = server.send("chess show 1#2").only
    assert past.subject.endswith("after 1... f5") and "It is #2 of 3" in past.text
    assert "counts both sides' moves" in server.why_not("chess move 1 bob secret g6#2")
    server.act("chess move 1 bob secret 2... g6", by="bob")
    server.act("chess move 1 alice secret undo")
    assert "Taken back: 2. Qh5+ g6" in server.act("chess move 1 bob secret accept").to("bob").text


@pytest.mark.parametrize("text", ["4. Qxf7#", "Qxf7# 1-0", "Qxf7##7", "Qxf7#7"])
@pytest.mark.parametrize("is_reply", [True, False])
def test_a_mate_is_read_back_with_its_number_and_mark(server, text, is_reply):
    server.act("chess challenge alice bob")
    mail = server.play(BEFORE_MATE).to("alice")
    mails = server.reply(mail, text) if is_reply else server.move("alice", text)
    assert "alice played 4. Qxf7#." in mails.to("bob").text


def test_no_row_of_the_moves_so_far_wraps_or_plays_when_it_comes_back(server):
    server.act("chess challenge alice bob")
    mail = server.play("Nf3 Nf6 Nc3 Nc6 Ng1 Ng8 Nb1 Nb8 e3 e6 d3 d6 h3 h6").to("alice")
    rows = [line for line in mail.text.splitlines() if line.startswith("* Moves: ")]
    assert len(rows) == 2 and rows[1].endswith("7. h3 h6")
    server.reply(mail, "\n".join(rows), quote=False)
    assert len(server.board()["moves"]) == 14


def test_a_long_game_is_worked_out_anew_only_from_its_last_snapshot(monkeypatch):
    position, moves, asked = CHESS.replay([], []), [], []
    while len(moves) < SNAPSHOT_EVERY + 3:
        move = position.moves()[len(moves) % 3]
        position = position.play(move)
        moves.append(str(move))

    def ask(game, operation, options, moves, start, lane):
        asked.append((start, len(moves)))
        return operations.show_moves(game, options, moves, start)

    monkeypatch.setattr(shown, "ask", ask)
    for count in (len(moves) - 1, len(moves)):
        listed = shown.shown_moves(Position(CHESS, (), tuple(moves[:count])))
    assert [move.text.rstrip("+") for move in listed] == moves
    assert asked == [(0, 32), (32, 34), (32, 35)]


def test_a_game_with_secrets_shows_only_what_its_reader_has_seen():
    position = Position(games.find("liarsdice"), (), ("roll:12345",))
    assert [move.text for move in shown.shown_moves(position, seen=("roll:?????",))] == [
        "roll:?????"
    ]
    assert shown.shown_moves(position) == []


@pytest.mark.parametrize(
    ("verdict", "side", "text"),
    [
        (Verdict("", None, 0, 1.3 / 4.3), 0, "+1.3"),
        (Verdict("", None, 0, 1.3 / 4.3), 1, "-1.3"),
        (Verdict("", None, 0, 0.001), 1, "+0.0"),
        (Verdict("", None, 0, -1.0), 0, "-57.0"),
        (Verdict("", "win", 5, 1.0), 1, "mate in 3 for Black"),
        (Verdict("", "loss", 2, -1.0), 1, "mate in 1 for White"),
        (Verdict("", "win", 1, 1.0), 0, "checkmate"),
        (Verdict("", "draw", 0, 0.0), 0, "draw"),
    ],
)
def test_chess_gives_a_verdict_in_pawns_from_whites_side(verdict, side, text):
    assert CHESS.show_verdict(verdict, side) == text
