"""What one mail, one address or one player can cost the others."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from sqlalchemy import func, select

from tests.faults.serving import carol_is_served
from tests.games.playing import long_game
from tests.harness import FIGURE
from tests.mails import compose
from turnpost.server.club.boards import importing
from turnpost.server.commands import answering, running
from turnpost.server.store import Job, Player, Seen, Spending

pytestmark = pytest.mark.slow


def count(server, model):
    with server.club.reading() as tx:
        return tx.session.scalar(select(func.count()).select_from(model))


def codes(server, line, times, by):
    return [server.submit(compose(line, by=by), by=by)[0] for _ in range(times)]


def test_a_query_is_drawn_while_others_write(club, relay, monkeypatch):
    server, is_drawing, may_go_on = club(), threading.Event(), threading.Event()
    draw = answering.run_queries

    def draw_slowly(tx, agenda):
        is_drawing.set()
        assert may_go_on.wait(30)
        return draw(tx, agenda)

    monkeypatch.setattr(answering, "run_queries", draw_slowly)
    with ThreadPoolExecutor() as pool:
        query = pool.submit(server.submit, compose("blobs games computer"))
        assert is_drawing.wait(30)
        carol_is_served(server)
        may_go_on.set()

    assert query.result()[0] == 250
    assert "no active boards of computer" in server.new_mail().to("alice").words


def test_a_reply_is_cut_at_a_megabyte_and_its_moves_are_still_played(club, relay):
    server = club()
    server.send("blobs challenge alice bob")
    server.play(FIGURE[:-3])
    server.send("gobblet challenge bob alice")
    show = "blobs show " + " ".join(f"1#{n}" for n in range(6)) + "\n"

    mails = server.send("multiple", show * 49 + "gobblet move 2 bob secret L5", by="mallory")

    report = mails.to("mallory")
    assert 500_000 < len(report.raw) < 1_000_000
    assert "cut here" in report.words and "This reply is full" in report.words
    assert server.board(2)["moves"] == ["L5"]
    carol_is_served(server)


def test_a_query_after_a_change_sees_it(club):
    lines = "blobs games\nblobs challenge alice bob\nblobs games"

    report = club().send("multiple", lines, by="carol").to("carol").words

    assert 0 < report.index("no active boards") < report.index("| 1 | alice | bob")


def test_a_mails_hashes_are_worked_out_in_one_go(club, monkeypatch):
    server, attempts = club(), []
    agenda_of = answering.agenda_of
    monkeypatch.setattr(answering, "agenda_of", lambda *all: attempts.append(1) or agenda_of(*all))
    lines = [f"signup user{n} secret{n}" for n in range(47)]
    lines += ["set user1 secret1 mail=off", "set user2 secret1 mail=off", "set bob wrong mail=off"]

    report = server.send("multiple", "\n".join(lines), by="teacher").only

    assert report.subject == "Turnpost: 50 commands, 2 refused"
    assert len(attempts) <= 3
    assert "mail=off" in server.send("set user46 secret46 mail=off").only.text


def test_one_mail_causes_a_bounded_number_of_mails(club, monkeypatch):
    monkeypatch.setattr(running, "MOST_MAILS", 100)
    server = club(budgets={"messages_per_day": 2000})
    names = [f"user{n}" for n in range(20)]
    server.send("multiple", "".join(f"signup {name} secret\n" for name in names), by="teacher")

    mails = server.send("", f"message alice secret {' '.join(names)}\nHello\n" * 50)

    assert len(mails) == 101
    assert "as much mail as one mail may" in mails.to("alice").words


def test_the_mail_of_a_long_game_does_not_grow(club):
    server, sizes = club(), []
    for number, length in enumerate((200, 1000), start=1):
        *moves, last = long_game(length)
        record = {"game": "gobblet", "options": ["-size=4"], "players": ["alice", "bob"]}
        raw = json.dumps(record | {"moves": moves}).encode()
        server.club.run(lambda tx, raw=raw: importing.import_board(tx, raw))
        server.new_mail()
        sizes.append(len(server.play(last, board=number).to("alice").raw))

    assert sizes[1] < 1.1 * sizes[0]
    assert "Moves 1-880: in the record" in server.send("gobblet show 2").only.words


def test_the_computer_takes_turns_between_players(club, relay):
    server = club()
    server.submit(compose("multiple", "blobs challenge computer alice\n" * 20))
    server.submit(compose("blobs challenge computer bob", by="bob"), by="bob")
    with server.club.reading() as tx:
        done_before = 21 - tx.session.scalar(select(func.count(Job.id)))

    readers = [mail.to for mail in server.new_mail() if mail.subject.endswith("your move")]

    assert len(readers) == 21
    assert readers.index("bob@example.com") <= done_before + 3


def test_a_members_analysis_comes_before_a_strangers(club, relay):
    server = club()
    for number in range(1, 6):
        server.send("blobs challenge alice bob")
        server.play("a1 d3", number)
        server.move("bob", "resign", number)
    lines = "".join(f"blobs analyse {number}\n" for number in range(1, 5))
    server.submit(compose("multiple", lines, by="mallory"), by="mallory")
    server.submit(compose("blobs analyse 5"))

    analyses = [mail.to for mail in server.new_mail() if mail.subject.endswith("analysis")]

    assert len(analyses) == 5 and analyses[-1] == "mallory@example.com"


def test_spam_does_not_use_up_a_newcomers_signup_or_help(start_server):
    server = start_server(signup="confirm", budgets={"all_stranger_replies_per_hour": 3})
    spam = [len(server.send("Cheap watches", by=f"spam{n}")) for n in range(5)]
    assert spam == [1, 1, 1, 0, 0]
    assert server.send("help", by="dave").only.subject == "Turnpost: how to play"
    assert codes(server, "help", 3, by="spam") == [250, 250, 451]
    server.new_mail()

    request = server.send("signup dave secret", by="dave").only

    assert server.reply(request, "Yes").only.subject == "Turnpost: welcome, dave"


def test_one_address_has_a_quarter_of_the_signups(club):
    server = club(budgets={"all_signups_per_hour": 12})

    report = server.send("multiple", "".join(f"signup mal{n} secret\n" for n in range(9)), by="mal")

    assert report.only.subject == "Turnpost: 9 commands, 6 refused"
    assert "3 players an hour" in server.refusal("signup mal9 secret", by="mal+9").words
    server.sign_up("dave")


def test_refused_moves_cannot_flood_an_address_that_is_not_the_players(club):
    server = club(budgets={"stranger_replies_per_hour": 3})
    server.send("blobs challenge alice carol")

    for victim in ("victim", "bob"):
        assert codes(server, "blobs move 1 alice secret z9", 4, by=victim) == [250, 250, 250, 451]

    assert len(server.new_mail()) == 6
    assert server.send("blobs move 1 alice secret a1", by="victim").to("carol")
    assert server.send("help", by="bob")


def test_wrong_passwords_count_though_their_mail_is_put_off(club):
    server = club(budgets={"stranger_replies_per_hour": 1})
    server.send("help", by="mallory")

    assert set(codes(server, "set alice guess mail=off", 10, by="mallory")) == {451}

    assert "too many wrong passwords" in server.new_mail().only.subject
    assert codes(server, "set alice secret mail=off", 1, by="mallory") == [451]


def test_challenging_and_resigning_has_an_end(club):
    server = club()
    lines = [f"blobs challenge alice bob\nblobs resign {n} alice secret\n" for n in range(1, 26)]

    mails = server.send("multiple", "".join(lines))

    assert sum(mail.to == "bob@example.com" for mail in mails) == 40
    assert "counts for a day" in server.refusal("blobs challenge alice bob").words
    assert server.send("blobs challenge carol bob", by="carol").to("bob")
    server.skip(hours=25)
    assert server.send("blobs challenge alice bob").to("bob")


def test_nothing_is_kept_of_strangers_but_a_members_move_is_known_for_good(start_server):
    server = start_server(signup="confirm")
    server.reply(server.send("signup alice secret").only, "Yes")
    server.send("blobs challenge alice alice")
    server.move("alice", "a1")
    server.wait(days=100, step=timedelta(days=50))
    before = [count(server, model) for model in (Seen, Spending, Player)]
    for line in ("help", "blobs show 1", "blobs move 1 alice guess a1", "signup dave secret"):
        server.send(line, by="dave")

    server.wait(days=100, step=timedelta(days=50))

    assert [count(server, model) for model in (Seen, Spending, Player)] == before
    assert "sent before" in server.send("Re: blobs move 1 alice secret a1").only.words


def test_queries_in_a_forged_name_hold_up_no_move(club):
    server = club(budgets={"commands_per_hour": 5})
    board = server.send("blobs challenge alice bob").to("alice")
    server.send("multiple", "list\n" * 4)

    assert "Refused" in server.reply(board, "e1").only.words
    report = server.send("multiple", "blobs move 1 alice secret a1\nblobs show 1").to("alice")

    assert server.board()["moves"] == ["a1"]
    assert "too many commands this hour" in report.words
