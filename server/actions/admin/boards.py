"""Inspect and mend boards."""

import re
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from turnpost import games
from turnpost.games import fold, read_number
from turnpost.games.drawing import EVERYTHING, Viewer
from turnpost.server.actions import fields
from turnpost.server.actions.admin import admin_action, done
from turnpost.server.actions.declaring import Call, Field
from turnpost.server.actions.results import AdminResult
from turnpost.server.club import admin
from turnpost.server.club.boards import endings, import_files, listings, log, records, rulings
from turnpost.server.club.boards.deadlines import deadline_of
from turnpost.server.club.boards.importing import import_board
from turnpost.server.club.boards.listings import Which
from turnpost.server.club.boards.positions import is_installed, moves_seen, position_of
from turnpost.server.club.notifications.views import view_of
from turnpost.server.club.transaction import Transaction
from turnpost.server.club.transaction.refusal import Refusal
from turnpost.server.outgoing.phrases import counted, headline, listed, moment
from turnpost.server.referee.shown import moves_in, shown_moves
from turnpost.server.store import Board, Player

BOARD = replace(fields.BOARD, usage="N", label="The board's number.")
VIEWER = Field(
    "viewer",
    "--reveal",
    "With the secrets of a running game.",
    look_up=lambda call, reveal: EVERYTHING if reveal else None,
)
REASON = Field(
    "reason",
    "--reason TEXT",
    f"Required: why, in up to {rulings.LONGEST_REASON} characters. Only the players see it.",
    look_up=lambda call, text: text or "",
)


@admin_action(
    "games list",
    Field("everything", "--all", "Also open and ended boards."),
    Field("of_game", "--game GAME", "Only this game's."),
    Field("userid", "--player USERID", "Only this player's."),
    is_query=True,
)
def list_(
    tx: Transaction, everything: bool, of_game: str | None, userid: str | None
) -> AdminResult:
    """The active boards, or all."""
    game = games.find(of_game) if of_game else None
    players = [admin.anyone(tx, userid)] if userid else []
    which = Which.ALL if everything else Which.ACTIVE
    boards = listings.boards(tx, game, players, which, limit=None, with_hidden=True).items[::-1]
    rows = [_row(board) for board in boards]
    summaries = [records.summary(board) for board in boards]
    return AdminResult(summaries, [rows or "There are no such boards."])


def _row(board: Board) -> dict[str, Any]:
    return {
        "board": board.id,
        "game": board.game,
        "players": board.userids,
        "moves": moves_in(len(board.moves), board.game),
        "state": headline(board),
    }


@admin_action(
    "games show",
    BOARD,
    Field(
        "move",
        "--move K",
        "As it was after the move that `games moves` numbers so.",
        fields.read_count,
    ),
    Field("chat", "--chat", "With all of its chat."),
    VIEWER,
    is_query=True,
)
def show(
    tx: Transaction, board: Board, move: int | None, chat: bool, viewer: Viewer
) -> AdminResult:
    """A board as anyone may see it, and the reasons for any adjudication or added time."""
    view = replace(view_of(tx, board).after(move), reveals=viewer == EVERYTHING)
    summary = records.summary(board, move, viewer)
    shown: list[Any] = [view]
    if ruled := rulings.as_rows(tx, board):
        summary["rulings"] = ruled
        shown += ["", ruled]
    if not chat:
        return AdminResult(summary, shown)
    rows = [
        {"time": at, "player": said.player.userid, "text": said.text}
        for at, said in log.whole_chat(tx, board)
    ]
    return AdminResult(summary | {"chat": rows}, [*shown, "", rows or "No one has said anything."])


@admin_action("games moves", BOARD, VIEWER, is_query=True)
def moves(tx: Transaction, board: Board, viewer: Viewer) -> AdminResult:
    """A board's moves, with their times in UTC."""
    seen = moves_seen(board, viewer)
    plies = zip(log.movers(tx, board), seen, board.move_times, strict=True)
    rows = [
        {
            "number": count,
            "player": mover and mover.userid,
            "move": move,
            "time": datetime.fromtimestamp(seconds, UTC),
        }
        for count, (mover, move, seconds) in enumerate(plies, start=1)
    ]
    printed = rows
    if is_installed(board.game):
        pairs = zip(rows, shown_moves(position_of(board), seen=seen), strict=True)
        printed = [row | {"move": str(shown)} for row, shown in pairs if shown.is_listed]
    return AdminResult(rows, [printed or "No move has been played."])


@admin_action("games cancel", BOARD)
def cancel(tx: Transaction, board: Board) -> AdminResult:
    """End a board with no result. The players are told."""
    admin.cancel(tx, board)
    return done(f"Board {board.id} is cancelled.", records.summary(board))


@admin_action("games undo", BOARD)
def undo(tx: Transaction, board: Board) -> AdminResult:
    """Take back an active board's last move. The players are told."""
    admin.undo(tx, board)
    return done(f"Board {board.id} has its last move taken back.", records.summary(board))


def _look_up_player(call: Call, userid: str | None) -> Player | None:
    return None if userid is None else admin.anyone(call.tx, userid)


def _ask_to_adjudicate(board: Board, winner: Player | None, **_: object) -> str:
    result = f"a win for {winner.userid}" if winner else "a draw"
    what = f"{board.game} board {board.id} ({listed(board.userids)})"
    return f"{_rated_or_not(board)} End {what} for good, as {result}?"


def _rated_or_not(board: Board) -> str:
    return f"The board is {'rated' if endings.is_rated(board) else 'not rated'}."


@admin_action(
    "games adjudicate",
    BOARD,
    Field("winner", "--winner USERID", "The player who wins.", look_up=_look_up_player),
    Field("draw", "--draw", "All who are still in the game share the result."),
    REASON,
    question=_ask_to_adjudicate,
)
def adjudicate(
    tx: Transaction, board: Board, winner: Player | None, draw: bool, reason: str
) -> AdminResult:
    """End an active board with a result, which counts like any other. The players are told why."""
    if bool(winner) == draw:
        raise Refusal("Give one result: either --winner USERID or --draw.")
    rulings.adjudicate(tx, board, winner, reason)
    sentence = f"Board {board.id} is adjudicated: {headline(board)}. {_rated_or_not(board)}"
    return done(sentence, records.summary(board))


def _look_up_days(call: Call, words: list[str]) -> int:
    if days := re.fullmatch(r"\+?([0-9]+) ?(?:d|days?)?", fold(" ".join(words))):
        return read_number(days[1])
    raise Refusal("Time is added in whole days, as in 3, 3d or 3 days.")


@admin_action(
    "games add-time",
    BOARD,
    Field("days", "DAYS...", "Whole days, as in 3, 3d or 3 days.", look_up=_look_up_days),
    Field("player", "--player USERID", "By default, the one to move.", look_up=_look_up_player),
    REASON,
)
def add_time(
    tx: Transaction, board: Board, days: int, player: Player | None, reason: str
) -> AdminResult:
    """Give a player more days for their move, and on any total time. The players are told why."""
    seat = rulings.add_time(tx, board, player, days, reason)
    userid, deadline = seat.player.userid, deadline_of(board)
    due = deadline.at if deadline and deadline.seat is seat else None
    sentence = f"On board {board.id}, {userid} has {counted(days, 'more day')}. "
    sentence += f"The deadline is now {moment(due)}." if due else "Their clock is not running now."
    return done(sentence, {"board": board.id, "player": userid, "days": days, "deadline": due})


@admin_action("games export", BOARD, VIEWER, is_query=True)
def export(tx: Transaction, board: Board, viewer: Viewer) -> AdminResult:
    """Print a board's record, which is JSON with or without --json."""
    return AdminResult(records.record_of(tx, board, viewer))


@admin_action(
    "games import",
    Field("file", "FILE"),
    Field(
        "names",
        "--as NAME=USERID...",
        'Who a name in the file is here, as in --as "Smith, Alice=alice". Repeat it for each.',
        look_up=lambda call, words: import_files.read_names(words or ()),
    ),
)
def import_(tx: Transaction, file: bytes, names: dict[str, str]) -> AdminResult:
    """Make new, unrated boards from a JSON record, or from a file of games such as PGN.

    The players must exist. If any game is refused, none is imported.
    """
    if import_files.is_json(file):
        board = import_board(tx, file, names)
        return done(f"Imported as board {board.id}.", records.summary(board))
    boards = import_files.import_games(tx, file, names)
    rows = [{"in_file": number} | _row(board) for number, board in enumerate(boards, start=1)]
    summaries = [records.summary(board) for board in boards]
    return AdminResult(summaries, [f"Imported {counted(len(boards), 'game')}.", rows])
