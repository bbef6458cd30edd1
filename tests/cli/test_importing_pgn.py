"""`turnpost games import` with files of chess games."""

from pathlib import Path

import pytest

from tests.scenes import in_one_scene
from turnpost import games
from turnpost.games import GameError
from turnpost.server.club.boards import import_files
from turnpost.server.club.saved_text import text_of

CHESS = games.find("chess")
#: The first is laid out as ChessBase saves a game, the second as lichess, the third as ICCF.
FILE = """\
[Event "Club \\"Open\\""]
[Date "1997.??.??"]
[White "Müller, Alice"]
[Black "Bob"]
[Result "1-0"]

{[%evp 0,3,20,25,30]} 1. e4 $1 e5 {A comment (with a bracket

[and an empty line].} (1... c5 2. Nf3 (2. c3 -- 3. d4) 2... d6 $14) 2. Bc4 Nc6 3.
Bb5 1-0

[Variant "Standard"]
[Date "2024.02.25"]
[White "bob"]
[Black "Müller,Alice"]
[Result "0-1"]
[TimeControl "180+2"]
[Termination "Time forfeit"]

1. d4 { [%clk 0:03:00] } 1... d5?! { [%clk 0:03:00] } 0-1


[Date "2020.9.30"]
[White "MÜLLER, Alice"]
[Black "bob"]
[Result ""]
1.c4 {[%ccsnt 2020.10.16,16:19]} Nf6 ; to the end of the line

2.g3
"""
IMPORT = "games import games.pgn --as Müller,Alice=alice"


def game(moves, tags=""):
    return f'[White "alice"]\n[Black "bob"]\n{tags}\n{moves}\n'


@pytest.mark.slow
def test_each_game_becomes_a_board_and_an_unfinished_one_goes_on(admin, server):
    Path("games.pgn").write_text(FILE, "latin-1", newline="\r\n")

    report = admin(IMPORT)

    assert "Imported 3 games." in report
    assert all(state in report for state in ("alice won", "bob to move"))
    facts = ("players", "moves", "winner", "reason")
    assert [[server.board(number)[fact] for fact in facts] for number in (1, 2, 3)] == [
        [["alice", "bob"], ["e4", "e5", "Bc4", "Nc6", "Bb5"], "alice", "as recorded"],
        [["bob", "alice"], ["d4", "d5"], "alice", "bob ran out of time"],
        [["alice", "bob"], ["c4", "Nf6", "g3"], None, None],
    ]
    mail = server.new_mail().to("bob")
    server.wait(days=1)
    server.reply(mail, "g6")
    assert server.board(3)["moves"][3:] == ["g6"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "windows-1252"])
@pytest.mark.parametrize("newline", ["\r\n", "\r"])
def test_a_file_reads_the_same_however_it_is_saved(encoding, newline):
    saved = FILE.replace("\n", newline).encode(encoding)
    assert text_of(saved) == FILE


@pytest.mark.parametrize(
    "text",
    [FILE.replace("\n\n", "\n"), FILE.replace("\n", "\n\n"), FILE.replace("]\n[", "] [")],
    ids=["no empty lines", "many", "tags in a row"],
)
def test_the_layout_does_not_matter(text):
    assert list(CHESS.read_records(text)) == list(CHESS.read_records(FILE))


@pytest.mark.parametrize(
    ("tags", "options"),
    [
        ('[Variant "Chess960"][FEN "{} w KQkq - 0 1"]', ["-960=3"]),
        ('[Variant "chess 960"][SetUp "1"][FEN "{} w GEge - 0 1"]', ["-960=3"]),
        ('[FEN "{} w KQkq - 0 1"]', ["-960=3"]),
    ],
)
def test_chess960_is_known_by_its_position(tags, options):
    pieces = "bqnnrkrb/pppppppp/8/8/8/8/PPPPPPPP/BQNNRKRB"
    (record,) = CHESS.read_records(game("1. O-O *", tags.format(pieces)))
    assert (record["options"], record["moves"]) == (options, ["O-O"])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (game("1. e4 e5 2. Nf3 Ke6 *"), "2... Ke6 is not a legal move"),
        (game("1. d4 d5 2. Nf3 e6 3. Nd2 *"), "3. Nd2 fits more than one"),
        (game("1. e4 e5 2. Sf3 *"), "'Sf3', at move 2, is neither"),
        (game("1. e4 e5 2. \u2658f3 *"), "at move 2, is neither"),
        (game("1. e4 -- 2. d4 *"), "1... -- passes the turn"),
        (game("1. e4 {oh e5 *"), "comment at move 1 is never closed"),
        (game("1. e4 (1. d4 e5 *"), "brackets"),
        (game("1. e4 e5", '[Result "1-0"]'), "cut short"),
        (game("1. Ke2 *", '[FEN "4k3/8/8/8/8/8/8/4K2R w K - 0 1"]'), "position of its own"),
        (game("1. e4 *", '[FEN "nonsense"]'), "position of its own"),
        (game("1. e4 *", '[Variant "Atomic"]'), "'Atomic'"),
    ],
)
def test_what_python_chess_would_pass_over_or_we_cannot_hold_is_refused(text, cause):
    with pytest.raises(GameError) as refused:
        list(CHESS.read_records(text))
    assert cause in str(refused.value)


@pytest.mark.slow
@in_one_scene(
    ("second", "cause"),
    [
        (game("1. e5 *"), "Game 2: 1. e5 is not a legal move"),
        (game("1. f3 e5 2. g4 Qh4# 1-0"), "Game 2, 'alice' against 'bob': Its result is not"),
        (game("1. " + "Nf3 Nf6 Ng1 Ng8 " * 2 + "e4 *"), "Move 5. e4 of the record"),
        (game("*").replace("alice", "Smith, A").replace("bob", "?"), "'Smith, A'; 'Black'. Give"),
        (game("*") * import_files.MOST_GAMES, "at most"),
    ],
)
def test_a_fault_in_any_game_changes_nothing(admin, server, second, cause):
    Path("games.pgn").write_text(game("1. e4 *") + second)
    assert cause in admin.failure("games import games.pgn")
    assert (server.boards(), len(server.new_mail())) == ([], 0)


@pytest.mark.slow
def test_our_own_pgn_comes_back_whole(admin, server):
    server.act("chess challenge -swap -control=10/50 -unrated alice bob")
    server.play("e4")
    server.move("bob", "swap")
    server.play("e5 Nf3")
    server.move("bob", "resign")
    server.act("chess challenge -unrated -960=3 bob bob")
    server.play("O-O e5", board=2)
    server.move("bob", "resign", board=2)
    (file,) = server.send("chess export bob").only.message.iter_attachments()
    Path("games.pgn").write_bytes(file.get_payload(decode=True))

    assert [board["board"] for board in admin.json("games import games.pgn")] == [3, 4]

    for number in (1, 2):
        old, new = (admin.json(f"games export {each}") for each in (number, number + 2))
        assert new | {"board": number, "url": old["url"]} == old
