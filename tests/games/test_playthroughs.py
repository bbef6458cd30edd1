"""Whole games as players see them. A file's first line names the game, options and moves.

After a deliberate change to a board, `python -m tests.games.test_playthroughs` rewrites the files.
"""

from pathlib import Path

import pytest

from tests.games.playing import after, board, vectors

FILES = sorted((Path(__file__).parent / "playthroughs").glob("*.txt"))


def playthrough(path: Path) -> str:
    heading = path.read_text().partition("\n")[0]
    challenge, _, record = heading.partition(": ")
    game, _, options = challenge.partition(" ")
    moves = record.split()
    parts = [heading]
    for count, label in enumerate(["start", *moves]):
        parts += [f"======== {label}", board(game, " ".join(moves[:count]), options)]
    return "\n\n".join([*parts, f"======== {after(game, record, options).outcome}\n"])


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_a_playthrough_reads_as_recorded(path: Path) -> None:
    assert playthrough(path) == path.read_text()
    assert max(map(len, path.read_text().splitlines()[1:-1])) <= 45


def test_blobs_boards_on_the_default_grid_are_at_most_55_columns_wide() -> None:
    for game in vectors("blobs")["games"]:
        shown = board("blobs", " ".join(game["moves"][:-1]), " ".join(game["options"]))
        assert max(map(len, shown.splitlines())) <= 55


if __name__ == "__main__":
    for file in FILES:
        file.write_text(playthrough(file))
