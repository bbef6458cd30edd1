"""The web's pages in a club of 20,000 boards and players, beside one of 2,000.

python -m tests.benchmarks.home [postgresql]

In both, alice has 200 running boards. Open challenges and tournaments grow with the club.
"""

import statistics
import sys
import tempfile
import time
from contextlib import ExitStack, closing
from pathlib import Path

from sqlalchemy import delete, insert, select, text, update

from tests.benchmarks.seeding import BLOBS, seed_club
from tests.harness import Clock
from tests.loopback import in_a_thread
from tests.mails import ADDRESS
from tests.postgresql import running_cluster
from tests.web.pages import Site
from turnpost.server.club.opening import open_club
from turnpost.server.config.settings import Settings
from turnpost.server.store import Board, Entrant, LogEntry, Seat, Status, Tournament
from turnpost.server.web.listener import listen_web

SIZES = (2_000, 20_000)
OWN = 200
RUNS = 21
PATHS = (
    *("/", "/challenge", "/games/blobs", "/games/blobs/ratings"),
    *("/players", "/players?q=er19", "/players/alice", "/me"),
)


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


def add_challenges(tx, size):
    """One for each hundred players. They are older than the boards, so a scan finds them last."""
    old = update(Board).where(Board.id <= size // 100, ~Board.seats.any(player_id=1))
    blank = {"moves": (), "move_times": [], "turn": None, "winner": None, "ended_at": None}
    opened = tx.session.scalars(old.values(status=Status.OPEN, **blank).returning(Board.id)).all()
    tx.session.execute(delete(Seat).where(Seat.board_id.in_(opened), Seat.side == 1))
    tx.session.execute(delete(LogEntry).where(LogEntry.board_id.in_(opened)))


def add_tournaments(tx, size):
    """One for each fifty players, of which a tenth are open."""
    for number in range(2, size // 50):
        tx.session.add(
            Tournament(
                name=f"cup{number}",
                title=f"Cup {number}",
                game=BLOBS.name,
                options=(),
                format_options=(),
                creator_id=number,
                status=Status.FINISHED if number % 10 else Status.OPEN,
                entrants=[Entrant(player_id=number)],
            )
        )


def alice_in(stack, size, cluster):
    folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
    database = cluster and stack.enter_context(cluster.database())
    settings = Settings(address=ADDRESS, data_dir=folder, database=database, web={"port": 0})
    club = open_club(settings, create=True, clock=Clock())
    stack.enter_context(closing(club.database))
    seed_club(club, players=size, boards=size, alices=OWN)
    club.run(add_events)
    club.run(lambda tx: add_challenges(tx, size))
    club.run(lambda tx: add_tournaments(tx, size))
    if cluster:  # A living club has these statistics from autovacuum.
        club.run(lambda tx: tx.session.execute(text("ANALYZE")))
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
        cluster = stack.enter_context(running_cluster()) if "postgresql" in sys.argv else None
        clubs = [alice_in(stack, size, cluster) for size in SIZES]
        pages = {path: [path] * 2 for path in PATHS}
        pages["a board of hers"] = [c.get("/me").values("#waiting a", "href")[0] for c in clubs]
        print(f"{f'Median of {RUNS}':24}{SIZES[0]:11,}{SIZES[1]:11,}{'Ratio':>8}")
        for name, paths in pages.items():
            # In turns, so that both meet the same noise.
            runs = [list(map(milliseconds, clubs, paths)) for _ in range(RUNS)]
            small, big = map(statistics.median, zip(*runs, strict=True))
            print(f"{name:24}{small:8.1f} ms{big:8.1f} ms{big / small:8.2f}")


if __name__ == "__main__":
    main()
