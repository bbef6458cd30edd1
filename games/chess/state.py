"""A turn of chess as the kit knows it: python-chess's board, its moves as paths, and its end."""

from collections.abc import Hashable
from dataclasses import dataclass

import chess

from turnpost.games.chess.pieces import SIDES, Move, side_of
from turnpost.games.interface import Outcome
from turnpost.games.kit import GridPosition, Path, Squares, State

GRID = Squares(8, 8)
#: That is fifty moves by each side.
QUIET_PLIES_TO_DRAW = 100
#: The last step of a promotion's path.
PROMOTIONS = {
    chess.piece_name(kind): kind for kind in (chess.QUEEN, chess.ROOK, chess.BISHOP, chess.KNIGHT)
}
_SQUARES = {name: square for square, name in enumerate(chess.SQUARE_NAMES)}
#: The centre is taken a little to the king's side, which makes e4 the first move of all.
_FROM_CENTRE = [
    abs(chess.square_file(square) - 3.6) + abs(chess.square_rank(square) - 3.5)
    for square in chess.SQUARES
]


@dataclass(frozen=True, kw_only=True)
class ChessState(State[Squares]):
    #: It stands in for `board`, and is never changed: whoever wants to try a move makes a copy.
    chessboard: chess.Board
    #: The moves since the last capture or pawn move. No board before them can return.
    quiet: tuple[Move, ...] = ()
    taken: tuple[chess.Piece, ...] = ()

    @classmethod
    def of(cls, fen: str, *, is_960: bool = False) -> "ChessState":
        board = chess.Board(fen, chess960=is_960)
        return cls(grid=GRID, chessboard=board, turn=side_of(board.turn))

    @property
    def key(self) -> Hashable:
        """Two positions are the same if the same moves are possible in both, now and later."""
        board = self.chessboard
        return (
            board.occupied_co[chess.WHITE],
            board.pawns,
            board.knights,
            board.bishops,
            board.rooks,
            board.queens,
            board.kings,
            board.turn,
            board.castling_rights,
            board.ep_square if board.has_legal_en_passant() else None,
        )

    def steps(self, source: str = "") -> list[chess.Move]:
        """The first serves as an example, so it should look sound and give no capture away."""
        occupied = self.chessboard.occupied
        sources = chess.BB_SQUARES[_SQUARES[source]] if source in _SQUARES else chess.BB_ALL
        return sorted(
            self.chessboard.generate_legal_moves(sources),
            key=lambda step: _FROM_CENTRE[step.to_square] + 10 * (occupied >> step.to_square & 1),
        )

    def moves(self) -> list[Move]:
        return [Move(step, self.chessboard) for step in self.steps()]

    def move(self, path: Path) -> Move:
        promotion = PROMOTIONS.get(path[-1])
        return Move(chess.Move(_SQUARES[path[0]], _SQUARES[path[1]], promotion), self.chessboard)

    def play(self, path: Path) -> "ChessState":
        move, board = self.move(path), self.chessboard.copy(stack=False)
        board.push(move.step)
        if board.halfmove_clock:
            return self.after(path, reversible=True, chessboard=board, quiet=(*self.quiet, move))
        taken = (chess.Piece(victim, board.turn),) if (victim := move.victim) else ()
        return self.after(path, chessboard=board, quiet=(), taken=self.taken + taken)

    def outcome(self) -> Outcome | None:
        board = self.chessboard
        if not any(board.generate_legal_moves()):
            if board.is_check():
                return Outcome(1 - self.turn, f"{SIDES[self.turn]} is checkmated")
            return Outcome(None, f"{SIDES[self.turn]} is stalemated")
        if board.is_insufficient_material():
            return Outcome(None, "neither side has the pieces to checkmate")
        if self.occurrences == 3:
            return Outcome(None, "the same position has come up three times")
        if board.halfmove_clock >= QUIET_PLIES_TO_DRAW:
            return Outcome(None, "fifty moves have passed with no capture or pawn move")
        return None


ChessPosition = GridPosition[ChessState]


def path_of(step: chess.Move) -> Path:
    """Castling is the king's move: to its new square, or in Chess960 onto its rook."""
    squares = chess.SQUARE_NAMES[step.from_square], chess.SQUARE_NAMES[step.to_square]
    return (*squares, chess.piece_name(step.promotion)) if step.promotion else squares
