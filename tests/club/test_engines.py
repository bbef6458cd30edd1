"""The computer with other programs: how they are found, who uses them, and when they fail."""

import os

import pytest

from tests.services import installed
from turnpost.games.engines import finding
from turnpost.games.engines.finding import GAME_FOLDERS, _folders
from turnpost.server.cli.doctor.game_checks import check_games
from turnpost.server.club.computer import lanes
from turnpost.server.club.transaction.faults import latest_faults
from turnpost.server.referee import workers

#: A chess engine that notes each start, and that always wants a2-a3 or a7-a6.
TIMID = r"""#!/bin/sh
echo started >> "$0.starts"
while read -r line; do
    case $line in
        uci) echo uciok ;;
        isready) echo readyok ;;
        go*) [ -e "$0.fault" ] && . "$0.fault"
            printf 'info multipv 1 score cp 130 pv a2a3\ninfo multipv 2 score cp 130 pv a7a6\n'
            echo bestmove ;;
    esac
done
"""


class Installed:
    def __init__(self, folder):
        self.path = folder / "stockfish"
        self.path.write_text(TIMID)
        self.path.chmod(0o755)
        self.path.with_suffix(".starts").touch()

    @property
    def starts(self):
        return len(self.path.with_suffix(".starts").read_text().split())

    def goes_on_to(self, command):
        self.path.with_suffix(".fault").write_text(command)


@pytest.fixture
def engine(tmp_path, monkeypatch):
    """It is in the folder for games, and no engine is on the PATH."""
    monkeypatch.setattr(finding, "_folders", _folders)
    monkeypatch.setattr(finding, "GAME_FOLDERS", (str(tmp_path),))
    monkeypatch.setattr(os, "get_exec_path", lambda *_: [])
    return Installed(tmp_path)


def said_by_doctor(server):
    findings = check_games(server.club.settings)
    return {finding.found: finding.health for finding in findings if finding.check == "engines"}


@pytest.mark.slow
def test_an_installed_engine_plays_and_gives_hints_but_not_for_the_weaker_levels(server, engine):
    server.send("chess challenge computer-medium alice")
    assert (len(server.board()["moves"]), engine.starts) == (1, 0)
    assert "a6" in server.send("chess hint 1 alice secret").to("alice").words

    server.send("chess challenge computer alice")
    assert (server.board(2)["moves"], engine.starts) == (["a3"], 2)
    assert "with the engine stockfish," in server.site().get("/games/chess").text
    assert "the built-in player" in server.site().get("/games/go").text
    findings = said_by_doctor(server)
    assert findings[f"{engine.path} plays Chess."] == "ok"
    assert "The built-in player plays Go. Once gnugo is installed, that plays instead." in findings


def test_an_empty_setting_keeps_the_built_in_player(start_server, engine):
    server = start_server(computer={"seconds": 0.01, "engines": {"chess": "", "blobs": "x"}})
    server.sign_up("alice")
    server.send("chess challenge computer alice")
    findings = said_by_doctor(server)
    assert (len(server.board()["moves"]), engine.starts) == (1, 0)
    assert findings["The built-in player plays Chess."] == "ok"
    assert findings["blobs is no installed game that can use an engine."] == "failed"


@pytest.mark.slow
def test_a_crash_costs_no_move_and_the_engine_is_tried_again_later(server, engine):
    engine.goes_on_to("exit 1")
    server.send("chess challenge computer alice")
    server.send("chess challenge computer alice")
    assert [len(server.board(n)["moves"]) for n in (1, 2)] == [1, 1]
    assert engine.starts == 1
    assert "the built-in player" in server.site().get("/games/chess").text
    with server.club.reading() as tx:
        (fault,) = latest_faults(tx)
        assert "The engine for chess failed" in fault.trace
    assert any("no move in Chess: it exited" in found for found in said_by_doctor(server))

    engine.goes_on_to(":")
    server.skip(minutes=10)
    server.send("chess challenge computer alice")
    assert server.board(3)["moves"] == ["a3"]


def test_a_hang_costs_no_move(relay, server, engine, monkeypatch):
    monkeypatch.setattr(lanes, "PATIENCE", 1 - workers.CALL_SECONDS)
    engine.goes_on_to("/bin/sleep 60")
    server.send("chess challenge computer alice")
    assert (len(server.board()["moves"]), engine.starts) == (1, 1)


@pytest.mark.programs
def test_stockfish_finds_the_move_that_lost(start_server):
    engines = {"chess": installed("stockfish", *GAME_FOLDERS)}
    server = start_server(computer={"seconds": 0.05, "engines": engines})
    server.sign_up("alice", "bob")
    server.send("chess challenge alice bob")
    server.play("e4 e5 Nf3 Qg5 Nxg5")
    server.send("chess resign 1 bob secret", by="bob")
    assert "bob's 2... Qg5" in server.send("chess analyse 1")[-1].words


@pytest.mark.programs
def test_gnubg_finds_a_bad_play_early_in_a_long_match(start_server, load_dice):
    engines = {"backgammon": installed("gnubg", *GAME_FOLDERS)}
    server = start_server(computer={"seconds": 0.05, "engines": engines})
    server.sign_up("alice", "bob")
    load_dice("31 42")
    server.send("backgammon challenge -points=11 alice bob")
    server.play("6/3,6/5 roll 8/4,6/4")
    server.send("backgammon resign 1 alice secret")
    words = server.send("backgammon analyse 1")[-1].words
    assert "Better was" in words
    assert "8/5 6/5 (5" in words
