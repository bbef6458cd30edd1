"""Inspect and mend tournaments."""

from typing import Any

from turnpost.server.actions.admin import admin_action, done, table
from turnpost.server.actions.admin.players import ANY_PLAYER
from turnpost.server.actions.declaring import Field
from turnpost.server.actions.results import AdminResult
from turnpost.server.club import admin
from turnpost.server.club.competition import tournaments, withdrawals
from turnpost.server.club.competition.formats import read_format
from turnpost.server.club.transaction import Transaction
from turnpost.server.store import Player, Tournament

TOURNAMENT = Field("tournament", "NAME", look_up=lambda call, name: admin.tournament(call.tx, name))


def _summary(tournament: Tournament) -> dict[str, Any]:
    return {
        "name": tournament.name,
        "title": tournament.title,
        "game": tournament.game,
        "format": read_format(tournament.format_options).name,
        "creator": tournament.creator.userid,
        "status": tournament.status.value,
        "round": tournament.rounds_started,
        "players": [player.userid for player in tournament.staying],
        "withdrawn": [e.player.userid for e in tournament.entrants if e.withdrawal],
    }


@admin_action("tournaments list", is_query=True)
def list_(tx: Transaction) -> AdminResult:
    """Every tournament."""
    rows = [_summary(tournament) for tournament in tournaments.all_tournaments(tx)]
    return table(rows, if_none="There are no tournaments.")


@admin_action(
    "tournaments cancel",
    TOURNAMENT,
    question="Cancel {tournament.title}, for good?".format,
)
def cancel(tx: Transaction, tournament: Tournament) -> AdminResult:
    """Call a tournament off. The entrants are told. A board on which both have moved plays out."""
    withdrawals.cancel(tx, tournament)
    return done(f"The tournament {tournament.title} is cancelled.", _summary(tournament))


@admin_action(
    "tournaments remove",
    TOURNAMENT,
    ANY_PLAYER,
    question="Remove {player.userid} from {tournament.title}, for good?".format,
)
def remove(tx: Transaction, tournament: Tournament, player: Player) -> AdminResult:
    """Take an entrant out. A board on which both have moved plays out."""
    withdrawals.remove(tx, tournament, player, by=None)
    return done(f"The player {player.userid} is out of {tournament.title}.", _summary(tournament))
