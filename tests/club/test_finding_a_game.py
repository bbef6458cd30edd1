import pytest

from tests.scenes import in_one_scene

pytestmark = pytest.mark.slow

FRIEND = "carol@example.net"


def test_the_players_are_told_who_asked(server):
    server.sign_up("carol")

    assert "carol asked" in server.send("blobs challenge alice bob", by="carol").to("bob").words
    assert "A stranger asked" in server.send("blobs challenge alice bob", by="x1").to("bob").words


def test_a_player_has_twenty_unanswered_boards_at_most_from_all_strangers(server):
    server.send("multiple", "blobs challenge alice bob\n" * 20, by="x1")

    assert "20 boards" in server.refusal("blobs challenge alice bob", by="x2").words
    assert len(server.send("blobs challenge alice bob")) == 2
    server.play("a1 d3")
    assert len(server.send("blobs challenge alice bob", by="x2")) == 3


@pytest.mark.parametrize(
    ("pair", "players"), [("alice anyone", ["alice", "bob"]), ("anyone alice", ["bob", "alice"])]
)
def test_an_open_challenge_is_listed_and_taken(server, pair, players):
    assert "open to anyone" in server.send(f"blobs challenge -max_grid=5 {pair}").only.subject
    assert "Board 1: alice plays" in server.send("blobs open", by="bob").only.text
    assert "No one has joined" in server.refusal("blobs move 1 alice secret a1").words
    assert "your own" in server.refusal("blobs join 1 alice secret").words

    assert len(server.send("blobs join 1 bob secret", by="bob")) == 2

    assert (server.board()["players"], server.board()["turn"]) == (players, players[0])
    assert "no open challenges" in server.send("blobs open").only.words
    assert "not an open" in server.refusal("blobs join 1 alice secret").words


def test_an_open_challenge_needs_the_players_own_address(server):
    assert "own address" in server.refusal("blobs challenge alice anyone", by="bob").words
    assert "must be a person" in server.refusal("blobs challenge computer anyone").words


def test_an_open_challenge_can_be_withdrawn_or_lapses(server):
    server.send("multiple", "blobs challenge alice anyone\n" * 2)
    server.move("alice", "resign")

    assert server.wait(days=28) == []
    assert "your challenge is cancelled" in server.wait(days=1).only.words
    assert server.wait(days=1, hours=6).only.subject == "Blobs board 2: cancelled"
    assert server.board(1)["status"] == "cancelled"


@pytest.fixture
def invitation(server):
    mails = server.send(f"gobblet invite alice secret {FRIEND} -size=4", "Buy cheap watches")
    return mails.to(FRIEND)


@in_one_scene("text", ["carol secret", "Hi,\nCarol secret.", "signup carol secret"])
def test_a_reply_to_an_invitation_signs_up_and_starts_the_board(server, invitation, text):
    assert "alice: Buy cheap watches" in invitation.text

    mails = server.reply(invitation, text)

    assert ("carol", "Gobblet board 1: your move") in mails.subjects
    assert server.board()["players"] == ["carol", "alice"]
    assert server.board()["options"] == ["-size=4"]
    assert "is used" in server.reply(invitation, "carol2 secret").only.words


@in_one_scene(
    "text", ["No thanks", "Looks interesting!", "alice secret", "carol x", "What is this about?"]
)
def test_a_failed_answer_to_an_invitation_can_be_tried_again(server, invitation, text):
    refusal = server.reply(invitation, text).only
    assert server.board() is None

    server.reply(refusal, "carol secret")

    assert server.board()["status"] == "active"


def test_an_invitation_is_for_its_address_and_for_fourteen_days(server, invitation):
    server.reply(invitation, "mallory secret", by="mallory")
    server.skip(days=14)

    assert "over 14 days old" in server.reply(invitation, "carol secret").only.words
    assert server.board() is None


def test_an_invitation_does_not_tell_that_an_address_is_a_players(server):
    to_player = server.send("blobs invite alice secret bob@example.com")
    to_stranger = server.send(f"blobs invite alice secret {FRIEND}")

    assert to_player.to("alice").text == to_stranger.to("alice").text
    server.reply(to_player.to("bob"), "bob secret")
    assert server.board()["players"] == ["bob", "alice"]


def test_invitations_are_few_and_stop_for_one_who_unsubscribes(server, invitation):
    assert "only once" in server.refusal(f"blobs invite alice secret {FRIEND}").words
    assert "no option" in server.refusal("blobs invite alice secret d@example.net -fast").words
    for number in range(4):
        server.send(f"blobs invite alice secret friend{number}@example.net")
    assert "5 invitations" in server.refusal("blobs invite alice secret d@example.net").words

    address = invitation.message["List-Unsubscribe"].partition(":")[2].partition("?")[0]
    server.send("unsubscribe", by=FRIEND, to=address)
    assert server.send(f"blobs invite bob secret {FRIEND}", by="bob").only.to == "bob@example.com"
