"""The cost of a move late in a very long game, beside one early in such a game.

Each figure is the median of 11 moves, from the mail's bytes to its commit. Before a cold move the
games' processes are ended, as in a restart, and a move on a third board starts a new one. The last
column deletes the snapshots too, which is what an upgrade amounts to.

python -m tests.benchmarks.long_game
"""

import json
import os
import random
import shutil
import statistics
import tempfile
import time
from functools import partial
from pathlib import Path

from tests.harness import direct_server
from tests.mails import compose
from turnpost import games
from turnpost.server.club.boards import importing
from turnpost.server.referee import calls, snapshots

PLAYERS, SHORT, ROUNDS = ("alice", "bob"), 20, 11
#: Each game's options, and the length of its long board.
GAMES = {"backgammon": (["-points=25"], 2000), "chess": ([], 600), "gobblet": (["-size=4"], 2000)}


def quiet_move(game, position, chance):
    """A random move that does not end the game or raise the stakes, or None if there is none."""
    moves = [move for move, _ in game.chances(position) or ()] or list(position.moves())
    chance.shuffle(moves)
    moves.sort(key=lambda move: "x" in str(move))  # Chess lasts longer with few captures.
    return next((m for m in moves if str(m) != "double" and not position.play(m).outcome), None)


def random_moves(game, options, length, chance):
    position, moves = game.replay(options, ()), []
    while len(moves) < length:
        if (move := quiet_move(game, position, chance)) is None:
            return random_moves(game, options, length, chance)
        position = position.play(move)
        moves.append(str(move))
    return moves


class Board:
    """It follows its own position, so that choosing a move warms nothing in the server."""

    def __init__(self, server, name, options, length, seed):
        self.server, self.game, self.chance = server, games.find(name), random.Random(seed)
        moves = random_moves(self.game, options, length, self.chance)
        record = {"game": name, "options": options, "players": PLAYERS, "moves": moves}
        raw = json.dumps(record).encode()
        self.number = server.club.run(lambda tx: importing.import_board(tx, raw).id)
        self.position, self.known = self.game.replay(options, ()), 0
        self.catch_up()

    def catch_up(self):
        moves = self.server.board(self.number)["moves"]
        assert len(moves) > self.known, "the move was refused"
        for text in moves[self.known :]:
            self.position = self.position.play(self.position.parse(text))
        self.known = len(moves)

    def move(self):
        """Make one move, and return its milliseconds."""
        who, move = PLAYERS[self.position.turn], quiet_move(self.game, self.position, self.chance)
        mail = compose(f"{self.game.name} move {self.number} {who} secret {move}", by=who)
        start = time.perf_counter()
        self.server.submit(mail, by=who)
        milliseconds = 1000 * (time.perf_counter() - start)
        self.catch_up()
        return milliseconds


def one_round(third, short, long):
    def restart():
        calls.restart()
        third.move()

    restart()
    cold = short.move(), long.move()
    warm = short.move(), long.move()
    shutil.rmtree(snapshots.folder())
    restart()
    return *warm, *cold, long.move()


def main():
    with tempfile.TemporaryDirectory() as folder, direct_server(Path(folder) / "data") as server:
        os.environ["XDG_CACHE_HOME"] = folder
        server.sign_up(*PLAYERS)
        titles = ("Warm short", "Warm long", "Cold short", "Cold long", "Cold ratio", "No snapshot")
        print(f"{'Milliseconds':24}" + "".join(f"{title:>13}" for title in titles))
        for name, (options, length) in GAMES.items():
            board = partial(Board, server, name, options)
            boards = board(SHORT, seed=1), board(SHORT, seed=2), board(length, seed=3)
            rounds = [one_round(*boards) for _ in range(ROUNDS)]
            *warm, short, long, bare = map(statistics.median, zip(*rounds, strict=True))
            figures = (*warm, short, long, long / short, bare)
            print(f"{f'{name}, {length} moves':24}" + "".join(f"{f:13.1f}" for f in figures))


if __name__ == "__main__":
    main()
