"""How well `computer` plays with each engine, and without: `python -m tests.benchmarks.engines`.

A player challenges it, and makes every move by mail. Sides alternate, and a draw is half a point.
Name the games to measure, or none for all. They need their engines, and python-chess.
"""

import argparse
import re
import subprocess
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from chess.engine import Limit, SimpleEngine

from tests.harness import direct_server
from turnpost import games
from turnpost.games import Level, Position
from turnpost.games.engines.finding import installed_engine
from turnpost.server.club.boards import records
from turnpost.server.club.transaction.faults import latest_faults
from turnpost.server.store import Board

OPTIONS = {"chess": "", "backgammon": "-points=5", "go": "-size=9", "xiangqi": "", "shogi": ""}
#: The rows of gnubg's statistics that count decisions. The next row of errors belongs to each.
DECISIONS = {"plays": "Unforced moves", "close cube decisions": "Close or actual cube decisions"}


def boards(
    name: str, player: Callable[[Position], object], seconds: float, *, engine: bool
) -> Iterator[dict]:
    """The record of one finished board after another, between `computer` and that player."""
    game = games.find(name)
    settings = {
        "computer": {"seconds": seconds, "engines": {} if engine else {name: ""}},
        "is_whole_mail": False,
    }
    with TemporaryDirectory() as folder, direct_server(Path(folder), **settings) as server:
        server.sign_up("alice")
        for number in count(1):
            pair = "alice computer" if number % 2 else "computer alice"
            server.send(f"{name} challenge {OPTIONS[name]} {pair}")
            while (board := server.board(number))["turn"]:
                move = player(game.replay(board["options"], board["moves"]))
                server.skip(minutes=2)  # No hourly budget runs out.
                server.move("alice", move, number)
                assert server.board(number)["moves"] != board["moves"], move
            with server.club.reading() as tx:
                assert not latest_faults(tx), "the engine failed"
                record = records.record_of(tx, tx.session.get(Board, number))
            yield record


def score(played: list[dict]) -> str:
    winners = [record["winner"] for record in played]
    return f"+{winners.count('computer')} ={winners.count(None)} -{winners.count('alice')}"


@contextmanager
def opponent(name: str, seconds: float) -> Iterator[Callable[[Position], object]]:
    """In chess it is Stockfish, held to a rating of 2000. Elsewhere it is the built-in player."""
    game = games.find(name)
    if name != "chess":
        seconds = min(seconds, 0.05) if name == "backgammon" else seconds
        yield lambda position: game.choose(position, seconds, Level.STRONG)
        return
    with SimpleEngine.popen_uci(installed_engine(game)) as stockfish:
        stockfish.configure({"UCI_LimitStrength": True, "UCI_Elo": 2000})
        yield lambda at: stockfish.play(at.state.chessboard, Limit(time=seconds / 4)).move.uci()


def statistics_of(record: dict, plies: int) -> str:
    """What gnubg makes of the exported match, so nothing that we tell it in play is relied on."""
    game = games.find("backgammon")
    with TemporaryDirectory() as folder:
        Path(folder, "match.mat").write_text(game.record_file(record)[1])
        commands = (
            f"set analysis chequerplay evaluation plies {plies}\n"
            f"set analysis cubedecision evaluation plies {plies}\n"
            "set analysis luck off\nset output digits 4\n"
            f"import mat {folder}/match.mat\nanalyse match\nshow statistics match\n"
        )
        program = [installed_engine(game), "-t", "-q", "-r", "-l", "C", "-s", folder]
        return subprocess.check_output(program, input=commands, text=True)


def error_rates(played: list[dict], plies: int) -> str:
    """For each kind of decision, 500 times the mean equity that the computer lost."""
    counts, losses = Counter(), Counter()
    for record in played:
        report = statistics_of(record, plies)
        column = 1 + re.search(r"^Player +(.*)", report, re.M)[1].split().index("computer")
        for kind, row in DECISIONS.items():
            rest = report[report.index(row) :]
            counts[kind] += int(re.match(rf"{row} +(\d+) +(\d+)", rest)[column])
            errors = re.search(r"Error total EMG \(MWC\) +(\S+) \(.*?\) +(\S+)", rest)
            losses[kind] -= float(errors[column])
    return ", ".join(
        f"{500 * losses[kind] / (counts[kind] or 1):.2f} in {counts[kind]} {kind}"
        for kind in DECISIONS
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=list(OPTIONS))
    parser.add_argument("--games", type=int, default=10, help="with the engine")
    parser.add_argument("--without", type=int, default=2, help="games without it, as the baseline")
    parser.add_argument("--seconds", type=float, default=1.0)
    parser.add_argument("--plies", type=int, nargs="+", default=[2], help="of backgammon's judge")
    asked = parser.parse_args()
    for name in asked.names:
        for engine, wanted in ((True, asked.games), (False, asked.without)):
            if not wanted:
                continue
            with opponent(name, asked.seconds) as player:
                series = boards(name, player, asked.seconds, engine=engine)
                played = [next(series) for _ in range(wanted)]
                series.close()
            print(
                f"{name} {'with' if engine else 'without'} its engine: {score(played)}", flush=True
            )
            if name == "backgammon":
                for plies in asked.plies:
                    print(f"  at {plies} plies: {error_rates(played, plies)}", flush=True)


if __name__ == "__main__":
    main()
