"""What is drawn by lot as a board begins: a game's starting position, and who has which side."""

from collections.abc import Iterable
from random import SystemRandom

from turnpost.games import Game
from turnpost.games.options import with_lots_drawn
from turnpost.server.club.boards import log
from turnpost.server.club.boards.events import SidesDrawn
from turnpost.server.club.boards.options import read_terms, split_options
from turnpost.server.club.boards.seats import reseat
from turnpost.server.club.transaction import Transaction
from turnpost.server.club.transaction.refusal import Refusal
from turnpost.server.referee.terms import RANDOM_SIDES
from turnpost.server.store import Board

chance = SystemRandom()


def draw_options(game: Game, words: Iterable[str], players: int = 2) -> tuple[str, ...]:
    """A board's options, with a number for each lot that names none."""
    own, club = split_options(game, words, players)
    return with_lots_drawn(game.options, own, chance) + club


def require_drawn(game: Game, own: tuple[str, ...]) -> None:
    """A record's moves fit only the position that was drawn for them."""
    if with_lots_drawn(game.options, own, chance) != own:
        raise Refusal(f"The options {' '.join(own)} lack the number that was drawn for the board.")


def draw_sides(tx: Transaction, board: Board) -> None:
    """Only once all seats are taken, so that no one can choose a side by choosing a challenge."""
    if not read_terms(board.terms).draws_sides or len(board.seats) < board.size:
        return
    reseat(board, chance.sample(range(board.size), board.size))
    board.terms = tuple(word for word in board.terms if word != RANDOM_SIDES.write(True))
    log.record(tx, SidesDrawn(board, None))
