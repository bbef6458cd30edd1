from dataclasses import replace

import pytest

from tests.loopback import in_a_thread
from tests.web.pages import Site
from turnpost.server.club.boards import moves, seats
from turnpost.server.web import long_poll
from turnpost.server.web.listener import listen_web

pytestmark = pytest.mark.usefixtures("relay")


def wait_path(site, path):
    return site.get(path).values("main", "data-wait")[0]


def start_waiting(site):
    answer = site.start_asking("GET", wait_path(site, "/boards/1"))
    site.get("/")  # Requests are taken in order, so the other one is waiting by now.
    return answer


def test_a_page_learns_of_a_move_that_another_process_commits(server, site, blobs):
    elsewhere = replace(server.club, listeners=[])
    answer = start_waiting(site)
    elsewhere.run(lambda tx: moves.play(tx, seats.known_board(tx, 1).to_move, "a1"))
    assert answer().text == "changed"


def test_only_the_players_learn_that_something_was_said(site, link, monkeypatch):
    public, own = wait_path(site, "/boards/1"), wait_path(site, link)
    site.post(link, chat="hello")
    assert site.get(own).text == "changed"
    monkeypatch.setattr(long_poll, "LONGEST_WAIT", 0.3)
    assert site.get(public).text == "same"


def test_a_server_that_stops_lets_its_waiting_pages_go(server, blobs):
    with in_a_thread(listen_web(server.club, lambda: None)) as port:
        answer = start_waiting(Site(port))
    assert answer().status == 200
