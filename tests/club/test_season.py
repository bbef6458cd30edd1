"""A tournament's formats, its dropouts and its table."""

import random
import re
import shutil
from collections import Counter
from datetime import timedelta
from itertools import combinations

import pytest

from tests.club.cups import EIGHT, open_cup, running, table
from tests.harness import direct_server
from tests.scenes import in_one_scene
from turnpost.server.club import admin
from turnpost.server.club.competition import withdrawals
from turnpost.server.club.competition.formats.round_robin import circle_rounds
from turnpost.server.club.competition.tables import tournament_facts
from turnpost.server.club.competition.tournaments import find_tournament

pytestmark = pytest.mark.slow

FOUR = EIGHT[:4]


@pytest.fixture
def four(server):
    server.sign_up("carol", "dave")

    def start(options=""):
        open_cup(server, FOUR[1:], options)
        return server.act("blobs tournament start cup alice secret")

    return start


@pytest.mark.parametrize("size", range(2, 17))
def test_with_single_each_pair_meets_once_and_the_colours_are_balanced(size):
    pairs = [pair for pairs in circle_rounds(range(size), is_single=True) for pair in pairs]

    assert sorted(map(sorted, pairs)) == sorted(map(list, combinations(range(size), 2)))
    firsts = Counter(first for first, _ in pairs)
    assert all(abs(2 * firsts[player] - (size - 1)) <= 1 for player in range(size))


def remove_grace(tx):
    withdrawals.remove(tx, find_tournament(tx, "cup"), admin.member(tx, "grace"), by=None)


def play_a_season(server, options, order):
    """frank never moves, grace is removed, heidi leaves, erin signs off, and bob goes away."""
    server.sign_up(*EIGHT)
    open_cup(server, order, options)
    server.act("blobs tournament start cup alice secret")
    incidents = {
        4: ("vacation bob secret 20", "bob"),
        6: ("blobs tournament leave cup heidi secret", "heidi"),
        9: ("signoff erin secret", "erin"),
    }
    played = 0
    while boards := running(server):
        board = next((b for b in boards if "frank" not in b["players"]), None)
        if board is None:
            for each in boards:
                if each["turn"] != "frank":
                    server.play("a1", each["board"])
            server.wait(days=8, step=timedelta(days=2))
            continue
        chance, (first, second) = random.Random(" ".join(board["players"])), board["players"]
        if chance.random() < 0.3:
            words = [(first, "a1"), (second, "d3"), (first, "propose"), (second, "accept")]
        else:
            words = [(chance.choice(board["players"]), "resign")]
        for who, word in words:
            server.act(f"blobs move {board['board']} {who} secret {word}", by=who)
        played += 1
        if played == 2:
            server.club.run(remove_grace)
        if played in incidents:
            line, who = incidents[played]
            server.act(line, by=who)


@pytest.mark.parametrize("options", ["", "-single -together"])
def test_a_season_of_eight_accounts_for_each_pair_in_any_order_of_entry(
    tmp_path, migrated_folder, options
):
    tables, games = [], 1 if "-single" in options else 2
    for seed in (1, 2):
        folder = shutil.copytree(migrated_folder, tmp_path / str(seed))
        with direct_server(folder, is_whole_mail=False) as server:
            play_a_season(server, options, random.Random(seed).sample(EIGHT[1:], 7))
            tables.append(table(server))
            with server.club.reading() as tx:
                lines = tournament_facts(find_tournament(tx, "cup"))["lines"]
            finals = [mail for mail in server.sent if mail.subject.endswith("the final table")]

        for one, other in combinations(lines, 2):
            theirs = sorted(one.marks(other.entrant) + other.marks(one.entrant))
            counted = 0 if one.entrant.is_annulled or other.entrant.is_annulled else games
            assert len(theirs) == 2 * counted and theirs.count("1") == theirs.count("0")
        gone = {line.entrant.player.userid for line in lines if line.entrant.withdrawal}
        assert gone == {"erin", "frank", "grace", "heidi"}
        assert len(finals) == 7 and lines[0].entrant.player.userid in finals[0].text.split("\n")[0]

    assert tables[0] == tables[1]


def test_equal_players_share_a_rank_and_the_last_mail_names_them(server, four):
    four("-single -together")
    beats = {"alice": "bob", "bob": "carol", "carol": "alice"}
    for board in running(server):
        one, other = board["players"]
        loser = "dave" if "dave" in (one, other) else other if beats[one] == other else one
        mails = server.move(loser, "resign", board["board"])

    final = [mail for mail in mails if mail.to.startswith("dave")][-1]
    assert "who share first place, are alice, bob and carol." in final.words
    assert re.findall(r"^\| (\d) \|", final.text, re.M) == ["1", "1", "1", "4"]


def test_each_round_ends_with_the_table_and_its_link(server, four):
    four("-single")

    for board in running(server):
        mails = server.move(board["players"][0], "resign", board["board"])

    tables = [mail for mail in mails if mail.subject == "Turnpost: tournament cup, after round 1"]
    assert len(tables) == 4 and "https://example.org/tournaments/cup" in tables[0].text


@in_one_scene("line", ["blobs tournament leave cup dave secret", "signoff dave secret"])
def test_an_early_leavers_game_is_rated_but_is_not_in_the_table(server, four, line):
    four()
    server.play("a1 d3")
    assert server.board()["players"] == ["alice", "dave"]

    server.send(line, by="dave")

    assert [row[:3] for row in table(server)] == [(1, p, 0) for p in FOUR[:3]] + [(4, "dave", 0)]
    assert "alice" in server.send("blobs ratings").only.text
    assert "count for no one: dave." in server.site().get("/tournaments/cup").words()


def test_two_boards_with_no_move_withdraw_an_entrant_but_a_vacation_does_not(server, four):
    four("-single -together")
    server.act("vacation carol secret 30", by="carol")
    for board in running(server):
        for move in ("a1", "d3"):
            if server.board(board["board"])["turn"] in ("alice", "bob"):
                server.play(move, board["board"])

    mails = server.wait(days=16, step=timedelta(days=1))

    (told,) = [mail for mail in mails if "are withdrawn from this tournament" in mail.words]
    assert told.to == "dave@example.com"
    assert not any("dave" in board["players"] for board in running(server))
    assert "count for no one: dave." in told.words


def test_a_cancelled_tournament_ends_its_boards_and_shows_no_table(server, four):
    four()

    mails = server.send("blobs tournament cancel cup alice secret")

    assert running(server) == []
    assert sum(mail.subject == "Turnpost: tournament cup is cancelled" for mail in mails) == 4
    assert "|" not in server.send("blobs tournament show cup").only.text
    page = server.site().get("/tournaments/cup")
    assert "It is cancelled" in page.words() and "<table" not in page.text


def test_one_who_is_removed_before_the_start_cannot_come_back(server):
    open_cup(server, ["bob"])

    assert server.send("blobs tournament remove cup alice secret bob").to("bob")
    assert "were removed" in server.refusal("blobs tournament join cup bob secret", by="bob").words


@pytest.fixture
def cup(four):
    four()


@in_one_scene(
    ("line", "cause"),
    [
        ("remove cup bob secret alice", "Only its creator"),
        ("cancel cup bob secret", "Only its creator"),
        ("remove cup alice secret", "<other>"),
        ("remove cup alice secret nobody", "not a player here"),
        ("remove cup alice secret computer", "not in cup"),
        ("create plate alice secret -singel", "-single"),
    ],
)
def test_refusals(server, cup, line, cause):
    assert cause in server.refusal(f"blobs tournament {line}").words
