"""Kills the server again and again under load, and checks that nothing is lost or doubled.

python -m tests.benchmarks.crashes [--kills 100] [--postgresql]
"""

import argparse
import os
import random
import tempfile
import time
from collections import Counter, defaultdict
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from tests.crowd import Crowd
from tests.loopback import in_a_thread, wait_until
from tests.mails import ADDRESS, Relay
from tests.postgresql import running_cluster
from tests.program import turnpost_json, turnpost_serve
from turnpost.server.club.opening import open_club
from turnpost.server.config.loading import load_settings

_CONFIG = f"""
address = "{ADDRESS}"
web.enabled = false
budgets.commands_per_hour = 100_000
delivery = {{ method = "smtp", port = %d, security = "none", pictures = false }}
"""


class FlakyRelay(Relay):
    """Puts some mail off, and hangs up on some that it has taken."""

    def __init__(self):
        super().__init__()
        self.is_flaky, self.failures = True, 0

    async def handle_DATA(self, server, session, envelope):
        fails = self.is_flaky and random.random() < 0.02
        self.failures += fails
        if fails and self.failures % 2:
            return "451 4.3.0 Not now"
        answer = await super().handle_DATA(server, session, envelope)
        if fails:
            server.transport.abort()
        return answer


@dataclass(frozen=True)
class Tally:
    kills: int
    moves: int
    #: Mails that were sent again, since their connection broke.
    retries: int
    relay_failures: int
    replies: int
    replies_sent_twice: int


def crash_under_load(folder, kills):
    with in_a_thread(FlakyRelay().listening()) as relay:
        (folder / "config.toml").write_text(_CONFIG % relay.port)
        club = open_club(load_settings(folder / "config.toml"), create=True)
        crowd = Crowd(club, tables=4)
        with ExitStack() as last_run, crowd.playing():
            for _ in range(kills):
                club.database.close()  # Or our connections would spare SQLite its recovery.
                with turnpost_serve(folder) as serve:
                    crowd.port = serve.port
                    crowd.wait_for_moves(random.randint(1, 30))
                    time.sleep(random.random() / 20)
                    serve.process.kill()
                    crowd.port = None
            relay.is_flaky = False
            crowd.port = last_run.enter_context(turnpost_serve(folder)).port
            last_run.callback(_empty_the_outbox, folder)
        crowd.check_boards()
        club.database.close()
    replies = _check_replies(crowd, relay.mails)
    twice = len(relay.mails) - replies
    return Tally(kills, crowd.moves, crowd.retries, relay.failures, replies, twice)


def _empty_the_outbox(folder):
    # Asking for a retry only cuts the backoff short.
    wait_until(lambda: not turnpost_json("outbox", "retry", "--all", cwd=folder)["retried"], 300)


def _check_replies(crowd, mails):
    copies = defaultdict(set)
    for mail in mails:
        copies[mail.message["Message-ID"]].add(mail)
    assert all(len(same) == 1 for same in copies.values()), "two mails share a Message-ID"
    distinct = [mail for (mail,) in copies.values()]
    # One that went twice under two Message-IDs would be one too many here.
    assert Counter(mail.to for mail in distinct) == crowd.mails_owed()
    answered = Counter(mail.message["In-Reply-To"] for mail in distinct)
    assert all(answered[accepted] == 1 for accepted in crowd.accepted)
    return len(distinct)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--postgresql", action="store_true")
    arguments = parser.parse_args()
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        # A variable may point at a real club.
        for name in [name for name in os.environ if name.upper().startswith("TURNPOST_")]:
            del os.environ[name]
        if arguments.postgresql:
            cluster = stack.enter_context(running_cluster())
            os.environ["TURNPOST_DATABASE"] = stack.enter_context(cluster.database())
        print(crash_under_load(folder, arguments.kills))


if __name__ == "__main__":
    main()
