"""Records for other programs, by mail and on the web."""

import io
import json
import zipfile

import chess.pgn
import pytest

from turnpost.server.club.boards import exporting
from turnpost.server.club.members import players
from turnpost.server.club.privacy import renaming
from turnpost.server.outgoing import outbox


def files_of(mail):
    parts = mail.message.iter_attachments()
    return {part.get_filename(): part.get_payload(decode=True) for part in parts}


def games_in(pgn):
    text = io.StringIO(pgn.decode())
    return list(iter(lambda: chess.pgn.read_game(text), None))


def tags_of(server, board):
    return chess.pgn.read_headers(io.StringIO(server.site().get(f"/boards/{board}.pgn").text))


@pytest.mark.slow
def test_pgn_has_the_ratings_that_the_players_had_and_the_tournament(server):
    server.act("chess challenge alice bob")
    assert "WhiteElo" not in tags_of(server, 1)
    server.play("f3 e5 g4 Qh4")
    server.act("chess tournament create spring alice secret -totaltime=30")
    for userid in ("alice", "bob"):
        server.act(f"chess tournament join spring {userid} secret", by=userid)
    server.act("chess tournament start spring alice secret")

    first, second = tags_of(server, 1), tags_of(server, 2)

    assert (first["WhiteElo"], first["BlackElo"], first["Result"]) == ("1500", "1500", "0-1")
    ratings = {second[side]: second[f"{side}Elo"] for side in ("White", "Black")}
    assert ratings == {"alice": "1338", "bob": "1662"}
    assert (second["Event"], second["Site"]) == ("spring", "Turnpost")
    assert (second["TimeControl"], second["Termination"]) == ("2592000", "unterminated")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "move", "suffix", "media_type"),
    [
        ("chess", "e4", "pgn", "application/vnd.chess-pgn"),
        ("hex", "a1", "sgf", "application/x-go-sgf"),
        ("backgammon", "8/5,6/5", "mat", "text/plain"),
    ],
)
def test_a_board_links_to_its_record_which_holds_nothing_private(
    server, load_dice, game, move, suffix, media_type
):
    load_dice("31")
    server.act(f"{game} challenge alice bob")
    server.move("alice", move, body="zqchat")
    site = server.site()

    (link,) = site.get("/boards/1").values("#download", "href")
    answer = site.get(link)

    assert (link, answer.headers.get_content_type()) == (f"/boards/1.{suffix}", media_type)
    assert answer.headers.get_filename() == f"{game}-1.{suffix}"
    assert "alice" in answer.text
    assert not any(secret in answer.text for secret in ("zqchat", "example.com", "5eed"))
    wrong = site.get("/boards/1.doc")
    assert (wrong.status, link in wrong.words()) == (404, True)


def test_a_game_with_no_format_of_its_own_has_only_json(server, blobs):
    server.play("a1")
    assert not server.site().get("/boards/1").values("#download", "href")
    assert "/boards/1.json" in server.site().get("/boards/1.pgn").words()


@pytest.mark.slow
def test_a_players_games_come_in_one_file_that_says_if_it_is_cut(server, monkeypatch):
    for sides in ("alice bob", "bob alice", "bob bob", "alice anyone", "alice bob"):
        server.act(f"chess challenge {sides}")
    whole = server.send("chess export Alice").only
    events = [game.headers["Event"] for game in games_in(files_of(whole)["chess-alice.pgn"])]
    assert (events, "left out" in whole.words) == (["Board 1", "Board 2", "Board 5"], False)

    monkeypatch.setattr(exporting, "MOST_BOARDS", 2)
    cut = server.send("chess export alice").only
    assert len(games_in(files_of(cut)["chess-alice.pgn"])) == 2
    assert "Send: chess export alice 1\n" in cut.text
    (rest,) = games_in(files_of(server.send("chess export alice 1").only)["chess-alice.pgn"])
    assert rest.headers["Event"] == "Board 1"
    assert "no such board" in server.refusal("go export alice").words


@pytest.mark.slow
@pytest.mark.parametrize(("game", "suffix"), [("backgammon", "mat"), ("liarsdice", "json")])
def test_a_format_for_one_board_comes_in_an_archive_with_no_secret(server, game, suffix):
    server.act(f"{game} challenge alice bob")
    server.act(f"{game} challenge bob alice")

    packed = files_of(server.send(f"{game} export alice").only)[f"{game}-alice.zip"]

    archive = zipfile.ZipFile(io.BytesIO(packed))
    assert archive.namelist() == [f"{game}-1.{suffix}", f"{game}-2.{suffix}"]
    text = archive.read(f"{game}-1.{suffix}").decode()
    if suffix == "json":
        assert json.loads(text).items() >= (server.board() | {"hides_moves": True}).items()
    else:
        assert text == server.site().get("/boards/1.mat").text


def test_many_boards_are_not_exported_under_the_lock(server):
    mails = server.send("multiple", "chess challenge alice bob\nchess export alice")
    assert any("must come before" in mail.words for mail in mails)


@pytest.mark.slow
def test_an_erasure_reaches_an_export_that_is_still_to_go(server, relay):
    server.act("backgammon challenge alice bob")
    relay.answers["carol@example.com"] = "450 Later"
    server.send("backgammon export alice", by="carol")

    server.club.run(lambda tx: renaming.erase(tx, players.known_player(tx, "bob")))

    with server.club.reading() as tx:
        (files,) = [mail.attachment for mail in outbox.unsent(tx.session) if mail.attachment]
    assert ("erased-" in files[1], "bob" in files[1]) == (True, False)
