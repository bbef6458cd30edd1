"""A board's record as Portable Game Notation, which other chess programs read."""

from collections.abc import Mapping
from typing import Any

import chess.pgn

from turnpost.games.chess.pieces import SIDES
from turnpost.games.records import Clock, Ending, Heading

#: Our own tag. It has the club's options, which say more than `TimeControl` can.
TERMS = "TurnpostTerms"
#: By the side that has won.
RESULTS = {0: "1-0", 1: "0-1", None: "1/2-1/2"}
#: Section 9.8.1 of the PGN standard.
TERMINATIONS = {
    Ending.RUNNING: "unterminated",
    Ending.CANCELLED: "abandoned",
    Ending.PLAYED_OUT: "normal",
    Ending.RESIGNED: "normal",
    Ending.TIMED_OUT: "time forfeit",
    Ending.FORFEITED: "abandoned",
    Ending.ADJUDICATED: "adjudication",
}


def pgn_of(record: Mapping[str, Any], start: chess.Board) -> str:
    heading, board = Heading.of(record), start.copy()
    for move in record["moves"]:
        board.push_san(move)
    game = chess.pgn.Game.from_board(board)
    has_result = heading.ending not in (Ending.RUNNING, Ending.CANCELLED)
    tags = {
        "Date": f"{heading.day:%Y.%m.%d}" if heading.day else "????.??.??",
        "Event": heading.tournament or heading.title,
        "Site": heading.club or "?",
        "Round": str(heading.round or "-"),
        **dict(zip(SIDES, heading.players or "??", strict=True)),
        "Result": RESULTS[heading.winner] if has_result else "*",
        **dict(zip(("WhiteElo", "BlackElo"), heading.ratings, strict=False)),
        "Link": heading.url,
        "Mode": "EM",
        "PlyCount": str(len(record["moves"])),
        "Termination": TERMINATIONS[heading.ending],
        "TimeControl": heading.clock and _time_control(heading.clock),
        TERMS: " ".join(record.get("terms", ())),
    }
    if start.chess960:
        tags |= {"Variant": "Chess960", "SetUp": "1", "FEN": start.fen()}
    # The library puts the seven required tags first. The rest must be in ASCII order (8.1.1).
    game.headers = chess.pgn.Headers({name: str(tags[name]) for name in sorted(tags) if tags[name]})
    if heading.swap_remark:
        game.comments.append(heading.swap_remark)
    if heading.end_remark:
        game.end().comments.append(heading.end_remark)
    return game.accept(chess.pgn.StringExporter(columns=80)) + "\n"


def _time_control(clock: Clock) -> str:
    """Section 9.6.1. It has no way to give a limit on each move beside a total."""
    if not clock.total:
        return f"1/{clock.per_move}" if clock.per_move else "-"
    period = f"{clock.moves}/{clock.total}" if clock.moves else str(clock.total)
    return f"{period}+{clock.increment}" if clock.increment else period
