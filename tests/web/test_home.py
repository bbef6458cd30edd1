import pytest

from tests.harness import FIGURE
from turnpost.server.club.computer import jobs
from turnpost.server.store import Board, Job, Task


def listed(client, which):
    return [int(to.split("/")[2]) for to in client.get("/me").values(f"#{which} a", "href")]


def marks(client):
    rows = client.get("/me").tree.css(".rows a:has(.mark)")
    return {row.attributes["href"]: [mark.text() for mark in row.css(".mark")] for row in rows}


def news(client, path="/boards/1"):
    return client.get(path).words(".news")


@pytest.mark.slow
def test_waiting_boards_go_by_deadline_and_next_comes_to_each(server, alice):
    lines = ["alice bob", "bob alice", "-forfeittime=2 alice bob", "-forfeittime=5 alice bob"]
    server.send("multiple", "".join(f"blobs challenge {line}\n" for line in lines))
    assert (listed(alice, "waiting"), listed(alice, "others")) == ([3, 4, 1], [2])
    following = {n: alice.get(f"/boards/{n}").values("#next", "href")[0] for n in (3, 4, 1, 2)}
    assert following == {3: "/boards/4", 4: "/boards/1", 1: "/boards/3", 2: "/boards/3"}
    assert alice.play("/boards/3", "a1").headers["Location"] == "/boards/3"
    assert "your move" in server.new_mail().to("bob").subject
    alice.play("/boards/1", "resign")
    assert [listed(alice, which) for which in ("waiting", "others", "ended")] == [[4], [3, 2], [1]]


def test_an_offer_is_marked_and_so_is_chat_until_it_is_read_or_answered(server, blobs, alice, bob):
    server.play("a1 d3")
    server.move("bob", "propose", body="Shall we?")
    assert (marks(alice), marks(bob)) == ({"/boards/1": ["Draw offered", "New chat"]}, {})
    line = alice.get("/boards/1").tree.css_first(".new-chat").attributes
    assert marks(alice) == {"/boards/1": ["Draw offered", "New chat"]}
    alice.post(line["data-read"], key=line["data-key"], to=line["data-to"])
    assert marks(alice) == {"/boards/1": ["Draw offered"]}
    bob.submit("/boards/1", "#chat-form", chat="Well?")
    assert "New chat" in marks(alice)["/boards/1"]
    server.play("b1")
    assert marks(alice) == {}


def test_chat_stays_unread_through_a_swap_and_after_the_end(server, alice, bob):
    server.act("blobs challenge -swap alice bob")
    server.move("alice", "a1", body="Take it")
    line = bob.get("/boards/1").tree.css_first(".new-chat").attributes
    bob.post(line["data-read"], key=line["data-key"], to=line["data-to"])
    bob.play("/boards/1", "swap")
    assert marks(bob) == {}
    bob.play("/boards/1", "resign")
    bob.submit("/boards/1", "#chat-form", chat="Sorry")
    assert marks(alice) == {"/boards/1": ["New chat"]}
    assert alice.get("/boards/1").words(".chat") == "alice Take it bob Sorry"


def test_a_muted_players_challenge_and_chat_stay_out_of_sight(server, blobs, alice, bob):
    server.play("a1")
    server.send("mute alice secret bob")
    bob.submit("/challenge", opponent="alice", first="opponent")
    bob.submit("/boards/1", "#chat-form", chat="Hello")
    assert (listed(alice, "waiting"), listed(alice, "others"), marks(alice)) == ([], [1], {})
    assert "Hello" not in alice.get("/boards/1").text


def test_a_challenge_by_form_is_the_one_that_mail_makes(server, alice):
    options = {"-max_grid": " 6", "-num_dice": "", "-way_to_win": "win_own", "-unrated": "on"}
    answer = alice.submit("/challenge", opponent="", userid="Bob ", first="opponent", **options)
    assert answer.headers["Location"] == "/boards/1"
    by_form = server.new_mail().to("bob")
    by_mail = server.send("blobs challenge -max_grid=6 -win_own -unrated bob alice").to("bob")
    assert server.board(1) == server.board(2) | {"board": 1}
    assert by_form.text.split("Play:")[0] == by_mail.text.split("Play:")[0]
    assert "unrated" in by_form.text


def test_a_bad_challenge_names_its_cause_and_keeps_what_was_typed(server, alice):
    for fields, cause in (
        ({"userid": "nobody"}, "The opponent is not a player here"),
        ({"userid": ""}, "The opponent's userid is missing"),
        ({"userid": "bob", "-size": "5"}, "from 3 to 4"),
        ({"userid": "bob", "-size": "4 -swap"}, "from 3 to 4"),
    ):
        answer = alice.submit("/challenge?game=gobblet", opponent="", **fields)
        assert (answer.status, cause in answer.words(".refusal")) == (422, True), cause
        assert answer.values("#userid", "value") == [fields["userid"] or ""]
        assert answer.values("[name=game]", "value") == ["gobblet"]
    assert server.boards() == []


def test_a_challenge_sent_twice_starts_one_board(server, alice):
    answers = [alice.submit("/challenge", opponent="bob", once="same") for _ in "12"]
    assert [answer.headers["Location"] for answer in answers] == ["/boards/1"] * 2
    assert len(server.boards()) == 1


def test_an_open_challenge_is_taken_once(server, site, alice, bob):
    server.sign_up("carol")
    carol = site.signed_in("carol")
    alice.submit("/challenge", opponent="anyone")
    key = carol.get("/").values("[name=key]", "value")[0]
    assert bob.submit("/").headers["Location"] == "/boards/1"
    assert "not an open challenge" in carol.post("/boards/1/join", key=key).words(".refusal")
    assert server.board()["players"] == ["alice", "bob"]


def test_a_rematch_that_both_ask_for_is_one_board(server, blobs, alice, bob):
    server.play(FIGURE)
    assert [c.get("/boards/1").words(".headline") for c in (alice, bob)] == ["bob won", "You won"]
    key = bob.get("/boards/1").values("[name=key]", "value")[0]
    assert alice.submit("/boards/1", "#action form").headers["Location"] == "/boards/2"
    assert bob.post("/boards/1/rematch", key=key).headers["Location"] == "/boards/2"
    assert (server.board(2)["players"], server.board(3)) == (["bob", "alice"], None)


def test_a_challenge_can_be_declined(server, blobs, alice, bob):
    assert [c.get("/boards/1").words("#leave") for c in (alice, bob)] == ["Resign", "Decline"]
    bob.play("/boards/1", bob.get("/boards/1").values("#resign", "value")[0])
    assert server.board()["reason"] == "bob declined it"


def test_a_tournament_is_joined_left_and_started(server, alice, bob):
    server.act("blobs tournament create cup alice secret")
    for act, entrants in (("join", "alice, bob"), ("leave", "alice Join"), ("join", "alice, bob")):
        bob.submit("/tournaments/cup", act=act)
        assert f"of up to 16): {entrants}" in bob.get("/tournaments/cup").words()
    assert "/tournaments/cup" in bob.get("/me").values("a", "href")
    key = bob.get("/me").values("[name=key]", "value")[0]
    assert "Only its creator" in bob.submit("/tournaments/cup", act="start").words(".refusal")
    assert "No one can join" in alice.submit("/tournaments/cup", act="start").words()
    alice.submit("/tournaments/cup", act="start", confirmed="yes")
    assert "Leave cup for good?" in bob.post("/tournaments/cup", key=key, act="leave").words()
    assert listed(alice, "waiting") == [1]
    assert "round 1" in server.new_mail().to("alice").words


def test_mail_and_vacation_are_set_as_by_mail(server, blobs, alice):
    alice.submit("/settings", mail="off")
    assert [mail.to for mail in server.play("a1 d3")] == ["bob@example.com"]
    assert "cannot have that value" in alice.submit("/settings", mail="never").words(".refusal")
    for days, cause in (("46", "you have 45 left"), ("-1", "whole number"), ("", "whole number")):
        assert cause in alice.submit("/settings", days=days).words(".refusal")
    alice.submit("/settings", days=" 10")
    page = alice.get("/me").words()
    assert "on vacation until 11 Mar 2030" in page and "31 days left" in page
    alice.submit("/settings", days="0")
    server.skip(days=1)
    assert "44 days left this year" in alice.get("/settings").words()


def test_my_move_and_its_auto_moves_stand_beside_the_answer(server, site, blobs, alice):
    server.play("c1 g4 e3 d1")
    assert (
        news(alice)
        == "You played e3, with 1 auto move (a die laid where only one face fits). bob played d1."
    )
    assert len(alice.get("/boards/1").tree.css("#last-moves svg")) == 2
    assert news(site) == "bob played d1."


def test_the_page_tells_what_became_of_an_offer(server, blobs, alice, bob):
    server.play("a1")
    server.move("alice", "propose")
    server.move("bob", "reject")
    server.play("d3")
    assert news(alice) == "You played a1. bob rejected the draw. bob played d3."
    server.play("b1")
    server.move("alice", "propose")
    server.move("bob", example_move(bob))
    assert "Your offer of a draw has lapsed." in news(alice)


def example_move(client):
    return client.get("/boards/1").values("[data-move]", "data-move")[0]


def test_the_page_says_what_an_undo_takes_back_and_a_replay_of_it_stays(server, blobs, alice, bob):
    server.play("a1 b1 f2 h4")
    server.move("alice", "undo")
    assert "alice asks to take back f2 and h4." in bob.get("/boards/1").words(".offer")
    bob.play("/boards/1", "accept")
    assert news(alice) == "bob played b1. bob accepted the undo. Taken back: f2 h4."
    assert news(alice, "/boards/1?move=4").startswith("Move 4 has been taken back")
    assert alice.get("/boards/1?move=5").status == 404


def test_after_a_swap_the_goal_is_that_of_the_new_side(server, alice, bob):
    server.act("blobs challenge -swap -win_enemy alice bob")
    assert "Close a blob of blue inside white." in alice.get("/boards/1").words(".goal")
    server.play("a1")
    bob.play("/boards/1", "swap")
    assert news(alice).startswith("You played a1. bob chose to swap")
    assert "Close a blob of red inside white." in alice.get("/boards/1").words(".goal")


def test_a_link_to_the_newest_move_stays_with_it(server, site, blobs):
    server.play("a1 d3")
    (link,) = site.get("/boards/1").values("#move-2", "href")
    server.play("b1")
    assert site.get(link).words(".headline") == "After move 2 of 3"


def test_the_page_says_that_the_computer_builds_its_table(server, site, blobs):
    def wait_for_table(tx):
        board = tx.session.get(Board, 1)
        jobs.add(tx, board, Task.MOVE, None)
        (job,) = (new for new in tx.session.new if isinstance(new, Job))
        job.waits_for_table, job.not_before = True, tx.now.replace(year=2040)

    (wait,) = site.get("/boards/1").values("main", "data-wait")
    server.club.run(wait_for_table)
    assert site.get(wait).text == "changed"
    assert "building its table" in news(site)


def test_another_running_board_of_the_two_is_no_rematch(server, blobs, alice):
    server.play(FIGURE)
    server.act("blobs challenge alice bob")
    assert alice.submit("/boards/1", "#action form").headers["Location"] == "/boards/3"


def test_the_challenged_player_is_shown_the_terms_and_the_swap(server, bob):
    server.act("blobs challenge -swap -forfeittime=1 -unrated alice bob")
    server.play("a1")
    assert "Terms: 1 day a move, the second player may swap, unrated." in news(bob)
    assert bob.get("/boards/1").values("#notices button", "value") == ["swap"]
    bob.play("/boards/1", "swap")
    server.play("d3")
    server.move("alice", "undo")
    bob.play("/boards/1", "accept")
    assert news(bob).startswith("alice played a1. You chose to swap")


def test_a_queued_move_is_shown_to_its_player_alone(server, site, blobs, alice, bob):
    server.play("a1")
    server.act("blobs queue 1 alice secret if d3 then b1")
    server.act("blobs queue 1 alice secret if b1 then f1")
    alice.submit("/boards/1", "#queued", unqueue="2")
    assert alice.get("/boards/1").words("#queued ol") == "if d3 then b1 Remove"
    assert not any("queued" in other.get("/boards/1").text for other in (site, bob))
    server.play("d3")
    assert news(alice).startswith("bob played d3. You answered with the queued move b1")


def test_anothers_play_link_says_whose_it_is(link, alice, bob):
    assert "plays as alice, though you are signed in as bob" in bob.get(link).words("#notices")
    assert "plays as" not in alice.get(link).words()


def test_the_terms_name_the_time_for_a_first_move_where_it_is_shorter(blobs, bob):
    assert "Terms: 21 days a move, 14 days for the first." in news(bob)


def test_a_page_learns_that_another_tab_has_signed_in_as_the_opponent(blobs, alice, bob):
    (wait,) = alice.get("/boards/1").values("main", "data-wait")
    assert bob.get(wait).text == "changed"


def test_no_analysis_is_begun_or_left_hanging_for_a_game_that_is_gone(server, blobs, alice):
    def uninstall(tx):
        tx.session.get(Board, 1).game = "gone"

    def give_up(tx):
        board = tx.session.get(Board, 1)
        job = Job(task=Task.ANALYSIS, board=board, revision=board.revision, failures=1)
        job.email, job.receipt, job.not_before = "", "", tx.now
        tx.session.add(job)
        tx.session.flush()
        jobs.fail(tx, job, "no such game")

    server.play(FIGURE)
    key = alice.get("/me").values("[name=key]", "value")[0]
    server.club.run(uninstall)
    assert "not installed" in alice.post("/boards/1/analyse", key=key).words()
    server.club.run(give_up)
    assert server.club.run(lambda tx: tx.session.query(Job).count()) == 0
