"""The sides, their pieces, and a move of one."""

from dataclasses import dataclass, field

import chess

SIDES = ("White", "Black")


def side_of(colour: chess.Color) -> int:
    return 0 if colour == chess.WHITE else 1


def colour_of(side: int) -> chess.Color:
    return chess.WHITE if side == 0 else chess.BLACK


def name_on(board: chess.Board, square: chess.Square) -> str:
    """What stands on a square, such as "knight"; empty if nothing does."""
    kind = board.piece_type_at(square)
    return chess.piece_name(kind) if kind else ""


def placed(board: chess.Board, square: chess.Square) -> str:
    """A piece and its place, such as "knight on f3"."""
    return f"{name_on(board, square)} on {chess.square_name(square)}"


@dataclass(frozen=True, slots=True)
class Move:
    step: chess.Move
    #: The board before the move. The text depends on it, and a search never asks for the text.
    board: chess.Board = field(compare=False, repr=False)

    def __str__(self) -> str:
        return self.with_marks.rstrip("+#")

    @property
    def with_marks(self) -> str:
        """With its `+` for a check or `#` for a mate, which boards do not store."""
        # `san` tries the move out, and other threads may be reading this board.
        return self.board.copy(stack=False).san(self.step)

    @property
    def victim(self) -> chess.PieceType | None:
        """The kind of piece that it takes."""
        if self.board.is_en_passant(self.step):
            return chess.PAWN
        if self.board.is_castling(self.step):  # In Chess960, its target holds its own rook.
            return None
        return self.board.piece_type_at(self.step.to_square)
