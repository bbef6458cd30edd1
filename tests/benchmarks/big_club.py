"""Lists and clocks in a club of 100,000 boards, beside one of 100.

python -m tests.benchmarks.big_club
"""

import statistics
import tempfile
import time
from datetime import timedelta
from functools import partial
from pathlib import Path

from sqlalchemy import select, update

from tests.benchmarks.seeding import seed_club
from tests.harness import Clock
from tests.mails import ADDRESS, compose
from turnpost.server.club.background import clocks
from turnpost.server.club.opening import open_club
from turnpost.server.config.settings import Settings
from turnpost.server.intake.arrival import Arrival
from turnpost.server.intake.reception import receive
from turnpost.server.store import Board, Outgoing

COMMANDS = (
    *("blobs ratings", "blobs standings", "blobs games alice", "blobs games alice all"),
    *("blobs games", "blobs games inactive", "blobs history", "blobs history alice"),
    *("all show alice", "list blobs", "blobs challenge alice player2"),
)


def median_ms(work):
    times = []
    for _ in range(11):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return 1000 * statistics.median(times)


def mail(club, line):
    assert receive(club, Arrival(compose(line), "alice@example.com", (ADDRESS,))).code == 250


def one_pass(club):
    club.clock.now += clocks.TICK
    clocks.tick(club)


def measure(players, boards):
    """For each row: milliseconds from the mail's bytes to its commit, and the reply's size."""
    with tempfile.TemporaryDirectory() as folder:
        club = open_club(
            Settings(address=ADDRESS, data_dir=Path(folder)), create=True, clock=Clock()
        )
        seed_club(club, players=players, boards=boards)
        figures = {}
        for line in COMMANDS:
            milliseconds = median_ms(partial(mail, club, line))
            with club.reading() as tx:
                last = tx.session.scalar(select(Outgoing).order_by(Outgoing.id.desc()).limit(1))
                assert "Refused" not in last.text
                figures[line] = (milliseconds, len(last.text))
        # A week on, each board that falls due is owed a real reminder.
        week_ago = club.clock.now - timedelta(days=7)
        club.run(lambda tx: tx.session.execute(update(Board).values(turn_began=week_ago)))
        figures["one pass of the clocks"] = (median_ms(partial(one_pass, club)), 0)
        club.database.close()
    return figures


def main():
    small, big = measure(players=10, boards=100), measure(players=10_000, boards=100_000)
    print(f"{'Median of 11':32}{'100 boards':>12}{'100,000':>12}{'Reply':>10}")
    for row, (milliseconds, size) in big.items():
        print(f"{row:32}{small[row][0]:9.1f} ms{milliseconds:9.1f} ms{size / 1000:7.1f} KB")


if __name__ == "__main__":
    main()
