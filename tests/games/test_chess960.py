"""Chess960: its starts, and castling from wherever the king and the rook stand."""

import chess
import pytest

from tests.games.playing import perft
from turnpost import games
from turnpost.games import BadOption, IllegalMove
from turnpost.games.chess.state import ChessState
from turnpost.games.kit.position import GridPosition

CHESS = games.find("chess")


def at(fen):
    return GridPosition(CHESS, ChessState.of(fen, is_960=True))


def with_first_rank(rank, black="4k3"):
    return at(f"{black}/8/8/8/8/8/8/{rank} w KQ - 0 1")


# The first three positions of the published table for Chess960.
@pytest.mark.parametrize(
    ("fen", "counts"),
    [
        ("bqnb1rkr/pp3ppp/3ppn2/2p5/5P2/P2P4/NPP1P1PP/BQ1BNRKR w HFhf - 2 9", [21, 528, 12189]),
        ("2nnrbkr/p1qppppp/8/1ppb4/6PP/3PP3/PPP2P2/BQNNRBKR w HEhe - 1 9", [21, 807, 18002]),
        ("b1q1rrkb/pppppppp/3nn3/8/P7/1PPP4/4PPPP/BQNNRKRB w GE - 1 9", [20, 479, 10471]),
    ],
)
@pytest.mark.slow
def test_perft(fen, counts):
    assert perft(at(fen), len(counts)) == counts


def test_a_number_names_the_start():
    boards = [CHESS.replay([f"-960={number}"], []).state.chessboard for number in (0, 518)]
    assert [board.fen()[:8] for board in boards] == ["bbqnnrkr", "rnbqkbnr"]
    assert all(board.chess960 and board.has_castling_rights(chess.BLACK) for board in boards)
    assert CHESS.variant(CHESS.parse_options(["-Chess960=0"])) == "960"
    with pytest.raises(BadOption, match="from 0 to 959"):
        CHESS.parse_options(["-960=960"])
    with pytest.raises(BadOption, match="needs its number"):
        CHESS.replay(["-960"], [])


@pytest.mark.parametrize(
    ("before", "texts", "after"),
    [
        ("RK5R", "O-O|0-0|castle short|b1h1|Kxh1|2181|b1-g1|Kg1", "R4RK1"),
        ("RK5R", "O-O-O|castle queenside|b1a1", "2KR3R"),
        ("RK5R", "Kc1|b1c1", "R1K4R"),
        ("R5KR", "O-O|g1h1", "R4RK1"),  # The king stays.
        ("R3KR2", "O-O|e1f1|Kg1", "R4RK1"),  # The rook stays.
        ("R4KR1", "O-O|f1g1", "R4RK1"),  # They change places.
    ],
)
def test_castling_in_every_notation(before, texts, after):
    position = with_first_rank(before)
    for text in texts.split("|"):
        state = position.play(position.parse(text)).state
        assert (state.chessboard.board_fen().rpartition("/")[2], state.taken) == (after, ()), text


@pytest.mark.parametrize(
    ("rank", "black", "text", "reason"),
    [
        ("R4NKR", "4k3", "O-O", "king's side: the knight on f1 is in the way"),
        ("RK1N3R", "4k3", "b1a1", "queen's side: the knight on d1 is in the way"),
        ("RK5R", "3rk3", "O-O", "would cross d1, attacked by the rook on d8"),
        ("rRK4R", "4k3", "O-O-O", "would land on c1, attacked by the rook on a1"),
        ("R3KR2", "4k3", "Kf1", "Your own rook is on f1"),
    ],
)
def test_why_one_cannot_castle(rank, black, text, reason):
    with pytest.raises(IllegalMove, match=reason):
        with_first_rank(rank, black).parse(text)


def test_a_tap_on_the_rook_or_on_the_kings_new_square_castles():
    king = next(s for s in CHESS.view_for(with_first_rank("RK5R"), 0).spots if s.step == "b1")
    taps = {spot.step: spot.text for spot in king.then if spot.step.endswith("1")}
    assert taps == {"a1": "O-O-O", "c1": "Kc1", "g1": "O-O", "h1": "O-O"}
    usual = CHESS.replay((), "d4 d5 Nc3 Nc6 Bf4 Bf5 Qd2 Qd7 O-O-O".split())
    king = next(s for s in CHESS.view_for(usual, 1).spots if s.step == "e8")
    assert {s.step: s.text for s in king.then} == {"a8": "O-O-O", "c8": "O-O-O", "d8": "Kd8"}
