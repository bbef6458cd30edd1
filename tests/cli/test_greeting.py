import sys

from turnpost.games.engines import finding
from turnpost.games.registry import installed, registry
from turnpost.server.cli.running.greeting import greeting
from turnpost.server.service.wiring import Running

NO_PORTS = Running(None, None, None, None, None)


def test_it_says_what_one_more_command_would_add(start_server, monkeypatch):
    club = start_server(computer={"engines": {"backgammon": ""}}).club
    monkeypatch.delitem(registry().games, "shogi")
    monkeypatch.setitem(registry().extras, "shogi", "turnpost[shogi]")
    monkeypatch.setattr(finding, "_folders", list)

    _, count, games, engines, *_ = greeting(club, NO_PORTS).splitlines()

    assert count == f"Games on offer: {len(installed())}."
    assert games.startswith("To add shogi,")
    assert games.endswith(f"{sys.executable} -m pip install 'turnpost[shogi]'")
    assert engines.startswith("For a stronger computer at chess, go, xiangqi,")
    assert engines.endswith("--no-install-recommends fairy-stockfish gnugo stockfish")


def test_it_advises_nothing_for_games_that_the_club_does_not_offer(start_server, monkeypatch):
    club = start_server(games=["blobs"]).club
    monkeypatch.setitem(registry().extras, "shogi", "turnpost[shogi]")

    words = greeting(club, NO_PORTS)

    assert "Games on offer: 1." in words and "install" not in words
