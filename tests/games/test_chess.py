"""The rules of chess, its boards and its PGN."""

import io
import pickle
import re
from xml.etree import ElementTree

import chess.pgn
import pytest

from tests.games.chess_positions import played
from tests.games.playing import after, board, legal, perft
from turnpost import games
from turnpost.games import IllegalMove, Outcome, UnreadableMove, drawing

CHESS = games.find("chess")
FOOLS_MATE = "f3 e5 g4 Qh4"
BEFORE_PROMOTION = "a4 b5 axb5 Bb7 b6 Nf6 bxa7 e6"


# The six standard positions, with their published counts.
@pytest.mark.parametrize(
    ("fen", "counts"),
    [
        (chess.STARTING_FEN, [20, 400, 8902, 197281]),
        ("r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1", [48, 2039, 97862]),
        ("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1", [14, 191, 2812, 43238]),
        ("r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq - 0 1", [6, 264, 9467]),
        ("rnbq1k1r/pp1Pbppp/2p5/8/2B5/8/PPP1NnPP/RNBQK2R w KQ - 1 8", [44, 1486, 62379]),
        (
            "r4rk1/1pp1qppp/p1np1n2/2b1p1B1/2B1P1b1/P1NP1N2/1PP1QPPP/R4RK1 w - - 0 10",
            [46, 2079, 89890],
        ),
    ],
)
@pytest.mark.slow
def test_perft(fen, counts):
    assert perft(played(fen), len(counts)) == counts


def test_mate_ends_the_game_and_every_move_is_then_refused():
    position = after("chess", FOOLS_MATE)
    assert (position.outcome, legal(position)) == (Outcome(1, "White is checkmated"), [])
    with pytest.raises(IllegalMove, match="game is over"):
        position.parse("a3")
    with pytest.raises(UnreadableMove, match="as in e4"):
        position.parse("thanks")


@pytest.mark.parametrize(
    ("fen", "moves", "reason"),
    [
        ("7k/8/8/6Q1/8/8/8/K7 w - - 0 1", "Qg6", "Black is stalemated"),
        ("7k/8/8/8/8/8/1r6/KN6 w - - 0 1", "Kxb2", "neither side has the pieces"),
        ("5b1k/8/8/8/8/8/1r6/K1B5 w - - 0 1", "Kxb2", "neither side has the pieces"),
        (chess.STARTING_FEN, "Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1 Ng8", "three times"),
        # No pawn can take en passant after e4, so that position counts.
        (chess.STARTING_FEN, "e4 Nf6 Nf3 Ng8 Ng1 Nf6 Nf3 Ng8 Ng1", "three times"),
        ("7k/8/8/8/8/8/8/KR6 w - - 98 80", "Rb2 Kg8", "fifty moves"),
    ],
)
def test_draws(fen, moves, reason):
    outcome = played(fen, moves).outcome
    assert outcome.winner is None
    assert reason in outcome.reason


@pytest.mark.parametrize(
    ("fen", "can_win"),
    [
        ("7k/8/8/8/8/8/1q6/3K4 w - - 0 1", [False, True]),
        ("7k/8/8/8/8/8/1q6/3K2N1 w - - 0 1", [False, True]),
        # Black's own rook can take the king's last square away.
        ("7k/8/8/8/8/8/1r6/3K2N1 w - - 0 1", [True, True]),
    ],
)
def test_a_side_can_win_if_any_series_of_moves_lets_it_checkmate(fen, can_win):
    assert [CHESS.can_win(played(fen), side) for side in (0, 1)] == can_win


@pytest.mark.parametrize(
    "moves",
    [
        "Nf3 Nf6 Rg1 Ng8 Rh1 Nf6 Rg1 Ng8 Rh1 Nf6",  # At first White could still castle.
        "e4 a6 e5 d5 Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1 Ng8",  # At first exd6 was possible.
    ],
)
def test_a_position_with_other_rights_is_no_repetition(moves):
    assert after("chess", moves).outcome is None
    assert "has come up twice" in board("chess", moves)


def test_mate_outranks_fifty_moves_and_a_pawn_move_starts_them_again():
    fen = "7k/8/6K1/8/8/8/P7/1R6 w - - 99 80"
    assert played(fen, "Rb8").outcome == Outcome(0, "Black is checkmated")
    assert played(fen, "a3").outcome is None
    assert "drawn after 1 more turn." in " ".join(drawing.board_text(CHESS, played(fen)).split())


def test_asking_a_position_leaves_it_alone():
    position = after("chess", "e4 e5 Nf3")
    before = pickle.dumps(position)
    for move in position.moves():
        position.play(position.parse(str(move)))
    assert pickle.dumps(position) == before


def test_each_side_sees_its_own_pieces_at_the_bottom():
    def corner(side):
        return drawing.board_text(CHESS, after("chess", "a4"), viewer=side).splitlines()[9]

    assert corner(0) == corner(None) == "1 | R  N  B  Q  K  B  N  R | 1  White"
    assert corner(1) == "8 | r  n  b  k  q  b  n  r | 8  Black"


def test_a_board_leaves_out_what_the_reader_does_not_need():
    position = after("chess", "e4 d5 Bb5")
    assert "Out of check: Bd7 Nc6 Nd7 Qd7 c6" in drawing.board_text(CHESS, position)
    assert "To win" not in drawing.board_text(CHESS, position, teaching=False)
    assert "Out of check" not in drawing.board_text(CHESS, position, choosing=False)


def test_the_example_on_a_board_gives_no_capture_away():
    assert "notation, as in Ne4" in board("chess", "e4 d5 exd5 Nf6 Nf3 Qxd5 Nc3 Qe5")


@pytest.mark.parametrize(
    ("moves", "effect"),
    [
        ("e4", ""),
        ("e4 a6 e5 d5 exd6", "taking a pawn en passant"),
        ("e4 e5 Nf3 Nc6 Bc4 Bc5 O-O", "castling"),
        (f"{BEFORE_PROMOTION} axb8=N", "taking a knight and promoting to a knight"),
        (FOOLS_MATE, "giving checkmate"),
    ],
)
def test_effects(moves, effect):
    assert drawing.effect_text(CHESS, after("chess", moves)) == effect


def test_a_promotion_is_picked_in_two_steps():
    def spots(attribute, **how):
        svg = drawing.picture_svg(CHESS, position, picking=True, viewer=0, **how)
        found = ElementTree.fromstring(svg).iterfind(f".//*[@{attribute}]")
        return [spot.get(attribute) for spot in found]

    position = after("chess", BEFORE_PROMOTION)
    choices = ["axb8=Q", "axb8=R", "axb8=B", "axb8=N"]
    assert spots("data-draft") == ["a7 b8"]
    assert spots("data-move", draft="a7 b8") == choices
    assert sorted(spots("data-move") + choices) == sorted(legal(position))
    for draft in ("a7 a8", "e2 e4", "a7 b8 king"):
        with pytest.raises(IllegalMove):
            CHESS.view_of_draft(position, draft)


def test_the_lessons_end_on_the_moves_that_their_captions_name():
    lessons = (CHESS.templates / "lessons.html").read_text()
    figures = re.findall(r'call figure\("(.*?)".*?<b>(.*?)</b>', lessons)
    positions = [after("chess", moves) for moves, _ in figures]
    assert [CHESS.view(each).last_move for each in positions] == [named for _, named in figures]
    assert positions[-1].outcome.winner == 0


def pgn(moves, **changes):
    record = {
        "board": 12,
        "options": [],
        "players": ["alice", "bob"],
        "moves": moves.split(),
        "move_times": [1_800_000_000] * len(moves.split()),
        "status": "finished",
        "winner": None,
        "reason": None,
        "swapped": False,
    }
    suffix, text = CHESS.record_file(record | changes)
    assert suffix == "pgn"
    return text


def test_pgn_reads_back():
    moves = f"{BEFORE_PROMOTION} axb8=N Bb4 Nf3 O-O Nxd7 Bxd2"
    text = pgn(moves, winner="bob", reason="alice resigned")
    game = chess.pgn.read_game(io.StringIO(text))
    assert not game.errors
    assert game.end().board() == after("chess", moves).state.chessboard
    assert "7. Nxd7 Bxd2+ { Ended: alice resigned. } 0-1" in " ".join(text.split())
    assert dict(game.headers) == {
        "Event": "Board 12",
        "Site": "?",
        "Date": "2027.01.15",
        "Round": "-",
        "White": "alice",
        "Black": "bob",
        "Result": "0-1",
        "Mode": "EM",
        "PlyCount": "14",
        "Termination": "normal",
    }


@pytest.mark.parametrize(
    ("moves", "changes", "result"),
    [
        (FOOLS_MATE, {"winner": "bob", "reason": "White is checkmated"}, "0-1"),
        ("e4 e5", {"winner": "alice", "reason": "bob ran out of time"}, "1-0"),
        ("e4 e5", {"winner": "bob", "players": ["bob", "alice"], "swapped": True}, "1-0"),
        ("e4 e5", {"reason": "both players agreed"}, "1/2-1/2"),
        ("e4", {"status": "active"}, "*"),
        ("", {"status": "cancelled", "reason": "bob declined it }"}, "*"),
        ("", {"status": "open", "players": ["alice"]}, "*"),
    ],
)
def test_the_result_in_pgn(moves, changes, result):
    text = pgn(moves, **changes)
    game = chess.pgn.read_game(io.StringIO(text))
    assert (game.headers["Result"], text.split()[-1], game.errors) == (result, result, [])


@pytest.mark.parametrize(
    ("clock", "control"),
    [
        ({}, "-"),
        ({"per_move": 1814400}, "1/1814400"),
        ({"per_move": 1814400, "total": 2592000}, "2592000"),
        ({"total": 2592000, "increment": 86400}, "2592000+86400"),
        ({"total": 4320000, "moves": 10}, "10/4320000"),
    ],
)
def test_the_time_control_in_pgn(clock, control):
    assert f'[TimeControl "{control}"]' in pgn("e4", clock=clock)


def test_pgn_gives_the_position_of_chess960_and_keeps_a_clubs_name_as_text():
    name = 'The "Rook" \\ [club]'
    tags = chess.pgn.read_headers(io.StringIO(pgn("e4", options=["-960=518"], club=name)))
    assert (tags["Variant"], tags["SetUp"], tags["FEN"]) == ("Chess960", "1", chess.STARTING_FEN)
    assert tags["Site"] == name
