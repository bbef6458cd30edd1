"""Conditional lines: queued, checked, listed, removed and played."""

import pytest

from tests.commands.effects import chat_in
from tests.web.pages import play_link
from turnpost.server.club.boards import queue
from turnpost.server.identity.tokens import without_tokens
from turnpost.server.store import Board

RUY = "if 1... e5 then 2. Nf3, if 2... Nc6 then 3. Bb5"


@pytest.fixture
def chess(server):
    """The mail to alice after her e4."""
    server.act("chess challenge alice bob")
    return server.play("e4").to("alice")


def lines(server, side=0):
    with server.club.reading() as tx:
        return queue.listed(tx.session.get(Board, 1).seats[side])


def moves(server):
    return " ".join(server.board()["moves"])


def test_lines_branch_replace_and_are_removed(server, chess):
    for line in ("if e5 then Nf3 if Nc6 then Bc4", "if e5 then Nf3 if d6 then d4", "if c5 Nc3"):
        assert "Replaced" not in server.act(f"chess queue 1 alice secret {line}").only.words

    told = server.act("chess queue 1 alice secret if 1...e5 2.Nf3 Nc6 3.Bb5").only
    assert "Replaced: if 1... e5 then 2. Nf3, if 2... Nc6 then 3. Bc4" in told.words
    assert f"Line 3: {RUY}" in server.act("chess lines 1 alice secret").only.words

    assert "Dropped: if 1... c5 then 2. Nc3" in server.reply(told, "Unqueue 2").only.words
    assert "Your last is 2" in server.why_not("chess unqueue 1 alice secret 1 3")
    server.act("chess queue 1 alice secret if e5 then d4")
    assert lines(server) == ["if 1... e5 then 2. d4"]


def test_a_refusal_names_the_move(server, chess):
    dance = "if Nf6 then Nf3 if Ng8 then Ng1 "
    for line, reason in {
        "if e5 then Nf3 if Nc6 then Bb6": "Move 4 of the line, Bb6, cannot be queued. No bishop",
        "if e5 then Nf3 if Nc6": "must end with a move of yours",
        "if 2...e5 3.Nf3": '2...e5, cannot be queued. Its number would be "1..."',
        "if e5 then 3 Nf3": 'Its number would be "2."',
        "if e5 then Nf3; if c5 then Nc3": "After a semicolon",
        "if e5, Nf3, Nc6 then Bb5": "Move 2 of the line, Nf3, cannot be queued. It would be your",
        "if any then Nf3 if Nc6 then Bb5": "cannot be checked",
        "if f6 then d4 if g5 then Qh5 if a6 then a3": "The game would be over",
        dance * 60: "A line can have 40 moves",
    }.items():
        assert reason in server.why_not(f"chess queue 1 alice secret {line}")
    assert lines(server) == []


@pytest.mark.slow
def test_both_players_lines_play_out_and_are_told_once(server, chess):
    server.reply(chess, "if 1...e5 2.Nf3 Nc6 3.Bb5 a6 4.Ba4 Nf6 5.O-O\nif c5 then c3")

    mails = server.reply(
        server.act("chess showas bob secret 1", by="bob").only,
        "e5, if Nf3 then Nc6, if Bb5 then a6. Good luck!",
    )

    assert moves(server) == "e4 e5 Nf3 Nc6 Bb5 a6 Ba4"
    assert len(mails) == 2 and chat_in(mails, to="alice", by="bob") == "Good luck!"
    assert "Line 1: if 4... Nf6 then 5. O-O" in mails.to("alice").words
    assert "O-O" not in mails.to("bob").text
    assert "has gone another way" in server.play("d6").to("alice").words


@pytest.mark.slow
def test_lines_as_people_write_them(server, chess):
    long = "if e5 then Nf3, if Nc6 then Bb5, if a6 then Ba4, if Nf6 then O-O,"
    for text, expected in {
        "If e5 then Nf3, if you play Nc6, I'll go Bb5.": [RUY],
        "Conditional: if e5 then Nf3": ["if 1... e5 then 2. Nf3"],
        "1) if e5 then Nf3\n2) if c5 then d4": ["if 1... e5 then 2. Nf3", "if 1... c5 then 2. d4"],
        "Wenn e5, dann Sf3, wenn Sc6, dann Lb5": [RUY],
        "if 1. ... e5 2. Nf3\n2... Nc6 3. Bb5": [RUY],
        "if e5\nthen Nf3 if Nc6 then Bb5": [RUY],
        "e5#2\nNf3#3\nNc6#4 Bb5#5": [RUY],
        "if 1...d5 2.d4 e5 3.dxe5": ["if 1... d5 then 2. d4, if 2... e5 then 3. dxe5"],
        "- if e5 then Nf3\n- if any then d4": ["if 1... e5 then 2. Nf3", "if any then 2. d4"],
        "If e5 then Nf3. Otherwise d4.": ["if 1... e5 then 2. Nf3"],
        "Otherwise d4. If e5 then Nf3.": ["if 1... e5 then 2. Nf3"],
        "queue if e5 then Nf3": ["if 1... e5 then 2. Nf3"],
        "queue Nf3": ["if any then 2. Nf3"],
        "if e5 then Nf3; if c5 then Nc3": [],
        "if e5 then Nf3 or if c5 then Nc3": [],
        "if e5 then Nf3 and if d6 then d4": [],
        "After e5 I play Nf3": [],
        "Conditional: 1...e5 2.Nf3, I think": [],
        "Nf3 if e5": [],
        "ex5x#2\nNf3#3": [],
        "if e5 d4": [],
        "On e5 I go Nf3, if Nc6 then Bb5": [],
        "maybe Nf3#3": [],
        f"{long}\nif Be7 then Re1": [],
    }.items():
        mails = server.reply(chess, text)
        assert lines(server) == expected, text
        assert not any(map(str.isdigit, chat_in(mails))), text
        if expected:
            server.act("chess unqueue 1 alice secret")
        else:
            assert "a conditional, which is not queued" in mails.to("alice").words, text


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "left"),
    [("Unqueue 1 please", 1), ("Hi Bob!\nunqueue", 0), ("unqueue Nc3", 2), ("Remove line 2.", 1)],
)
def test_a_reply_with_the_word_unqueue_is_never_chat(server, chess, text, left):
    server.reply(chess, "If e5 then Nf3. If c5 then Nc3.")
    assert server.reply(chess, text).only.to == "alice@example.com"
    assert len(lines(server)) == left


def test_an_answer_falls_with_the_numbered_move_that_it_answers(server, chess):
    server.reply(chess, "e4#2\nNf3#3")
    assert lines(server) == []
    commands = "chess move 1 alice secret e5#2\nchess move 1 alice secret Nf3#3"
    server.play("c5")
    assert "was refused" in server.send("multiple", commands).only.words
    assert moves(server) == "e4 c5"


def test_a_move_with_a_later_number_is_queued(server, chess):
    server.play("e5")
    assert "Queue your own moves before" in server.why_not("chess move 1 bob secret a6#6", by="bob")
    assert '"2." is #3' in server.why_not("chess move 1 alice secret Nf3#2")
    for move in ("Nc6#4", "a6#6"):
        server.act(f"chess move 1 bob secret {move}", by="bob")
    assert 'could mean your move "2..." or your move "4..."' in server.why_not(
        "chess move 1 bob secret d6#4", by="bob"
    )

    server.play("Nf3#3 Bb5")

    assert moves(server) == "e4 e5 Nf3 Nc6 Bb5 a6"


@pytest.mark.slow
def test_figures_in_chat_are_no_plan_unless_they_are_played(server):
    server.act("fourinarow challenge alice bob")
    mail = server.play("4").to("alice")
    assert chat_in(server.reply(mail, "My kids are 4 and 6.")) == "My kids are 4 and 6."
    assert chat_in(server.reply(mail, "Your 3, I play 5, obviously.")) == ""


def test_a_line_in_a_game_that_renumbers(server, blobs):
    server.reply(blobs.to("alice"), "a1, if d3 then b1, if a1 then b1")
    server.play("d3 a1")
    assert moves(server) == "a1 d3 b1 a1 b1"


@pytest.mark.slow
def test_a_line_has_whole_turns_and_tapping_one_out_does_not_show_it(server):
    link = play_link(server.act("kalah challenge alice bob").to("alice"))
    assert "not be your turn yet" in server.why_not(
        "kalah queue 1 bob secret if 3 then 1", by="bob"
    )
    server.act("kalah queue 1 bob secret if 1 then 1", by="bob")
    server.site().play(link, "3")
    assert not list(server.new_mail())

    server.act("kalah queue 1 bob secret if 6 then 2 1", by="bob")
    server.site().play(link, "6")
    assert moves(server) == "3 6 2 1"


@pytest.mark.slow
@pytest.mark.parametrize("line", ["if c6 then e3 if d2 then c1", "if any then e3"])
def test_a_line_may_start_with_a_forced_move(server, line):
    server.act("reversi challenge alice bob")
    server.reply(server.play("f5 d6 c7 f3").to("alice"), f"d3\n{line}")
    assert moves(server).endswith("d3 c6 e3")


@pytest.mark.slow
def test_a_forced_move_may_be_left_out(server):
    server.act("reversi challenge alice bob")
    server.play("f5 d6 c7 f3")
    server.act("reversi queue 1 bob secret if d3 if e3 then d2", by="bob")
    assert lines(server, side=1) == ["if d3 then c6, if e3 then d2"]
    server.play("d3 e3")
    assert moves(server).endswith("d3 c6 e3 d2")


def test_a_queued_move_counts_for_the_time_control_and_the_end_clears_the_queue(server):
    server.act("chess challenge -control=2/10 alice bob")
    server.act("chess queue 1 bob secret if e4 then e5 if d4 then d5 if c4 then c5", by="bob")
    server.play("e4 d4")
    with server.club.reading() as tx:
        assert tx.session.get(Board, 1).seats[1].turn_ends == [2, 4]

    assert "c5" not in without_tokens(server.act("chess resign 1 alice secret").to("bob").words)
    with server.club.reading() as tx:
        assert tx.session.get(Board, 1).seats[1].queued == {}
