"""What `export` mails can be downloaded."""

import io
import json
from zipfile import ZipFile

import pytest

from tests.web.pages import play_link
from turnpost.server.club.boards import exporting

pytestmark = pytest.mark.slow


def test_a_boards_page_links_to_each_format(server, site):
    server.act("chess challenge alice bob")
    server.play("e4")
    pgn, record = map(site.get, site.get("/boards/1").values("#downloads a", "href"))
    assert "1. e4" in pgn.text and json.loads(record.text)["moves"] == ["e4"]
    assert record.headers["Content-Disposition"] == 'attachment; filename="chess-1.json"'
    assert "/boards/1.json and /boards/1.pgn" in site.get("/boards/1.sgf").words()


def test_a_running_record_has_only_its_readers_secrets(server, site, bob):
    link = play_link(server.act("liarsdice challenge alice bob").to("alice"))

    def seen_by(client, path):
        record = json.loads(client.get(client.get(path).values("#downloads a", "href")[0]).text)
        assert record["seed"] is None
        return [move[5:].isdigit() for move in record["moves"]]

    assert seen_by(site, link) == [True, False]
    assert seen_by(bob, "/boards/1") == [False, True]
    assert seen_by(site, "/boards/1") == [False, False]


def test_all_of_ones_games_come_in_one_file_or_in_parts(server, site, alice, monkeypatch):
    for game in ("blobs", "blobs", "chess"):
        server.act(f"{game} challenge alice bob")
    (index,) = alice.get("/me").values("a[href$='/export']", "href")
    assert "Blobs 2 boards" in alice.get(index).words()
    blobs, chess = alice.get(index).values(".rows a", "href")

    def members(path):
        return ZipFile(io.BytesIO(alice.get(path).body)).namelist()

    assert members(blobs) == ["blobs-1.json", "blobs-2.json"]
    assert alice.get(chess).headers["Content-Disposition"].endswith('"chess-alice.pgn"')
    assert site.get(chess).headers["Location"].startswith("/login")

    monkeypatch.setattr(exporting, "MOST_BOARDS", 1)
    newest, older = alice.get(blobs).values("main .button", "href")
    (last,) = alice.get(blobs + older).values("main .button", "href")
    assert members(blobs + newest) + members(blobs + last) == ["blobs-2.json", "blobs-1.json"]
