"""Oversized and deeply nested mail against `turnpost serve`, while a player is being served.

python -m tests.benchmarks.large_mail
"""

import asyncio
import statistics
import tempfile
import time
from pathlib import Path

from tests.benchmarks.load import CountingRelay, Sender, peak_megabytes
from tests.intake.wrapped import ENDLESS_WINMAIL
from tests.program import turnpost_serve

FROM, OTHER = "alice@example.com", "bob@example.com"
HEAD = f"From: {FROM}\r\nSubject: Hello\r\n".encode()
LIST = f"From: {OTHER}\r\nSubject: list\r\n\r\n".encode()
LINE = b"There is no command in this line, which is as long as most are in a mail.\r\n"


def text(megabytes):
    return HEAD + b"\r\n" + LINE * (megabytes * 1_000_000 // len(LINE))


def multipart(boundary):
    return b"Content-Type: multipart/mixed; boundary=b%d\r\n\r\n--b%d\r\n" % (boundary, boundary)


MAILS = {
    "a small mail, the baseline": lambda: HEAD + b"\r\n" + LINE,
    "1 MB of text": lambda: text(1),
    "3 MB of text": lambda: text(3),
    "10 MB of text": lambda: text(10),
    "100 MB of text": lambda: text(100),
    "3,000 nested parts": lambda: HEAD + b"".join(map(multipart, range(3000))) + b"\r\n",
    "100,000 parts": lambda: HEAD + multipart(0) + b"\r\nx\r\n--b0\r\n" * 100_000,
    "100,000 headers": lambda: HEAD + b"X-Filler: x\r\n" * 100_000 + b"\r\n",
    "a 5 MB line": lambda: HEAD + b"\r\n" + b"x " * 2_500_000 + b"\r\n",
    "200,000 nested HTML elements": lambda: (
        HEAD + b"Content-Type: text/html\r\n\r\n" + b"<div>" * 200_000 + b"\r\n"
    ),
    "80,000 short lines": lambda: HEAD + b"\r\n" + b"".join(b"%x\r\n" % n for n in range(80_000)),
    "a winmail.dat that never ends": lambda: ENDLESS_WINMAIL + b"\r\n",
    "20,000 near misses": lambda: HEAD + b"\r\n" + b"blobs mvoe 1\r\n" * 20_000,
}


async def timed(sender, address, raw):
    start = time.perf_counter()
    code, _ = await sender.send(address, raw)
    return code, time.perf_counter() - start


async def slowest_answer_while(task, player):
    slowest = 0
    while not (slowest and task.done()):
        code, seconds = await timed(player, OTHER, LIST)
        assert code == 250
        slowest = max(slowest, seconds)
    return slowest


async def beside(player, port, raw):
    sender = await Sender().connect(port)
    task = asyncio.create_task(timed(sender, FROM, raw))
    slowest = await slowest_answer_while(task, player)
    sender.close()
    return *task.result(), slowest


async def main():
    async with CountingRelay().listening() as relay:
        budgets = ("COMMANDS", "STRANGER_REPLIES", "ALL_STRANGER_REPLIES")
        env = relay.environment | {f"TURNPOST_BUDGETS__{b}_PER_HOUR": "100000" for b in budgets}
        with tempfile.TemporaryDirectory() as folder, turnpost_serve(Path(folder), env) as serve:
            player = await Sender().connect(serve.port)
            await timed(player, OTHER, LIST)
            print(f"{'Mail':30}{'Code':>5}{'Time':>10}{'Another player':>16}{'Peak memory':>13}")
            for name, build in MAILS.items():
                runs = [await beside(player, serve.port, build()) for _ in range(3)]
                code, seconds, slowest = map(statistics.median, zip(*runs, strict=True))
                memory = peak_megabytes(serve.process.pid)
                print(f"{name:30}{code:5}{seconds:8.2f} s{slowest:14.2f} s{memory:10.0f} MB")
            player.close()


if __name__ == "__main__":
    asyncio.run(main())
