"""One page of a list, as the pager draws it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic

from turnpost.server.club.boards import listings
from turnpost.server.club.boards.listings import ItemT, Order, Page, Which
from turnpost.server.club.transaction import Transaction
from turnpost.server.club.transaction.refusal import Refusal
from turnpost.server.store import Board, Player, Status
from turnpost.server.web.parameters import Paging


@dataclass(frozen=True)
class Listed(Generic[ItemT]):
    items: Sequence[ItemT]
    total: int
    paging: Paging


def listed(found: Page[ItemT], paging: Paging) -> Listed[ItemT]:
    if paging.skip and not found.items:
        raise Refusal("The list does not have that many pages.")
    return Listed(found.items, found.total, paging)


def board_list(
    tx: Transaction, paging: Paging, which: Which | Status, *whose: Player, order: Order = ()
) -> Listed[Board]:
    size, skip = paging.size, paging.skip
    found = listings.boards(tx, None, whose, which, limit=size, skip=skip, order=order)
    return listed(found, paging)
