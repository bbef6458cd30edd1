"""Moves a second, latency and memory of `turnpost serve`, beside the floor of its stack.

The load is whole random Blobs games with passwords from 8 connections, timed until both replies
have reached the relay. Each rate is the median of three runs, each beside its own run of the floor.

python -m tests.benchmarks.moves
"""

import asyncio
import random
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from tests.benchmarks.load import CountingRelay, Sender, peak_megabytes
from tests.benchmarks.seeding import BLOBS, random_game, seed_club, userid
from tests.mails import ADDRESS
from tests.program import REPOSITORY, turnpost_serve
from turnpost.server.club.boards import challenges
from turnpost.server.club.members import players
from turnpost.server.club.opening import open_club
from turnpost.server.config.settings import Settings
from turnpost.server.outgoing.signing import make_key

CONNECTIONS = 8


def prepare(folder, *, moves, stored):
    """Store a club with enough new boards, and return each connection's mails."""
    club = open_club(Settings(address=ADDRESS, data_dir=folder / "data"), create=True)
    seed_club(club, players=max(2 * CONNECTIONS, stored // 10), boards=stored)
    chance = random.Random(2)

    def script(tx, names):
        pair, mails = [players.known_player(tx, name) for name in names], []
        while len(mails) < moves // CONNECTIONS:
            board = challenges.new_board(tx, BLOBS, (), pair)
            challenges.begin(tx, board)
            for count, move in enumerate(random_game(chance)[0]):
                who = names[count % 2]
                raw = (
                    f"From: {who}@example.com\r\nMessage-ID: <{board.id}.{count}@example.com>\r\n"
                    f"Subject: blobs move {board.id} {who} secret {move}\r\n\r\n"
                )
                mails.append((f"{who}@example.com", raw.encode()))
        return mails[: moves // CONNECTIONS]

    pairs = [(userid(2 * n + 1), userid(2 * n + 2)) for n in range(CONNECTIONS)]
    scripts = club.run(lambda tx: [script(tx, names) for names in pairs])
    club.database.close()
    return scripts


async def moves_a_second(port, relay, scripts):
    async def play(mails):
        sender = await Sender().connect(port)
        for mail in mails:
            assert (await sender.send(*mail))[0] == 250
        sender.close()

    # The first two moves warm each player's password and the templates.
    for part in (slice(2), slice(2, None)):
        count, before, start = sum(len(s[part]) for s in scripts), relay.count, time.perf_counter()
        await asyncio.gather(*(play(script[part]) for script in scripts))
        await relay.reaches(before + 2 * count)  # A refused move would bring only one.
    return count / (time.perf_counter() - start)


async def idle_p99_ms(port, relay, scripts):
    sender, times = await Sender().connect(port), []
    for mail in (mail for script in scripts for mail in script):
        before = relay.count
        _, ended = await sender.send(*mail)
        await relay.reaches(before + 2)
        times.append(time.perf_counter() - ended)
        await asyncio.sleep(0.02)
    sender.close()
    return 1000 * statistics.quantiles(times[2:], n=100)[-1]


@contextmanager
def floor(folder, relay):
    command = [sys.executable, REPOSITORY / "tests/benchmarks/floor.py", str(relay.port)]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE) as process:
        try:
            yield process, int(process.stdout.readline())
        finally:
            process.terminate()


@contextmanager
def turnpost(folder, relay, *, pictures, dkim=False):
    env = relay.environment | {"TURNPOST_DELIVERY__PICTURES": str(pictures)}
    if dkim:
        make_key(folder / "dkim.pem")
        env["TURNPOST_DKIM__KEY"] = str(folder / "dkim.pem")
    with turnpost_serve(folder, env) as serve:
        yield serve.process, serve.port


async def run(measure, server, *, moves, stored=100):
    """A figure, and the server's peak memory."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        scripts = prepare(folder, moves=moves, stored=stored)
        async with CountingRelay().listening() as relay:
            with server(folder, relay) as (process, port):
                return await measure(port, relay, scripts), peak_megabytes(process.pid)


PLAIN, DRAWN = partial(turnpost, pictures=False), partial(turnpost, pictures=True)
ROWS = {
    "pictures = false": (PLAIN, 1600, 100),
    "with pictures": (DRAWN, 800, 100),
    "with pictures and DKIM": (partial(DRAWN, dkim=True), 800, 100),
    "pictures = false, 100,000 boards": (PLAIN, 1600, 100_000),
}


async def main():
    for name, (server, moves, stored) in ROWS.items():
        runs = []
        for _ in range(3):
            base, _ = await run(moves_a_second, floor, moves=3000)
            rate, memory = await run(moves_a_second, server, moves=moves, stored=stored)
            runs.append((rate, base, rate / base, memory))
        rate, base, ratio, memory = map(statistics.median, zip(*runs, strict=True))
        each = " ".join(f"{run[2]:.3f}" for run in runs)
        print(f"{name:34}{rate:4.0f}/s, floor {base:.0f}/s, {ratio:.3f} ({each}), {memory:.0f} MB")
    base, _ = await run(idle_p99_ms, floor, moves=400)
    p99, _ = await run(idle_p99_ms, DRAWN, moves=400)
    print(f"End of DATA to both replies, idle, p99: {p99:.0f} ms, floor {base:.0f} ms")


if __name__ == "__main__":
    asyncio.run(main())
