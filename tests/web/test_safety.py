import logging
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from urllib.parse import urlencode

import pytest
from sqlalchemy import select

from tests.harness import FIGURE
from tests.loopback import in_a_thread
from tests.web.pages import Site, sign_in_link
from turnpost.server.club.boards import importing, records
from turnpost.server.identity.tokens import find_tokens
from turnpost.server.outgoing import troubles
from turnpost.server.store import Model, Unavailable
from turnpost.server.web import listener
from turnpost.server.web.pages import boards


def crawl(site, start):
    """Every page that links lead to."""
    found, waiting = {}, [start]
    while waiting:
        if (path := waiting.pop()) not in found:
            answer = found[path] = site.get(path)
            if answer.headers.get_content_type() == "text/html":
                links = answer.values("[href]", "href") + answer.values("[src]", "src")
                assert all(to.startswith(("/", "#", "?", "mailto:")) for to in links)
                # Each position has a board to think on, and one for each board will do.
                waiting += [to for to in links if to.startswith("/") and "/think?" not in to]
    return found


def all_rows(server):
    with server.club.reading() as tx:
        tables = Model.metadata.sorted_tables
        return {table.name: tx.session.execute(select(table)).all() for table in tables}


@pytest.mark.slow
def test_no_get_changes_anything_or_sets_the_computer_thinking(server, site, link, bob):
    server.act("blobs challenge alice bob")
    server.play(FIGURE, board=2)
    server.act("gobblet challenge alice anyone")
    server.act("gobblet tournament create spring alice secret")
    site.post(link, chat="Unread")
    site.post("/login", userid="alice", link="yes")
    mailed = sign_in_link(server.new_mail().to("alice"))
    before, form = all_rows(server), urlencode({"move": "a1", "revision": site.get(link).revision})
    pages, own_pages = crawl(site, link), crawl(bob, "/me")
    assert {answer.status for answer in (*pages.values(), *own_pages.values())} == {200, 303}
    assert {"/settings", "/challenge", "/boards/1", "/tournaments/spring"} <= set(own_pages)
    assert site.get(mailed).status == 200
    for path in ("/logout", "/boards/3/join", "/boards/2/rematch", "/boards/2/analyse"):
        assert bob.get(path).status == 405
    assert "/boards/2?move=3" in pages
    assert "Preview of a1" in site.get(f"{link}/preview?{form}").text
    site.get(f"{link}?{form}&chat=hello")
    site.ask("GET", link, form)
    assert all_rows(server) == before


def test_no_public_page_or_log_has_an_address_chat_or_token(relay, server, site, link, caplog):
    caplog.set_level(logging.DEBUG)
    site.play(link, "a1", chat="between ourselves")
    site.get(link + "x")
    pages = [*crawl(site, "/").values(), site.get("/api/boards/1")]
    of_mail = ("mail.", "turnpost.server.outgoing")
    log = "\n".join(r.getMessage() for r in caplog.records if not r.name.startswith(of_mail))
    assert len(pages) > 10
    for text in (log, *(page.body.decode(errors="replace") for page in pages)):
        assert "@example.com" not in text
        assert "between ourselves" not in text
        assert find_tokens(text) == []


def test_a_bug_gets_a_page_and_logs_no_token(site, link, caplog, monkeypatch):
    def fail(*_, **__):
        raise KeyError(link)

    monkeypatch.setattr(boards, "waiting_after", fail)
    answer = site.get(link)
    assert (answer.status, answer.words("h1")) == (500, "Something went wrong")
    assert "KeyError" in caplog.text
    assert find_tokens(caplog.text) == []


def test_a_play_link_stays_out_of_referrers_caches_and_search_engines(site, link):
    for answer in (site.get(link), site.get(link + "x"), site.play(link, "a1")):
        assert answer.headers["Referrer-Policy"] == "no-referrer"
        assert answer.headers["Cache-Control"] == "no-store"
        assert "noindex" in answer.headers["X-Robots-Tag"]
        assert answer.headers["Content-Security-Policy"].startswith("default-src 'none'")
    assert "Disallow: /play/" in site.get("/robots.txt").text


def test_html_in_a_name_a_reason_chat_or_a_move_shows_as_text(server, site, link):
    html = '"><i class=injected>'
    record = b'{"game": "blobs", "players": ["alice", "bob"], "moves": [], "status": "finished"}'

    def plant(tx):
        board = importing.import_board(tx, record)
        # Signup allows no such userid, but the pages do not rely on that.
        board.reason = board.players[1].userid = html

    server.club.run(plant)
    site.post(link, chat=html)
    refusal = site.play(link, html, chat=f"</textarea>{html}")
    for page in (site.get("/"), site.get("/boards/2"), site.get(link), refusal):
        assert html in page.words()
        assert not page.tree.css(".injected")


def test_a_body_over_64_kb_gets_413_with_or_without_a_length(relay, server, site, link):
    form = urlencode({"move": "a1", "revision": site.get(link).revision, "chat": ""}).encode()
    too_long = form.ljust(64 * 1024 + 1, b"x")
    assert site.ask("POST", link, too_long).status == 413
    assert site.ask("POST", link, iter([too_long])).status == 413
    assert server.board()["moves"] == []
    assert site.ask("POST", link, too_long[:-1]).status == 303


def test_a_crowd_of_slow_pages_holds_up_neither_mail_nor_health(
    relay, server, site, link, monkeypatch
):
    began, released = threading.Event(), threading.Event()

    def slow(_board, _after):
        began.set()
        return released.wait(60)

    monkeypatch.setattr(records, "summary", slow)
    with ThreadPoolExecutor(40) as crowd:
        pages = [crowd.submit(site.get, "/api/boards/1") for _ in range(40)]
        try:
            assert began.wait(30)
            assert "your move" in server.send("blobs move 1 alice secret a1").to("bob").subject
            assert site.get("/healthz").status == 200
            assert not any(page.done() for page in pages)
        finally:
            released.set()
    assert {page.result().status for page in pages} == {200}


def test_health_needs_the_workers_and_the_database(relay, server, site, monkeypatch):
    def down(*_):
        raise Unavailable("it is down")

    with in_a_thread(listener.listen_web(server.club, lambda: "a worker is failing")) as port:
        assert Site(port).get("/healthz").status == 503
    assert site.get("/healthz").status == 200
    monkeypatch.setattr(troubles, "alarm", down)
    assert site.get("/healthz").status == 503


def test_connections_are_bounded_in_number_and_in_time(relay, site, monkeypatch):
    def connect(stack):
        return stack.enter_context(socket.create_connection(("127.0.0.1", site.port), 30))

    monkeypatch.setattr(listener, "MOST_CONNECTIONS", 2)
    with ExitStack() as stack:
        *_, one_too_many = (connect(stack) for _ in range(3))
        assert one_too_many.recv(1) == b""
    monkeypatch.undo()
    monkeypatch.setattr(listener, "CONNECTION_SECONDS", 0.05)
    with ExitStack() as stack:
        assert connect(stack).recv(1) == b""
    monkeypatch.undo()
    assert site.get("/healthz").status == 200
