"""turnpost games: the boards."""

from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Any

import typer

from turnpost import games
from turnpost.games.drawing import EVERYTHING, Viewer
from turnpost.server.cli.options import (
    Config,
    Json,
    bytes_of,
    existing_club,
    print_done,
    print_json,
    print_rows,
)
from turnpost.server.club import admin
from turnpost.server.club.boards import listings, log, records
from turnpost.server.club.boards.importing import import_board
from turnpost.server.club.boards.listings import Which
from turnpost.server.club.boards.positions import moves_seen
from turnpost.server.club.boards.seats import known_board
from turnpost.server.club.telling.views import view_of
from turnpost.server.club.transaction import Transaction
from turnpost.server.outgoing.markup import as_text
from turnpost.server.outgoing.phrases import headline
from turnpost.server.store import Board

app = typer.Typer(no_args_is_help=True, help="Inspect and mend boards.")
Number = Annotated[
    int,
    typer.Argument(metavar="N", help="The board's number.", parser=lambda n: int(n.lstrip("#"))),
]
Reveal = Annotated[bool, typer.Option("--reveal", help="With the secrets of a running game.")]


def _sight(reveal: bool) -> Viewer:
    return EVERYTHING if reveal else None


@app.command("list")
def list_(
    all_: Annotated[bool, typer.Option("--all", help="Also open and ended boards.")] = False,
    game: Annotated[str | None, typer.Option(help="Only this game's.")] = None,
    player: Annotated[str | None, typer.Option(help="Only this player's.")] = None,
    as_json: Json = False,
    config: Config = None,
) -> None:
    """The active boards, or all."""
    with existing_club(config).looking() as tx:
        players = [admin.anyone(tx, player)] if player else []
        which = Which.ALL if all_ else Which.ACTIVE
        page = listings.boards(
            tx, games.find(game) if game else None, players, which, limit=None, with_hidden=True
        )
        describe = records.summary if as_json else _row
        rows = [describe(board) for board in reversed(page.items)]
    print_rows(rows, as_json=as_json, if_none="There are no such boards.")


def _row(board: Board) -> dict[str, Any]:
    return {
        "board": board.id,
        "game": board.game,
        "players": board.userids,
        "moves": len(board.moves),
        "state": headline(board),
    }


@app.command()
def show(
    number: Number,
    move: Annotated[int | None, typer.Option(min=0, help="As it was after this move.")] = None,
    chat: Annotated[bool, typer.Option("--chat", help="With all of its chat.")] = False,
    reveal: Reveal = False,
    as_json: Json = False,
    config: Config = None,
) -> None:
    """A board as anyone may see it."""
    with existing_club(config).looking() as tx:
        view = replace(view_of(tx, known_board(tx, number)).after(move), reveals=reveal)
        rows = [
            {"time": at, "player": said.player.userid, "text": said.text}
            for at, said in (log.whole_chat(tx, view.board) if chat else ())
        ]
        if as_json:
            summary = records.summary(view.board, move, _sight(reveal))
            return print_json(summary | ({"chat": rows} if chat else {}))
        notice = view.notice()
        print(f"{notice.subject}\n\n{as_text(notice.blocks)}", end="\n" if chat else "")
    if chat:
        print_rows(rows, as_json=False, if_none="No one has said anything.")
    return None


@app.command()
def moves(
    number: Number, reveal: Reveal = False, as_json: Json = False, config: Config = None
) -> None:
    """A board's moves, with their times in UTC."""
    with existing_club(config).looking() as tx:
        board = known_board(tx, number)
        texts = moves_seen(board, _sight(reveal))
        plies = zip(log.movers(tx, board), texts, board.move_times, strict=True)
        rows = [
            {
                "number": count,
                "player": mover and mover.userid,
                "move": move,
                "time": datetime.fromtimestamp(seconds, UTC),
            }
            for count, (mover, move, seconds) in enumerate(plies, start=1)
        ]
    print_rows(rows, as_json=as_json, if_none="No move has been played.")


@app.command()
def cancel(number: Number, as_json: Json = False, config: Config = None) -> None:
    """End a board with no result. The players are told."""
    _change(config, number, admin.cancel, "is cancelled", as_json)


@app.command()
def undo(number: Number, as_json: Json = False, config: Config = None) -> None:
    """Take back an active board's last move. The players are told."""
    _change(config, number, admin.undo, "has its last move taken back", as_json)


def _change(
    config: Path | None,
    number: int,
    change: Callable[[Transaction, Board], None],
    done: str,
    as_json: bool,
) -> None:
    def work(tx: Transaction) -> dict[str, Any]:
        board = known_board(tx, number)
        change(tx, board)
        return records.summary(board)

    print_done(f"Board {number} {done}.", existing_club(config).run(work), as_json=as_json)


@app.command()
def export(
    number: Number, reveal: Reveal = False, as_json: Json = False, config: Config = None
) -> None:
    """Print a board's record, which is JSON with or without --json."""
    with existing_club(config).looking() as tx:
        print(records.export(known_board(tx, number), _sight(reveal)), end="")


@app.command("import")
def import_(file: Path, as_json: Json = False, config: Config = None) -> None:
    """Make a new, unrated board from a record. Its players must exist, and are told."""
    raw = bytes_of(file)
    board = existing_club(config).run(lambda tx: records.summary(import_board(tx, raw)))
    print_done(f"Imported as board {board['board']}.", board, as_json=as_json)
