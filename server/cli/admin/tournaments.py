"""turnpost tournaments."""

from typing import Any

import typer

from turnpost.server.cli.options import (
    Config,
    Json,
    Yes,
    confirm,
    existing_club,
    print_done,
    print_rows,
)
from turnpost.server.club import admin
from turnpost.server.club.competition import tournaments, withdrawals
from turnpost.server.club.transaction import Transaction
from turnpost.server.store import Tournament

app = typer.Typer(no_args_is_help=True, help="Inspect and mend tournaments.")


def _summary(tournament: Tournament) -> dict[str, Any]:
    return {
        "name": tournament.name,
        "game": tournament.game,
        "creator": tournament.creator.userid,
        "status": tournament.status.value,
        "round": tournament.rounds_started,
        "players": [player.userid for player in tournament.staying],
        "withdrawn": [e.player.userid for e in tournament.entrants if e.withdrawal],
    }


@app.command("list")
def list_(as_json: Json = False, config: Config = None) -> None:
    """Every tournament."""
    with existing_club(config).looking() as tx:
        rows = [_summary(tournament) for tournament in tournaments.all_tournaments(tx)]
    print_rows(rows, as_json=as_json, if_none="There are no tournaments.")


@app.command()
def cancel(name: str, yes: Yes = False, as_json: Json = False, config: Config = None) -> None:
    """Call a tournament off, with its running boards. The entrants are told."""

    def work(tx: Transaction) -> dict[str, Any]:
        withdrawals.cancel(tx, tournament := admin.tournament(tx, name))
        return _summary(tournament)

    club = existing_club(config)
    confirm(club, work, f"Cancel {name} and its running boards, for good?", yes=yes)
    print_done(f"The tournament {name} is cancelled.", club.run(work), as_json=as_json)


@app.command()
def remove(
    name: str, userid: str, yes: Yes = False, as_json: Json = False, config: Config = None
) -> None:
    """Take an entrant out. Their remaining games go to their opponents."""

    def work(tx: Transaction) -> dict[str, Any]:
        tournament = admin.tournament(tx, name)
        withdrawals.remove(tx, tournament, admin.anyone(tx, userid))
        return _summary(tournament)

    club = existing_club(config)
    confirm(club, work, f"Remove {userid} from {name}, for good?", yes=yes)
    print_done(f"The player {userid} is out of {name}.", club.run(work), as_json=as_json)
