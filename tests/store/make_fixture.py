"""Writes four small clubs of today's schema as SQL. Run it once for each new revision.

python -m tests.store.make_fixture
"""

import re
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path
from urllib.parse import unquote

from tests.harness import FIGURE, running_server
from tests.loopback import in_a_thread
from tests.mails import Relay, compose, submit

FIXTURES = Path(__file__).with_name("fixtures")
SECRET = "5e" * 32


def live_a_little(server):
    server.sign_up("alice", "bob", "carol")
    server.send("blobs challenge alice bob")
    server.play(FIGURE)
    server.send("blobs analyse 1")
    server.send("gobblet challenge -size=4 -totaltime=30 alice bob")
    server.send("gobblet watch 2 carol secret", by="carol")
    server.move("alice", "L1", board=2, body="Grüße!")
    server.send("gobblet queue 2 alice secret L2")
    server.move("alice", "propose", board=2)
    server.send("blobs challenge carol anyone", by="carol")
    server.send("blobs tournament create cup alice secret")
    server.send("blobs tournament join cup bob secret", by="bob")
    server.send("blobs tournament start cup alice secret")
    server.send("blobs invite alice secret dave@example.net")
    server.send("vacation carol secret 3", by="carol")
    server.relay.answers["bob@example.com"] = "450 Later"
    server.send("gobblet show 2", by="bob")  # Stays in the outbox, with a reply token.


def live_a_season(server):
    """Leaves behind each state that the clocks and the computer can be in."""
    server.sign_up("alice", "bob")
    server.send("blobs tournament create cup alice secret")
    server.send("blobs tournament join cup bob secret", by="bob")
    server.send("blobs tournament start cup alice secret")
    server.play("a1")
    server.wait(days=15)  # Board 1 lapses, and board 2 starts.
    server.send("blobs challenge -swap -forfeittime=2 alice bob")
    server.move("alice", "a1", board=3, body="Take it")
    server.move("bob", "swap", board=3)
    server.move("alice", "d3", board=3, body="As you like")
    server.wait(hours=42)  # bob is warned on board 3.
    server.send("blobs challenge alice computer-easy")
    server.relay.answers["bob@example.com"] = "450 Later"
    server.send("blobs show 3", by="bob")  # Stays in the outbox, with a token and a play link.
    submit(server.port, compose("blobs move 4 alice secret a1"))  # The computer never answers.


def live_at_a_table(server):
    """Dice, secrets, a player who is out, and an offer that one of two has accepted."""
    server.sign_up("alice", "bob", "carol", "dave")
    server.send("liarsdice challenge alice bob carol dave")
    server.move("dave", "resign")
    server.play("1x2 1x3 1x4")
    server.move("alice", "propose")
    server.move("bob", "accept")
    server.relay.answers["bob@example.com"] = "450 Later"
    server.send("liarsdice show 1", by="bob")  # Stays in the outbox, with bob's own picture.


def unsubscribe_address(mail):
    return unquote(re.search(r"mailto:(.*?)\?", mail.message["List-Unsubscribe"])[1])


def keep_some_out(server):
    """Two strangers who unsubscribed, each in their own way, a removal and a mute."""
    server.sign_up("alice", "bob", "carol")
    daves = server.send("blobs invite alice secret dave@example.com").to("dave")
    server.send("unsubscribe", by="dave", to=unsubscribe_address(daves))
    server.reply(server.send("blobs invite alice secret erin@example.com").to("erin"), "stop")
    server.send("blobs tournament create cup alice secret")
    server.send("blobs tournament join cup bob secret", by="bob")
    server.send("blobs tournament remove cup alice secret bob")
    server.send("mute carol secret alice", by="carol")
    server.send("blobs challenge alice carol")


def write(live, suffix, **settings):
    with tempfile.TemporaryDirectory() as name, in_a_thread(Relay().listening()) as relay:
        folder = Path(name)
        (folder / "secret").write_text(SECRET)
        with running_server(folder, relay, **settings) as server:
            live(server)
        with closing(sqlite3.connect(folder / "turnpost.sqlite3")) as database:
            (revision,) = database.execute("SELECT version_num FROM alembic_version").fetchone()
            file = FIXTURES / f"{revision}{suffix}.sql"
            if not file.exists():  # A released one never changes.
                file.write_text("".join(f"{statement}\n" for statement in database.iterdump()))


def main():
    write(live_a_little, "")
    write(live_a_season, "-season", computer={"seconds": 60})
    write(live_at_a_table, "-table")
    write(keep_some_out, "-kept-out")


if __name__ == "__main__":
    main()
