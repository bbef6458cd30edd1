"""Where castling takes the king and the rook, wherever they start, as in Chess960."""

import chess


def landings(colour: chess.Color, *, is_short: bool) -> tuple[chess.Square, chess.Square]:
    """The king's new square, and the rook's."""
    rank = 0 if colour == chess.WHITE else 7
    king, rook = (6, 5) if is_short else (2, 3)
    return chess.square(king, rank), chess.square(rook, rank)


def landings_of(board: chess.Board, step: chess.Move) -> tuple[chess.Square, chess.Square]:
    """In Chess960, the step is the king's onto its own rook, which is not where it lands."""
    return landings(board.turn, is_short=board.is_kingside_castling(step))


def rook_of(board: chess.Board, step: chess.Move) -> chess.Square:
    """Where the rook stands that this step castles with."""
    if board.chess960:
        return step.to_square
    return chess.square(
        7 if board.is_kingside_castling(step) else 0, chess.square_rank(step.to_square)
    )


def leap_of(board: chess.Board, step: chess.Move) -> chess.Square | None:
    """Where the king lands by castling, if that is too far for a plain move of it."""
    if not board.is_castling(step):
        return None
    landing = landings_of(board, step)[0]
    return landing if abs(landing - step.from_square) > 1 else None
