"""How long a mail, a broadcast, a failing recipient, a plugin or one's boards hold up another.

Two players move without pause while each case runs, with pictures. The figure is their slowest
move, from the end of DATA until both replies are at the relay. The baseline is the median of their
moves on the same server just before. Each case runs three times, each on a new server.

python -m tests.benchmarks.hogs [A WORD OF A ROW'S TITLE]
"""

import asyncio
import json
import random
import shutil
import statistics
import sys
import tempfile
import time
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path

from sqlalchemy import update

from tests.benchmarks.load import CountingRelay, Sender, peak_megabytes
from tests.benchmarks.seeding import BLOBS, seed_club, userid
from tests.games.playing import long_game
from tests.mails import ADDRESS, compose
from tests.program import REPOSITORY, turnpost_serve
from turnpost.server.club.boards import importing
from turnpost.server.club.opening import open_club
from turnpost.server.config.settings import Settings
from turnpost.server.store import Outgoing, Player

PAIR, THINKING_SECONDS = ("player2", "player3"), 0.5
#: Board 1 is the pair's. The rest are alice's: a long game of Gobblet, and large ones of Blobs.
PAIRS_MOVES, LARGE = long_game(2000), range(3, 23)


def shows(game, board, last):
    lines = (range(last - 20 * n - 20, last - 20 * n) for n in range(49))
    return "".join(
        f"{game} show {' '.join(f'{board}#{k % last}' for k in line)}\n" for line in lines
    )


def lines(form, count=50):
    return "".join(form.format(n=n, player=userid(n + 4)) + "\n" for n in range(count))


def large_blobs(chance):
    position, moves = BLOBS.replay(["-max_grid=20", "-num_dice=400"], ()), []
    while len(moves) < 200:
        after = [(move, position.play(move)) for move in chance.sample(position.moves(), 4)]
        move, position = next(((m, p) for m, p in after if not p.outcome), (None, None))
        if move is None:
            return large_blobs(chance)
        moves.append(str(move))
    return moves


def large_moves():
    moves = enumerate(large_blobs(random.Random(LARGE[0]))[150:])
    return "".join(f"blobs move 3 {('alice', 'player4')[n % 2]} secret {m}\n" for n, m in moves)


CHANGE = "set alice secret copies=on\n"
#: Each case's sender and lines, and how many mails it causes at least.
CASES = {
    "980 positions of a 2,000-move game": ("mallory", shows("gobblet", 2, 1999), 1),
    "The same, after a change": ("alice", CHANGE + shows("gobblet", 2, 1999), 1),
    "20x20 Blobs boards, after a change": ("alice", CHANGE + "all show alice\n" * 49, 1),
    "50 signups": ("mallory", lines("signup user{n} secret{n}"), 1),
    "50 challenges": ("mallory", lines("blobs challenge {player} player1{n}"), 101),
    "50 moves on a 20x20 board": ("alice", large_moves(), 51),
    "Large boards by showas": ("alice", lines("blobs showas alice secret", 10), 81),
    "A broadcast to 5,000": ("alice", "broadcast alice secret\n" + "News. " * 600, 4997),
    "A relay that hangs on one recipient": (
        "alice",
        "message alice secret player4999\nHello\n" * 40,
        1,
    ),
}


def prepare(folder):
    club = open_club(Settings(address=ADDRESS, data_dir=folder), create=True)
    seed_club(club, players=5000, boards=1)
    gobblet = {"game": "gobblet", "options": ["-size=4"], "players": ["alice", "player4"]}
    blobs = gobblet | {"game": "blobs", "options": ["-max_grid=20", "-num_dice=400"]}
    boards = [gobblet | {"players": PAIR, "moves": []}, gobblet | {"moves": PAIRS_MOVES}]
    boards += [blobs | {"moves": large_blobs(random.Random(n))[:150]} for n in LARGE]

    def fill(tx):
        for table in ("seats", "boards"):
            tx.session.connection().exec_driver_sql(f"DELETE FROM {table}")
        tx.session.execute(update(Player).values(may_broadcast=True))
        theirs = update(Player).where(Player.userid.in_(PAIR))
        tx.session.execute(theirs.values(broadcasts="off"))
        for board in boards:
            importing.import_board(tx, json.dumps(board).encode())

    club.run(fill)
    club.run(lambda tx: tx.session.query(Outgoing).delete())
    club.database.close()


@asynccontextmanager
async def fresh_server(prepared, more_env=None):
    async with CountingRelay().listening() as relay:
        relay.hangs_for.add("player4999")
        with tempfile.TemporaryDirectory() as name:
            shutil.copytree(prepared, Path(name) / "data")
            env = relay.environment | {"TURNPOST_COMPUTER__SECONDS": str(THINKING_SECONDS)}
            with turnpost_serve(Path(name), env | (more_env or {})) as serve:
                yield serve, relay


async def timed(serve, relay, who, subject, body="", *, until):
    """Seconds until these players each have one more mail."""
    sender, before = await Sender().connect(serve.port), sum(relay.counts[p] for p in until)
    code, ended = await sender.send(f"{who}@example.com", compose(subject, body, by=who))
    assert code == 250
    sender.close()
    await relay.reaches(before + len(until), *until)
    return time.perf_counter() - ended


async def behind(prepared, case):
    who, body, mails = case
    async with fresh_server(prepared) as (serve, relay):
        moves = enumerate(PAIRS_MOVES)

        def move():
            count, text = next(moves)
            line = f"gobblet move 1 {PAIR[count % 2]} secret {text}"
            return timed(serve, relay, PAIR[count % 2], line, until=PAIR)

        idle = statistics.median([await move() for _ in range(21)][6:])
        hog, times = asyncio.create_task(timed(serve, relay, who, "", body, until=[who])), []
        others = []  # How much other mail has gone out by each move. It ends when that stands.
        while len(others) < 10 or others[-10] != others[-1] or not hog.done():
            times.append(await move())
            others.append(relay.count - 2 * (21 + len(times)))
        assert others[-1] >= mails, others[-1]
        return max(times), idle, max(times) / idle, peak_megabytes(serve.process.pid)


async def computer_behind_40_boards(prepared):
    async with fresh_server(prepared) as (serve, relay):
        challenge = "blobs challenge computer player2"
        await timed(serve, relay, "player2", challenge, until=["player2"])  # It starts its process.
        for asker in ("alice", "player4"):  # Each may give alice 20 boards.
            await timed(
                serve, relay, asker, "", lines("blobs challenge computer alice", 20), until=[]
            )
        return await timed(serve, relay, "player2", challenge, until=["player2"])


def install_hanging_plugin(folder):
    """Returns the environment in which a server has Laps, which hangs at its third step."""
    (info := folder / "laps-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: laps\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[turnpost.games]\nlaps = tests.laps:FaultyLaps\n")
    (folder / "fault").write_text("parse sleeps")
    return {"PYTHONPATH": f"{folder}:{REPOSITORY}", "LAPS_FAULT": str(folder / "fault")}


async def behind_hanging_previews(prepared, strangers=4):
    """The pair plays Laps too, with a move on a new board each time, since the third would hang."""
    with tempfile.TemporaryDirectory() as name:
        async with fresh_server(prepared, install_hanging_plugin(Path(name))) as (serve, relay):
            who, first = PAIR[0], LARGE[-1] + 1
            challenges = f"laps challenge {' '.join(PAIR)}\n" * 20
            await timed(serve, relay, who, "", challenges, until=[])
            await relay.reaches(41, *PAIR)
            moves = (f"laps move {first + n // 2} {who} secret s{n % 2 + 1}" for n in range(2, 40))

            def move():
                return timed(serve, relay, who, next(moves), until=PAIR)

            def preview(by):
                line = f"laps preview {first} s1 s2 s3 {by}"
                return timed(serve, relay, by, line, until=[by])

            idle = statistics.median([await move() for _ in range(12)][4:])
            previews = asyncio.gather(*(preview(f"stranger{n}") for n in range(strangers)))
            times = []
            while len(times) < 26 and not previews.done():
                times.append(await move())
                await asyncio.sleep(0.2)
            memory = peak_megabytes(serve.process.pid)
            assert min(await previews) > 5
            return max(times), idle, max(times) / idle, memory


async def main(wanted=""):
    rows = {title: partial(behind, case=case) for title, case in CASES.items()}
    rows["4 previews that hang in the same game"] = behind_hanging_previews
    with tempfile.TemporaryDirectory() as name:
        prepare(prepared := Path(name) / "data")
        print(f"{'Behind':38}{'Slowest':>10}{'Idle':>9}{'Ratio':>7}{'Memory':>9}")
        for title in (title for title in rows if wanted in title):
            runs = [await rows[title](prepared) for _ in range(3)]
            worst, idle, ratio, memory = map(statistics.median, zip(*runs, strict=True))
            print(
                f"{title:38}{worst * 1000:7.0f} ms{idle * 1000:6.0f} ms{ratio:7.1f}{memory:6.0f} MB"
            )
        if wanted:
            return
        waits = [await computer_behind_40_boards(prepared) for _ in range(3)]
        thinking_times = statistics.median(waits) / THINKING_SECONDS
        print(f"The computer's answer behind 40 boards: {thinking_times:.1f} thinking times")


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
