"""What is held on a player, and what is left once they have gone."""

import json
import re
from unittest.mock import AsyncMock

import pytest
from sqlalchemy import select

from tests.harness import FIGURE
from tests.loopback import wait_until
from tests.web.pages import Site
from turnpost.server.club.privacy import scrubbing
from turnpost.server.outgoing import pictures
from turnpost.server.outgoing.carriers import Maildir
from turnpost.server.outgoing.delivered import recipients_in
from turnpost.server.store import Erasure, Removal, Unsubscribe

HOME = "zq.home@example.net"
PRIVATE = ("zq.home", "zq.work", "zq.friend", "zqchat", "zqmessage", "zqnote", "zqunsure")


@pytest.fixture(autouse=True)
def unpainted_pictures(monkeypatch):
    """Mail is stored with what its picture shows, but no test here looks at the painting."""
    monkeypatch.setattr(pictures._PAINTER, "png", AsyncMock(return_value=None))


@pytest.fixture
def zelda(server, relay):
    """She has been everywhere, and mail to and from her waits in the outbox."""

    def send(line, body=""):
        return server.send(line, body, by=HOME)

    send("signup zelda secret zq.work@example.net")
    send("blobs challenge zelda bob")
    for who, move in zip(["zelda", "bob"] * 4, FIGURE.split(), strict=False):
        server.send(
            f"blobs move 1 {who} secret {move}",
            "Hi Zelda" if who == "bob" else "zqchat",
            by=HOME if who == "zelda" else who,
        )
    server.reply(send("blobs challenge zelda alice").to(HOME), "Maybe a1? zqunsure")
    send("blobs tournament create zeldacup zelda secret")
    server.send("blobs tournament join zeldacup bob secret", by="bob")
    send("blobs tournament start zeldacup zelda secret")
    server.play("a1", board=3)
    send("mute zelda secret alice")
    relay.answers |= {HOME: "550 5.1.1 Gone", "bob@example.com": "450 Later"}
    relay.answers["zq.friend@example.net"] = "450 Later"
    send("blobs invite zelda secret zq.friend@example.net", "zqnote")
    send("message zelda secret bob", "zqmessage")
    send("blobs move 3 zelda secret d3", "zqchat too")
    return send


def everything(admin, server, folder):
    """The database's files, a new backup, and each page."""
    wait_until(lambda: not erasures(server))
    admin("backup new.backup")
    files = [folder / "new.backup", *(folder / "data").glob("turnpost.sqlite3*")]
    site, pages, seen = Site(server.running.web_port), ["/"], set()
    found = [file.read_bytes().decode("latin-1") for file in files]
    while pages:
        seen.add(path := pages.pop())
        found.append(text := site.get(path).body.decode("latin-1"))
        pages += (
            set(re.findall(r'href="(/(?:boards|players|tournaments|games)/[^"?]*)"', text)) - seen
        )
    found += [site.get(f"/api/boards/{number}").text for number in (1, 2, 3)]
    return "".join(found).lower()


def erasures(server):
    with server.club.reading() as tx:
        return tx.session.scalars(select(Erasure)).all()


def test_after_a_signoff_only_the_userid_is_left(admin, server, relay, zelda, tmp_path):
    before = everything(admin, server, tmp_path)
    assert all(word in before for word in PRIVATE)
    (tmp_path / "new.backup").unlink()

    zelda("signoff zelda secret")

    left = everything(admin, server, tmp_path)
    wait_until(lambda: '"marks": []' not in server.club.settings.departures_file.read_text())
    assert "zelda" in left and [word for word in PRIVATE if word in left] == []
    relay.answers.clear()
    admin("outbox retry --all")
    mails = server.new_mail()
    assert {mail.to for mail in mails} == {"bob@example.com"}
    assert any("zelda played d3" in mail.words for mail in mails)
    assert not any("zq" in mail.text for mail in mails)


@pytest.mark.parametrize("before", ["nothing", "signoff", "block", "rename"])
def test_after_an_erasure_nothing_is_left_and_the_boards_replay(
    admin, server, relay, zelda, tmp_path, before
):
    if before == "signoff":
        zelda("signoff zelda secret")
    elif before != "nothing":
        admin("players block zelda" if before == "block" else "players rename zelda zorra")

    erased = admin.json(f"players erase {'zorra' if before == 'rename' else 'zelda'} --yes")

    server.new_mail()
    left = everything(admin, server, tmp_path)
    assert [word for word in (*PRIVATE, "zelda", "zorra") if word in left] == []
    board = admin.json("games show 1")
    assert (board["players"], board["moves"]) == ([erased["userid"], "bob"], FIGURE.split())
    assert "bob won" in admin("games show 1")
    relay.answers.clear()
    is_barred = "blocked" in server.send("signup zelda secret", by=HOME).only.text
    assert is_barred == (before == "block")


def test_mail_to_an_earlier_address_goes_too(admin, server, relay):
    relay.answers["alice@example.com"] = "550 5.1.1 Gone"
    server.send("message bob secret alice", "Hi", by="bob")
    server.send("help")
    moving = server.send("change address alice secret", by="alice@example.net")
    server.reply(moving.about("confirm your address"), "yes")
    assert len(admin.json("outbox list")) == 3

    server.send("signoff alice secret", by="alice@example.net")

    assert admin.json("outbox list") == []


def test_erasing_an_ordinary_word_leaves_others_mail_alone(admin, server, relay):
    server.sign_up("play")
    relay.answers["bob@example.com"] = "450 Later"
    server.send("blobs challenge bob alice")
    server.send("message alice secret bob", "Let us play")

    admin("players erase play --yes")

    relay.answers.clear()
    mails = server.wait(hours=1)
    assert len(mails) == 2 and not any("erased" in mail.text for mail in mails)


def test_an_opponent_whose_mail_waited_still_gets_the_result(admin, server, relay, blobs):
    relay.answers["bob@example.com"] = "450 Later"
    server.send("blobs chat 1 alice secret", "Bye")
    server.send("signoff alice secret")

    admin("players erase alice --yes")

    server.settle()  # A try that is under way would be put off from after the jump of the clock.
    relay.answers.clear()
    result = server.wait(hours=1).only
    assert result.subject == "Blobs board 1: cancelled" and "alice" not in result.text


def test_a_player_at_the_same_address_keeps_their_mail(admin, server, relay):
    server.send("signup twin secret")
    relay.answers["alice@example.com"] = "450 Later"
    server.send("message bob secret twin", "For the twin", by="bob")
    server.send("message bob secret alice", "For her", by="bob")

    admin("players erase alice --yes")

    relay.answers.clear()
    assert "For the twin" in server.wait(hours=1).only.text


@pytest.mark.slow
def test_removals_and_unsubscribes_are_exported_and_erased(admin, server):
    for name in ("dave", "erin"):
        server.reply(server.send(f"blobs invite alice secret {name}@example.com").to(name), "stop")
    server.send("signup dave secret erin@example.com", by="dave")  # erin never confirms.
    server.prove("dave")
    server.send("blobs tournament create cup alice secret")
    for name in ("bob", "dave"):
        server.send(f"blobs tournament join cup {name} secret", by=name)
        server.send(f"blobs tournament remove cup alice secret {name}")

    held = json.loads(admin("players export dave"))
    assert (held["removed_from"], held["unsubscribed"]) == (["cup"], ["dave@example.com"])

    admin("players erase dave --yes")
    server.new_mail()

    with server.club.reading() as tx:
        assert [tx.session.query(model).count() for model in (Removal, Unsubscribe)] == [1, 1]
    assert "removed" in server.refusal("blobs tournament join cup bob secret", by="bob").words
    to_erin = server.send("blobs invite bob secret erin@example.com", by="bob")
    assert to_erin.only.to == "bob@example.com"


def test_an_export_has_all_that_is_held_and_no_secret(admin, server, zelda):
    text = admin("players export Zelda")

    held = json.loads(text)
    assert [address["email"] for address in held["addresses"]] == [HOME, "zq.work@example.net"]
    assert [board["board"] for board in held["boards"]] == [1, 2, 3]
    assert (held["muted"], held["tournaments"][0]["name"]) == (["alice"], "zeldacup")
    assert all(word in text for word in ("zqchat", "Hi Zelda", "zqunsure", "zqmessage"))
    assert not re.search("argon2|bob@|zq.friend|/play/", text)


@pytest.mark.slow
@pytest.mark.parametrize("way", ["signoff", "erase"])
def test_the_maildir_keeps_no_address_of_theirs(admin, server, way, monkeypatch):
    folder = server.club.settings.maildir
    carrier, note = Maildir(folder), server.bag.send

    async def send(mail, raw):
        await note(mail, raw)
        await carrier.send(mail, raw)

    server.bag.send = send
    server.send("help", by="zq.old@example.net")
    server.send("signup zelda secret zq.wörk@example.net", by=HOME)
    server.send("blobs challenge zelda bob", by=HOME)
    server.send("blobs invite bob secret carol@example.com", by="bob")

    if way == "erase":
        admin("players erase zelda --yes")
    else:
        server.send("signoff zelda secret", by=HOME)
        scrubbing.scrub(server.club)
        assert any("goodbye" in file.read_text() for file in folder.glob("new/*"))
        monkeypatch.setattr(scrubbing, "_GOODBYE_STAYS", 0)
        scrubbing.scrub(server.club)

    assert set(recipients_in(folder).values()) == {"bob@example.com", "carol@example.com"}
    assert not any("zq." in file.read_text() for file in folder.glob("*/*"))
