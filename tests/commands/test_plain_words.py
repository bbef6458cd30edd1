"""Replies in people's own words, from the mail to its effect."""

import csv
import email.policy
import re
from email.message import EmailMessage
from pathlib import Path

import pytest

from tests.commands.effects import chat_in
from tests.mails import compose
from tests.scenes import in_one_scene
from turnpost.server.identity.tokens import without_tokens

with (Path(__file__).parent / "cases" / "replies.tsv").open(encoding="utf-8") as file:
    CASES = list(csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE))[1:]


def outcome_of(server, case):
    """What a reply of the table brings about: `acts`, `asks` or `chat`. It must do no harm."""
    game, before, language, text, means, need, private = case
    mails = server.act(f"{game} challenge alice bob")
    mail = (server.play(before) if before else mails).to(userid := server.board()["turn"])
    server.act(f"set {userid} secret language={language or 'default'}", by=userid)

    def done():
        board, _, offer = server.boards()[0]
        words = [offer and offer.value, "resign" * (board["status"] != "active")]
        return " ".join(filter(None, [*board["moves"][len(before.split()) :], *words])) or "nothing"

    mails = server.reply(mail, text.replace("⏎", "\n").replace("{USERID}", userid))
    question = next(each for each in mails if each.to.startswith(userid))
    outcome = "chat" if done() == "nothing" else "acts"
    if re.search("do you want|which do you mean", question.subject) and means != "nothing":
        outcome, mails = "asks", server.reply(question, "yes")
        if done() == "nothing" and f"* {means.split()[0]}\n" in question.text:
            mails = server.reply(question, means.split()[0])

    assert done() in ([means] if need == "should" else [means, "nothing"])
    assert not private or not any(private in m.text for m in mails if not m.to.startswith(userid))
    return outcome


@pytest.mark.slow
@in_one_scene("case", CASES)
def test_each_reply_of_the_table(server, case):
    outcome = outcome_of(server, case)

    costs_a_question = ("Sicilian", "Back to a4", "española")
    if case[5] == "should" and case[4] != "nothing":
        assert outcome == ("asks" if any(w in case[3] for w in costs_a_question) else "acts")


def test_after_yes_all_that_was_meant_is_done(server):
    server.act("chess challenge alice bob")
    server.act("set alice secret language=de")
    text = "Ich denke Sf3, und ich biete Remis an.\nWenn Sc6, dann Lb5\nWie geht es Sam?"
    question = server.reply(server.play("e4 e5").to("alice"), text).only

    told = server.reply(question, "Ja").to("bob")

    assert question.subject == "Chess board 1: do you want to play Nf3 and offer a draw?"
    assert chat_in([told]) == "Wie geht es Sam?"
    assert "proposed a draw" in told.words and "b5" not in without_tokens(told.text)
    server.move("bob", "reject")
    server.play("Nc6")
    assert server.board()["moves"][2:] == ["Nf3", "Nc6", "Bb5"]


@in_one_scene(
    ("text", "told"),
    [
        ("Nf3\nif Nc6 then Bb5", "Line 1: if 2... Nc6 then 3. Bb5"),
        ("Nf3\nif Nc6 then Bb6", "Bb6, cannot be queued. No bishop"),
        (
            "Nf3\nIf Nc6 then I may try Bb5",
            "We took what may be a conditional, which is not queued, out",
        ),
    ],
)
def test_a_conditional_is_queued_or_its_author_is_told(server, text, told):
    server.act("chess challenge alice bob")

    mails = server.reply(server.play("e4 e5").to("alice"), text)

    assert server.board()["moves"][2:] == ["Nf3"]
    assert any(told in mail.words for mail in mails if mail.to.startswith("alice"))
    assert "Nc6" not in chat_in(mails)


def test_a_conditional_can_come_alone_and_is_private_under_a_command(server):
    server.act("chess challenge alice bob")

    mails = server.move("alice", "e4", body="If e5 then Nf3\nGood luck")
    assert chat_in(mails) == "Good luck"
    assert server.reply(mails.to("alice"), "if e5 then Nf3").only.to == "alice@example.com"

    server.play("e5")
    assert server.board()["moves"] == ["e4", "e5", "Nf3"]


def test_a_question_about_an_offer_can_be_answered_with_the_move_alone(server, blobs):
    question = server.reply(blobs.to("alice"), "a1\nSo far: win, draw, loss.").only

    assert chat_in(server.reply(question, "a1")) == "So far: win, draw, loss."
    assert (server.board()["moves"], server.boards()[0][2]) == (["a1"], None)


def test_a_move_stands_when_its_offer_is_refused(server):
    mails = server.reply(server.send("blobs challenge alice computer-easy").only, "a1 (=)")

    assert server.board()["moves"][0] == "a1"
    assert any("No draw is offered" in mail.words for mail in mails)


def test_a_player_has_the_clubs_language_until_they_set_their_own(start_server):
    server = start_server(language="NL")
    server.sign_up("alice", "bob")
    server.act("set bob secret language=en", by="bob")

    mails = server.reply(server.send("chess challenge alice bob").to("alice"), "Pf3")
    server.reply(mails.to("bob"), "Pf6")

    assert server.board()["moves"] == ["Nf3", "f6"]


def test_no_passes_the_text_on_and_yes_only_its_other_lines(server, blobs):
    text = "I nearly played a1\nHow is Sam?"

    passed = server.reply(server.reply(blobs.to("alice"), text).only, "No, just talk")
    played = server.reply(server.reply(blobs.to("alice"), f"{text} Well?").only, "yes\nBye")

    assert chat_in(passed) == text
    assert chat_in(played) == "How is Sam? Well?\nBye"
    assert server.board()["moves"] == ["a1"]


def test_yes_plays_the_move_of_the_question_that_it_answers_and_only_once(server, blobs):
    first, second = (server.reply(blobs.to("alice"), f"maybe {m}").only for m in ("a1", "b1"))

    server.reply(first, "yes")
    server.play("d3")

    assert first.subject == "Blobs board 1: do you want to play a1?"
    assert "answered that question already" in server.reply(first, "yes").only.words
    assert "board has changed" in server.reply(second, "yes").only.words
    assert server.board()["moves"] == ["a1", "d3"]


@pytest.mark.slow
def test_a_question_takes_another_move_and_outlives_a_restart(open_server):
    with open_server() as server:
        server.sign_up("alice", "bob")
        board = server.send("blobs challenge alice bob").to("alice")
        question = server.reply(board, "a1?").only
    with open_server() as server:
        assert "not known" in server.reply(question, "yes", by="mallory").only.subject
        server.reply(question, "no, b1")

        assert server.board()["moves"] == ["b1"]


def test_the_taunt_is_asked_about_and_i_resign_resigns(server, blobs):
    board = server.play("a1 d3").to("alice")

    question = server.reply(board, "Resign!").only
    assert chat_in(server.reply(question, "no")) == "Resign!"
    assert server.board()["status"] == "active"
    assert chat_in(server.reply(board, "I resign. Well played, Bob")) == "Well played, Bob"
    assert server.board()["winner"] == "bob"


@pytest.mark.parametrize(("word", "status"), [("Yes please", "finished"), ("No thanks", "active")])
def test_yes_and_no_answer_an_offer(server, blobs, word, status):
    offer = server.reply(server.play("a1 d3").to("alice"), "draw?").to("bob")

    server.reply(offer, word)

    assert (server.board()["status"], server.boards()[0][2]) == (status, None)


def test_a_mail_from_before_an_offer_can_move_but_cannot_accept(server, blobs):
    board = server.play("a1 d3").to("alice")
    server.move("bob", "propose")

    assert chat_in(server.reply(board, "yes")) == "yes"
    assert "board has changed" in server.reply(board, "accept").only.words
    server.reply(board, "b1")
    assert server.board()["moves"] == ["a1", "d3", "b1"]


def test_a_move_can_bring_an_offer(server, blobs):
    mails = server.reply(server.play("a1 d3").to("alice"), "b1. Draw?")

    server.reply(mails.to("bob"), "yes")

    assert (server.board()["moves"][-1], server.board()["status"]) == ("b1", "finished")


def test_a_rematch_keeps_the_options_and_begins_once(server):
    server.act("gobblet challenge -size=4 -forfeittime=3 alice bob")
    server.play("L1 L2")
    ended = server.move("alice", "resign")

    server.reply(ended.to("alice"), "Rematch?")
    again = server.reply(ended.to("bob"), "rematch").only

    assert "Send: gobblet challenge bob alice -size=4 -forfeittime=3\n" in ended.to("bob").text
    assert server.board(2)["players"] == ["bob", "alice"]
    assert server.board(2)["options"] == server.board(1)["options"]
    assert (again.subject, server.board(3)) == ("Gobblet board 2: your move", None)


def test_good_game_is_just_passed_on(server, blobs):
    server.play("a1 d3")

    mails = server.reply(server.move("bob", "resign").to("alice"), "Good game")

    assert chat_in([mails.only]) == "Good game"


def test_words_that_look_can_be_answered_with_a_move(server):
    mail = server.send("blobs challenge alice computer-easy").only
    for word, expected in [
        ("help please", "these words work"),
        ("rules", "take turns to lay dice"),
        ("board", "Legal moves"),
        ("Hint?", "Hint: play"),
        ("Hello computer", "no move in your reply"),
    ]:
        mail = server.reply(mail, word).only
        assert expected in mail.words

    server.reply(mail, "a1")
    assert len(server.board()["moves"]) == 2


@pytest.mark.parametrize("word", ["stop", "Unsubscribe me, please"])
@pytest.mark.parametrize("line", ["blobs challenge alice bob", "list"])
def test_stop_ends_the_mail_in_reply_to_any_of_ours(server, word, line):
    mail = server.send(line).to("alice")

    assert server.reply(mail, word).only.subject == "Turnpost: unsubscribed"
    assert server.send("blobs challenge alice bob", by="bob").only.to == "bob@example.com"


def test_stop_in_a_new_mail_must_be_confirmed_from_that_address(server):
    asked = server.send("unsubscribe").only

    assert "no command" in server.reply(asked, "stop", by="bob").only.subject
    assert len(server.send("blobs challenge alice bob", by="bob")) == 2
    assert server.reply(asked, "stop").only.subject == "Turnpost: unsubscribed"


def test_a_reply_to_a_message_goes_to_its_sender_who_can_reply_in_turn(server):
    first = server.send("message bob secret alice", "Shall we play?", by="bob").to("alice")

    second = server.reply(first, "Yes.\nsecret\nGobblet next time?")
    third = server.reply(second.to("bob"), "Fine")

    assert chat_in(second) == "Yes.\n(removed)\nGobblet next time?"
    assert "what could be a password" in second.to("alice").words
    assert chat_in(third, to="alice", by="bob") == "Fine"
    assert "same text" in server.reply(second.to("bob"), "Fine").only.words
    assert "not known" in server.reply(first, "Hello", by="mallory").only.subject


def test_a_broadcast_arrives_whole_and_a_reply_reaches_only_its_sender(server):
    server.sign_up("carol")
    with server.club.database.engine.begin() as connection:
        connection.exec_driver_sql("UPDATE players SET may_broadcast = true")
    lines = ["Gobblet league starts Monday!", "blobs tournament list", "See you next time", "help"]
    lines += ["blobs tournament join cup <userid> <password>", "Signup is open", "Message me now"]

    mails = server.send("broadcast alice secret", "\n".join(lines))

    assert chat_in(mails) == "\n".join(lines)
    assert not any("Note:" in mail.text for mail in mails)
    assert server.reply(mails.to("bob"), "Count me in").subjects == [
        ("alice", "Turnpost: a message from bob"),
        ("bob", "Turnpost: your message is sent"),
    ]


def test_a_reply_to_a_digest_moves_if_one_board_waits(server):
    server.act("set alice secret mail=daily")
    for _ in range(2):
        server.act("blobs challenge alice bob", by="bob")

    assert "no command" in server.reply(server.wait(days=1).to("alice"), "a1").only.subject
    server.play("a1")
    server.reply(server.wait(days=1).to("alice"), "b1 please")

    assert (server.board(1)["moves"], server.board(2)["moves"]) == (["a1"], ["b1"])


@in_one_scene(
    ("home", "other"),
    [
        ("carol@example.net", "carol+games@example.net"),
        ("carol+games@example.net", "carol@example.net"),
        ("c.arol@gmail.com", "car.ol+x@googlemail.com"),
    ],
)
def test_the_same_mailbox_spelt_otherwise_may_reply(server, home, other):
    server.send("signup carol secret", by=home)
    board = server.send("blobs challenge carol bob", by=home).to(home)

    mails = server.reply(board, f"a1\nWrite to {other}", by=other)

    assert chat_in(mails, by="carol") == "Write to (removed)"
    assert "You played a1" in mails.to(home).words


def test_another_address_is_told_how_to_add_it_and_that_works(server, blobs):
    work = "a.lice@example.com"  # Only Gmail ignores dots.
    told = server.reply(blobs.to("alice"), "a1", by=work).only
    add, show = re.findall("(?m)^Send: (.*)", told.text)

    mails = server.send(add.replace("<password> <address>", "secret alice@example.com"), by=work)
    server.reply(mails.about("confirm your address"), "yes")
    server.reply(server.send(show, by=work).only, "a1")

    assert server.board()["moves"] == ["a1"]


def test_a_move_can_stand_in_the_subject_of_a_links_mail(server, blobs):
    to = blobs.to("alice").message["Reply-To"]

    server.send_raw(compose("a1", to=to), to=to)

    assert server.board()["moves"] == ["a1"]


def test_a_move_and_a_query_in_one_reply_both_run(server, blobs):
    report = server.reply(blobs.to("alice"), "a1 please\nblobs ratings").to("alice")

    assert re.findall("== (.*) ==", report.text) == ["1. move: done", "2. blobs ratings: done"]


def test_the_end_of_a_broken_command_is_not_played_here(server, blobs):
    question = server.reply(blobs.to("alice"), "blobs move 7 alice\nsecret a1").only

    assert "do you want to play a1" in question.subject


@in_one_scene(
    ("words", "moves", "chat"),
    [
        ("I'll go a1", ["a1"], ""),
        ("I am away for a week", [], "I am away for a week"),
        ("Hi,", [], ""),
    ],
)
def test_words_beside_a_whole_command_count_too(server, blobs, words, moves, chat):
    mails = server.reply(blobs.to("alice"), f"{words}\nvacation alice secret 2")

    assert (server.board()["moves"], chat_in(mails)) == (moves, chat)
    assert any("vacation" in mail.text for mail in mails if mail.to.startswith("alice"))


def test_held_text_goes_with_another_move_and_can_be_dropped(server, blobs):
    first, second = (server.reply(blobs.to("alice"), f"{t} Maybe a1").only for t in ("Oh.", "Bye!"))

    assert "dropped" in server.reply(first, "cancel").only.words
    assert chat_in(server.reply(second, "No, b1")) == "Bye!"


def test_a_long_message_id_counts_as_pythons_email_package_writes_it(start_server):
    server = start_server(plus_addresses=False)
    server.sign_up("alice", "bob")
    question = server.reply(server.send("blobs challenge alice bob").to("alice"), "a1?").only
    reply = EmailMessage(email.policy.SMTP)
    reply["From"], reply["In-Reply-To"] = question.to, str(question.message["Message-ID"])
    reply.set_content("yes")

    server.send_raw(reply.as_bytes())

    assert server.board()["moves"] == ["a1"]


def test_the_authors_address_is_found_inside_a_link(server, blobs):
    text = "x.example/?d=1%7C{}%7C or ask malice@example.com"

    mails = server.reply(blobs.to("alice"), text.format("alice%40example.com"))

    assert chat_in(mails) == text.format("(removed)")


@in_one_scene("answer", ["Yes?", "\U0001f44d", "The second one"])
def test_an_unsure_answer_keeps_its_question(server, blobs, answer):
    board = server.play("a1 d3").to("alice")
    question = server.reply(board, "Maybe b1").only

    server.reply(server.reply(question, answer).only, "yes")

    assert server.board()["moves"][-1] == "b1"


def test_chat_does_not_confirm_a_submitted_move(server, blobs):
    submitted = server.send("blobs submit 1 alice secret a1").only

    assert "do you want to" in server.reply(submitted, "Yes, I'll be there").only.subject
    server.reply(submitted, "Yes please")
    assert server.board()["moves"] == ["a1"]


@in_one_scene("text", ["Maybe b1?", "help", "rules"])
def test_a_stale_reply_gets_no_fresh_token_without_the_board(server, blobs, text):
    server.play("a1 d3")

    answer = server.reply(blobs.to("alice"), text).to("alice")

    assert "board has changed" in server.reply(answer, "b1").only.words


def test_a_digest_with_an_offer_elsewhere_takes_no_reply(server):
    server.act("set alice secret mail=daily")
    server.act("blobs challenge alice bob", by="bob")
    server.act("blobs challenge bob alice", by="bob")
    server.move("bob", "propose", board=2)

    digest = server.wait(days=1).to("alice")

    assert ("reply with the word" in digest.words, digest.message["Reply-To"]) == (False, None)


@in_one_scene(
    "line",
    ["blobs move 13 bob other9", "change password secret other9", f"reset alcie {'k' * 16} other9"],
)
def test_an_attempt_with_anothers_or_a_new_password_is_withheld(server, blobs, line):
    mails = server.reply(blobs.to("alice"), f"a1\nGood luck\n{line}")

    assert chat_in(mails) == "Good luck"


def test_words_are_not_lost_beside_a_look_or_a_command(server, blobs):
    server.act("blobs challenge alice bob")
    message = server.send("message bob secret alice", "Monday?", by="bob").to("alice")

    assert chat_in(server.reply(blobs.to("alice"), "rules\nNice to meet you")) == "Nice to meet you"
    assert chat_in(server.reply(message, "Help!\nI am busy then")) == "Help!\nI am busy then"
    assert chat_in(server.reply(message, "Tuesday\nblobs ratings")).startswith("Tuesday")
    assert "the games" in server.reply(blobs.to("alice"), "list\nThanks").only.subject
    server.reply(blobs.to("alice"), "I'll go a1\nblobs move 2 alice secret b1")
    assert (server.board(1)["moves"], server.board(2)["moves"]) == (["a1"], ["b1"])


def test_a_command_runs_for_a_player_made_in_the_same_mail(server, blobs):
    lines = "blobs move 1 alice secret a1\nsignup carol acorn55\nblobs challenge carol bob"

    server.send("", lines)

    assert server.board(2)["players"] == ["carol", "bob"]
