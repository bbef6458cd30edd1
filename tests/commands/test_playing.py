import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.harness import FIGURE
from tests.mails import compose, submit
from tests.program import REPOSITORY
from tests.scenes import in_one_scene

VECTORS = json.loads((REPOSITORY / "tests/games/vectors/blobs.json").read_text())["games"]
ENDINGS = [
    game
    for game in VECTORS
    if game["name"].endswith(("the mover wins", "the opponent's win", "dice run out"))
]


@pytest.mark.whole_mail
def test_the_figure_from_the_rules_is_won_by_x(server, blobs):
    mails = server.play(FIGURE)

    assert mails.subjects == [(who, "Blobs board 1: bob won") for who in ("alice", "bob")]
    for mail in mails:
        assert "\n".join(VECTORS[0]["drawing"]) in mail.text
        assert "bob won as X" in mail.words


@pytest.mark.parametrize("game", ENDINGS, ids=lambda game: game["name"])
@pytest.mark.slow
def test_a_whole_game_ends_rightly_in_each_win_mode(server, game):
    server.act(f"blobs challenge {' '.join(game['options'])} alice bob")

    mails = server.play(" ".join(game["moves"]))

    result = {"o": "alice won", "x": "bob won", "draw": "drawn"}[game["result"]]
    assert {mail.subject for mail in mails} == {f"Blobs board 1: {result}"}
    assert server.board()["options"] == game["options"]


def test_those_games_cover_every_win_mode():
    assert len({game["options"][2] for game in ENDINGS}) == 4


@pytest.mark.whole_mail
def test_a_whole_game_of_gobblet(server):
    server.send("gobblers challenge alice bob")
    server.play("S1 M1 L5 S2 L3 2-4")

    mails = server.move("alice", "medium 7")

    assert mails.to("bob").subject == "Gobblet board 1: alice won"
    assert server.board()["moves"][-1] == "M7"


@pytest.mark.whole_mail
def test_a_board_mail_has_all_that_a_player_needs(server, blobs):
    mails = server.play("a1 d3")

    assert mails.subjects == [
        ("alice", "Blobs board 1: your move"),
        ("bob", "Blobs board 1: alice to move"),
    ]
    text = mails.to("alice").text
    for needed in (
        "* bob played d3.",
        "Legal moves:",
        "3  oo...xxx...oo  4",
        "* Deadline: 22 Mar 2030, 12:00 UTC",
    ):
        assert needed in text


@pytest.mark.whole_mail
def test_a_mail_leaves_out_what_its_reader_does_not_need(server, blobs):
    parts = {
        "board": "oo...xx",
        "rules": "To win:",
        "command": "Send: blobs move 1",
        "sides": "* Terms: 21 days a move, 14 days for the first\n",
        "key": "   e        f        g        h",
        "legal": "Legal moves:",
    }

    def parts_of(mail):
        found = {name for name, text in parts.items() if text in mail.text}
        assert ("board" in found) == (parts["board"] in mail.html)
        return found

    first, later = server.move("alice", "a1"), server.move("bob", "d3")
    chat = server.reply(later.to("alice"), "Hm")

    assert parts_of(first.to("bob")) == set(parts)
    assert parts_of(later.to("alice")) == {"board", "key", "legal"}
    assert parts_of(later.to("bob")) == {"board"}
    assert [parts_of(mail) for mail in chat] == [set(), set()]
    assert parts_of(server.reply(later.to("alice"), "b1?").only) == set()
    assert parts_of(server.reply(later.to("alice"), "board").only) == set(parts)
    assert parts_of(server.move("alice", "resign").to("bob")) == {"board", "sides"}
    assert parts_of(server.send("blobs show 1", by="carol").only) == {"board", "sides"}


def test_a_sender_who_is_neither_player_gets_a_copy_that_cannot_move(server, blobs):
    mails = server.send("blobs move 1 alice secret a1", by="cafe@example.net")

    assert len(mails) == 3
    assert mails.to("cafe@example.net").message["Reply-To"] is None


@in_one_scene(
    "line",
    [
        "BLOBS Move #1 Alice secret A1",
        "blobs\u00a0move  1 alice\tsecret 1a.",
        "blobs move 1 alice secret a 1",
        "blobs move 1 alice secret a1#1",
        "blobs move \uff11 alice secret \uff41\uff11",
        "[EXTERNAL] blobs move 1 alice secret a1",
    ],
)
def test_a_move_is_read_as_people_type_it(server, blobs, line):
    server.send(line)

    assert server.board()["moves"] == ["a1"]


@in_one_scene(
    "line",
    [
        "blobs challenge -num_dice=30 -max_grid=6x6 alice bob",
        "blobs challenge alice bob --num-dice=30 -MAX_GRID=6.",
        "blobs challenge \u2014num_dice=30 alice \u2013max_grid=6 bob",
    ],
)
def test_options_are_read_as_people_type_them(server, line):
    server.send(line)

    assert server.board()["options"] == ["-num_dice=30", "-max_grid=6", "-win_either"]


@pytest.fixture
def bob_to_move(server, blobs):
    server.play("a1")


@in_one_scene(
    ("line", "cause", "instead"),
    [
        ("blobs mvoe 1 bob secret d3", "not a command", "blobs move <board>"),
        ("blobs frobnicate", "not a command", "Send: "),
        ("blobs list", "comes second", "Send: list blobs"),
        ("blob move 1 bob secret d3", "not a game", "blobs move <board>"),
        ("halma challenge alice bob", "not a game", "blobs, gobblet, "),
        ("move 1 bob secret d3", "game's name must come first", "blobs move"),
        ("singup carol secret", "not quite a command", "signup <userid>"),
        ("blobs move 1 bob secret", "move is missing", "blobs move <board>"),
        ("blobs move 1 bob <password> d3", "<password>", "your own word"),
        ("blobs move 1 carol secret d3", "not a player", "signup"),
        ("blobs move 1 bob Secret d3", "wrong password", "reset bob"),
        ("blobs move 1 alice secret d3", "not your turn", "bob is to move"),
        ("blobs move 1 bob secret banana", "face", "Legal moves"),
        ("blobs move 1 bob secret b3", "does not fit", "Legal moves"),
        ("blobs move 1 bob secret d3#7", "does not fit", "move 2"),
        ("blobs move 1 bob secret pass", "no passing", "Legal moves"),
        (f"blobs move 1 bob secret d{'9' * 500}", "position", "Legal moves"),
        ("blobs move 7 bob secret d3", "no board 7", "last one is board 1"),
        (f"blobs show {'9' * 500}", "no board with that number", "board 1"),
        ("blobs show 1#5", "only 1 move", "blobs show"),
        ("gobblet move 1 bob secret L5", "a game of blobs", "Send: blobs move 1 "),
        ("blobs challenge alice carol", "second userid is not a player", "signup"),
        ("blobs challenge -dice=3 alice bob", "no option -dice", "-num_dice=1..400"),
        ("blobs challenge -num_dice=401 alice bob", "from 1 to 400", "-max_grid"),
        ("blobs challenge -win_own -win_enemy alice bob", "cannot both", "-win_white"),
    ],
)
def test_bad_input_is_refused_with_its_cause(server, bob_to_move, line, cause, instead):
    mail = server.refusal(line, by="bob")

    assert cause in mail.words
    assert instead in mail.words


def test_a_finished_board_takes_no_move(server, blobs):
    server.play(FIGURE)

    assert "is finished" in server.refusal("blobs move 1 bob secret a1", by="bob").words


def test_only_a_boards_players_move_on_it(server, blobs):
    server.sign_up("carol")

    assert "do not play on" in server.refusal("blobs move 1 carol secret a1", by="carol").words


@pytest.mark.parametrize("line", ["blobs resign 1 bob secret", "blobs move 1 bob secret Resign"])
def test_resigning_loses_even_out_of_turn(server, blobs, line):
    server.play("a1 d3")

    assert server.send(line, by="bob").to("alice").subject == "Blobs board 1: alice won"
    assert server.board()["reason"] == "bob resigned"


def test_resigning_before_both_have_moved_cancels(server, blobs):
    server.play("a1")

    server.move("bob", "resign")

    assert (server.board()["status"], server.board()["winner"]) == ("cancelled", None)


def test_of_moves_that_race_for_one_turn_exactly_one_is_played(server, relay):
    # Each of these is legal again on the next turn, so only the turn itself can stop it.
    server.send("gobblet challenge alice bob")
    letters = [compose(f"gobblet move 1 alice secret L{square}") for square in range(1, 10)]

    with ThreadPoolExecutor(9) as pool:
        answers = list(pool.map(lambda raw: submit(server.port, raw), letters))

    assert {code for code, _ in answers} == {250}
    assert len(server.board()["moves"]) == 1
    assert sum("refused" in mail.subject for mail in server.new_mail()) == 8


def test_a_player_may_play_both_sides(server):
    assert server.send("blobs challenge alice alice").only.subject == "Blobs board 1: your move"

    assert server.play("a1 d3").only.subject == "Blobs board 1: your move"


def test_preview_shows_the_sender_alone_and_plays_nothing(server, blobs):
    mail = server.send("blobs preview 1 a1 d3", by="carol").only

    assert "3  oo...xxx...oo  4" in mail.text
    assert server.board()["moves"] == []
    assert "Move 2 of the preview" in server.refusal("blobs preview 1 a1 b3").words


def test_a_submitted_move_is_played_once_confirmed(server, blobs):
    assert "blobs confirm 1 alice" in server.send("blobs submit 1 alice secret a1").only.text
    assert server.board()["moves"] == []

    assert len(server.send("blobs confirm 1 alice secret")) == 2
    assert server.board()["moves"] == ["a1"]


@pytest.mark.parametrize("line", ["submit 1 alice secret Resign", "queue 1 bob secret swap"])
def test_a_word_in_place_of_a_move_cannot_wait(server, blobs, line):
    refusal = server.refusal(f"blobs {line}", by=line.split()[2])

    assert "Only a move can be submitted or queued" in refusal.words


def test_a_submitted_move_is_void_once_the_board_changes(server, blobs):
    server.play("a1 d3")
    server.send("blobs submit 1 alice secret b1")
    server.move("bob", "propose")

    assert "board has changed" in server.refusal("blobs confirm 1 alice secret").words
    assert "not your turn" in server.refusal("blobs submit 1 bob secret b1", by="bob").words


def test_a_queued_move_answers_the_move_that_it_names(server, blobs):
    server.act("blobs queue 1 bob secret if b1 then f1", by="bob")
    assert (
        "if a1 then d3"
        in server.send("blobs queue 1 bob secret if A1 then d 3", by="bob").only.text
    )

    mails = server.move("alice", "a1")

    assert server.board()["moves"] == ["a1", "d3"]
    assert "bob answered with the queued move d3" in mails.to("alice").words
    assert len(mails) == 2


def test_a_queued_move_for_another_move_is_dropped_in_private(server, blobs):
    server.act("blobs queue 1 bob secret if a1 then d3", by="bob")

    mails = server.move("alice", "b1")

    assert server.board()["moves"] == ["b1"]
    assert "is dropped" in mails.to("bob").words
    assert "queued" not in mails.to("alice").words


def test_a_queued_move_that_has_become_illegal_is_dropped(server):
    server.act("gobblet challenge alice bob")
    server.act("gobblet queue 1 bob secret M5", by="bob")

    assert "not legal now" in server.move("alice", "L5").to("bob").words
    assert server.board()["turn"] == "bob"


@in_one_scene(
    ("line", "cause"),
    [
        ("blobs queue 1 bob secret d3", "if <move> then <move>"),
        ("blobs queue 1 bob secret if a1", "end with a move of yours"),
        ("blobs queue 1 bob secret if a1 then b3", "does not fit"),
        ("blobs queue 1 alice secret if a1 then d3", "your turn now"),
    ],
)
def test_a_move_that_cannot_be_queued_is_refused(server, blobs, line, cause):
    assert cause in server.refusal(line, by="bob").words
