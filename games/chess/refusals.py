"""What a player is told of a text that names no one legal move: why, and what can be played."""

from collections.abc import Iterable, Sequence

import chess

from turnpost.games.chess.castling import landings
from turnpost.games.chess.notation import Reading
from turnpost.games.chess.pieces import SIDES, Move, name_on, placed, side_of
from turnpost.games.notation import either

_GAITS = {
    "pawn": "A pawn goes one square ahead, or two from its start, and takes one diagonally ahead.",
    "knight": "A knight jumps two squares along a rank or file and one to the side.",
    "bishop": "A bishop goes along a diagonal, and cannot jump.",
    "rook": "A rook goes along a rank or a file, and cannot jump.",
    "queen": "A queen goes along a rank, a file or a diagonal, and cannot jump.",
    "king": "A king goes one square in any direction.",
}


def which_of(fitting: Sequence[Move]) -> str:
    if str(fitting[0]).startswith("O-O"):
        return f"You can castle on both sides. Say which: {either(fitting)}."
    if len({move.step.from_square for move in fitting}) == 1:
        return f"Say which piece the pawn becomes: {either(fitting)}."
    return f"More than one piece can go there. Say which: {_listed(fitting)}."


def no_capture(kind: chess.PieceType, victim: chess.PieceType | None) -> str:
    prey = f"a {chess.piece_name(victim)}" if victim else "anything"
    return f"No {chess.piece_name(kind)} of yours can take {prey} now."


def why_not(board: chess.Board, reading: Reading, legal: Sequence[Move]) -> str:
    is_short = _castling_meant(board, reading)
    fault = _fault(board, reading) if is_short is None else _castling_fault(board, is_short)
    return f"{fault} {_instead(board, reading, legal)}"


def _fault(board: chess.Board, reading: Reading) -> str:
    pieces, target = reading.pieces(board), chess.square_name(reading.target)
    if not pieces:
        return _absence(board, reading)
    steps = [s for s in board.generate_pseudo_legal_moves(pieces) if s.to_square == reading.target]
    steps = [step for step in steps if not board.is_castling(step)]
    if steps and not any(map(board.is_legal, steps)):
        return _danger(board, steps[0])
    if steps and reading.takes and not board.is_capture(steps[0]):
        return f"There is nothing to take on {target}."
    if steps:
        return "Only a pawn is promoted, and it becomes a queen, a rook, a bishop or a knight."
    if board.color_at(reading.target) == board.turn:
        return f"Your own {name_on(board, reading.target)} is on {target}."
    first = chess.lsb(pieces)
    name = name_on(board, first)
    if pieces.bit_count() == 1:
        return f"Your {placed(board, first)} cannot get to {target}. {_GAITS[name]}"
    return f"No {name} of yours can get to {target}. {_GAITS[name]}"


def _absence(board: chess.Board, reading: Reading) -> str:
    name = chess.piece_name(reading.kind) if reading.kind else "piece"
    first = chess.lsb(reading.sources)
    square = chess.square_name(first)
    if reading.sources == chess.BB_ALL:
        return f"You have no {name} left."
    if reading.sources in chess.BB_FILES:
        return f"You have no {name} on the {square[0]}-file."
    if reading.sources in chess.BB_RANKS:
        return f"You have no {name} on rank {square[1]}."
    if board.color_at(first) == (not board.turn):
        return f"The {placed(board, first)} is {SIDES[side_of(not board.turn)]}'s."
    return f"You have no {name} on {square}."


def _danger(board: chess.Board, step: chess.Move) -> str:
    """How a move that the piece could make leaves its king in check."""
    after = board.copy(stack=False)
    after.push(step)
    after.turn = board.turn
    checkers = after.checkers_mask()
    if board.piece_type_at(step.from_square) == chess.KING:
        target = chess.square_name(step.to_square)
        return f"On {target} your king would be in check from {_named(after, checkers)}."
    if remaining := checkers & board.checkers_mask():
        return f"Your king is in check from {_named(board, remaining)}, and would still be."
    return (
        f"Your {placed(board, step.from_square)} is pinned:"
        f" that move would expose your king to {_named(after, checkers)}."
    )


def _castling_meant(board: chess.Board, reading: Reading) -> bool | None:
    """Whether it is on the king's side, or None if the reading is no try at castling."""
    king = chess.lsb(board.pieces_mask(chess.KING, board.turn))
    is_king = reading.pieces(board) & chess.BB_SQUARES[king] and not reading.promotion
    is_home = board.has_castling_rights(board.turn) or (
        chess.square_file(king) == 4 and not board.chess960
    )
    for is_short in (True, False):
        if reading.target == landings(board.turn, is_short=is_short)[0]:
            is_leap = is_king and is_home and 1 < abs(reading.target - king) < 6
            if reading.is_castling or (is_leap and not reading.takes):
                return is_short
    is_onto_rook = board.chess960 and board.castling_rights & chess.BB_SQUARES[reading.target]
    if is_king and is_onto_rook and board.color_at(reading.target) == board.turn:
        is_legal = board.is_legal(chess.Move(king, reading.target))
        return None if is_legal else reading.target > king
    return None


def _castling_fault(board: chess.Board, is_short: bool) -> str:
    cannot = f"You cannot castle on the {'king' if is_short else 'queen'}'s side"
    king = chess.lsb(board.pieces_mask(chess.KING, board.turn))
    king_to, rook_to = landings(board.turn, is_short=is_short)
    rank = chess.square_rank(king_to)
    if not board.chess960:
        corner = chess.square(7 if is_short else 0, rank)
        if king != chess.square(4, rank):
            return f"{cannot}: your king has moved."
        if board.piece_at(corner) != chess.Piece(chess.ROOK, board.turn):
            return f"{cannot}: you have no rook on {chess.square_name(corner)}."
    unmoved = chess.scan_forward(board.clean_castling_rights() & chess.BB_RANKS[rank])
    rook = next((square for square in unmoved if (square > king) == is_short), None)
    if rook is None:
        return f"{cannot}: your king or that rook has moved before."
    others = board.occupied & ~chess.BB_SQUARES[king] & ~chess.BB_SQUARES[rook]
    if between := (_way(king, king_to) | _way(rook, rook_to)) & others:
        verb = "is" if between.bit_count() == 1 else "are"
        return f"{cannot}: {_named(board, between)} {verb} in the way."
    if board.is_check():
        return f"{cannot}: your king is in check from {_named(board, board.checkers_mask())}."
    crossed = chess.scan_forward(chess.between(king, king_to))
    square = next((s for s in crossed if board.is_attacked_by(not board.turn, s)), king_to)
    # The rook may have shielded that square.
    attackers = _named(board, board.attackers_mask(not board.turn, square, others))
    verb = "land on" if square == king_to else "cross"
    return f"{cannot}: your king would {verb} {chess.square_name(square)}, attacked by {attackers}."


def _way(source: chess.Square, target: chess.Square) -> chess.Bitboard:
    return chess.between(source, target) | chess.BB_SQUARES[target]


def _instead(board: chess.Board, reading: Reading, legal: Sequence[Move]) -> str:
    """The ways out of check; or else moves of the same piece, and other moves to its target."""
    if board.is_check():
        return f"To get out of check, play {_listed(legal)}."
    pieces = reading.pieces(board)
    near = [
        move
        for move in legal
        if chess.BB_SQUARES[move.step.from_square] & pieces
        or (move.step.to_square == reading.target and not reading.is_castling)
    ]
    if near:
        return f"You could play {_listed(near)}."
    sources = sorted({chess.square_name(move.step.from_square) for move in legal})
    return f"You can move from {either(sources)}, as in {legal[0]}."


def _named(board: chess.Board, squares: chess.Bitboard) -> str:
    return " and ".join(f"the {placed(board, square)}" for square in chess.scan_forward(squares))


def _listed(moves: Iterable[Move]) -> str:
    return either(sorted(map(str, moves)))
