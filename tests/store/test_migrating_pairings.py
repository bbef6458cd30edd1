"""The stored clubs have tournaments of two. This checks the migration of larger ones."""

from types import SimpleNamespace

import pytest
from alembic.migration import MigrationContext
from alembic.operations import Operations
from alembic.script import ScriptDirectory

from tests.club.cups import EIGHT, open_cup, running
from turnpost.server.club.competition.tournaments import find_tournament
from turnpost.server.store.schema import alembic_config


@pytest.mark.slow
@pytest.mark.parametrize("options", ["", "-single", "-together"])
def test_a_running_round_robin_gets_the_pairings_that_it_would_have_stored(server, options):
    server.sign_up(*EIGHT[2:5])
    open_cup(server, EIGHT[1:5], f"-swap {options}")
    server.act("blobs tournament start cup alice secret")
    server.play("a1")
    server.move(server.board()["turn"], "swap")
    server.act("blobs tournament leave cup carol secret", by="carol")
    for _ in range(3):
        board = running(server)[0]
        server.act(f"blobs resign {board['board']} {board['turn']} secret", by=board["turn"])

    with server.club.reading() as tx:
        cup, connection = find_tournament(tx, "cup"), tx.session.connection()
        old = SimpleNamespace(id=cup.id, rounds_started=cup.rounds_started)
        old.is_single, old.is_together = options == "-single", options == "-together"
        scripts = ScriptDirectory.from_config(alembic_config(connection))
        with Operations.context(MigrationContext.configure(connection)):
            migrated = list(scripts.get_revision("0007").module._pairings_of(old))
        stored = [{name: getattr(each, name) for name in migrated[0]} for each in cup.pairings]

    def in_any_order(row):
        """Without a board, it does not matter who was to move first."""
        pair = [row["first_id"], row["second_id"]]
        return row["round"], row["board_id"], pair if row["board_id"] else sorted(pair)

    assert list(map(in_any_order, migrated)) == list(map(in_any_order, stored))
    assert options == "-together" or any(row["board_id"] is None for row in stored)
