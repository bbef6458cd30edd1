"""A board's record as Portable Game Notation, which other chess programs read."""

from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

import chess.pgn

from turnpost.games.chess.pieces import SIDES


def pgn_of(record: Mapping[str, Any]) -> str:
    board = chess.Board()
    for move in record["moves"]:
        board.push_san(move)
    game = chess.pgn.Game.from_board(board)
    game.headers["Event"] = f"Board {record['board']}"
    game.headers["Round"] = "-"
    if times := record["move_times"]:
        game.headers["Date"] = f"{datetime.fromtimestamp(times[0], UTC):%Y.%m.%d}"
    # The record of an open challenge does not say which side is taken.
    if len(record["players"]) == len(SIDES):
        game.headers.update(zip(SIDES, record["players"], strict=True))
    game.headers["Result"] = _result(record)
    exporter = chess.pgn.StringExporter(columns=80)
    if record["swapped"]:
        game.comments = ["The players swapped sides after the first move."]
    if reason := record["reason"]:
        ending = "Cancelled" if record["status"] == "cancelled" else "Ended"
        game.end().comments = [f"{ending}: {reason}."]
    return game.accept(exporter) + "\n"


def _result(record: Mapping[str, Any]) -> str:
    if record["status"] != "finished":
        return "*"
    if record["winner"] is None:
        return "1/2-1/2"
    return "1-0" if record["winner"] == record["players"][0] else "0-1"
