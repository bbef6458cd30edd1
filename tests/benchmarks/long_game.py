"""The cost of a move late in a very long game, beside one early in it.

From the mail's bytes to its commit; the median of 21 moves of 4x4 Gobblet.

python -m tests.benchmarks.long_game
"""

import json
import statistics
import tempfile
import time
from functools import partial
from pathlib import Path

from tests.games.playing import long_game
from tests.harness import direct_server
from tests.mails import compose
from turnpost.server.club.boards import importing


def milliseconds(server, board, played):
    moves, players, times = long_game(played + 22), ["alice", "bob"], []
    record = {"game": "gobblet", "options": ["-size=4"], "players": players}
    raw = json.dumps(record | {"moves": moves[:played]}).encode()
    server.club.run(partial(importing.import_board, raw=raw))
    for count, move in enumerate(moves[played:]):
        who = players[count % 2]
        mail, start = compose(f"gobblet move {board} {who} secret {move}", by=who), time.time()
        server.submit(mail, by=who)
        times.append(time.time() - start)
    assert len(server.board(board)["moves"]) == len(moves)
    return 1000 * statistics.median(times[1:])


def main():
    with tempfile.TemporaryDirectory() as folder, direct_server(Path(folder)) as server:
        server.sign_up("alice", "bob")
        for board, played in enumerate((20, 2000), start=1):
            print(f"At move {played}: {milliseconds(server, board, played):.1f} ms")


if __name__ == "__main__":
    main()
