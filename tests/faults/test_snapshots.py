"""A snapshot spares a replay, and nothing that happens to it changes a position."""

import pickle
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

import pytest

from tests.games.playing import long_game
from tests.laps import Laps
from turnpost import games
from turnpost.games.interface import advance
from turnpost.server.referee import Position, calls, replay, snapshots

GOBBLET, OPTIONS, MOVES = games.find("gobblet"), ("-size=4",), tuple(long_game(70))


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(snapshots, "folder", lambda: tmp_path / "positions")
    monkeypatch.setattr(snapshots, "signing_key", b"the club's key")


@pytest.fixture
def restart_and_replay(monkeypatch):
    """Checks the position against a whole replay, and returns how many moves had to be played."""

    def run(game=GOBBLET, options=OPTIONS, moves=MOVES):
        played = []
        monkeypatch.setattr(replay, "advance", lambda *step: played.append(step) or advance(*step))
        replay._remembered.clear()
        assert replay.replay(game, options, moves) == game.replay(options, moves)
        return len(played)

    return run


def files():
    return list(snapshots.folder().iterdir())


@pytest.mark.parametrize("game", games.installed(), ids=lambda game: game.name)
def test_each_game_goes_on_from_its_last_snapshot(game, restart_and_replay, monkeypatch):
    monkeypatch.setattr(replay, "SNAPSHOT_EVERY", 2)
    position, moves = game.replay((), ()), ()
    for _ in range(5):
        move = chances[0][0] if (chances := game.chances(position)) else position.moves()[0]
        position, moves = position.play(move), (*moves, str(move))

    assert [restart_and_replay(game, (), moves) for _ in range(2)] == [5, 1]
    assert {path.stat().st_mode & 0o077 for path in (snapshots.folder(), *files())} == {0}


def test_other_moves_other_code_or_another_secret_find_no_snapshot(restart_and_replay, monkeypatch):
    restart_and_replay()
    before = GOBBLET.replay(OPTIONS, MOVES[:63])
    other = next(str(move) for move in before.moves() if str(move) != MOVES[63])

    assert restart_and_replay(moves=(*MOVES[:63], other)) == 32
    monkeypatch.setattr(snapshots, "code_version", lambda: "the next")
    assert restart_and_replay() == 70
    monkeypatch.setattr(snapshots, "signing_key", b"another club's key")
    assert restart_and_replay() == 70


def test_the_version_changes_with_any_imported_file(tmp_path, monkeypatch):
    (file := tmp_path / "some_rules.py").write_text("SIZE = 3")
    monkeypatch.syspath_prepend(tmp_path)
    __import__("some_rules")
    first = snapshots.code_version.__wrapped__()

    assert snapshots.code_version.__wrapped__() == first
    file.write_text("SIZE = 13")
    assert snapshots.code_version.__wrapped__() != first


def test_a_file_that_we_did_not_write_under_that_name_is_never_unpickled(
    restart_and_replay, tmp_path
):
    class Trap:
        def __reduce__(self):
            return Path.touch, (tmp_path / "unpickled",)

    restart_and_replay()
    first, second = files()
    signed = first.read_bytes()
    first.write_bytes(signed[:32] + pickle.dumps(Trap()))
    second.write_bytes(signed)

    assert restart_and_replay() == 70 and not (tmp_path / "unpickled").exists()


def test_a_folder_that_cannot_be_written_costs_only_time(restart_and_replay):
    snapshots.folder().touch()

    assert [restart_and_replay(), restart_and_replay()] == [70, 70]
    snapshots.prune()


def test_pruning_keeps_the_folder_within_its_limit(restart_and_replay, monkeypatch):
    restart_and_replay()
    monkeypatch.setattr(snapshots, "MOST_BYTES", 5000)

    snapshots.prune()

    assert len(files()) == 1


@dataclass(frozen=True)
class Tally:
    """An endless game, whose positions hold whatever `mark` gives."""

    steps: int = 0
    held: object = None
    turn, outcome, mark = 0, None, None

    def moves(self):
        return ["s"]

    def parse(self, text):
        return text

    def play(self, move):
        return replace(self, steps=self.steps + 1, held=Tally.mark)


class Tallies(Laps):
    def start(self, options):
        return Tally()


def test_a_position_that_is_not_the_same_in_another_process_is_replayed(
    restart_and_replay, monkeypatch
):
    def played_with(mark, moves):
        monkeypatch.setattr(Tally, "mark", mark)
        return restart_and_replay(Tallies(), (), (moves,) * 33)

    sentinel, hashes = object(), count()
    assert [played_with("plain", "a") for _ in range(2)] == [33, 1]
    assert [played_with(sentinel, "b") for _ in range(2)] == [33, 33]
    assert [played_with(next(hashes), "c") for _ in range(2)] == [33, 33]


@pytest.mark.slow
def test_a_new_process_finds_the_snapshots_of_the_last(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))

    def files_after_a_restart():
        calls.restart()
        Position(GOBBLET, OPTIONS, MOVES).check()
        return {file: file.stat().st_ino for file in tmp_path.glob("turnpost/positions/*")}

    first, second = files_after_a_restart(), files_after_a_restart()
    calls.restart()

    assert len(first) == 2 and second == first
