"""One page of a list, as the pager draws it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic

from turnpost.server.club.boards import listings
from turnpost.server.club.boards.listings import ItemT, Listing, Order, Which
from turnpost.server.club.transaction import Transaction
from turnpost.server.club.transaction.refusal import Refusal
from turnpost.server.store import Board, Player, Status
from turnpost.server.web.parameters import Paging


@dataclass(frozen=True)
class Listed(Generic[ItemT]):
    items: Sequence[ItemT]
    has_more: bool
    paging: Paging

    def __post_init__(self) -> None:
        if self.paging.skip and not self.items:
            raise Refusal("The list does not have that many pages.")


def read_page(tx: Transaction, listing: Listing[ItemT], paging: Paging) -> Listed[ItemT]:
    """One more row shows whether a page follows, so a long list costs no more than a short one."""
    rows = listing.read(tx, paging.size + 1, paging.skip)
    return Listed(rows[: paging.size], len(rows) > paging.size, paging)


def board_list(
    tx: Transaction, paging: Paging, which: Which | Status, *whose: Player, order: Order = ()
) -> Listed[Board]:
    return read_page(tx, listings.board_listing(None, whose, which, order=order), paging)
