"""Blocks, bans, and the admin's changes to members and tournaments."""

import io

import pytest

from tests.mails import bounce
from tests.web.pages import play_link

pytestmark = pytest.mark.slow


def test_a_block_covers_the_players_addresses_and_hides_what_they_offer(admin, server):
    site = server.site()
    server.prove("bob")
    server.send("blobs challenge bob anyone", by="bob")
    server.send("blobs tournament create cup bob secret", by="bob")

    admin("players block bob")

    for line in ("signup bob2 secret", "blobs challenge alice computer", "reset alice"):
        assert "blocked by the admin" in server.refusal(line, by="Bob+2@example.com").words
    for line in ("blobs open", "blobs tournament list", "blobs games all"):
        assert "bob" not in server.send(line).only.text
    assert "bob" not in site.get("/").text and "cup" not in site.get("/games/blobs").words("main")
    assert "no tournament" in server.refusal("blobs tournament join cup alice secret").words
    assert "block of bob" in admin.failure("players unban bob@example.com")
    admin("players unblock bob")
    assert "bob" in server.send("blobs open", by="bob").only.text


@pytest.mark.parametrize(
    ("banned", "barred", "free"),
    [
        ("M.Al@GoogleMail.com", "mal+x@gmail.com", "mal2@gmail.com"),
        ("@Example.net", "mal@mail.example.net", "mal@notexample.net"),
    ],
)
def test_a_ban_covers_each_spelling_until_it_is_lifted(admin, server, banned, barred, free):
    admin(f"players ban {banned}")

    assert "blocked by the admin" in server.refusal("signup mal secret", by=barred).words
    assert "welcome" in server.send("signup mal2 secret", by=free).only.subject
    assert len(admin.json("players bans")) == 1
    admin(f"players unban {banned}")
    assert "welcome" in server.send("signup mal secret", by=barred).only.subject


def test_a_block_names_who_shares_the_address_and_stop_still_works(admin, server, blobs):
    server.prove("bob")
    server.send("signup twin secret", by="bob")

    assert admin.json("players block bob")["same_address"] == ["twin"]
    assert admin.json("players show twin")["banned"] == ["bob@example.com"]
    assert "unsubscribed" in server.reply(blobs.to("bob"), "stop").only.subject


def test_a_block_spares_an_earlier_member_who_has_answered_a_forgers_mail(admin, server, blobs):
    server.send("signup mallory secret", by="alice")
    server.reply(server.send("blobs challenge mallory bob").to("alice"), "This is not me at all.")

    assert admin.json("players block mallory")["same_address"] == ["alice"]

    server.move("alice", "a1")
    assert server.board()["moves"] == ["a1"]


def test_a_block_spares_an_address_that_the_player_has_only_claimed(admin, server, blobs):
    server.send("signup mallory secret", by="alice")

    assert "turnpost players ban alice@example.com" in admin("players block mallory")

    assert admin.json("players show mallory")["unproved"] == ["alice@example.com"]
    server.reply(blobs.to("alice"), "a1")
    assert server.board()["moves"] == ["a1"]


def test_a_ban_names_the_players_whom_it_hits(admin, server):
    assert admin.json("players ban @example.com")["players"] == ["alice", "bob"]


def test_a_renamed_player_keeps_their_tokens_links_and_history(admin, server, blobs):
    server.send("blobs challenge alice bob")
    server.move("alice", "resign", board=2)
    message = server.send("message bob secret alice", "Hi", by="bob").to("alice")

    assert admin.json("players rename Alice Alicia")["userid"] == "alicia"

    assert "now alicia" in server.new_mail().only.subject
    assert server.board(2)["reason"].startswith("alicia resigned")
    assert server.site().get(play_link(blobs.to("alice"))).status == 200
    assert server.reply(blobs.to("alice"), "a1").to("bob")
    assert "alicia: Hello" in server.reply(message, "Hello").to("bob").text
    assert "not a player" in server.refusal("blobs resign 1 alice secret").words
    assert "is taken" in server.refusal("signup alice secret").words
    assert admin.json("players rename alicia alice")["userid"] == "alice"


def test_a_new_address_gets_the_waiting_boards_and_the_old_one_nothing(admin, server, relay, blobs):
    relay.answers["alice@example.com"] = "450 Later"
    server.send("blobs show 1")

    admin("players address alice <Alice@example.net>")

    mails = server.new_mail()
    assert {mail.to for mail in mails} == {"alice@example.net"} and admin.json("outbox list") == []
    relay.answers.clear()
    server.reply(blobs.to("alice"), "b1")
    server.reply(mails[-1], "a1")
    assert server.board()["moves"] == ["a1"]
    assert [row["userid"] for row in admin.json("players list --address alice+x@example.net")] == [
        "alice"
    ]


def test_a_paused_player_shows_in_the_list_and_can_be_unpaused(admin, server):
    for _ in range(3):
        server.send_raw(bounce(server.send("blobs challenge bob alice").to("bob")), by="")
    assert [row["paused"] for row in admin.json("players list")] == [[], ["bob@example.com"]]

    admin("players unpause bob")

    assert [mail.to for mail in server.new_mail()] == ["bob@example.com"] * 3


def test_the_admin_sees_a_boards_chat_only_on_request(admin, server, blobs):
    server.send("mute bob secret alice", by="bob")
    server.move("alice", "a1", body="[bold]Loser")

    assert "Loser" not in admin("games show 1") and "chat" not in admin.json("games show 1")
    assert "[bold]Loser" in admin("games show 1 --chat")
    assert admin.json("games show 1 --chat")["chat"][0]["player"] == "alice"


@pytest.fixture
def cup(server):
    server.sign_up("carol")
    server.send("blobs tournament create cup alice secret -together")
    for who in ("bob", "carol"):
        server.send(f"blobs tournament join cup {who} secret", by=who)
    server.send("blobs tournament start cup alice secret")


def test_the_admin_removes_an_entrant_and_cancels_a_tournament(admin, server, cup):
    assert admin.json("tournaments remove Cup alice --yes")["withdrawn"] == ["alice"]
    assert len(admin.json("games list")) == 2

    admin("tournaments cancel cup --yes")

    assert admin.json("tournaments list")[0]["status"] == "cancelled"
    assert admin.json("games list") == []


@pytest.mark.parametrize(
    "line", ["tournaments cancel cup", "tournaments remove cup bob", "players erase bob"]
)
def test_what_destroys_asks_first(admin, server, cup, monkeypatch, line):
    before = server.boards()
    for answer in ("n\n", ""):
        monkeypatch.setattr("sys.stdin", io.StringIO(answer))
        assert "Nothing was changed" in admin.run(line)[0]
    assert (server.boards(), server.new_mail()) == (before, [])

    monkeypatch.setattr("sys.stdin", io.StringIO("y\n"))
    admin(line)
    assert server.boards() != before


def test_bad_input_is_named_and_changes_nothing(admin, server):
    before = admin.json("players list")
    for line, cause in (
        ("players ban example.net", "as in @example.net"),
        ("players unban a@example.net", "is not banned"),
        ("players rename alice bob", "is taken"),
        ("players rename alice 1x", "starts with a letter"),
        ("players address alice nowhere", "not a mail address"),
        ("players address alice games+x@example.org", "server's own"),
        ("players unpause alice", "is paused"),
        ("players erase nobody", "no player 'nobody'"),
        ("tournaments cancel plate", "no tournament 'plate'"),
        ("backup - --keep 2", "needs a folder"),
    ):
        assert cause in admin.failure(line)
        assert (admin.json("players list"), server.new_mail()) == (before, [])
