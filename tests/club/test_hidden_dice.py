"""The same game twice, with only the others' hidden dice changed."""

import random
import re
import shutil
from functools import partial

import pytest

from tests.harness import direct_server, running_server
from tests.web.pages import Site, play_link
from turnpost.games.liarsdice import player
from turnpost.server.identity.tokens import without_tokens

STRANGER = "someone@example.net"


def hands(seed, rounds):
    """Only the first player's are the same for each seed. Of three, one leaves after a round."""
    chance = random.Random(seed)
    one, two, three = ("".join(sorted(chance.choices("123456", k=5))) for _ in range(3))
    return " ".join([f"13356 {one} {two}", f"13356 {three}"][:rounds])


@pytest.fixture
def in_each_world(tmp_path, migrated_folder, load_dice, monkeypatch):
    def run(story, open_server, rounds, seeds=(1, 2)):
        seen = []
        for seed in seeds:
            load_dice(hands(seed, rounds))
            # The computer gets a generator of its own, since libraries draw from the common one.
            monkeypatch.setattr(player, "random", random.Random(0))
            random.seed(0)
            with open_server(shutil.copytree(migrated_folder, tmp_path / str(seed))) as server:
                server.sign_up("alice", "bob", "carol", "dave")
                seen.append(story(server))
        return seen

    return run


def whole(mail):
    parts = [p.get_content() for p in mail.message.walk() if not p.is_multipart()]
    return mail.subject, [without_tokens(p) if isinstance(p, str) else p for p in parts]


def by_mail(server):
    server.send("liarsdice challenge -unrated alice bob carol")
    server.send("liarsdice watch 1 dave secret", by="dave")
    server.send("liarsdice hint 1 alice secret")
    for text in ("liar", "9x9", "1x1", "roll:13356", "maybe 2x3?", "board"):
        server.reply([m for m in server.sent if m.to.startswith("alice")][-1], text)
    server.send("liarsdice submit 1 alice secret 2x3")
    server.play("2x3 3x3")
    for word in ("undo", "propose"):
        server.move("alice", word)
        server.move("bob", "reject")
    server.send("set alice secret mail=daily")
    lines = ["show 1", "show 1#2", "export 1", "preview 1 liar", "games", "show alice bob"]
    lines += ["queue 1 alice secret if liar then 1x2", "analyse 1", "showas alice secret 1"]
    for line in lines:
        for sender in ("alice", "dave", STRANGER):
            server.send(f"liarsdice {line}", by=sender)
    # Others' commands, with their own passwords, from an address that is not theirs.
    for line in ("hint", "move", "submit"):
        server.send(f"liarsdice {line} 1 carol secret {'1x2' * (line != 'hint')}", by=STRANGER)
    server.send("liarsdice move 1 carol secret 4x3", by=STRANGER)
    server.move("bob", "resign")
    server.wait(days=1, hours=6)
    # Mails to different people go out side by side, so only each one's own have an order.
    sent = sorted(server.sent, key=lambda mail: mail.to)
    return [whole(mail) for mail in sent if not mail.to.startswith(("bob", "carol"))], [
        whole(mail) for mail in sent if mail.to.startswith("bob")
    ]


@pytest.mark.slow
def test_no_mail_to_a_player_a_watcher_or_a_stranger_differs(in_each_world):
    def open_server(folder):
        return direct_server(folder, delivery={"pictures": True})

    (one, bobs), (other, bobs_other) = in_each_world(by_mail, open_server, rounds=2)

    assert one == other
    assert bobs != bobs_other
    parts = [part for _, parts in one for part in parts]
    assert sum(part[:4] == b"\x89PNG" for part in parts) > 10
    assert sum(isinstance(part, bytes) and b"roll:13356" in part for part in parts) == 1
    assert any("daily digest" in subject for subject, _ in one)


def on_the_web(server):
    public = Site(server.running.web_port)
    link = play_link(server.send("liarsdice challenge alice bob carol").to("alice"))
    server.play("2x3 3x3 4x3")
    alice, dave = public.signed_in("alice"), public.signed_in("dave")
    answers = [
        client.get(path)
        for client in (public, alice, dave)
        for move in ("", "?move=2", "?move=4")
        for path in (f"/api/boards/1{move}", *(f"/boards/1{k}{move}" for k in ("", ".txt", ".svg")))
    ]
    answers += [alice.get(path) for path in ("/", "/me", "/players/bob", "/boards/1.png", link)]
    revision = public.get(link).revision
    for asked in ("move=liar", "move=5x3", "move=1x2", "draft=5"):
        answers.append(public.get(f"{link}/preview?{asked}&revision={revision}"))
    answers.append(public.play(link, "roll:11111"))
    own = public.signed_in("bob").get("/boards/1")
    return [(answer.status, steady(answer.body)) for answer in answers], steady(own.body)


def steady(body):
    """Less the keys and revisions, which are random."""
    text = without_tokens(body.decode("latin-1"))
    return re.sub(r'(name="(key|once|revision)" value=|data-key=)"[^"]*"|seen=[\d.]+', "", text)


def test_no_page_for_a_player_or_the_public_differs(in_each_world, relay):
    def open_server(folder):
        relay.mails.clear()
        return running_server(folder, relay, delivery={"pictures": False})

    (one, bobs), (other, bobs_other) = in_each_world(on_the_web, open_server, rounds=1)

    assert one == other
    assert bobs != bobs_other
    assert {status for status, _ in one} == {200, 422}
    assert any("rolled 1 3 3 5 6" in text for _, text in one)


@pytest.mark.slow
@pytest.mark.parametrize("level", ["computer", "computer-medium", "computer-easy"])
def test_the_computers_choice_does_not_differ(in_each_world, level):
    def story(server):
        server.send(f"liarsdice challenge {level} alice bob")
        server.play("5x5 6x5")
        return server.board()["moves"][3:7]

    open_server = partial(direct_server, is_whole_mail=False)
    first, *others = in_each_world(story, open_server, rounds=1, seeds=range(4))

    assert len(first) == 4
    assert others == [first] * 3
