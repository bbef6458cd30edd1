"""What a chess board shows."""

from dataclasses import dataclass, replace

import chess

from turnpost.games.chess.pieces import SIDES, Move, name_on, side_of
from turnpost.games.chess.position import QUIET_PLIES_TO_DRAW, ChessPosition
from turnpost.games.errors import IllegalMove


@dataclass(frozen=True)
class PieceView:
    side: str
    name: str
    #: It is a capital for a white piece.
    letter: str


@dataclass(frozen=True)
class Square:
    name: str
    #: These count from the reader's top left.
    column: int
    row: int
    is_dark: bool
    piece: PieceView | None


@dataclass(frozen=True)
class MoveView:
    text: str
    side: str
    piece: str
    source: Square
    target: Square
    #: The names of the piece that it takes and of what a pawn becomes, or empty.
    takes: str
    becomes: str
    is_en_passant: bool
    #: "king" or "queen" for castling on that side, or empty.
    wing: str


@dataclass(frozen=True)
class ChessView:
    #: They run row by row from the reader's top left.
    squares: tuple[Square, ...]
    #: The side at the top, and the reader's.
    far: str
    near: str
    mover: str
    #: By side, the pieces that it has taken, the largest first.
    taken: dict[str, list[PieceView]]
    last: MoveView | None
    #: The square of a king in check.
    check: Square | None
    is_over: bool
    is_mate: bool
    occurrences: int
    #: The moves, of either side, until the fifty-move rule draws.
    plies_left: int
    #: A promotion comes once for each piece, the queen first.
    moves: tuple[MoveView, ...]
    #: True while the mover chooses what a pawn becomes. `moves` has only those four.
    is_promoting: bool = False


def view_of(position: ChessPosition, side: int) -> ChessView:
    board, outcome = position.board, position.outcome
    squares = [_square(board, square, side) for square in chess.SQUARES]
    taken = sorted(position.taken, key=lambda piece: -piece.piece_type)
    king = chess.lsb(board.pieces_mask(chess.KING, board.turn))
    return ChessView(
        squares=tuple(sorted(squares, key=lambda square: (square.row, square.column))),
        far=SIDES[1 - side],
        near=SIDES[side],
        mover=SIDES[position.turn],
        taken={
            SIDES[side_of(colour)]: [_piece(piece) for piece in taken if piece.color != colour]
            for colour in chess.COLORS
        },
        last=_move(position.last_move, squares) if position.last_move else None,
        check=squares[king] if board.is_check() else None,
        is_over=outcome is not None,
        is_mate=outcome is not None and outcome.winner is not None,
        occurrences=position.occurrences,
        plies_left=QUIET_PLIES_TO_DRAW - board.halfmove_clock,
        moves=tuple(_move(move, squares) for move in position.moves()),
    )


def promotion_view(position: ChessPosition, draft: str) -> ChessView:
    """The choice of a piece, for a draft that names a pawn's two squares, such as `e7e8`."""
    view = view_of(position, position.turn)
    choices = [m for m in view.moves if m.becomes and m.source.name + m.target.name == draft]
    if not choices:
        raise IllegalMove("No pawn can be promoted in that way.")
    return replace(view, moves=tuple(choices), is_promoting=True)


def _piece(piece: chess.Piece) -> PieceView:
    side = SIDES[side_of(piece.color)]
    return PieceView(side, chess.piece_name(piece.piece_type), piece.symbol())


def _square(board: chess.Board, square: chess.Square, side: int) -> Square:
    file, rank, piece = chess.square_file(square), chess.square_rank(square), board.piece_at(square)
    column, row = (7 - file, rank) if side else (file, 7 - rank)
    is_dark = (file + rank) % 2 == 0
    return Square(chess.square_name(square), column, row, is_dark, _piece(piece) if piece else None)


def _move(move: Move, squares: list[Square]) -> MoveView:
    board, step, text, victim = move.board, move.step, str(move), move.victim
    return MoveView(
        text=text,
        side=SIDES[side_of(board.turn)],
        piece=name_on(board, step.from_square),
        source=squares[step.from_square],
        target=squares[step.to_square],
        takes=chess.piece_name(victim) if victim else "",
        becomes=chess.piece_name(step.promotion) if step.promotion else "",
        is_en_passant=board.is_en_passant(step),
        wing={"O-O": "king", "O-O-O": "queen"}.get(text, ""),
    )
