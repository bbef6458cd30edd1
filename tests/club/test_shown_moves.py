"""Moves as people read them, while the stored text stays as it is."""

from dataclasses import asdict
from itertools import product

import pytest

from tests.scenes import in_one_scene
from turnpost import games
from turnpost.games import Verdict
from turnpost.server.referee import Position, operations, shown
from turnpost.server.referee.replay import SNAPSHOT_EVERY
from turnpost.server.store import Board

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


@pytest.fixture
def before_mate(server):
    server.act("chess challenge alice bob")
    return server.play(BEFORE_MATE).to("alice")


@pytest.mark.slow
@in_one_scene(("text", "is_reply"), product(["4. Qxf7#", "Qxf7# 1-0", "Qxf7##7"], [True, False]))
def test_a_mate_is_read_back_with_its_number_and_mark(server, before_mate, text, is_reply):
    mails = server.reply(before_mate, text) if is_reply else server.move("alice", text)
    assert "alice played 4. Qxf7#." in mails.to("bob").text


@pytest.mark.slow
def test_no_row_of_the_moves_so_far_wraps_or_plays_when_it_comes_back(server):
    server.act("chess challenge alice bob")
    mail = server.play("Nf3 Nf6 Nc3 Nc6 Ng1 Ng8 Nb1 Nb8 e3 e6 d3 d6 h3 h6").to("alice")
    rows = [line for line in mail.text.splitlines() if line.startswith("* Moves: ")]
    assert len(rows) == 2 and rows[1].endswith("7. h3 h6")
    assert "found no move" in server.reply(mail, "\n".join(rows), quote=False).only.words
    server.reply(mail, "\n".join(["8. a3", *rows]), quote=False)
    assert server.board()["moves"][14:] == ["a3"]


def test_backgammon_writes_a_turn_with_its_dice_and_hits_and_reads_it_back():
    game = games.find("backgammon")
    moves = "roll:64 24/20,24/18 roll roll:66 24/18,24/18,13/7,13/7 resign:gammon".split()
    listed = shown.shown_moves(Position(game, ("-points=3",), tuple(moves)))
    assert [move.text for move in listed if move.is_listed] == [
        "64: 24/20 24/18",
        "66: 24/18(2) 13/7*(2)",
        "resign gammon",
    ]
    for at, move in enumerate(listed):
        position = game.replay(["-points=3"], moves[:at])
        assert game.chances(position) or str(position.parse(move.text)) == moves[at]


def analysed(server, steps):
    """Store an analysis of board 1, from (number, side, played, its value, best, its value)."""

    def store(tx):
        tx.session.get(Board, 1).analysis = [
            {
                "number": number,
                "side": side,
                "played": asdict(Verdict(played, None, 0, value)),
                "best": asdict(Verdict(best, None, 0, best_value)),
            }
            for number, side, played, value, best, best_value in steps
        ]

    server.club.run(store)
    return server.send(f"{server.board()['game']} analyse 1").only


@pytest.mark.slow
def test_a_chess_analysis_gives_pawns_and_names_the_player(server):
    server.act("chess challenge alice bob")
    server.play(f"{BEFORE_MATE} Qxf7")
    words = analysed(server, [(6, 1, "Nf6", -0.75, "g6", 0.25)]).words
    assert "bob's 3... Nf6 (+9.0). Better was 3... g6 (-1.0)." in words
    assert "| 3... | bob | Nf6 | +9.0 | g6: -1.0 |" in words and "from White's side" in words
    page = server.site().get("/boards/1?move=6")
    assert page.words(".headline") == "After 3... Nf6"
    assert "bob played 3... Nf6. Analysis: +9.0; better was 3... g6 (-1.0)." in page.words(".news")
    assert page.values(".moves a", "data-number") == ["1.", "", "2.", "", "3.", "", "4."]


@pytest.mark.slow
def test_a_backgammon_analysis_has_a_row_for_a_roll_only_if_a_double_was_missed(server):
    server.act("backgammon challenge -points=3 alice bob")
    game = games.find("backgammon")
    while (moves := server.board()["moves"]).count("roll") < 2:
        server.play(str(game.replay(["-points=3"], moves).moves()[0]))
    server.act("backgammon resign 1 alice secret")
    steps = [(3, 1, "roll", 0.0, "roll", 0.0), (6, 0, "roll", 0.0, "double", 0.9)]
    rows = [row for row in analysed(server, steps).text.splitlines() if "double" in row]
    assert [row.split("|")[2:4] for row in rows if row[0] == "|"] == [[" alice  ", " no double "]]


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
        "a secret roll"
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
