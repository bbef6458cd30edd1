"""Chess, with the moves of python-chess."""

from collections.abc import Iterator, Mapping
from typing import Any

import chess

from turnpost.games.chess.castling import leap_of, rook_of
from turnpost.games.chess.engine import ChessEngine
from turnpost.games.chess.evaluation import evaluate
from turnpost.games.chess.pgn import pgn_of
from turnpost.games.chess.pgn_reading import records_in
from turnpost.games.chess.pieces import SIDES, colour_of
from turnpost.games.chess.reading import move_named
from turnpost.games.chess.scene import deeds_of, piece_of, scene_of
from turnpost.games.chess.state import PROMOTIONS, ChessPosition, ChessState, path_of
from turnpost.games.chess.verdicts import SCALE, in_pawns
from turnpost.games.interface import Outcome, ShownMove
from turnpost.games.kit import EngineGame, Path, Scene, Tap, Viewer, taps_along
from turnpost.games.levels import pick
from turnpost.games.notation import all_of
from turnpost.games.options import Lot, Options
from turnpost.games.verdicts import Level, Verdict

#: An engine is sure enough of so small a loss, which in an even game is half a pawn.
_ENGINES_LEAST_MISTAKE = 0.14


class Chess(EngineGame[ChessState]):
    name = "chess"
    title = "Chess"
    summary = "Attack the other king so that it has no way out."
    family = "Chess and its kin"
    showcase = "e4 e5 Nf3 Nc6 Bb5"
    sides = SIDES
    options = (Lot("960", count=960, label="Chess960", aliases=("chess960",)),)
    pieces = (piece_of(chess.KING, chess.WHITE), piece_of(chess.KING, chess.BLACK))
    notation = (
        "Give the piece's letter (K, Q, R, B, N for a knight, none for a pawn) and its new square,"
        " as in e4. Or give both squares, as in e2-e4."
        " Castling is O-O on the king's side and O-O-O on the queen's."
    )
    case_matters = True
    faces_reader = True
    numbers_pairs = True
    verdict_scale = SCALE
    engine_programs = ("stockfish", "fairy-stockfish")

    def setup(self, options: Options) -> ChessState:
        if (number := options.lot("960")) is None:
            return ChessState.of(chess.STARTING_FEN)
        return ChessState.of(chess.Board.from_chess960_pos(number).fen(), is_960=True)

    def variant(self, options: Options) -> str:
        return "" if options.choice("960") == "" else "960"

    def paths(self, state: ChessState) -> Iterator[Path]:
        return map(path_of, state.steps())

    def allows(self, state: ChessState, path: Path) -> bool:
        return state.chessboard.is_legal(state.move(path).step)

    def apply(self, state: ChessState, path: Path) -> ChessState:
        return state.play(path)

    def result(self, state: ChessState) -> Outcome | None:
        return state.outcome()

    def can_win(self, position: ChessPosition, side: int) -> bool:
        """Articles 5.1.2 and 6.9 of FIDE's Laws, as far as the material alone decides them."""
        return not position.state.chessboard.has_insufficient_material(colour_of(side))

    def read(self, state: ChessState, text: str) -> Path | None:
        move = move_named(state, text)
        return path_of(move.step) if move else None

    def write(self, state: ChessState, path: Path) -> str:
        return str(state.move(path))

    def show_move(self, position: ChessPosition, move: Path) -> ShownMove:
        return ShownMove(position.state.move(move).with_marks)

    def show_verdict(self, verdict: Verdict, side: int) -> str:
        return in_pawns(verdict, side)

    def record_file(self, record: Mapping[str, Any]) -> tuple[str, str]:
        return "pgn", pgn_of(record, self.setup(self.parse_options(record["options"])).chessboard)

    def read_records(self, text: str) -> Iterator[Mapping[str, Any]]:
        return records_in(text)

    def scene(self, state: ChessState, viewer: Viewer) -> Scene:
        return scene_of(state)

    def taps(self, state: ChessState, begun: Path) -> Iterator[Tap]:
        for tap in taps_along(map(path_of, state.steps(*begun[:1])), begun):
            deeds = list(deeds_of(state.move(tap.path))) if len(tap.path) == 2 else []
            if tap.kind == "draft":
                deeds.append("to be promoted")
            yield (tap := tap._replace(note=", ".join(deeds)))
            if "castling" in deeds:  # A tap on the rook will do, or on the king's new square.
                board, step = state.chessboard, state.move(tap.path).step
                for square in (rook_of(board, step), leap_of(board, step)):
                    if square is not None and square != step.to_square:
                        yield tap._replace(step=chess.square_name(square))

    def prompt(self, state: ChessState, begun: Path) -> str:
        if begun:
            return "Choose what the pawn becomes." if begun[1:] else "Choose a marked square."
        if state.chessboard.is_check():
            return "You are in check. Choose a piece."
        return "Choose one of your pieces, or type a move."

    def effect(self, before: ChessState, after: ChessState) -> str:
        deeds = list(deeds_of(before.move(after.last)))
        if after.last[-1] in PROMOTIONS:
            deeds.append(f"promoting to a {after.last[-1]}")
        if after.chessboard.is_check():
            deeds.append("giving checkmate" if after.chessboard.is_checkmate() else "giving check")
        return all_of(deeds)

    def evaluate(self, state: ChessState) -> float:
        return evaluate(state.chessboard)

    def choose(
        self, position: ChessPosition, seconds: float = 1.0, level: Level = Level.STRONG
    ) -> Any:
        if level is not Level.STRONG:
            # The kit's weaker levels err only among the best moves. These may blunder anywhere.
            return position.parse(pick(self.analyse(position, seconds), level).move)
        return super().choose(position, seconds)

    def least_mistake(self, position: ChessPosition) -> float:
        return _ENGINES_LEAST_MISTAKE if self._engine else super().least_mistake(position)

    def start_engine(self, command: str) -> ChessEngine:
        return ChessEngine(command)
