"""Opening a tournament, and looking at its boards and table."""

from sqlalchemy import select

from turnpost.server.club.boards import records
from turnpost.server.club.competition.tables import tournament_facts
from turnpost.server.club.competition.tournaments import find_tournament
from turnpost.server.store import Board

EIGHT = "alice bob carol dave erin frank grace heidi".split()


def open_cup(server, players, options=""):
    server.act(f"blobs tournament create cup alice secret {options}")
    for who in players:
        server.act(f"blobs tournament join cup {who} secret", by=who)


def running(server):
    with server.club.reading() as tx:
        active = select(Board).filter_by(status="active").order_by(Board.id)
        return [records.summary(board) for board in tx.session.scalars(active).unique()]


def table(server):
    with server.club.reading() as tx:
        return [
            (line.rank, line.entrant.player.userid, line.points, line.tiebreak)
            for line in tournament_facts(find_tournament(tx, "cup"))["lines"]
        ]
