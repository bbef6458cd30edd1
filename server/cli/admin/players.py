"""turnpost players: the members of the club."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from turnpost.server.cli.options import (
    Config,
    Json,
    Yes,
    confirm,
    existing_club,
    print_done,
    print_facts,
    print_json,
    print_rows,
)
from turnpost.server.club import admin, renaming, scrubbing
from turnpost.server.club.boards import listings
from turnpost.server.club.competition import ratings
from turnpost.server.club.members import accounts, bans
from turnpost.server.club.opening import open_club
from turnpost.server.club.personal_data import all_about
from turnpost.server.club.transaction import Transaction
from turnpost.server.config.loading import load_settings
from turnpost.server.identity.addresses import mailbox_of
from turnpost.server.store import Player

app = typer.Typer(no_args_is_help=True, help="Inspect and manage players.")
Password = Annotated[
    str,
    typer.Option(
        prompt=True, hide_input=True, help="Asked for if left out, which keeps it out of history."
    ),
]
Target = Annotated[str, typer.Argument(metavar="ADDRESS|@DOMAIN")]


def _summary(player: Player) -> dict[str, Any]:
    return {
        "userid": player.userid,
        "addresses": [address.email for address in player.confirmed_addresses],
        "paused": [address.email for address in player.addresses if address.is_paused],
        "status": player.state.value,
        "joined": player.joined_at,
    }


@app.command("list")
def list_(
    address: Annotated[
        str | None, typer.Option(metavar="ADDRESS|@DOMAIN", help="Only those who have it.")
    ] = None,
    as_json: Json = False,
    config: Config = None,
) -> None:
    """Everyone who has signed up."""
    with existing_club(config).looking() as tx:
        found = _matching(tx, bans.read_pattern(address) if address is not None else None)
        rows = [_summary(player) for player in found]
    if_none = "No one has that address." if address else "No one has signed up yet."
    print_rows(rows, as_json=as_json, if_none=if_none)


def _matching(tx: Transaction, pattern: str | None) -> list[Player]:
    return [
        player
        for player in listings.all_players(tx)
        if not player.is_computer
        and (not pattern or any(pattern in bans.patterns_for(a.email) for a in player.addresses))
    ]


@app.command()
def show(userid: str, as_json: Json = False, config: Config = None) -> None:
    """One player's addresses, settings, boards and ratings."""
    with existing_club(config).looking() as tx:
        player = admin.anyone(tx, userid)
        facts = _summary(player) | {
            "unconfirmed": [address.email for address in player.addresses if not address.confirmed],
            "banned": [a.email for a in player.addresses if bans.is_banned(tx, a.email)],
            "settings": {name: getattr(player, name) for name in accounts.PREFERENCES},
            "may_broadcast": player.may_broadcast,
            "vacation_until": player.vacation_until,
            "boards": [board.id for board in listings.unfinished_boards(tx, player)],
            "ratings": {
                f"{row.game} {row.variant}".strip(): round(row.rating)
                for row in ratings.ratings_of(tx, player)
                if row.rated_boards
            },
        }
    print_facts(facts, as_json=as_json)


@app.command()
def add(
    userid: str, address: str, password: Password, as_json: Json = False, config: Config = None
) -> None:
    """Make a player, whatever the signup setting. The address gets a welcome."""
    club = open_club(load_settings(config), create=True)
    added = club.run(lambda tx: _summary(admin.add_player(tx, userid.lower(), password, address)))
    print_done(f"Added {added['userid']}.", added, as_json=as_json)


@app.command()
def password(userid: str, password: Password, as_json: Json = False, config: Config = None) -> None:
    """Set a player's password. They are told that it changed."""
    done = "has a new password"
    _change(config, userid, lambda tx, p: accounts.set_password(tx, p, password), done, as_json)


@app.command()
def block(userid: str, as_json: Json = False, config: Config = None) -> None:
    """Stop a player, and all mail from their addresses. Their clocks run on."""

    def work(tx: Transaction) -> dict[str, Any]:
        admin.set_blocked(tx, player := admin.member(tx, userid), blocked=True)
        mailboxes = [mailbox_of(address.email) for address in player.confirmed_addresses]
        hit = {other.userid for mailbox in mailboxes for other in _matching(tx, mailbox)}
        return _summary(player) | {"same_address": sorted(hit - {player.userid})}

    blocked = existing_club(config).run(work)
    others = ", ".join(blocked["same_address"])
    hit = f" These share an address, and need another to write from: {others}." * bool(others)
    print_done(f"The player {blocked['userid']} is blocked.{hit}", blocked, as_json=as_json)


@app.command()
def unblock(userid: str, as_json: Json = False, config: Config = None) -> None:
    """Let a blocked player play again."""
    _change(config, userid, partial(admin.set_blocked, blocked=False), "is not blocked", as_json)


@app.command()
def ban(target: Target, as_json: Json = False, config: Config = None) -> None:
    """Take no command from an address, or from a domain and its subdomains."""
    pattern = bans.read_pattern(target)

    def work(tx: Transaction) -> list[str]:
        bans.ban(tx, pattern)
        return [player.userid for player in _matching(tx, pattern)]

    userids = existing_club(config).run(work)
    hit = f" Unless you block them too, these can still play from elsewhere: {', '.join(userids)}."
    print_done(
        f"{pattern} is banned.{hit * bool(userids)}",
        {"ban": pattern, "players": userids},
        as_json=as_json,
    )


@app.command()
def unban(target: Target, as_json: Json = False, config: Config = None) -> None:
    """Lift a ban."""
    pattern = bans.read_pattern(target)
    existing_club(config).run(lambda tx: bans.unban(tx, pattern))
    print_done(f"The ban on {pattern} is lifted.", {"ban": pattern}, as_json=as_json)


@app.command("bans")
def bans_(as_json: Json = False, config: Config = None) -> None:
    """What is banned, and what a player's block covers."""
    with existing_club(config).looking() as tx:
        rows = [
            {"ban": row.pattern, "block_of": row.player and row.player.userid}
            for row in bans.all_bans(tx)
        ]
    print_rows(rows, as_json=as_json, if_none="Nothing is banned.")


@app.command()
def rename(old: str, new: str, as_json: Json = False, config: Config = None) -> None:
    """Give a player another userid. They are told, and their tokens and links go on working."""
    renaming_ = partial(renaming.rename, userid=new.strip().lower())
    _change(config, old, renaming_, f"was {old} until now", as_json)


@app.command()
def address(
    userid: str,
    addresses: Annotated[list[str], typer.Argument(metavar="ADDRESS...")],
    as_json: Json = False,
    config: Config = None,
) -> None:
    """Replace a player's addresses. The new ones get the boards that wait, and old links end."""
    setting = partial(admin.set_addresses, texts=addresses)
    _change(config, userid, setting, "has those addresses now", as_json)


@app.command()
def unpause(userid: str, as_json: Json = False, config: Config = None) -> None:
    """Mail a player whose address has bounced again, starting with the boards that wait."""
    _change(config, userid, admin.unpause, "gets mail again", as_json)


@app.command()
def export(userid: str, as_json: Json = False, config: Config = None) -> None:
    """Print all that is held on a player, which is JSON with or without --json."""
    with existing_club(config).looking() as tx:
        print_json(all_about(tx, admin.anyone(tx, userid)))


@app.command()
def erase(userid: str, yes: Yes = False, as_json: Json = False, config: Config = None) -> None:
    """Sign a player off, and take their userid off every board, page and table."""

    def work(tx: Transaction) -> str:
        renaming.erase(tx, player := admin.anyone(tx, userid))
        return player.userid

    club = existing_club(config)
    confirm(club, work, f"Erase {userid} for good, and resign their boards?", yes=yes)
    nameless = club.run(work)
    is_scrubbed = scrubbing.scrub(club)
    later = "" if is_scrubbed else " The server clears its files of them once they are not in use."
    done = f"The player is erased, and stands on their opponents' boards as {nameless}.{later}"
    print_done(done, {"userid": nameless, "scrubbed": is_scrubbed}, as_json=as_json)


@app.command()
def allow_broadcast(
    userid: str,
    revoke: Annotated[bool, typer.Option("--revoke", help="Take the right away.")] = False,
    as_json: Json = False,
    config: Config = None,
) -> None:
    """Let a player write to the whole club."""

    def allow(tx: Transaction, player: Player) -> None:
        player.may_broadcast = not revoke

    _change(config, userid, allow, "may not broadcast" if revoke else "may broadcast", as_json)


def _change(
    config: Path | None,
    userid: str,
    change: Callable[[Transaction, Player], None],
    done: str,
    as_json: bool,
) -> None:
    def work(tx: Transaction) -> dict[str, Any]:
        player = admin.member(tx, userid)
        change(tx, player)
        return _summary(player)

    changed = existing_club(config).run(work)
    print_done(f"The player {changed['userid']} {done}.", changed, as_json=as_json)
