"""How players write a move. Nothing here knows the position."""

import re
from dataclasses import dataclass

import chess

from turnpost.games.chess.castling import landings, landings_of, leap_of
from turnpost.games.notation import tidy

_KINDS = {
    spelling(kind): kind
    for kind in chess.PIECE_TYPES
    for spelling in (chess.piece_name, chess.piece_symbol)
} | {"horse": chess.KNIGHT}
_SIGNS = str.maketrans(
    {
        figurine: f"{chess.piece_name(_KINDS[letter.lower()])} "
        for letter, figurine in chess.UNICODE_PIECE_SYMBOLS.items()
    }
    | {"\u00d7": "x"}
)
_NAME = "king|queen|rook|bishop|knight|horse|pawn"
#: Books leave its dots out, and so does the reading of a command's words.
_MOVE_NUMBER = r"(?:[0-9]{1,4}(?: ?\.[. ]{0,5}| +(?=[^\W\d]|0-0)))?"
_REMARKS = (
    r"(?: ?e\.? ?p\.?| en passant)?(?: ?(?:\+\+?|#(?: 1-0| 0-1)?))?"
    r"(?:,? (?:check ?mate|check|mate))? ?[!?]{0,3}"
)
_ADORNED = re.compile(rf"{_MOVE_NUMBER}(?P<move>.+?){_REMARKS}", re.IGNORECASE)

_PIECE = rf"(?:(?:my |the )?(?P<name>{_NAME})(?: (?:on|at)(?= [a-h][1-8].))?|(?P<letter>[kqrbnp]))"
_LINK = (
    rf"(?: ?(?P<takes>x|takes|captures) ?(?:(?:(?:the |your )?(?:{_NAME}) )?(?:on|at) )?"
    # A space alone may not follow a file, or `a b4` would be a move.
    r"| ?(?:-{1,2}>?|(?:goes |moves )?to) ?|(?<![a-h]) |)"
)
_PROMOTION = (
    r"(?<=[18])(?: ?[=/(] ?|,? (?:and )?promot(?:es?|ing) to (?:a )?| )?"
    rf"(?P<promotion>{_NAME}|[kqrbnp])\)?"
)
_TARGET = rf"(?P<target>[a-h][1-8])(?:{_PROMOTION})?"
_BY_PIECE = re.compile(rf"{_PIECE} ?(?:from )?(?P<file>[a-h])?(?P<rank>[1-8])?{_LINK}{_TARGET}")
_BY_SQUARE = re.compile(rf"(?:(?:from )?(?P<file>[a-h])(?P<rank>[1-8])?{_LINK})?{_TARGET}")

_TARGET_FIRST = re.compile(
    rf"(?:(?P<takes>takes?) (?:on )?)?(?P<target>[a-h][1-8]) with (?:my |the )?(?P<name>{_NAME})"
)
#: It names no square, as in `bishop takes knight`.
_CAPTURE = re.compile(
    rf"(?:my |the )?(?P<name>{_NAME}) (?:takes|captures|x)(?: (?:your |the )?(?P<victim>{_NAME}))?"
)
#: The numbers of correspondence chess (ICCF): file and rank of both squares, and a promotion.
_NUMERIC = re.compile(r"([1-8])([1-8])-?([1-8])([1-8])([1-4]?)")

_WING = r"(?:(?:king|queen)(?:['\u2019]?s)?[ -]?side|short|long)"
_CASTLE = "castl(?:es?|ing)"
#: With no wing named, it is chat unless the player can castle.
CASTLING_ANYHOW = re.compile(r"(?:i(?:['\u2019]ll| will)? )?castles?", re.IGNORECASE)
# This leaves out `ooo` alone, which is a word of chat.
_CASTLING = re.compile(
    rf"[o0](?: ?- ?[o0]){{1,2}}|{_CASTLE} (?:(?:on |to )(?:the )?)?{_WING}|{_WING} {_CASTLE}"
)


@dataclass(frozen=True)
class Reading:
    """What a text says of a move, legal or not."""

    #: It is None if the text names the piece only by the square that it leaves.
    kind: chess.PieceType | None
    #: The squares that the piece may stand on.
    sources: chess.Bitboard
    target: chess.Square
    takes: bool = False
    promotion: chess.PieceType | None = None
    is_castling: bool = False

    def pieces(self, board: chess.Board) -> chess.Bitboard:
        """The mover's pieces that it can mean."""
        if self.kind is None:
            return self.sources & board.occupied_co[board.turn]
        return self.sources & board.pieces_mask(self.kind, board.turn)

    def fits(self, board: chess.Board, step: chess.Move) -> bool:
        """Whether it describes this move of one of its pieces."""
        if board.is_castling(step):
            return not self.promotion and self._fits_castling(board, step)
        return (
            step.to_square == self.target
            and self.promotion in (None, step.promotion)
            and (not self.takes or board.is_capture(step))
            and not self.is_castling
        )

    def _fits_castling(self, board: chess.Board, step: chess.Move) -> bool:
        if self.is_castling:
            return self.target == landings_of(board, step)[0]
        # A bare `Kf1` beside its own rook is as likely a slip as the king's move onto that rook.
        is_spelt_out = self.takes or self.sources != chess.BB_ALL
        if board.chess960 and is_spelt_out and self.target == step.to_square:
            return True
        return not self.takes and self.target == leap_of(board, step)


def unadorned(text: str) -> str:
    """The text without a move number, check marks and the like, and in its own letter case."""
    written = _ADORNED.fullmatch(tidy(text.translate(_SIGNS)))
    return written["move"] if written else ""


def readings(text: str, colour: chess.Color) -> list[Reading]:
    """What unadorned text can mean, the likelier first. A `b` is a file or a bishop."""
    lower = _NUMERIC.sub(_in_squares, text) if _NUMERIC.fullmatch(text) else text.lower()
    if written := _TARGET_FIRST.fullmatch(lower):
        return [_reading(written.groupdict())]
    if _CASTLING.fullmatch(lower):
        is_long = lower.count("-") == 2 or "queen" in lower or "long" in lower
        target = landings(colour, is_short=not is_long)[0]
        return [Reading(chess.KING, chess.BB_ALL, target, is_castling=True)]
    by_piece, by_square = _BY_PIECE.fullmatch(lower), _BY_SQUARE.fullmatch(lower)
    if by_square and by_square["rank"]:
        by_piece = None  # `b2-b4` is no move of a bishop on the second rank.
    elif by_square and by_square["file"] == by_square["target"][0]:
        by_square = None  # Nor is `bb4` a move of a pawn.
    matches = (by_square, by_piece) if text.startswith("bx") else (by_piece, by_square)
    found = [_reading(written.groupdict()) for written in matches if written]
    # In `Rd8 queen`, the last word is chat.
    return [each for each in found if not each.promotion or each.kind in (None, chess.PAWN)]


def capture_in(text: str) -> tuple[chess.PieceType, chess.PieceType | None] | None:
    """The piece and its victim, if the text names a capture by those alone."""
    written = _CAPTURE.fullmatch(text.lower())
    return (_KINDS[written["name"]], _KINDS.get(written["victim"])) if written else None


def _in_squares(numbers: re.Match[str]) -> str:
    source, target = (chess.FILE_NAMES[int(numbers[at]) - 1] + numbers[at + 1] for at in (1, 3))
    return source + target + ("qrbn"[int(numbers[5]) - 1] if numbers[5] else "")


def _reading(parts: dict[str, str]) -> Reading:
    piece = parts.get("name") or parts.get("letter")
    file, rank = parts.get("file"), parts.get("rank")
    kind = _KINDS[piece] if piece else None if rank else chess.PAWN
    if not (piece or file):
        file = parts["target"][0]  # A square alone is a pawn's step ahead, and never a capture.
    sources = chess.BB_FILES[chess.FILE_NAMES.index(file)] if file else chess.BB_ALL
    if rank:
        sources &= chess.BB_RANKS[int(rank) - 1]
    target = chess.parse_square(parts["target"])
    promotion = _KINDS.get(parts.get("promotion", ""))
    return Reading(kind, sources, target, bool(parts["takes"]), promotion)
