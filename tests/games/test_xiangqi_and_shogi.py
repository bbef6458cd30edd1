"""What the vectors miss: the ways to end, the notations and the refusals."""

import itertools
import random
import subprocess
import sys

import pytest

from tests.games.playing import after, legal, then
from turnpost import games
from turnpost.games import IllegalMove, Outcome, UnreadableMove
from turnpost.games.kit.position import GridPosition


def at(fen, moves=""):
    game = games.find("shogi" if "[" in fen else "xiangqi")
    return then(GridPosition(game, game.state_of(fen)), moves)


XIANGQI, SHOGI = after("xiangqi"), after("shogi")
RED_CANNONS = at("3k5/9/9/9/9/7C1/9/7C1/9/4K4 w")
BLACK_CANNONS = at("3k5/9/7c1/9/7c1/9/9/9/9/4K4 b")
SOLDIERS = at("3k5/9/2P3P2/2P3P2/9/9/9/9/9/4K4 w")
BISHOPS = after("shogi", "7g7f 3c3d")
PAWN_MATE = at("7lk/7p1/8G/9/9/9/P8/9/K8[PNG] w")
LAST_RANK = at("8k/P8/9/9/4+R4/9/9/9/K8[] w")


@pytest.mark.parametrize(
    ("position", "move", "spellings"),
    [
        (XIANGQI, "h3-e3", "h3e3|H3 to E3|C2=5|c2.5|C2 = 5|炮二平五"),
        (XIANGQI, "h1-g3", "H2+3|N2+3|马二进三"),
        (XIANGQI, "h3xh10", "h3h10|C2+7"),
        (after("xiangqi", "C2=5"), "h10-g8", "H8+7|馬8進7"),
        (RED_CANNONS, "h5-e5", "C+=5|+C=5|fC.5|前炮平五"),
        (RED_CANNONS, "h3-h2", "C--1|-C-1|rC-1"),
        (RED_CANNONS, "h5-h9", "C2+4"),  # The rear cannon cannot get past the front one.
        (BLACK_CANNONS, "h6-h5", "C++1"),
        (SOLDIERS, "c8-d8", "7+=6|+7=6|P+=6"),
        (SHOGI, "7g7f", "7G7F|7g-7f|P-7f|P76|p7f|P7g-7f"),
        (SHOGI, "6i5h", "G6i-5h|G69-58|G(69)58"),
        (BISHOPS, "8h2b+", "Bx2b+|Bx22+|B22+|8hx2b+|8h 2b promote"),
        (BISHOPS, "8h2b", "Bx2b=|8h2b="),
        (PAWN_MATE, "G*5e", "g*5e|G*55|G'55|G\u201955|G@5e"),
        (LAST_RANK, "9b9a+", "P-9a|P91+"),
        (LAST_RANK, "5e4d", "+R-4d|+R44"),
    ],
)
def test_spellings(position, move, spellings):
    assert {str(position.parse(text)) for text in (move, *spellings.split("|"))} == {move}


@pytest.mark.parametrize("text", ["2024", "21-19", "1-0", "+1", "7f", "a+", "nice move"])
@pytest.mark.parametrize("position", [XIANGQI, SHOGI], ids=["xiangqi", "shogi"])
def test_chat_is_no_move(position, text):
    with pytest.raises(UnreadableMove):
        position.parse(text)


@pytest.mark.parametrize(
    ("position", "text", "why"),
    [
        (XIANGQI, "b1-d2", "horse on b1 cannot get to d2. The horse goes one point along"),
        (XIANGQI, "a4-b4", "once it has crossed the river"),
        (XIANGQI, "a1-a4", "Your own soldier on a4"),
        (XIANGQI, "C3=5", "no cannon on file 3, counted from your right"),
        (XIANGQI, "C+=5", "no two cannons on one file"),
        (XIANGQI, "H2=3", "horse on h1 has no such move"),
        (RED_CANNONS, "C2=5", "Say which: h5-e5 or h3-e3"),
        (RED_CANNONS, "K5=6", "would be attacked by the general on d10"),
        (at("4k4/9/9/9/9/4H4/9/9/9/4K4 w"), "H5+4", "no safe move"),
        (SHOGI, "G-5h", "Say which: 6i5h or 4i5h"),
        (SHOGI, "7g7f+", "into, within or out of the far three ranks"),
        (SHOGI, "Px7f", "nothing to take on 7f"),
        (SHOGI, "P-7e", "No pawn of yours can move to 7e"),
        (SHOGI, "P*5e", "no pawn in hand"),
        (BISHOPS, "Bx2b", "Say which: 8h2b+ or 8h2b"),
        (LAST_RANK, "9b9a", "must be promoted"),
        (LAST_RANK, "R-5d", "A promoted one is written +R"),
        (PAWN_MATE, "P*1b", "may not be dropped to give checkmate"),
        (PAWN_MATE, "P*9e", "already have an unpromoted pawn on file 9"),
        (PAWN_MATE, "N*5b", "could never move"),
        (PAWN_MATE, "G*1c", "1c is taken"),
        (PAWN_MATE, "N55", "A drop is written as in N*5e"),
        (at("8k/9/9/9/r8/9/9/9/K8[G] w"), "G*5e", "would be attacked by the rook on 9e"),
    ],
)
def test_a_refusal_names_the_rule(position, text, why):
    with pytest.raises(IllegalMove) as refusal:
        position.parse(text)
    assert why in str(refusal.value)


def test_a_dropped_pawn_may_give_check_but_not_mate():
    assert "P*1b" not in legal(PAWN_MATE)
    assert "P*1b" in legal(at("8k/9/8G/9/9/9/9/9/K8[P] w"))


ENTERED = "RB7/GGGGSSSS1/K8/9/9/9/9/9/8k"


@pytest.mark.parametrize(
    ("fen", "moves", "outcome"),
    [
        ("3k5/9/R8/9/9/9/9/9/9/4K4 w", "a8-a9", Outcome(0, "Black has no legal move")),
        (
            "3k5/9/9/9/9/9/9/9/4p4/4K4 w",
            "e1xe2",
            Outcome(None, "neither side has a piece that can cross the river"),
        ),
        ("7lk/7p1/8G/9/9/9/9/9/K8[G] w", "G*1b", Outcome(0, "White is checkmated")),
        ("7lk/7p1/9/8P/9/9/9/9/K8[] w", "1d1c+ 2b2c 1c1b", None),
        (f"{ENTERED}[PPPPPPPPP] b", "1i1h", None),
        (
            f"{ENTERED}[PPPPPPPPPP] b",
            "1i1h",
            Outcome(0, "Black's king has entered the camp with enough points"),
        ),
    ],
)
def test_endings(fen, moves, outcome):
    assert at(fen, moves).outcome == outcome


@pytest.mark.slow
@pytest.mark.parametrize(
    ("fen", "cycle", "rounds", "winner"),
    [
        (XIANGQI.state.origin, "b1c3 b10c8 c3b1 c8b10", 2, None),
        ("3k5/R8/9/9/9/9/9/9/9/5K3 w", "a9a10 d10d9 a10a9 d9d10", 2, 1),
        # The chariot chases a cannon that nothing guards.
        ("3k5/9/1c7/9/9/1R7/9/9/9/5K3 b", "b8a8 b5a5 a8b8 a5b5", 2, 1),
        (SHOGI.state.origin, "2h3h 8b7b 3h2h 7b8b", 3, None),
        ("8k/9/9/9/9/9/9/r8/1K7[] b", "9h9i 8i8h 9i9h 8h8i", 3, 0),
        # Here the position returns although pawns are taken and dropped.
        ("8k/9/9/1r7/9/R8/9/9/4K4[Pp] w", "P*8e 8d8e 9f9g P*9f 9g9f 8e8d", 3, None),
    ],
)
def test_a_repetition_draws_unless_one_side_forced_it(fen, cycle, rounds, winner):
    moves = cycle.split() * rounds
    assert at(fen, " ".join(moves[:-1])).outcome is None
    assert at(fen, " ".join(moves)).outcome.winner == winner


@pytest.mark.slow
@pytest.mark.parametrize("position", [XIANGQI, SHOGI], ids=["xiangqi", "shogi"])
def test_pyffish_finds_the_same_moves_through_a_long_game(position):
    import pyffish

    game, chance, played = position.game, random.Random(3), []
    while not position.outcome and len(played) < 150:
        ours = {game.in_uci(move): move for move in position.moves()}
        assert set(ours) == set(pyffish.legal_moves(game.name, position.state.origin, played))
        played.append(chance.choice(sorted(ours)))
        position = position.play(ours[played[-1]])
    assert len(played) > 100


@pytest.mark.slow
def test_pyffish_is_not_imported_to_load_the_games_or_to_play_a_move():
    script = (
        "import sys; from turnpost import games; games.find('shogi').replay([], ['7g7f']);"
        " sys.exit('pyffish' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize(
    ("position", "steps", "is_sound"),
    [
        (XIANGQI, 60, lambda move: "x" not in move),  # A chariot would take the cannon back.
        (after("xiangqi", "C2=5 C8+5 H8+9 C8=6"), 60, lambda move: move.endswith("xf3")),
        (BISHOPS.play(BISHOPS.parse("8h2b+")), 60, lambda move: move.endswith("2b")),
        (PAWN_MATE, 0, lambda move: move == "G*1b"),
    ],
)
def test_the_computer_sees_captures_recaptures_and_mates(monkeypatch, position, steps, is_sound):
    monkeypatch.setattr("turnpost.games.search.perf_counter", itertools.count().__next__)
    assert is_sound(str(position.game.choose(position, steps)))


def test_a_typo_is_refused_when_only_a_drop_answers_the_check():
    with pytest.raises(IllegalMove, match="nothing on 5e"):
        at("8k/9/9/9/9/9/9/PP7/K7r[G] w").parse("5e5d")
