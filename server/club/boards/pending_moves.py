"""Moves that are not played yet: previewed, or submitted to be confirmed."""

from collections.abc import Sequence

from turnpost.games import GameError
from turnpost.server.club.boards import move_numbers, moves
from turnpost.server.club.boards.positions import keeps_secrets, position_of
from turnpost.server.club.boards.seats import (
    refusal_at,
    require_turn,
    set_aside_reason,
)
from turnpost.server.club.transaction.refusal import Refusal
from turnpost.server.referee import Position, runs
from turnpost.server.store import Board, Seat

#: The most words that one move can have.
MOST_WORDS = 16


def preview(board: Board, texts: Sequence[str]) -> tuple[str, ...]:
    """The board's moves, with these after them."""
    if board.set_aside_at:
        raise Refusal(set_aside_reason(board))
    if keeps_secrets(board):
        raise Refusal("This game has secrets, which a preview could give away.", board=board)
    position = position_of(board).for_preview()
    words, count = list(texts), 0
    while words:
        count += 1
        which = f"Move {count} of the preview: " if len(texts) > 1 else ""
        if position.chances:
            raise Refusal(f"{which}Dice are rolled first, and a preview stops there.", board=board)
        length = _length_of_move(position, words[:MOST_WORDS], has_dice=bool(board.seed))
        try:
            position = position.play(*position.parse_run(" ".join(words[:length])))
        except GameError as error:
            raise Refusal(f"{which}{error}", board=board) from None
        del words[:length]
    position.check()
    return position.moves


def _length_of_move(position: Position, words: Sequence[str], has_dice: bool) -> int:
    """In words: the fewest that make a legal move."""
    texts = tuple(" ".join(words[:length]) for length in range(1, len(words) + 1))
    readable = position.legal_among(texts)
    # Where a roll follows each move, the words can hardly be meant as two.
    if_illegal = len(texts) if has_dice and texts[-1] in readable else 1
    return next((n for n, text in enumerate(texts, start=1) if readable.get(text)), if_illegal)


def submit(seat: Seat, text: str) -> tuple[str, ...]:
    require_turn(seat)
    require_no_word(seat, text)
    position = position_of(seat.board)
    run = moves.legal_run(seat, position, move_numbers.without_number(seat, text))
    position.play(*run).check()
    seat.submitted = runs.written(run)
    return run


def submitted(seat: Seat) -> str:
    if seat.submitted is None:
        raise refusal_at(
            seat, "No move waits to be confirmed: none was submitted, or the board has changed."
        )
    return seat.submitted


def require_no_word(seat: Seat, text: str) -> None:
    word = text.lower()
    if moves.is_keyword(seat, word):
        raise refusal_at(
            seat, f'Only a move can be submitted or queued. Send "{word}" when it is to happen.'
        )
