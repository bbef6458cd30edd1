"""`turnpost players import`, and the first days of those whom it brings in."""

import json
import re
from pathlib import Path

import pytest

from tests.mails import Mails
from tests.web.pages import sign_in_link
from turnpost import games
from turnpost.server.club.background import welcomes
from turnpost.server.club.competition.ratings import best_first
from turnpost.server.club.members.players import find_player

pytestmark = pytest.mark.slow

IMPORT = "players import club.csv"
CLUB = """\
userid,address,game,rating
carol,carol@example.com,chess,1820
carol,carol@example.com,blobs,
dave,dave@example.com,Chess,1400
erin,dave@example.com
"""


def welcomed(server):
    """The mail, once the worker has done all that it can."""
    mails = Mails()
    while welcomes.queue_some(server.club):
        mails += server.new_mail()
    return mails + server.new_mail()


def move_in(admin, server, text=CLUB):
    Path("club.csv").write_text(text)
    return admin.json(IMPORT)["rows"], Mails(welcomed(server))


def reset_line(mail):
    return re.search(r"Send: (reset \S+ \S+) <new-password>", mail.text)[1] + " mine"


def test_each_new_member_gets_one_mail_that_still_works_weeks_later(admin, start_server):
    server = start_server(signup="closed")
    rows, mails = move_in(admin, server)

    assert [(row["line"], row["result"]) for row in rows] == [(n, "new") for n in (2, 3, 4, 5)]
    assert [m.subject for m in mails] == [
        f"Turnpost: welcome, {u}" for u in ("carol", "dave", "erin")
    ]
    carols, daves, erins = mails
    server.skip(days=29)
    assert "no password yet" in server.refusal("set carol mine mail=off", by="carol").words
    assert "is set" in server.send(reset_line(carols), by="carol").only.subject
    assert server.site().get(sign_in_link(carols)).status == 410
    assert "code is wrong, used" in server.refusal(reset_line(carols) + "2", by="carol").words

    phone = server.site()
    assert "Go on to choose a password" in phone.get(sign_in_link(daves)).words()
    assert phone.submit(sign_in_link(daves)).headers["Location"] == "/reset"
    assert phone.submit("/reset", password="secret").status == 303
    server.site().signed_in("dave")
    server.new_mail()

    server.skip(days=2)
    assert "Ask for a new one" in server.refusal(reset_line(erins), by="dave").words
    code = server.send("reset erin", by="dave").only
    assert "is set" in server.send(reset_line(code), by="dave").only.subject


def test_they_are_rated_listed_and_can_play_before_they_have_a_password(admin, server):
    move_in(admin, server)

    ratings = server.send("chess ratings").only.text
    assert re.findall(r"(\w+) +\| (\d{4}) +\| 150 ", ratings) == [
        ("carol", "1820"),
        ("dave", "1400"),
    ]
    assert "carol" not in server.send("blobs ratings").only.text
    assert "carol" not in server.send("chess standings").only.text
    assert "1820" in server.site().get("/players/carol").words()
    listed = server.send("list chess blobs").only.text
    assert re.findall(r"^\* (.*)", listed, re.M) == ["carol, dave", "carol"]

    board = server.send("chess challenge carol dave").to("carol")
    copy = server.reply(board, "e4").to("carol")
    # A word alone on its line is checked against the password.
    assert "xyzzy" in server.reply(copy, "Have a good game\n\nxyzzy").to("dave").text
    assert server.board()["moves"] == ["e4"]


def test_a_board_that_came_before_the_first_password_still_takes_a_move(admin, server):
    _, mails = move_in(admin, server)
    board = server.send("chess challenge carol alice").to("carol")

    server.send(f"Send: {reset_line(mails.to('carol'))}", by="carol")
    server.reply(board, "e4")
    server.move("alice", "e5")
    server.send("chess move 1 carol mine Nf3", by="carol")

    assert server.board()["moves"] == ["e4", "e5", "Nf3"]


def test_a_password_that_is_typed_inside_its_blank_is_refused(admin, server):
    _, mails = move_in(admin, server)
    line = reset_line(mails.to("carol"))

    assert "angle brackets" in server.refusal(line.replace("mine", "<mine>"), by="carol").words
    assert "is set" in server.send(line, by="carol").only.subject


def test_in_the_wrong_folder_it_makes_no_second_club(admin):
    Path("club.csv").write_text(CLUB)

    assert "There is no database" in admin.failure(IMPORT)
    assert not Path("data").exists()


def test_a_chess_clubs_list_needs_no_column_for_the_game(admin, server):
    Path("club.csv").write_text(
        "Userid;E-Mail;Elo\ncarol;c@example.com;1820\ndave;d@example.com;900"
    )

    assert "Lines 2, 3: A rating needs a game" in admin.run(IMPORT)[1]
    admin(f"{IMPORT} --game Chess")

    assert admin.json("players show carol")["ratings"] == {"chess": 1820}


def test_a_way_in_is_sent_again_only_to_those_who_have_no_password(admin, server):
    _, mails = move_in(admin, server)
    server.send(reset_line(mails.to("carol")), by="carol")

    assert "sends no real mail yet" in admin(f"{IMPORT} --resend")

    daves, erins = welcomed(server)
    assert (daves.subject, erins.subject) == ("Turnpost: welcome, dave", "Turnpost: welcome, erin")
    assert "is set" in server.send(reset_line(daves), by="dave").only.subject


def test_an_imported_rating_seeds_a_tournament(admin, server):
    move_in(admin, server, "carol,carol@example.com,chess,1820\nalice,alice@example.com,chess,900")
    with server.club.reading() as tx:
        entrants = [find_player(tx, userid) for userid in ("alice", "bob", "carol")]
        seeds = best_first(tx, entrants, games.find("chess"), "")
        assert [player.userid for player in seeds] == ["carol", "bob", "alice"]


def test_all_faults_are_reported_and_nothing_is_done(admin, server):
    admin("players ban @example.net")
    server.reply(server.send("help", by="gone").only, "stop")
    faults = {
        "carol,carol@example.com,chess,1500": None,
        "carol,other@example.com": "Line 1 gives carol another address",
        "carol,carol@example.com,chess,1600": "Line 1 has the same userid and game",
        "alice,new@example.com": "is taken",
        "robert,bob@example.com": "address of the member bob",
        "dave,dave@example.net": "banned",
        "gone,gone@example.com": "asked for no mail",
        "ours,games@example.org": "server's own",
        "computer,c@example.com": "reserved",
        "A B,nowhere,halma,1.5": "'A B'.*'nowhere'.*'halma'.*'1.5'",
        "erin,,,1500": "address is missing.*needs a game",
    }
    Path("club.csv").write_text("\n".join(faults))

    status, output = admin.run(f"{IMPORT} --json")

    assert status == "turnpost: Nothing was imported or sent, because of 10 faulty rows."
    for row, fault in zip(json.loads(output)["rows"], faults.values(), strict=True):
        assert re.search(fault, row["note"]) if fault else row["note"] is None
    Path("club.csv").write_text(CLUB)
    assert "would add and mail 3 new members" in admin(f"{IMPORT} --dry-run")
    assert (len(admin.json("players list")), welcomed(server)) == (2, [])


def test_the_same_file_again_does_no_harm(admin, server):
    move_in(admin, server)
    server.send("chess challenge carol alice")
    for userid in ("carol", "dave"):
        admin(f"players password {userid} --password secret")
    server.play("f3 e5 g4 Qh4")
    earned = admin.json("players show carol")["ratings"]
    admin("players rename dave david")
    admin("players erase erin --yes")
    server.new_mail()

    rows, mails = move_in(admin, server)

    assert [row["result"] for row in rows] == ["member", "member", "skipped", "skipped"]
    assert mails == []
    assert admin.json("players show carol")["ratings"] == earned != {"chess": 1820}
    move_in(admin, server, "david,dave@example.com,chess,1450\nbob,bob@example.com,chess,900")
    ratings = [admin.json(f"players show {userid}")["ratings"] for userid in ("david", "bob")]
    assert ratings == [{"chess": 1450}, {"chess": 900}]


def test_a_corrected_address_gets_a_new_way_in_and_the_old_one_is_void(admin, server):
    _, mails = move_in(admin, server, "carol,typo@example.com")

    admin("players address carol carol@example.com")

    again = Mails(welcomed(server)).about("welcome")
    assert "code is wrong" in server.refusal(reset_line(mails.only), by="typo").words
    assert "is set" in server.send(reset_line(again), by="carol").only.subject


def test_one_who_is_renamed_before_choosing_a_password_gets_a_new_way_in(admin, server):
    move_in(admin, server, "carol,carol@example.com")

    admin("players rename carol caroline")

    again = Mails(welcomed(server)).about("welcome")
    assert "caroline is set" in server.send(reset_line(again), by="carol").only.subject


def test_under_a_daily_limit_the_welcomes_take_days_and_games_go_on(admin, start_server):
    server = start_server(delivery={"daily_limit": 40})
    _, mails = move_in(admin, server, "".join(f"m{n},m{n}@example.com\n" for n in range(30)))

    assert len(mails) == 20
    assert server.send("blobs challenge m0 m29", by="m0").to("m29")
    server.skip(days=1, hours=1)
    assert len(welcomed(server) + welcomed(server)) == 10
