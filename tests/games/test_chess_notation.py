"""What players write, and what they are told."""

import random

import pytest

from tests.games.chess_positions import played
from tests.games.playing import after
from turnpost.games import IllegalMove, UnreadableMove

START = after("chess")
CAPTURES = after("chess", "e4 d5")
EN_PASSANT = after("chess", "e4 a6 e5 d5")
CASTLING = played("r3k2r/8/8/8/8/8/8/R3K2R w KQkq - 0 1")
BLACK_CASTLING = played("r3k2r/8/8/8/8/8/8/R3K2R b KQkq - 0 1")
PROMOTION = played("3r4/4P3/8/8/8/8/k7/4K3 w - - 0 1")
BISHOP_OR_PAWN = played("4k3/8/8/8/2p5/1P6/8/4KB2 w - - 0 1")
PAWN_ONLY = played("4k3/8/8/8/2p5/1P6/8/4K3 w - - 0 1")
BISHOP_ONLY = played("4k3/8/8/8/2p5/8/8/4KB2 w - - 0 1")
BISHOP_ON_RANK_2 = after("chess", "d4 d5 Bd2 e6")
BISHOPS_ON_A_FILE = played("6k1/p7/8/4B3/8/8/8/4B1K1 w - - 0 1")
KNIGHTS = after("chess", "d4 d5 Nf3 Nf6")


@pytest.mark.parametrize(
    ("position", "move", "spellings"),
    [
        (START, "e4", "E4|e2e4|E2-E4|e2 e4|e2 to e4|from e2 to e4|e2 \u2013 e4|e2 \u2192 e4|Pe4"),
        (START, "e4", "1. e4|1.e4|e4!?|e4!!|e4.|pawn to e4|\u2659e4|\uff45\uff14"),
        (START, "Nf3", "nf3|NF3|N f3|Ng1-f3|Ng1f3|Ngf3|g1f3|\u2658f3|\u265e\ufe0ff3|Nf3+|Nf3#"),
        (START, "Nf3", "knight to f3|Knight f3|my knight from g1 to f3|knight on g1 to f3"),
        (START, "Nf3", "my knight goes to f3|horse to f3"),
        (START, "Nf3", "7163|71-63|f3 with the knight"),
        (CAPTURES, "exd5", "5445|pawn takes pawn|Pawn takes|take on d5 with my pawn"),
        (EN_PASSANT, "exd6", "pawn takes pawn"),
        (CASTLING, "O-O", "5171"),
        (PROMOTION, "exd8=N", "57484"),
        (START, "Nc3", "b1c3|B1c3|B1-c3"),
        (after("chess", "e4"), "Nf6", "12...Nf6|1\u2026 Nf6|1. ... Nf6|Nf6 check|Nf6+ check!"),
        (CAPTURES, "exd5", "Exd5|ed5|e4xd5|e4-d5|e x d5|e\u00d7d5|pawn takes d5|e4 takes d5"),
        (CAPTURES, "exd5", "pawn takes pawn on d5|pawn captures on d5|pawn to d5"),
        (EN_PASSANT, "exd6", "exd6 e.p.|exd6ep|exd6 e.p.+|e5-d6|pawn takes d6 en passant"),
        (CASTLING, "O-O", "0-0|o-o|O\u2013O|O-O+|e1g1|Kg1|castle kingside|Castles short"),
        (CASTLING, "O-O", "king-side castle|castle on the king\u2019s side"),
        (played("4k3/8/8/8/8/8/8/4K2R w K - 0 1"), "O-O", "Castles|I castle|castle!"),
        (played("r3k3/8/8/8/8/8/8/3K4 b q - 0 1"), "O-O-O", "I\u2019ll castle"),
        (CASTLING, "O-O-O", "0-0-0|o-o-o|e1-c1|castle queen side|long castle"),
        (BLACK_CASTLING, "O-O-O", "0-0-0|e8c8|castle long"),
        (PROMOTION, "e8=Q", "e8Q|e8q|E8=q|e8 queen|e7e8q|e7-e8=Q|e8(Q)|e8/Q|e8=\u2655|e8 = Q"),
        (PROMOTION, "exd8=N", "exd8N+|ed8n|pawn takes d8, promoting to a knight"),
        (BISHOP_OR_PAWN, "Bxc4", "Bc4|1. Bxc4+|bishop takes c4|\u2657xc4|f1c4"),
        (BISHOP_OR_PAWN, "bxc4", "bc4|pawn takes c4|B3xc4"),
        (PAWN_ONLY, "bxc4", "Bxc4|BXC4"),
        (BISHOP_ONLY, "Bxc4", "bxc4|bc4|BXC4"),
        (BISHOP_ON_RANK_2, "b4", "B4|b2b4|B2b4|B2-b4"),
        (BISHOP_ON_RANK_2, "Bb4", "bb4|Bd2-b4"),
        (BISHOPS_ON_A_FILE, "B1c3", "b1c3|Be1c3"),
        (KNIGHTS, "Nbd2", "nbd2|N1d2|b1d2"),
    ],
)
def test_spellings(position, move, spellings):
    for text in (move, *spellings.split("|")):
        assert str(position.parse(text)) == move, text


def test_castle_alone_is_refused_where_it_could_be_either_wing():
    with pytest.raises(IllegalMove, match=r"both sides\. Say which: O-O or O-O-O\."):
        CASTLING.parse("castle")


@pytest.mark.slow
def test_every_move_of_a_random_game_reads_back_in_each_notation():
    chance, position = random.Random(5), START
    for _ in range(60):
        for move in position.moves():
            step = position.state.move(move).step
            long = position.state.chessboard.lan(step)
            assert {position.parse(text) for text in (str(move), step.uci(), long)} == {move}
        position = position.play(chance.choice(position.moves()))
    assert not position.outcome


@pytest.mark.parametrize(
    "text",
    [
        *"resign draw accept undo pass -- 0000 Z0 @@@@ N@f3 1-0 1/2-1/2 12. ! ooo OO 00".split(),
        *"castle check mate queen bad be a bed face e9 i4 K9 mp3 e44 hunter2".split(),
        *("", "a 4", "a b4", "nice knight", "knight on f3", "I like e4"),
        *("e4 queen", "Rd8 queen", "a long castle wall", "e4 e5 Nf3", "9" * 5000),
    ],
    ids=lambda text: text[:20],
)
def test_chat_is_no_move(text):
    with pytest.raises(UnreadableMove, match=r"as in e4\. Or give both squares, as in e2-e4\."):
        START.parse(text)


def at(fen):
    return played(f"{fen} - 0 1")


@pytest.mark.parametrize(
    ("position", "text", "why", "instead"),
    [
        (START, "e5", "Your pawn on e2 cannot get to e5. A pawn goes", "e3 or e4."),
        (START, "Nf4", "No knight of yours can get to f4. A knight", "Nf3, Nh3 or f4."),
        (START, "bb4", "No bishop of yours can get to b4.", "b4."),
        (START, "Qd2", "Your own pawn is on d2.", "g2 or h2, as in e4."),
        (START, "e7e5", "The pawn on e7 is Black's.", "as in e4."),
        (START, "e3e4", "You have no piece on e3.", "e4."),
        (START, "Bg1-f3", "You have no bishop on g1.", "Nf3 or f3."),
        (START, "Ncd4", "You have no knight on the c-file.", "d4."),
        (START, "N2f3", "You have no knight on rank 2.", "Nf3 or f3."),
        (START, "Nxf3", "There is nothing to take on f3.", "Nf3, Nh3 or f3."),
        (CAPTURES, "d5", "Your pawn on d2 cannot get to d5.", "d3, d4 or exd5."),
        (PAWN_ONLY, "Qd1", "You have no queen left.", "Kd1."),
        (CAPTURES, "pawn takes queen", "No pawn of yours", "can take a queen now."),
        (PROMOTION, "pawn takes rook", "Say which piece", "exd8=B or exd8=N."),
        (KNIGHTS, "Nd2", "More than one piece", "Nbd2 or Nfd2."),
        (BISHOP_OR_PAWN, "BXC4", "More than one piece", "Bxc4 or bxc4."),
        (PROMOTION, "e8", "Say which piece the pawn becomes", "e8=Q, e8=R, e8=B or e8=N."),
        (PROMOTION, "e8=K", "it becomes a queen, a rook, a bishop or a knight", "exd8=R."),
        (after("chess", "d4 e6 Nc3 Bb4"), "Ne4", "knight on c3 is pinned", "e4."),
        (after("chess", "e4 d5 Bb5"), "a6", "in check from the bishop on b5", "Qd7 or c6."),
        (PROMOTION, "Kd1", "On d1 your king would be in check from the rook on d8.", "Kf2."),
        (START, "e1g1", "the bishop on f1 and the knight on g1 are in the way", "as in e4."),
        (at("4k3/8/8/8/8/8/8/5K1R w -"), "O-O", "your king has moved", "Kg2."),
        (at("4k3/8/8/8/8/8/8/4K2R w K"), "O-O-O", "you have no rook on a1", "Kf2 or O-O."),
        (at("4k3/8/8/8/8/8/8/4K2R w -"), "O-O", "that rook has moved before", "Kf2."),
        (at("k3r3/8/8/8/8/8/8/4K2R w K"), "O-O", "in check from the rook on e8", "Kf1 or Kf2."),
        (at("k4r2/8/8/8/8/8/8/4K2R w K"), "O-O", "cross f1, attacked by the rook on f8", "Ke2."),
        (at("k5r1/8/8/8/8/8/8/4K2R w K"), "O-O", "land on g1", "Kf2."),
    ],
)
def test_a_refusal_says_why_and_what_can_be_played(position, text, why, instead):
    with pytest.raises(IllegalMove) as refusal:
        position.parse(text)
    assert why in str(refusal.value)
    assert str(refusal.value).endswith(instead)
