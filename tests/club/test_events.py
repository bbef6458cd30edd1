"""Mail, pages and digests tell one story, from the board's log."""

import json
from dataclasses import fields

import pytest

from tests.harness import FIGURE
from tests.mails import compose
from tests.web.pages import play_link
from turnpost.server.club import admin
from turnpost.server.club.boards import exporting, importing, log, seats
from turnpost.server.club.boards.events import KINDS
from turnpost.server.store import Offer


def story(server, number=1):
    with server.club.reading() as tx:
        events = log.from_number(tx, seats.known_board(tx, number), 1)
        return [(event.kind, event.player and event.player.userid) for event in events]


def test_the_stored_format_of_the_events():
    stored = {kind: " ".join(f.name for f in fields(event)[2:]) for kind, event in KINDS.items()}

    assert stored == {
        **dict.fromkeys("challenged joined imported draw_accepted swapped".split(), ""),
        **dict.fromkeys("resigned signed_off hint_asked reminded set_aside resumed".split(), ""),
        **dict.fromkeys("declined withdrew called_off restored left sides_drawn".split(), ""),
        "paired": "tournament round rounds is_replay",
        "challenged_on_ladder": "rung",
        "climbed": "rung",
        **dict.fromkeys(
            "ply rolled forced routine dropped_out".split(), "move side is_secret seen shown"
        ),
        "moved": "move side is_secret seen shown was_queued",
        "knocked_out": "side",
        "agreed": "offer",
        "undone": "moves shown",
        "offered": "offer",
        "rejected": "offer",
        "offer_withdrawn": "offer",
        "timed_out": "limit",
        "ended": "is_rated",
        "said": "text muted_by",
        "secrets_removed": "secrets",
        **dict.fromkeys(["ruling", "adjudicated"], "text"),
        "time_added": "text days",
        "not_said": "reason",
        "queue_dropped": "reason was_rolled",
        "warned": "limit is_overdue",
    }


def test_the_log_names_who_acted_and_reads_back_with_its_types(server):
    server.act("blobs challenge -swap alice bob")
    server.play("a1")
    server.move("bob", "swap", body="Mine")
    server.refusal("blobs move 1 alice secret z9", "Not kept")
    server.play("d3")
    for who, word in [("alice", "undo"), ("bob", "accept"), ("bob", "resign")]:
        server.move(who, word)

    assert story(server) == [
        *[("challenged", "alice"), ("moved", "alice"), ("swapped", "bob"), ("said", "bob")],
        *[("moved", "alice"), ("offered", "alice"), ("undone", "bob"), ("resigned", "bob")],
        ("ended", None),
    ]
    with server.club.reading() as tx:
        offered, undone, *_ = log.from_number(tx, seats.known_board(tx, 1), 6)
    assert (offered.offer is Offer.UNDO, undone.moves) == (True, ("d3",))


def test_after_a_swap_the_first_move_is_still_its_makers(server):
    site = server.site()
    server.act("blobs challenge -swap alice bob")
    server.play("a1")
    server.move("bob", "swap")
    server.play(FIGURE[3:])
    with server.club.reading() as tx:
        record = exporting.as_json(tx, seats.known_board(tx, 1)).text
    server.club.run(lambda tx: importing.import_board(tx, record.encode()))

    for number in (1, 2):
        assert site.get(f"/boards/{number}?move=1").words(".news") == (
            "alice played a1. bob chose to swap, and took over O with its first move."
        )
        assert (
            site.get(f"/boards/{number}?move=3").words(".news")
            == "bob played f2, with 1 auto move (a die laid where only one face fits)."
        )
        before = json.loads(site.get(f"/api/boards/{number}?move=0").text)
        assert (before["players"], before["turn"]) == (["alice", "bob"], "alice")


def test_a_page_tells_of_an_undo_and_of_the_move_that_stands(server, blobs):
    site, link = server.site(), play_link(blobs.to("alice"))
    server.play("a1 d3")
    server.club.run(lambda tx: admin.undo(tx, seats.known_board(tx, 1)))
    assert site.get(link).words(".news").endswith("Taken back: d3.")

    server.play("b1")
    server.move("alice", "propose")
    server.move("bob", "reject")

    assert site.get("/boards/1").words(".news") == "bob played b1. bob rejected the draw."
    assert site.get(link).words(".news").endswith("d3. bob played b1. bob rejected the draw.")


@pytest.mark.slow
def test_with_extra_turns_each_move_is_told_once_and_as_its_makers(install_game, server):
    install_game("tests.laps:Laps")
    server.act("laps challenge alice computer")
    server.play("s1")

    mail = server.move("alice", "s2", body="Your go").only

    assert mail.words.startswith(
        "* You played s2. Your text was not passed on. There is no opponent at this board to read"
        " your text. * computer played s3. * computer played s4. It is your move"
    )


@pytest.mark.slow
def test_a_computer_that_opens_with_two_moves_still_says_who_asked(install_game, server):
    install_game("tests.laps:Laps")

    assert server.send("laps challenge computer alice").only.words.startswith(
        "You, alice, asked for this board. * computer played s1. * computer played s2."
    )


def test_what_waited_for_the_computer_is_told_if_the_board_changes_first(server):
    server.act("blobs challenge alice computer-easy")
    server.act("blobs watch 1 bob secret", by="bob")
    server.submit(compose("blobs move 1 alice secret a1"))

    mails = server.move("alice", "resign")

    assert mails.to("bob").words.startswith("* alice played a1. * alice resigned.")
    assert mails.to("alice").words.startswith("* You played a1. * You resigned.")


@pytest.mark.parametrize("subject", ["blobs resign 1 alice secret", "multiple"])
def test_a_result_is_mailed_before_what_it_causes_in_its_tournament(server, subject):
    server.act("blobs tournament create cup alice secret")
    server.act("blobs tournament join cup bob secret", by="bob")
    server.act("blobs tournament start cup alice secret")

    first = server.send(subject, "blobs resign 1 alice secret" * (subject == "multiple"))
    last = server.move("bob", "resign", board=2)

    for who in ("alice@example.com", "bob@example.com"):
        result, next_board, table = (mail for mail in first if mail.to == who)
        assert "bob won" in result.words and next_board.subject.startswith("Blobs board 2")
        assert table.subject == "Turnpost: tournament cup, after round 1"
        assert [mail.subject for mail in last if mail.to == who] == [
            "Blobs board 2: alice won",
            "Turnpost: tournament cup, the final table",
        ]


@pytest.mark.parametrize("pair", ["anyone alice", "alice anyone"])
def test_the_poster_of_an_open_challenge_has_no_opponent(server, pair):
    posted = server.send(f"blobs challenge {pair}").only

    with server.club.reading() as tx:
        assert [seat.opponents for seat in seats.known_board(tx, 1).seats] == [[]]
    assert "no opponent" in server.reply(posted, "Anyone there?").only.words
    assert "alice withdrew it" in server.reply(posted, "resign\nSorry for the wait").only.words


def test_a_digest_tells_each_reader_what_they_may_see_of_the_day(server, blobs):
    for who in ("alice", "bob"):
        server.send(f"set {who} secret mail=daily", by=who)
    server.act("blobs queue 1 bob secret if b1 then a1", by="bob")
    server.move("alice", "a1", body="Hello")
    server.send("blobs chat 1 bob secret", "Hi", by="bob")

    digests = server.wait(days=1)

    assert (
        "* alice played a1. alice: Hello What you had queued is dropped" in digests.to("bob").words
    )
    assert "* You played a1. alice: Hello bob: Hi It is bob's move" in digests.to("alice").words


def test_with_copies_off_a_player_still_hears_what_they_did_not_do(start_server):
    server = start_server(budgets={"messages_per_day": 1})
    server.sign_up("alice", "bob")
    server.send("multiple", "set alice secret copies=off\nblobs challenge alice bob")
    assert server.move("alice", "a1", body="One").only.to == "bob@example.com"
    server.play("d3")

    assert "not passed on" in server.move("alice", "b1", body="Two").to("alice").words


def test_signing_off_erases_the_players_chat_from_the_log(server, blobs):
    server.move("alice", "a1", body="Mine")
    server.move("bob", "d3", body="His")

    server.send("signoff alice secret")

    assert [who for kind, who in story(server) if kind == "said"] == ["bob"]


def test_a_digest_tells_of_a_board_that_no_longer_waits_for_its_reader(server):
    server.send("multiple", "set bob secret mail=daily\ngobblet challenge alice bob", by="bob")
    server.act("gobblet queue 1 bob secret L9", by="bob")
    server.play("L1")

    assert (
        "alice played L1. * You answered with the queued move L9" in server.wait(days=2).only.words
    )


def test_the_owner_of_a_queued_move_is_told_when_a_swap_drops_it(server):
    server.act("gobblet challenge -swap alice bob")
    server.play("L1")
    server.act("gobblet queue 1 alice secret L9")

    mails = server.move("bob", "swap")

    assert ["is dropped" in mails.to(who).words for who in ("alice", "bob")] == [True, False]
