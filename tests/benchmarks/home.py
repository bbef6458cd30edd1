"""A player's pages, with 200 running boards, in a club of 100,000 boards and in one of only those.

python -m tests.benchmarks.home
"""

import statistics
import tempfile
import time
from contextlib import ExitStack, closing
from pathlib import Path

from sqlalchemy import insert, select, update

from tests.benchmarks.seeding import seed_club
from tests.harness import Clock
from tests.loopback import in_a_thread
from tests.mails import ADDRESS
from tests.web.pages import Site
from turnpost.server.club.opening import open_club
from turnpost.server.config.settings import Settings
from turnpost.server.store import Board, LogEntry, Seat
from turnpost.server.web.listener import listen_web

OWN = 200
RUNS = 21


def add_events(tx):
    """Each board's first two moves, and a line of chat."""
    seats = select(Seat.board_id, Seat.side, Seat.player_id, Board.moves).join(Board)
    rows = []
    for board, side, player, moves in tx.session.execute(seats):
        common = {"board_id": board, "player_id": player, "ply": side + 1, "at": tx.now}
        rows.append(common | {"number": side + 1, "kind": "moved", "facts": {"move": moves[side]}})
        if side:
            rows.append(common | {"number": 3, "kind": "said", "facts": {"text": "Good luck"}})
    tx.session.connection().execute(insert(LogEntry), rows)
    tx.session.execute(update(Board).values(logged=3))


def alice_in(stack, *, players, boards):
    folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
    settings = Settings(address=ADDRESS, data_dir=folder, web={"port": 0})
    club = open_club(settings, create=True, clock=Clock())
    stack.enter_context(closing(club.database))
    seed_club(club, players=players, boards=boards, alices=OWN)
    club.run(add_events)
    port = stack.enter_context(in_a_thread(listen_web(club, lambda: None)))
    alice = Site(port).signed_in("alice")
    assert len(alice.get("/me").tree.css(".rows li")) == OWN
    return alice


def milliseconds(client, path):
    start = time.perf_counter()
    assert client.get(path).status == 200
    return 1000 * (time.perf_counter() - start)


def main():
    with ExitStack() as stack:
        clubs = [
            alice_in(stack, players=200, boards=OWN),
            alice_in(stack, players=100_000, boards=100_000),
        ]
        own = [client.get("/me").values("#waiting a", "href")[0] for client in clubs]
        pages = {"/me": ["/me"] * 2, "a board of hers": own}
        others = ("/", "/players", "/players?q=er19", "/players/alice", "/games/blobs/ratings")
        print(f"{f'Median of {RUNS}':24}{'200':>11}{'100,000':>11}{'Ratio':>8}")
        for name, paths in (pages | {path: [path] * 2 for path in others}).items():
            # In turns, so that both meet the same noise.
            runs = [list(map(milliseconds, clubs, paths)) for _ in range(RUNS)]
            small, big = map(statistics.median, zip(*runs, strict=True))
            print(f"{name:24}{small:8.1f} ms{big:8.1f} ms{big / small:8.2f}")


if __name__ == "__main__":
    main()
