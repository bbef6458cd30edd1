"""Reply tokens and play links, which let one player act in one game without a password.

A restore gives out board and player numbers again. So a token is also signed with a random salt,
which its player got on sitting down at that game. Those who wait at an open challenge get a second
word of salt when the last player joins, since after a restore someone else may.
"""

import secrets

from turnpost.server.club.boards.seats import find_board, seat_of
from turnpost.server.club.transaction import Transaction
from turnpost.server.identity.tokens import Purpose, Token
from turnpost.server.store import Player, Seat

_NUMBERS = {Purpose.REPLY: 3, Purpose.PLAY: 2}
_GENERATIONS_TRIED = 100


def new_salt() -> str:
    return secrets.token_hex(8)


def reply_token(tx: Transaction, seat: Seat) -> Token:
    numbers = (seat.board.id, seat.player.id, seat.board.revision)
    return tx.signer.sign(Purpose.REPLY, *numbers, tied_to=_tie(seat, numbers))


def play_token(tx: Transaction, seat: Seat) -> Token:
    numbers = (seat.board.id, seat.player.id)
    return tx.signer.sign(Purpose.PLAY, *numbers, tied_to=_tie(seat, numbers))


def seat_for(tx: Transaction, token: Token) -> Seat | None:
    """Where the token's player sits now, if the token is genuine and still good."""
    seat = _named_seat(tx, token)
    is_good = (
        seat and seat.player.is_active and tx.signer.verifies(token, _tie(seat, token.numbers))
    )
    return seat if is_good else None


def is_of_another_game(tx: Transaction, token: Token) -> bool:
    """Whether the token was never good for the game that has its board's number now."""
    seat = _named_seat(tx, token)
    if seat is None:
        return True
    earlier = range(min(seat.player.key_generation + 1, _GENERATIONS_TRIED))
    return not any(tx.signer.verifies(token, _tie(seat, token.numbers, ago)) for ago in earlier)


def _named_seat(tx: Transaction, token: Token) -> Seat | None:
    if len(token.numbers) != _NUMBERS.get(token.purpose):
        return None
    board = find_board(tx, token.numbers[0])
    return seat_of(board, tx.session.get(Player, token.numbers[1])) if board else None


def _tie(seat: Seat, numbers: tuple[int, ...], generations_ago: int = 0) -> str:
    was_open = numbers[2:] == (0,)  # A board has revision 0 until it begins.
    salt = seat.token_salt.partition(" ")[0] if was_open else seat.token_salt
    return f"{seat.player.key_generation - generations_ago} {salt}".rstrip()
