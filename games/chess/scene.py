"""What a chess board shows."""

from collections.abc import Iterator
from textwrap import wrap

import chess

from turnpost.games.chess.castling import landings_of
from turnpost.games.chess.pieces import SIDES, Move, colour_of, side_of
from turnpost.games.chess.state import GRID, PROMOTIONS, QUIET_PLIES_TO_DRAW, ChessState, path_of
from turnpost.games.kit import CHECK, Held, Piece, Scene, Tray
from turnpost.games.kit.scene import LAST

_LEGEND = ("White: K Q R B N P   Black: k q r b n p", "Key: King Queen Rook Bishop kNight Pawn")
_PRIMER = (
    "Keep your own king safe.",
    "Take a piece by landing on its square.",
    "* King: one square, any direction",
    "* Queen: any straight line or diagonal",
    "* Rook: any straight line",
    "* Bishop: any diagonal",
    "* Knight: jumps two squares, one aside",
    "* Pawn: one ahead, or two at first;",
    "  takes one square diagonally ahead",
)


def piece_of(kind: chess.PieceType, colour: chess.Color) -> Piece:
    name, letter = chess.piece_name(kind), chess.Piece(kind, colour).symbol()
    return Piece(name, letter, side_of(colour), name, chess.COLOR_NAMES[colour])


def scene_of(state: ChessState) -> Scene:
    board = state.chessboard
    king = chess.square_name(chess.lsb(board.pieces_mask(chess.KING, board.turn)))
    return Scene(
        GRID,
        {
            chess.square_name(square): piece_of(piece.piece_type, piece.color)
            for square, piece in board.piece_map().items()
        },
        marks=dict.fromkeys(_just_castled(state), LAST)
        | ({king: CHECK} if board.is_check() else {}),
        trays=[_taken_by(side, state) for side in (0, 1)],
        captions=list(_captions(state)),
        advice=[] if state.outcome() else list(_advice(board, state.moves())),
        primer=_PRIMER,
        legend=(*_LEGEND, "The last move went (from) and [to].") if state.last else _LEGEND,
        buttons={name: piece_of(kind, board.turn) for name, kind in PROMOTIONS.items()},
    )


def deeds_of(move: Move) -> Iterator[str]:
    """What a move does besides moving a piece, as phrases."""
    if move.board.is_castling(move.step):
        yield "castling"
    if move.victim:
        how = " en passant" if move.board.is_en_passant(move.step) else ""
        yield f"taking a {chess.piece_name(move.victim)}{how}"


def _just_castled(state: ChessState) -> list[str]:
    """In Chess960, the path of that move does not say where the king and the rook have gone."""
    last = state.quiet[-1] if state.quiet else None
    if last and last.board.chess960 and last.board.is_castling(last.step):
        return [chess.square_name(square) for square in landings_of(last.board, last.step)]
    return []


def _taken_by(side: int, state: ChessState) -> Tray:
    colour = colour_of(1 - side)
    held = [
        Held(piece_of(kind, colour), count)
        for kind in reversed(chess.PIECE_TYPES)
        if (count := state.taken.count(chess.Piece(kind, colour)))
    ]
    return Tray("took" if held else "", held)


def _captions(state: ChessState) -> Iterator[str]:
    board = state.chessboard
    if board.is_check():
        yield f"{SIDES[state.turn]} is {'checkmated' if board.is_checkmate() else 'in check'}."
    if state.outcome():
        return
    if state.occurrences == 2:
        yield "This position has come up twice. A third time draws the game."
    if (left := QUIET_PLIES_TO_DRAW - board.halfmove_clock) <= 20:
        turns = "1 more turn" if left == 1 else f"{left} more turns"
        yield f"Without a capture or a pawn move, the game is drawn after {turns}."


def _advice(board: chess.Board, moves: list[Move]) -> Iterator[str]:
    source, target, *promotion = path_of(moves[0].step)
    yield f"To move: from and to, as in {source}-{target}{'=Q' if promotion else ''}"
    yield f"Or in chess notation, as in {moves[0]}"
    for move in moves:
        if board.is_castling(move.step):
            wing = "king" if board.is_kingside_castling(move.step) else "queen"
            yield f"To castle on the {wing}'s side: {move}"
        elif board.is_en_passant(move.step):
            yield f"To take en passant: {move}"
    if promoting := next((move for move in moves if move.step.promotion), None):
        yield f"To promote: add Q, R, B or N, as in {promoting}"
    if board.is_check():
        escapes = " ".join(sorted(map(str, moves)))
        yield from wrap(escapes, 40, initial_indent="Out of check: ", subsequent_indent="Or: ")
