"""A guess at a position's worth: material, where it stands, and what can be taken at once.

It values central pieces, advanced pawns and the king's place. It adds the best exchange that the
side to move can start on one square, so even a search of one ply sees a recapture. It drives a king
that has only pawns left to the edge. There is no opening book, and there are no endgame tables.

Worth is counted in hundredths of a pawn, as engines count it.
"""

import chess

#: Each kind of piece has a value. The king's keeps it out of exchanges on a guarded square.
_WORTH = (0, 100, 310, 325, 500, 920, 20_000)
#: The lead that reads as an estimate of a half.
_HALF_WON = 300
_SUREST = 0.95
#: With no more opposing pieces than this, pawns and king aside, a king may come out.
_FEW_PIECES = 2

_CENTRE = chess.BB_CENTER
_INNER = 0x00003C3C3C3C0000  # c3 to f6.
_RIM = chess.BB_FILE_A | chess.BB_FILE_H | chess.BB_BACKRANKS
_SHELTERS = chess.BB_BACKRANKS & (chess.BB_FILE_B | chess.BB_FILE_C | chess.BB_FILE_G)
#: For Black and then White, as python-chess counts: the ranks from that side's own.
_RANKS = (chess.BB_RANKS[::-1], chess.BB_RANKS)
#: What a pawn gains on each rank, early in the game and late.
_ADVANCE = (0, 0, 0, 2, 6, 25, 70), (0, 0, 6, 16, 35, 70, 130)
_FROM_CENTRE = [
    min(chess.square_manhattan_distance(square, c) for c in chess.scan_forward(_CENTRE))
    for square in chess.SQUARES
]


def evaluate(board: chess.Board) -> float:
    """For the side to move, from -1 to 1."""
    lead = _standing(board, board.turn) - _standing(board, not board.turn)
    return estimate_of(lead + _best_capture(board))


def estimate_of(lead: int) -> float:
    """It flattens slowly, so that a side that is far ahead still sees a gain."""
    return max(-_SUREST, min(lead / (abs(lead) + _HALF_WON), _SUREST))


def lead_of(estimate: float) -> float:
    """The reverse of `estimate_of`."""
    estimate = max(-_SUREST, min(estimate, _SUREST))
    return _HALF_WON * estimate / (1 - abs(estimate))


def _standing(board: chess.Board, colour: chess.Color) -> int:
    own, other, ranks = board.occupied_co[colour], board.occupied_co[not colour], _RANKS[colour]
    pawns, knights, bishops = board.pawns & own, board.knights & own, board.bishops & own
    rooks, queens, king = board.rooks & own, board.queens & own, board.kings & own
    opposing_pieces = (other & ~board.pawns & ~board.kings).bit_count()
    is_late = opposing_pieces <= (1 if board.queens & other else _FEW_PIECES)

    worth = 0
    for kind, squares in enumerate((pawns, knights, bishops, rooks, queens), start=chess.PAWN):
        worth += _WORTH[kind] * squares.bit_count()
    for rank in range(2, 7):
        worth += _ADVANCE[is_late][rank] * (pawns & ranks[rank]).bit_count()
    worth += 22 * (pawns & _CENTRE).bit_count() + 5 * (pawns & _INNER).bit_count()
    worth += 14 * (knights & _INNER).bit_count() - 14 * (knights & _RIM).bit_count()
    worth += 6 * (bishops & _INNER).bit_count() - 16 * (bishops & ranks[0]).bit_count()
    worth += 20 * (rooks & ranks[6]).bit_count() - 6 * (rooks & chess.BB_CORNERS).bit_count()

    square = chess.lsb(king)
    if not is_late:
        guards = (chess.BB_KING_ATTACKS[square] & pawns).bit_count()
        return worth + 8 * guards + (30 if king & _SHELTERS else 0 if king & ranks[0] else -30)
    worth -= 8 * _FROM_CENTRE[square]
    if not opposing_pieces and rooks | queens | bishops:
        # A mate is too far off for the search. It needs their king at the edge, and ours near it.
        hunted = chess.lsb(board.kings & other)
        worth += 12 * _FROM_CENTRE[hunted] + 12 * (
            14 - chess.square_manhattan_distance(square, hunted)
        )
    return worth


def _best_capture(board: chess.Board) -> int:
    """The most that the mover gains by an exchange. Without it, a recapture would go unseen."""
    best = 0
    for step in board.generate_legal_moves(to_mask=board.occupied_co[not board.turn]):
        prize = _worth_on(board, step.to_square)
        if prize > best:
            best = max(best, prize - _recapture(board, step.from_square, step.to_square))
    return best


def _recapture(board: chess.Board, source: chess.Square, target: chess.Square) -> int:
    """What the other side wins back, if each takes with its least piece for as long as it pays."""
    occupied, colour, stakes = board.occupied, board.turn, []
    while True:
        occupied ^= chess.BB_SQUARES[source]
        colour = not colour
        attackers = board.attackers_mask(colour, target, occupied) & occupied
        if not attackers:
            break
        stakes.append(_worth_on(board, source))
        source = min(chess.scan_forward(attackers), key=lambda square: _worth_on(board, square))
    gain = 0
    for stake in reversed(stakes):
        gain = max(0, stake - gain)
    return gain


def _worth_on(board: chess.Board, square: chess.Square) -> int:
    return _WORTH[board.piece_type_at(square) or 0]
