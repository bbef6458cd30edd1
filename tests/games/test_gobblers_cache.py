"""The table's file. Each build here hands back the run's one table in place of solving again."""

import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import Mock

import pytest

from tests.games.playing import after
from turnpost import games
from turnpost.games.gobblet import cache

GOBBLET = games.find("gobblet")
THREE, FOUR = GOBBLET.parse_options([]), GOBBLET.parse_options(["-size=4"])
PRELUDE = """
import fcntl, pathlib, sys
from turnpost import games
from turnpost.games.gobblet import cache
game = games.find("gobblet")
options = game.parse_options([])
def pause(word):
    print(word, flush=True)
    sys.stdin.readline()
"""
HARMS: dict[str, Callable[[bytes], bytes]] = {
    "emptied": lambda data: b"",
    "cut short": lambda data: data[:-1],
    "lengthened": lambda data: data + b"\0",
    "one bit flipped": lambda data: (
        data[:5_000_000] + bytes([data[5_000_000] ^ 1]) + data[5_000_001:]
    ),
    "another format": lambda data: b"Turnpost Gobblers 0" + data[data.index(b"\n") :],
}


@pytest.fixture
def build(gobblers_table: Path, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Mock:
    """Stands in for the solver, in an empty cache."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr(cache, "build", build := Mock(return_value=gobblers_table.read_bytes()))
    return build


def files() -> list[str]:
    return [path.name for path in cache.table_path().parent.iterdir()]


@contextmanager
def child(script: str) -> Iterator[subprocess.Popen[str]]:
    command = [sys.executable, "-c", PRELUDE + script]
    with subprocess.Popen(command, stdin=-1, stdout=-1, text=True) as process:
        try:
            yield process
        finally:
            process.kill()


def test_the_table_is_built_once_into_the_cache_folder(build: Mock, tmp_path: Path) -> None:
    assert GOBBLET.needs_preparing(THREE)
    shares: list[float] = []
    GOBBLET.prepare(THREE, shares.append)
    GOBBLET.prepare(THREE)
    assert not GOBBLET.needs_preparing(THREE)
    assert (build.call_count, shares, files()) == (1, [1.0], ["gobblers.table"])
    assert (tmp_path / "turnpost" / "gobblers.table").read_bytes() == build.return_value


def test_4x4_needs_no_table(build: Mock) -> None:
    assert not GOBBLET.needs_preparing(FOUR)
    GOBBLET.prepare(FOUR)
    GOBBLET.choose(GOBBLET.start(FOUR), 0)
    build.assert_not_called()


@pytest.mark.parametrize("ask", [GOBBLET.choose, GOBBLET.analyse])
def test_a_question_builds_a_missing_table(build: Mock, ask: Callable[..., object]) -> None:
    assert ask(after("gobblet"))
    build.assert_called_once()


@pytest.mark.parametrize("harm", HARMS)
def test_a_table_harmed_after_it_was_read_is_noticed_and_mended(build: Mock, harm: str) -> None:
    GOBBLET.prepare(THREE)
    assert not GOBBLET.needs_preparing(THREE)
    path = cache.table_path()
    before = path.stat()
    path.write_bytes(HARMS[harm](build.return_value))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert GOBBLET.needs_preparing(THREE)
    assert str(GOBBLET.analyse(after("gobblet"))[0]) == "wins in 13"
    assert path.read_bytes() == build.return_value


def test_a_deleted_table_is_missed(build: Mock) -> None:
    GOBBLET.prepare(THREE)
    assert not GOBBLET.needs_preparing(THREE)
    cache.table_path().unlink()
    assert GOBBLET.needs_preparing(THREE)


def test_an_unchanged_table_is_not_read_again(build: Mock) -> None:
    GOBBLET.prepare(THREE)
    assert cache.stored_table() is cache.stored_table() is not None


def test_a_folder_that_cannot_be_made_fails_before_the_work(build: Mock, tmp_path: Path) -> None:
    (tmp_path / "turnpost").touch()
    assert GOBBLET.needs_preparing(THREE)
    with pytest.raises(FileExistsError):
        GOBBLET.prepare(THREE)
    build.assert_not_called()


def test_a_full_disk_leaves_nothing(build: Mock, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(os, "fsync", Mock(side_effect=OSError("No space left on device")))
    with pytest.raises(OSError, match="No space"):
        GOBBLET.prepare(THREE)
    assert files() == []


def test_a_kill_while_solving_leaves_no_file_and_no_lock(build: Mock) -> None:
    with child("game.prepare(options, pause)") as solver:
        assert solver.stdout.readline() == "0.0\n"
    assert files() == []
    GOBBLET.prepare(THREE)
    assert files() == ["gobblers.table"]


def test_a_kill_while_writing_leaves_no_table_and_the_next_build_clears_up(build: Mock) -> None:
    script = "cache.build = lambda _: b'half'; cache.os.fsync = lambda _: pause('writing')\n"
    with child(script + "game.prepare(options)") as writer:
        assert writer.stdout.readline() == "writing\n"
    assert not cache.table_path().exists()
    GOBBLET.prepare(THREE)
    assert files() == ["gobblers.table"]


def test_of_two_processes_the_second_waits_and_builds_nothing(
    build: Mock,
    gobblers_table: Path,
) -> None:
    builds = f"""
cache.build = lambda _: pause("building") or pathlib.Path({str(gobblers_table)!r}).read_bytes()
game.prepare(options)
"""
    waits = """
lock = fcntl.flock
fcntl.flock = lambda *how: print("waiting", flush=True) or lock(*how)
cache.build = lambda _: sys.exit("built again")
game.prepare(options)
print(game.needs_preparing(options))
"""
    with child(builds) as first:
        assert first.stdout.readline() == "building\n"
        with child(waits) as second:
            assert second.stdout.readline() == "waiting\n"
            first.communicate("\n")
            assert second.stdout.read() == "False\n"
    assert files() == ["gobblers.table"]


@pytest.mark.usefixtures("gobblers_table")
def test_playing_from_the_table_does_not_import_numpy() -> None:
    with child("game.choose(game.start(options)); print('numpy' in sys.modules)") as player:
        assert player.stdout.read() == "False\n"
