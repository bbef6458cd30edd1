"""Knockouts and Swiss tournaments with real boards, clocks and mail."""

import random
from collections import Counter
from datetime import timedelta

import pytest

from tests.club.cups import EIGHT, open_cup, running, table
from tests.scenes import in_one_scene
from turnpost.server.club.competition.tournaments import find_tournament


def start(server, players, options):
    server.sign_up(*players[2:])
    open_cup(server, players[1:], options)
    return server.act("blobs tournament start cup alice secret")


def draw(server, number):
    first, second = server.board(number)["players"]
    for who, word in [(first, "a1"), (second, "d3"), (first, "propose"), (second, "accept")]:
        mails = server.act(f"blobs move {number} {who} secret {word}", by=who)
    return mails


def resign(server, number, who):
    return server.act(f"blobs resign {number} {who} secret", by=who)


def test_a_draw_is_replayed_at_once_and_then_the_higher_seed_goes_on(server):
    start(server, EIGHT[:4], "-knockout")
    assert [board["players"] for board in running(server)] == [["alice", "dave"], ["carol", "bob"]]

    replay = next(mail for mail in draw(server, 2) if "board 3" in mail.subject)
    assert "the replay, with the sides changed" in replay.words
    assert server.board(3)["players"] == ["bob", "carol"]
    draw(server, 3)
    news = [mail for mail in resign(server, 1, "alice") if "after round 1" in mail.subject]

    assert len(news) == 4 and "bob (2) went past carol (3), as the higher seed" in news[0].words
    assert [board["players"] for board in running(server)] == [["dave", "bob"]]
    assert "The winner is dave." in resign(server, 4, "bob").to("carol").words


def test_the_seeds_go_by_rating_and_one_with_a_bye_is_told(server):
    server.act("blobs challenge alice bob")
    server.play("a1 d3")
    resign(server, 1, "alice")

    mails = start(server, EIGHT[:3], "-knockout")

    assert sorted(server.board(2)["players"]) == ["alice", "carol"]
    assert "You have no game in round 1" in mails.to("bob").words
    assert "bob (1) has a bye" in mails.to("bob").words


def test_one_who_leaves_between_two_rounds_gives_a_walkover(server):
    start(server, EIGHT[:3], "-knockout")
    assert "have withdrawn" in server.act("blobs tournament leave cup alice secret").only.words

    final = resign(server, 1, "bob").to("alice").words

    assert "carol (3) went past alice (1), by a withdrawal" in final
    assert "The winner is carol." in final


def test_a_game_file_names_the_tournament_and_its_round(server):
    server.act("chess tournament create Spring Cup alice secret -knockout")
    server.act("chess tournament join Spring Cup bob secret", by="bob")
    server.act("chess tournament start Spring Cup alice secret")

    file = server.site().get("/boards/1.pgn").text

    assert '[Event "Spring Cup"]' in file and '[Round "1"]' in file


def test_a_swiss_table_has_byes_and_buchholz(server):
    start(server, EIGHT[:3], "-swiss=2")
    resign(server, 1, "alice")
    assert sorted(server.board(2)["players"]) == ["bob", "carol"]
    assert table(server)[-1] == (3, "alice", 0, 1)  # Her bye waits for the end of its round.

    final = resign(server, 2, "carol").to("alice").text

    assert "| 1 | bob    | 11     | 2      | 2  |" in final
    assert "| 2 | alice  | 0+     | 1      | 2  |" in final
    assert "| 2 | carol  | +0     | 1      | 2  |" in final


@in_one_scene(
    ("options", "cause"),
    [
        ("-knockout -swiss=3", "-knockout and -swiss=3 cannot both hold"),
        ("-single -knockout", "only a round robin takes -single"),
        ("-swiss=1", "from 2 to 15, as in -swiss=5"),
    ],
)
def test_formats_that_cannot_be_are_refused(server, options, cause):
    assert cause in server.why_not(f"blobs tournament create cup alice secret {options}")


def live_through(server, chance):
    """One entrant never moves, and now and then another leaves, goes away or runs out of time."""
    absent = chance.choice(EIGHT[1:7])
    while boards := running(server):
        board = chance.choice(boards)
        number, who, luck = board["board"], chance.choice(board["players"]), chance.random()
        if absent in board["players"] or luck < 0.15:
            if board["turn"] != absent and not board["moves"]:
                server.play("a1", number)
            server.wait(days=4, step=timedelta(days=2))
        elif luck < 0.25:
            server.send(f"blobs tournament leave cup {who} secret", by=who)
        elif luck < 0.4:
            server.send(f"vacation {who} secret 6", by=who)
        elif luck < 0.65 and not board["moves"]:
            draw(server, number)
        else:
            resign(server, number, who)


def points_by_the_boards(server):
    points = Counter()
    for board, *_ in server.boards():
        for side, who in enumerate(board["players"]):
            if board["status"] == "finished":
                points[who] += 0.5 if board["winner"] is None else board["winner"] == who
            else:  # Whoever was to move has made no first move.
                points[who] += side != len(board["moves"])
    return points


@pytest.mark.slow
@pytest.mark.parametrize(("options", "seed"), [("-knockout", 3), ("-swiss=4", 1)])
def test_dropouts_vacations_and_timeouts_end_in_a_right_table(server, options, seed):
    start(server, EIGHT[:7], f"{options} -forfeittime=3")

    live_through(server, random.Random(seed))

    lines, points = table(server), points_by_the_boards(server)
    with server.club.reading() as tx:
        cup = find_tournament(tx, "cup")
        assert cup.status == "finished"
        byes = Counter(each.first.player.userid for each in cup.pairings if not each.second)
        last = {
            each.player.userid for each in (cup.pairings[-1].first, cup.pairings[-1].second) if each
        }
    if options == "-knockout":
        assert [rank for rank, *_ in lines] == [1, 2, 3, 3, 5, 5, 5]
        assert {who for _, who, *_ in lines[:2]} == last
    else:
        assert Counter({who: own for _, who, own, _ in lines}) == points + byes
    finals = [mail for mail in server.sent if mail.subject.endswith("the final table")]
    assert len(finals) == 7 and lines[0][1] in finals[0].words.partition(".")[0]
