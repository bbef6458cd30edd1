from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.web.pages import play_link
from turnpost.server.identity.tokens import find_tokens


def test_a_move_from_the_form_sends_the_mail_that_a_move_by_mail_sends(server, site, link):
    answer = site.play(link, "A1")
    assert (answer.status, answer.headers["Location"]) == (303, link)
    by_form = server.wait(minutes=5)
    server.act("blobs challenge alice bob")
    by_mail = server.move("alice", "A1", board=2)
    assert by_form.subjects == [(to, what.replace("2", "1")) for to, what in by_mail.subjects]
    assert by_form.to("bob").text.split("Play:")[0] == by_mail.to("bob").text.split("Play:")[0]


def test_an_illegal_move_gets_the_reason_that_mail_gives(server, site, link):
    for move in ("e1", "a7", "nonsense", "pass"):
        answer = site.play(link, move, chat="not sent")
        assert answer.status == 422
        assert f"Refused: {answer.words('.refusal')}" in server.move("alice", move).only.words
        assert answer.values("#move", "value") == [move]
    assert server.board()["moves"] == []
    assert not site.get(link).tree.css(".chat")


def test_a_move_out_of_turn_is_refused(server, site, link):
    server.play("a1")
    assert site.play(link, "d3").words(".refusal") == "It is not your turn: bob is to move."


def test_a_stale_form_plays_nothing_though_its_move_is_legal(server, site, link):
    old = site.get(link).revision
    server.play("a1 d3")
    for fields in ({"revision": old}, {}):
        answer = site.post(link, move="b1", **fields)
        assert answer.status == 409
        assert "the board has changed" in answer.words(".refusal")
        assert not answer.values("#move", "value")[0]
    assert site.get(f"{link}/preview?move=b1&revision={old}").status == 409
    assert server.board()["moves"] == ["a1", "d3"]


def test_a_form_sent_twice_at_once_plays_once(relay, server, site):
    link = play_link(server.send("gobblet challenge alice alice").only)
    revision = site.get(link).revision
    with ThreadPoolExecutor() as clicks:
        answers = list(clicks.map(lambda _: site.post(link, move="S1", revision=revision), "ab"))
    assert sorted(answer.status for answer in answers) == [303, 409]
    assert server.board()["moves"] == ["S1"]


def test_a_changed_token_plays_nothing(server, site, blobs, link):
    server.act("blobs challenge alice bob")
    (reply_token,) = find_tokens(str(blobs.to("alice").message["Reply-To"]))
    before, revision = server.boards(), site.get(link).revision
    for wrong in (
        link[:-1] + ("b" if link.endswith("a") else "a"),
        link[:-1],
        link + "a",
        link.replace("/p-1-1-", "/p-2-1-"),
        link.replace("/p-1-1-", "/p-1-2-"),
        f"/play/{reply_token}",
    ):
        for answer in (site.get(wrong), site.post(wrong, move="a1", revision=revision)):
            assert answer.status == 404
            assert "This play link does not work" in answer.words()
    assert server.boards() == before


def test_a_form_sent_to_another_boards_link_plays_nothing(server, site, link):
    other = play_link(server.send("blobs challenge alice bob").to("alice"))
    before = server.boards()
    answer = site.post(other, move="a1", revision=site.get(link).revision)
    assert answer.status == 409
    assert "Nothing was played" in answer.words(".refusal")
    assert server.boards() == before


def test_a_new_password_ends_a_link(server, site, link):
    server.send("change password alice secret another")
    assert site.get(link).status == 404


def test_the_link_of_an_ended_board_leads_to_its_public_page(server, site, link):
    server.play("a1 d3")
    assert site.play(link, "resign", chat="Well done").headers["Location"] == "/boards/1"
    assert site.get(link).headers["Location"] == "/boards/1"
    answer = site.post(link, chat="One more thing")
    assert "Board 1 is finished" in answer.words(".refusal")
    assert "Well done" not in answer.text


def test_an_offer_is_answered_only_by_the_other_player(server, site, link):
    bobs = play_link(server.play("a1").to("bob"))
    server.play("d3")
    site.play(link, "propose")
    assert site.get(link).values(".offer button", "value") == ["withdraw"]
    assert site.get(bobs).values(".offer button", "value") == ["accept", "reject"]
    site.play(bobs, "accept")
    assert site.get("/boards/1").words(".headline") == "Drawn"


def test_after_a_swap_each_link_is_still_its_own_players(server, site):
    alices = play_link(server.send("blobs challenge -swap alice bob").to("alice"))
    bobs = play_link(server.play("a1").to("bob"))

    answer = site.play(bobs, "swap", chat="Mine now")

    assert (answer.status, answer.headers["Location"]) == (303, bobs)
    assert {f"/play/{token}" for token in find_tokens(site.get(bobs).text)} == {bobs}
    assert site.get(bobs).words(".headline") == "Waiting for alice"
    assert site.get(bobs).words(".chat") == "bob Mine now"
    assert play_link(server.new_mail().to("alice")) == alices
    assert site.play(alices, "d3").headers["Location"] == alices


def test_chat_reaches_the_opponent_once_and_without_the_link(server, site, link):
    assert site.post(link, chat=f"<b>Look</b> at {link}").status == 303
    assert "alice: <b>Look</b> at /play/(removed)" in server.new_mail().to("bob").text
    assert site.get(link).words(".chat") == "alice <b>Look</b> at /play/(removed)"


def test_a_second_ok_is_said_but_the_same_form_sent_again_is_not(server, site, link):
    for once in ("first", "first", "second"):
        assert site.post(link, chat="ok", once=once).status == 303
    assert site.get(link).words(".chat") == "alice ok alice ok"
    assert site.post(link, chat=" ").words(".refusal") == "There is no text to pass on."


def test_an_open_page_keeps_the_chat_of_an_ended_board_for_a_week(server, site, link):
    page = site.sending(X_Open_Page="1")
    server.play("a1 d3")
    assert page.play(link, "resign", chat="Well done").headers["Location"] == link
    assert page.post(link, chat="Another?").status == 303
    assert page.get(link).words(".chat") == "alice Well done alice Another?"
    assert "alice: Another?" in server.new_mail()[-1].text
    assert page.post(link, move="propose").status == 409
    server.skip(days=7)
    assert page.get(link).headers["Location"] == "/boards/1"
    assert page.post(link, chat="Hello?").status == 409


def test_other_waiting_boards_have_their_public_links_only(server, site, link):
    server.act("gobblet challenge alice bob")
    server.act("gobblet challenge bob alice")
    page = site.get(link)
    assert "/boards/2" in page.values("a", "href")
    assert "/boards/3" not in page.values("a", "href")
    assert {f"/play/{token}" for token in find_tokens(page.text)} == {link}


@pytest.mark.slow
def test_links_start_with_the_path_of_base_url_whether_or_not_the_proxy_strips_it(start_server):
    server = start_server(web={"port": 0, "base_url": "https://example.org/games"})
    server.sign_up("alice", "bob")
    site = server.site()
    link = play_link(server.send("blobs challenge alice bob").to("alice"))
    assert site.play(link, "a1").headers["Location"] == link
    for path in (link, "/games/", "/games/games/blobs", "/games/boards/1"):
        page = site.get(path)
        stripped = site.get(path.removeprefix("/games"))
        assert (page.words(), page.values("a", "href")) == (
            stripped.words(),
            stripped.values("a", "href"),
        )
        for name in ("href", "src", "action", "data-wait"):
            paths = [to for to in page.values(f"[{name}]", name) if to.startswith("/")]
            assert all(to.startswith("/games/") for to in paths)
