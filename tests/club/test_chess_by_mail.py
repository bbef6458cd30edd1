import io

import chess.pgn
import pytest

from tests.games.playing import after
from tests.scenes import in_one_scene
from turnpost import games
from turnpost.games import drawing

#: Each reply, and the move that it makes.
GAME = [
    ("1. E4\n\nGood luck!", "e4"),
    ("1...d5", "d5"),
    ("e4 to e5", "e5"),
    ("I'll play f7-f5", "f5"),
    ("exf6 e.p.", "exf6"),
    ("\u265ec6", "Nc6"),
    ("Pawn takes g7", "fxg7"),
    ("be6\n\nSent from my phone", "Be6"),
    ("gxh8 queen", "gxh8=Q"),
    ("Ouch. Qd7.", "Qd7"),
    ("Bishop to a6 please", "Ba6"),
    ("Castle queenside", "O-O-O"),
    ("d1f3", "Qf3"),
    ("KB8", "Kb8"),
    ("Qb3!?", "Qb3"),
    ("H6", "h6"),
    ("Qxb7#", "Qxb7"),
]
#: Black is left with a bare king, and White is to move.
TO_A_BARE_KING = (
    "Nh3 g5 Nxg5 e6 Nxf7 h6 Nxh6 Ba3 bxa3 Qf6 Nxg8 Qf3 exf3 a6 Bxa6 Rh3"
    " Bxb7 Rg3 Bxa8 Rg4 fxg4 Bb7 Bxb7 c6 Bxc6 Kf8 Bxd7 Nc6 Bxe6 Ne7 Nxe7 Kxe7"
)


def exported(server):
    parts = server.send("chess export 1").only.message.iter_attachments()
    files = {part.get_filename(): part.get_payload(decode=True) for part in parts}
    assert list(files) == ["chess-1.json", "chess-1.pgn"]
    return chess.pgn.read_game(io.StringIO(files["chess-1.pgn"].decode()))


@pytest.mark.slow
@pytest.mark.whole_mail
def test_a_whole_game_by_replies_and_its_export(server):
    mails = server.send("chess challenge alice bob")
    for count, (text, move) in enumerate(GAME):
        mail = mails.to(("alice", "bob")[count % 2])
        assert ("| 1  White\n  +-", "| 8  Black\n  +-")[count % 2] in mail.text
        mails = server.reply(mail, text)
        assert server.board()["moves"][count:] == [move], mails
    assert "bob is checkmated" in mails.to("bob").words

    game = exported(server)
    assert [game.headers[tag] for tag in ("White", "Black", "Result")] == ["alice", "bob", "1-0"]
    assert game.end().board().is_checkmate()


@pytest.mark.parametrize("move", ["Bxc4", "bxc4"])
@pytest.mark.parametrize("is_reply", [False, True])
def test_letter_case_reaches_the_game(server, move, is_reply):
    server.send("chess challenge alice bob")
    mail = server.play("e3 c5 b3 c4").to("alice")
    if is_reply:
        answer = server.reply(mail, move).to("alice")
        if move == "Bxc4":  # A phone may have made that capital.
            assert "* Bxc4 * bxc4" in answer.words
            assert "Yes could mean Bxc4 or bxc4" in server.reply(answer, "yes").only.words
            server.reply(answer, move)
    else:
        server.move("alice", move)
    assert server.board()["moves"][4:] == [move]


def test_chat_plays_nothing_and_a_slip_is_explained(server):
    server.send("chess challenge alice bob")
    mail = server.play("d4 e6 Nc3 Bb4").to("alice")
    chat = "I like your bishop on b4, but my castle is safe."
    assert chat in server.reply(mail, chat).to("bob").words
    assert "Your knight on c3 is pinned" in server.reply(mail, "Ne4").only.words
    server.reply(mail, mail.text, quote=False)
    assert len(server.board()["moves"]) == 4
    assert exported(server).headers["Result"] == "*"


@pytest.fixture
def bare_king(server):
    server.act("chess challenge alice bob")
    server.play(TO_A_BARE_KING)


@pytest.mark.slow
@in_one_scene(
    ("resigner", "winner", "reason"),
    [
        ("alice", None, "alice resigned, but Black could no longer win"),
        (None, None, "alice ran out of time, but Black could no longer win"),
        ("bob", "alice", "bob resigned"),
    ],
)
def test_a_bare_king_wins_neither_by_resignation_nor_on_time(
    server, bare_king, resigner, winner, reason
):
    if resigner:
        server.move(resigner, "resign")
    else:
        server.wait(days=23)

    end = server.board()
    assert (end["status"], end["winner"], end["reason"]) == ("finished", winner, reason)


def test_black_gets_the_picture_from_that_side(relay, server):
    server.send("chess challenge alice bob")
    parts = server.play("e4").to("bob").message.walk()
    (image,) = [part for part in parts if part.get_content_type() == "image/png"]
    assert image.get_content() == drawing.paint(
        drawing.picture_svg(
            games.find("chess"), after("chess", "e4"), viewer=1, players=("alice", "bob")
        )
    )


@in_one_scene("text", ["I play \u2658f3", "\u2658\ufe0f f3, your turn", "Nf3 \u263a"])
def test_a_figurine_in_a_sentence_is_part_of_the_move(server, text):
    server.reply(server.send("chess challenge alice bob").to("alice"), text)
    assert server.board()["moves"] == ["Nf3"]


@in_one_scene("text", ["Nf3?", "nf3 ??", "Nf3?\nNot sure"])
def test_a_move_with_a_question_mark_is_asked_about(server, text):
    asked = server.reply(server.send("chess challenge alice bob").to("alice"), text).only
    assert (asked.subject.endswith("play Nf3?"), server.board()["moves"]) == (True, [])


@pytest.mark.slow
def test_a_game_that_lacks_its_extra_is_not_listed_and_says_what_to_install(
    install_game, server, caplog
):
    install_game("its_library:Halma [board]", "halma")
    assert "halma" not in server.send("list").only.text.lower()
    for line in ("halma help", "help halma", "halma challenge alice bob"):
        assert "pip install 'halma[board]'" in server.refusal(line).words
    assert "does not load" not in caplog.text
