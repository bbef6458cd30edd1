"""A player's boards, in the order in which they need the player."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from turnpost.server.club.boards import listings, log
from turnpost.server.club.boards.deadlines import Deadline, deadline_of
from turnpost.server.club.boards.listings import Which
from turnpost.server.club.boards.positions import is_installed
from turnpost.server.club.boards.seats import own_seat
from turnpost.server.club.transaction import Transaction
from turnpost.server.store import Board, Player, Seat

_ENDED_WITHIN = timedelta(days=14)
_MOST_ENDED = 10
_NEVER = datetime.max.replace(tzinfo=UTC)


@dataclass(frozen=True)
class OwnBoard:
    board: Board
    seat: Seat
    deadline: Deadline | None
    has_new_chat: bool

    @property
    def has_offer(self) -> bool:
        """Whether an offer waits for this player's answer."""
        return self.seat.player in self.board.answerers


@dataclass(frozen=True)
class Overview:
    waiting: list[OwnBoard]
    others: list[OwnBoard]
    ended: list[OwnBoard]


def overview_for(tx: Transaction, player: Player) -> Overview:
    def shown(boards: Sequence[Board]) -> list[Board]:
        return [board for board in boards if player in board.players_shown_to]

    running = shown(listings.unfinished_boards(tx, player))
    ended = shown(listings.boards_ended_since(tx, player, tx.now - _ENDED_WITHIN))
    ended = sorted(ended, key=lambda b: (b.ended_at, b.id), reverse=True)[:_MOST_ENDED]
    chat = log.new_chat(tx, [*running, *ended], player)

    def own(board: Board) -> OwnBoard:
        return OwnBoard(board, own_seat(board, player), deadline_of(board), board in chat)

    waiting, others = list[OwnBoard](), list[OwnBoard]()
    for each in map(own, sorted(running, key=_urgency)):
        is_mine = each.seat is each.board.to_move and _takes_moves(each.board)
        (waiting if is_mine else others).append(each)
    others.sort(key=lambda each: (not each.has_offer, not each.has_new_chat))
    return Overview(waiting, others, [own(board) for board in ended])


def waiting_after(tx: Transaction, board: Board, player: Player) -> list[Board]:
    """The player's other waiting boards, from the one after this, so that Next comes to each."""
    found = listings.board_listing(None, [player], Which.NEXT).read(tx, limit=None)
    waiting = sorted(filter(_takes_moves, found), key=_urgency)
    if board not in waiting:
        return waiting
    place = waiting.index(board)
    return waiting[place + 1 :] + waiting[:place]


def _takes_moves(board: Board) -> bool:
    return is_installed(board.game) and not board.set_aside_at


def _urgency(board: Board) -> tuple[datetime, datetime, int]:
    deadline = deadline_of(board)
    return deadline.at if deadline else _NEVER, board.turn_began, board.id
