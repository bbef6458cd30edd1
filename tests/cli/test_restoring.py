"""What `turnpost restore` must not bring back: dice that are known, and players who have left."""

import io
import json
import shutil
from contextlib import ExitStack, redirect_stderr
from pathlib import Path

import pytest

from tests.harness import Clock, direct_server
from turnpost.games import dice
from turnpost.server.club.background.after_restore import RestoreNotifier
from turnpost.server.club.privacy import departures
from turnpost.server.outgoing.blame import Blame
from turnpost.server.outgoing.carriers import Undelivered

pytestmark = pytest.mark.slow


class Machine:
    """A club in ./data, whose database can be lost."""

    def __init__(self, admin, stack, new_database):
        self._admin, self._stack, self._new_database = admin, stack, new_database
        self._clock = Clock()
        self.start().sign_up("alice", "bob")

    def start(self):
        self.server = self._stack.enter_context(direct_server(Path("data"), clock=self._clock))
        RestoreNotifier(self.server.club).notify_some()
        return self.server

    def lose_database(self):
        departures.update_list(self.server.club)  # As its worker does when the server stops.
        self._stack.close()
        self._new_database()

    def restore(self, file, *, folder_survives=True):
        """Returns the command's facts, and its warning."""
        self.lose_database()
        if not folder_survives:
            shutil.rmtree("data")
        with redirect_stderr(io.StringIO()) as warning:
            return self._admin.json(f"restore {file}"), warning.getvalue()


@pytest.fixture
def machine(request, admin, monkeypatch, migrated_folder):
    is_on_postgresql = getattr(request, "param", None) == "postgresql"
    shutil.copytree(migrated_folder, "data")
    with ExitStack() as databases, ExitStack() as servers:

        def new_database():
            for file in Path("data").glob("turnpost.sqlite3*"):
                file.unlink()
            if is_on_postgresql:
                database = request.getfixturevalue("cluster").database()
                monkeypatch.setenv("TURNPOST_DATABASE", databases.enter_context(database))

        if is_on_postgresql:
            monkeypatch.setenv("TURNPOST_DATABASE", request.getfixturevalue("migrated_postgresql"))
        yield Machine(admin, servers, new_database)


def test_a_restored_board_has_a_new_seed_and_all_its_rolls_verify(admin, machine):
    server = machine.server
    server.send("liarsdice challenge alice bob")
    server.send("liarsdice challenge anyone bob", by="bob")
    first, posted = (server.board(number)["seed_sha256"] for number in (1, 2))
    server.play("1x2 1x3")
    admin("backup club.backup")
    server.move("alice", "resign")
    published = server.board()["seed"]

    machine.restore("club.backup")

    server = machine.start()
    told, second = server.new_mail().to("alice"), server.board()["seed_sha256"]
    assert second != first and f"SHA-256 of the new seed: {second}" in told.words
    assert server.board(2)["seed_sha256"] != posted
    page, shown = (
        server.site().get("/boards/1/dice").text,
        server.send("liarsdice show 1").only.words,
    )
    for running in (page, shown, admin("games export 1 --reveal")):
        assert first in running and second in running and published not in running

    server.play("liar")
    last = server.move("alice", "resign").to("bob").words
    record = admin.json("games export 1")
    assert dice.sha256(record["seed"]) == second
    for ended in (last, server.site().get("/boards/1/dice").text):
        assert published in ended and record["seed"] in ended
    Path("r.json").write_text(json.dumps(record))
    checked = admin.json(f"verify r.json --sha256 {first} --sha256 {second}")
    assert (checked["rolls"], checked["imported_rolls"]) == (4, 0)
    assert first in admin("verify r.json")
    for given in (first, second, f"{second} --sha256 {first}"):
        assert "the mail of each restore" in admin.failure(f"verify r.json --sha256 {given}")
    assert admin.json("games import r.json")["earlier_seeds"] == record["earlier_seeds"]


@pytest.mark.parametrize("machine", ["sqlite", "postgresql"], indirect=True)
def test_those_who_have_left_stay_gone_and_get_no_mail(admin, machine):
    server = machine.server
    server.sign_up("zelda", "yorick")
    for userid in ("zelda", "yorick"):
        server.act(f"blobs challenge {userid} bob", by=userid)
    server.bag.failures["zelda@example.com"] = Undelivered(Blame.ATTEMPT, "Later")
    server.act("blobs move 1 zelda secret a1", by="zelda")
    assert len(admin.json("outbox list")) == 1
    admin("backup club.backup")
    admin("players rename zelda zorra")
    admin("players erase zorra --yes")
    server.send("signoff yorick secret", by="yorick")

    facts, warning = machine.restore("club.backup")

    assert (facts["erased_again"], facts["knows_who_left"], warning) == (2, True, "")
    admin("backup new.backup")
    left = b"".join(file.read_bytes() for file in [Path("new.backup"), *files_in("data")])
    assert [word for word in (b"zelda", b"zorra", b"yorick@") if word in left] == []
    assert admin.json("players show yorick")["status"] == "gone"
    assert {mail.to for mail in machine.start().wait(hours=6)} == {"bob@example.com"}


def test_one_who_gets_the_number_and_userid_of_an_erased_player_stays(admin, machine):
    admin("backup first.backup")
    machine.server.sign_up("zelda")
    admin("players erase zelda --yes")
    machine.restore("first.backup")
    machine.start().skip(minutes=1)
    machine.server.sign_up("zelda")
    admin("backup second.backup")

    assert machine.restore("second.backup")[0]["erased_again"] == 0


def test_without_the_list_restore_warns_in_time_to_erase_again(admin, machine):
    machine.server.act("blobs challenge alice bob")
    admin("backup club.backup")
    admin("players erase alice --yes")

    facts, warning = machine.restore("club.backup", folder_survives=False)

    assert not facts["knows_who_left"] and "Nothing has been sent yet" in warning
    admin("players erase alice --yes")
    machine.server.skip(hours=1)
    assert machine.start().new_mail().only.to == "bob@example.com"


def test_a_list_that_is_younger_than_the_backup_brings_the_warning_too(admin, machine):
    admin("backup club.backup")
    Path("data/departures.json").unlink()
    machine.server.skip(days=1)

    assert "does not record all who have left" in machine.restore("club.backup")[1]


def test_a_database_that_is_put_back_by_hand_forgets_no_one_either(admin, machine):
    admin("backup club.backup")
    admin("players erase alice --yes")
    machine.lose_database()
    shutil.copy("club.backup", "data/turnpost.sqlite3")

    machine.start()

    assert [row["userid"] for row in admin.json("players list")] == ["bob", "erased-1"]


def files_in(folder):
    return [file for file in Path(folder).rglob("*") if file.is_file()]
