"""turnpost verify, and records of games with dice or secrets."""

import json
from pathlib import Path

import pytest

from turnpost import games

pytestmark = pytest.mark.slow


def play_on(server, turns, number=1):
    for _ in range(turns):
        board = server.board(number)
        position = games.find("backgammon").replay(board["options"], board["moves"])
        server.play(str(position.moves()[0]), number)


@pytest.fixture
def record(admin, server):
    """Of a finished board with seven rolls or more, saved as r.json."""
    server.send("backgammon challenge alice bob")
    play_on(server, 6)
    server.move("alice", "resign")
    return saved(admin.json("games export 1"))


def saved(record):
    Path("r.json").write_text(json.dumps(record))
    return record


def from_another_club(record):
    return record | {"move_times": [time - 1 for time in record["move_times"]]}


def test_a_true_record_verifies_against_the_first_mail_and_keeps_its_seed_on_import(
    admin, server, record
):
    promised = server.sent[2].words.partition("seed: ")[2].split()[0]
    rolls = sum(move.startswith("roll:") for move in record["moves"])

    assert admin.json(f"verify r.json --sha256 {promised.upper()}") == {
        "rolls": rolls,
        "imported_rolls": 0,
        "seed_sha256": promised,
        "result_checked": False,
    }
    assert "not what you gave" in admin.failure(f"verify r.json --sha256 {'0' * 64}")
    imported = admin.json("games import r.json")
    assert (imported["moves"], imported["seed"]) == (record["moves"], record["seed"])


def test_any_changed_roll_fails_and_is_not_imported(admin, record):
    for at, move in enumerate(record["moves"]):
        if move.startswith("roll:"):
            other = "roll:21" if move != "roll:21" else "roll:31"
            saved(record | {"moves": [*record["moves"][:at], other]})
            assert f"Move {at + 1} is '{other}', but roll" in admin.failure("verify r.json")
            assert f"of the seed is {move}" in admin.failure("games import r.json")


def test_what_cannot_be_verified_says_why(admin, record):
    for change, cause in (
        ({"seed": "0" * 64}, "not what the record says"),
        ({"seed": "dice", "seed_sha256": None}, "not one of ours"),
        ({"seed": None}, "once it has ended"),
        ({"game": "blobs"}, "Blobs has no dice"),
        ({"moves": 3}, "no record that we can read: moves"),
    ):
        saved(record | change)
        assert cause in admin.failure("verify r.json")


def test_an_imported_running_board_gets_a_new_seed_for_its_later_rolls(admin, server, record):
    saved(record | {"status": "active", "moves": record["moves"][:4]})
    assert admin.json("games import r.json")["seed_sha256"] != record["seed_sha256"]
    server.move("bob", "resign", board=2)

    saved(admin.json("games export 2"))

    assert "from the seed: 1.\nThe 2 before them came with an import" in admin("verify r.json")


def test_the_admin_sees_secrets_only_by_asking(admin, server, load_dice):
    server.sign_up("carol")
    load_dice("13356 22444 12566")
    server.send("liarsdice challenge alice bob carol")
    reading = ["games show 1", "games show 1 --json", "games moves 1", "games export 1"]

    for line in (*reading, "games list --json", "players export bob"):
        assert "22444" not in admin(line).replace(" ", "")
    for line in reading:
        assert "22444" in admin(f"{line} --reveal").replace(" ", "")
    saved(admin.json("games export 1"))
    assert "games export --reveal" in admin.failure("games import r.json")


def test_a_table_is_imported_with_its_secrets_kept_and_its_places(admin, server):
    server.sign_up("carol")
    server.send("liarsdice challenge alice bob carol")
    server.play("1x2 1x3")
    server.move("alice", "resign")
    saved(from_another_club(admin.json("games export 1 --reveal")))
    assert admin.json("games import r.json")["moves"] == server.board()["moves"]
    server.new_mail()
    assert "You are out" in server.refusal("liarsdice move 2 alice secret 1x2").words

    server.move("carol", "resign")
    saved(admin.json("games export 1"))

    assert admin.json("games import r.json")["places"] == [3, 1, 2]
    assert admin.json("verify r.json")["rolls"] == 5
    saved(admin.json("games export 1") | {"places": [2, 1, 3]})
    assert "does not fit its reason" in admin.failure("verify r.json")


def test_a_running_boards_secrets_are_not_copied_within_its_club(admin, server):
    server.send("liarsdice challenge alice bob")
    running, summary = (admin.json(f"games {how} 1 --reveal") for how in ("export", "show"))
    server.play("1x2 1x3")

    for copy in (running, summary, running | {"status": "cancelled"}):
        saved(copy)
        assert "secrets of board 1" in admin.failure("games import r.json")
    server.move("alice", "resign")
    saved(running)  # Board 1 now shows both hands.
    assert "secrets of board 1" in admin.failure("games import r.json")
    assert server.board(2) is None


def test_a_result_by_the_rules_cannot_be_changed_or_cut_off(admin, server):
    server.send("liarsdice challenge -dice=1 alice bob")
    server.play("1x2 1x3 liar")
    record = saved(admin.json("games export 1"))
    loser = next(userid for userid in record["players"] if userid != record["winner"])
    assert "The result follows from the moves" in admin("verify r.json")

    for change in ({"winner": loser}, {"winner": None}, {"status": "cancelled"}):
        saved(record | change)
        assert "not that of its moves" in admin.failure("verify r.json")
    for kept in range(len(record["moves"])):
        saved(record | {key: record[key][:kept] for key in ("moves", "move_times")})
        assert "some are missing" in admin.failure("verify r.json")


def test_a_resignation_is_checked_as_far_as_it_can_be_and_not_vouched_for(admin, record):
    assert "cannot be checked, since no move shows it: 'alice resigned'" in admin("verify r.json")

    for change, cause in (
        ({"winner": "alice"}, "does not fit its reason"),
        ({"winner": None}, "does not fit its reason"),
        ({"reason": "both players agreed"}, "does not fit its reason"),
        ({"status": "cancelled"}, "does not fit its reason"),
        ({"moves": record["moves"][:-2]}, "one time for each move"),
        ({"moves": record["moves"][:2], "move_times": []}, "some are missing"),
    ):
        saved(record | change)
        assert cause in admin.failure("verify r.json")


def test_each_true_ending_away_from_the_board_verifies(admin, server):
    server.sign_up("carol")
    for players in ("alice bob", "alice bob", "alice bob", "alice bob carol", "alice bob carol"):
        server.act(f"liarsdice challenge -forfeittime=2 {players}")
    for number in range(1, 6):
        server.play("1x2 1x3", number)
    server.move("alice", "propose")
    server.move("bob", "accept")
    admin("games cancel 2")
    for number in (4, 5):
        server.move("alice", "resign", board=number)
    server.move("carol", "decline", board=4)
    server.wait(days=16)

    records = [admin.json(f"games export {number}") for number in range(1, 6)]

    assert len({record["reason"] for record in records}) == 5
    for record in records:
        saved(record)
        assert admin.json("verify r.json")["result_checked"] is False
