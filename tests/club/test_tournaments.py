import re
from itertools import permutations

import pytest

from tests.scenes import in_one_scene
from turnpost.server.club import admin
from turnpost.server.club.boards import seats
from turnpost.server.club.competition.formats.round_robin import circle_rounds
from turnpost.server.club.competition.tables import tournament_facts
from turnpost.server.store import Tournament


@pytest.fixture
def cup(server):
    server.sign_up("carol")
    server.act("gobblet tournament create cup alice secret -size=4")
    for who in ("bob", "carol"):
        server.act(f"gobblet tournament join cup {who} secret", by=who)


def active_boards(server):
    return [board for board, *_ in server.boards() if board["status"] == "active"]


@pytest.mark.parametrize("size", range(2, 17))
def test_each_pair_plays_both_colours_and_no_one_twice_in_a_round(size):
    schedule = circle_rounds(range(size))

    assert sorted(pair for pairs in schedule for pair in pairs) == list(
        permutations(range(size), 2)
    )
    assert all(len({p for pair in pairs for p in pair}) == 2 * len(pairs) for pairs in schedule)


@pytest.mark.slow
def test_a_tournament_runs_a_round_at_a_time_to_its_final_table(server, cup):
    server.act("gobblet tournament start cup alice secret")
    # Alice and bob tie on points, but alice has hers against the better opponent.
    losers = {"alice bob": "bob", "bob alice": None, "alice carol": "alice", "carol alice": "carol"}
    losers |= {"bob carol": "carol", "carol bob": "carol"}
    while boards := active_boards(server):
        (board,) = boards
        assert board["options"] == ["-size=4"]
        if loser := losers.pop(" ".join(board["players"])):
            mails = server.move(loser, "resign", board["board"])
        else:
            server.play("L1 L2", board["board"])
            server.move("alice", "propose", board["board"])
            mails = server.move("bob", "accept", board["board"])

    finals = [mail for mail in mails if mail.subject.endswith("the final table")]
    assert (losers, len(finals)) == ({}, 3)
    assert re.findall(r"^\| \d \| (\w+) .* ([\d.]+) +\| ([\d.]+) +\|$", finals[0].text, re.M) == [
        ("alice", "2.5", "4.75"),
        ("bob", "2.5", "3.25"),
        ("carol", "1", "2.5"),
    ]
    assert (
        "| cup  | alice   | 3       | finished |"
        in server.send("gobblet tournament list").only.text
    )


def test_a_tournament_ends_even_if_an_entrant_signs_off(server, cup):
    server.act("gobblet tournament start cup alice secret")
    server.send("signoff carol secret", by="carol")
    while boards := active_boards(server):
        assert "carol" not in boards[0]["players"]
        server.move("bob", "resign", boards[0]["board"])

    assert "final table" in server.send("gobblet tournament show cup").only.subject


@in_one_scene(
    ("line", "cause"),
    [
        ("gobblet tournament create cup bob secret", "already a tournament"),
        ("gobblet tournament create plate bob secret -size=5", "from 3 to 4"),
        ("gobblet tournament join plate bob secret", "no tournament of that name"),
        ("gobblet tournament start cup bob secret", "Only its creator"),
        ("blobs tournament show cup", "gobblet tournament show cup"),
        ("gobblet tournament strat cup bob secret", "gobblet tournament start"),
    ],
)
def test_refusals(server, cup, line, cause):
    assert cause in server.refusal(line, by="bob").words


def test_entrants_come_only_until_the_start(server, cup):
    for who in ("bob", "carol"):
        server.send(f"gobblet tournament leave cup {who} secret", by=who)
    assert "not in cup" in server.refusal("gobblet tournament leave cup bob secret", by="bob").words
    assert "at least two" in server.refusal("gobblet tournament start cup alice secret").words
    server.act("gobblet tournament join cup bob secret", by="bob")
    server.act("gobblet tournament start cup alice secret")

    for line in ("join cup carol", "start cup alice"):
        assert "already started" in server.refusal(f"gobblet tournament {line} secret").words


def test_one_who_never_moves_loses_the_point(server, cup):
    server.act("gobblet tournament start cup alice secret")
    present, absent = server.board()["players"]
    server.wait(days=12)
    server.play("L1")

    assert len(server.wait(days=12)) == 1  # A reminder: the 14 days began with this turn.
    assert "you lose this board's point in the tournament cup" in server.wait(days=1).only.words
    result, *_ = (mail for mail in server.wait(days=2) if mail.to.startswith(absent))

    assert result.subject == f"Gobblet board 1: cancelled, {absent} loses the point"
    assert f"a loss for {absent}, and the point goes to {present}." in result.words
    table = server.send("gobblet tournament show cup").only.text
    assert server.board()["status"] == "cancelled"
    assert re.search(rf"\| 1 \| {present} .* 1 +\| 0 +\|", table)
    assert re.search(rf"\| {absent} .* 0 +\| 0 +\|", table)


def test_a_tournament_outlasts_its_creators_leaving_but_not_their_signing_off(server, cup):
    server.act("gobblet tournament create plate bob secret", by="bob")
    server.send("gobblet tournament leave plate bob secret", by="bob")
    server.send("signoff alice secret")

    assert "Entrants: carol" in server.act("gobblet tournament join plate carol secret").only.text
    assert "is cancelled" in server.why_not("gobblet tournament join cup bob secret")


def test_one_that_is_cancelled_before_its_start_gives_up_its_name(server, cup):
    server.act("gobblet tournament remove cup alice secret bob")
    server.act("gobblet tournament cancel cup alice secret")
    server.act("blobs tournament create cup alice secret")

    assert "Entrants: alice, bob" in server.act("blobs tournament join cup bob secret").only.text


@in_one_scene(
    ("typed", "title", "name"),
    [
        ("Spring Cup", "Spring Cup", "spring-cup"),
        ("-single Spring  Cup 2030", "Spring Cup 2030", "spring-cup-2030"),
        ('"Spring Cup - A"', "Spring Cup - A", "spring-cup-a"),
        ("\u201cSt. Patrick\u2019s Cup\u201d", "St. Patrick\u2019s Cup", "st-patricks-cup"),
        ("Coupe d'été", "Coupe d'été", "coupe-dete"),
    ],
)
def test_a_name_may_have_several_words(server, typed, title, name):
    answer = server.send(f"gobblet tournament create {typed} alice secret -size=4").only

    assert answer.subject.endswith(f"tournament {title}")
    assert f"tournament join {name} <userid>" in answer.text
    server.act(f'gobblet tournament join "{title.upper()}" bob secret', by="bob")
    server.act(f"gobblet tournament remove {name.replace('-', ' ')} alice secret bob")
    assert "already a tournament" in server.why_not(f"blobs tournament create {name} bob secret")


@in_one_scene("typed", ["<b>Cup</b>", "a | b", "Кубок", "x" * 41, '"Spring Cup'])
def test_a_name_that_cannot_be_is_refused(server, typed):
    answer = server.send(f"gobblet tournament create {typed} alice secret").only

    assert "2 to 40" in answer.words or "closing quotation mark" in answer.words


@in_one_scene(
    ("words", "cause"),
    [
        ("autumn alice secret alice secret", "Your password would be a part of the name"),
        ("autumn alice secret single", "an option lacks its dash"),
        ("Duo bob secret2 alice secret", "That name holds a userid"),
        ("Swiss Open -swiss 4 alice secret", "The userid cannot be right"),
    ],
)
def test_a_spare_word_does_not_end_up_in_the_name(server, words, cause):
    answer = server.send(f"gobblet tournament create {words}").only

    assert cause in answer.words and "secret" not in answer.text
    assert "no tournaments yet" in server.act("gobblet tournament list").only.words


def test_options_that_a_mail_client_has_wrapped_still_count(server):
    line = "gobblet tournament create The Great Northern Spring Cup alice secret"

    assert "This is a knockout" in server.send("", f"{line}\n-knockout\n\nThanks").only.words


def test_a_board_that_the_admin_cancels_scores_for_no_one_however_old(server, cup):
    server.act("gobblet tournament start cup alice secret")
    server.skip(days=20)

    server.club.run(lambda tx: admin.cancel(tx, seats.known_board(tx, 1)))

    server.new_mail()
    table = server.send("gobblet tournament show cup").only.text
    assert re.findall(r"(\S+) +\| \S+ +\|$", table, re.M)[2:] == ["0", "0", "0"]


def win(server, winner):
    """Play the one running board, which the winner's opponent resigns. Returns the last mail."""
    (board,) = active_boards(server)
    (loser,) = set(board["players"]) - {winner}
    server.play("L1 L2", board["board"])
    return server.act(f"gobblet resign {board['board']} {loser} secret", by=loser)


def table(server):
    """Each line's rank, userid and points."""
    text = server.act("gobblet tournament show cup", by="bob").only.text
    lines = re.findall(r"^\| (\d) \| (\w+) .* ([\d.]+) +\| [\d.]+ +\|$", text, re.M)
    return [" ".join(line) for line in lines]


@pytest.fixture
def bob_against_carol(server, cup):
    """The rounds are bob-carol, carol-alice and alice-bob, and then the same again."""
    server.act("gobblet tournament start cup alice secret")
    assert server.board()["players"] == ["bob", "carol"]


def test_a_creator_who_plays_cannot_remove_one_who_has_moved(server, bob_against_carol):
    server.play("L1")

    assert "only the admin" in server.why_not("gobblet tournament remove cup alice secret bob")
    mails = server.act("gobblet tournament remove cup alice secret carol")
    assert any("carol, have been removed" in mail.words for mail in mails)
    assert any("In the tournament cup, this game counts for no one." in m.words for m in mails)


@in_one_scene("deed", ["remove cup alice secret bob", "cancel cup alice secret"])
def test_a_board_that_both_have_moved_on_plays_out_and_is_rated(server, cup, deed):
    server.act("gobblet tournament leave cup alice secret")
    server.act("gobblet tournament start cup alice secret")
    server.play("L1 L2")

    mails = server.act(f"gobblet tournament {deed}")

    assert re.search("played to (its|their) end", mails.to("bob").words)
    assert "bob, rated 1662" in server.move("carol", "resign")[0].words
    assert active_boards(server) == []
    assert table(server) == ([] if "cancel" in deed else ["1 bob 1", "1 carol 1"])


@pytest.mark.slow
def test_one_who_leaves_after_half_their_games_keeps_their_place(server, bob_against_carol):
    for winner in ("bob", "alice", "bob", "bob", "carol"):
        win(server, winner)

    mails = server.act("signoff bob secret", by="bob")

    assert table(server) == ["1 bob 3", "2 alice 2", "3 carol 1"]
    assert any("The winner is bob." in mail.words for mail in mails)


@pytest.mark.slow
@in_one_scene(
    ("winners", "lines"),
    [
        (["bob", "carol"], ["1 carol 1", "2 alice 0", "3 bob 0"]),
        (["carol", "alice"], ["1 alice 1", "2 carol 0", "3 bob 0"]),
        (["bob", "carol", "bob"], ["1 bob 2", "1 carol 2", "3 alice 1"]),
    ],
)
def test_one_who_leaves_before_half_their_games_counts_for_no_one(
    server, bob_against_carol, winners, lines
):
    for winner in winners:
        win(server, winner)

    answer = server.act("gobblet tournament leave cup bob secret", by="bob")[0]

    assert table(server) == lines
    assert ("count for no one: bob." in answer.words) == (len(winners) == 2)


def test_a_creator_who_plays_cannot_choose_the_winner(server, cup):
    server.act("gobblet tournament start cup alice secret")
    win(server, "bob")

    for line in ("cancel cup alice secret", "remove cup alice secret carol"):
        assert "only the admin" in server.why_not(f"gobblet tournament {line}")


def test_no_one_wins_a_tournament_in_which_no_game_counts(server, cup):
    server.act("gobblet tournament start cup alice secret")
    server.act("gobblet tournament remove cup alice secret bob")

    mails = server.act("gobblet tournament remove cup alice secret carol")

    assert active_boards(server) == []
    assert mails and not any("The winner" in mail.words for mail in mails)


def test_leavers_with_no_games_count_for_no_one_however_many_went_before(server, cup):
    server.sign_up("dave", "erin")
    for who in ("dave", "erin"):
        server.act(f"gobblet tournament join cup {who} secret", by=who)
    server.act("gobblet tournament start cup alice secret")

    for who in ("bob", "carol", "alice"):
        server.act(f"gobblet tournament leave cup {who} secret", by=who)

    with server.club.reading() as tx:
        assert not any(
            line.points for line in tournament_facts(tx.session.get(Tournament, 1))["lines"]
        )
