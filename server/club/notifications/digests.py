"""The daily digest, for players who have set `mail=daily`."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from turnpost.server.club.boards import listings, log
from turnpost.server.club.boards.events import Reminded, Warned
from turnpost.server.club.boards.positions import installed_only
from turnpost.server.club.members.local_time import next_digest
from turnpost.server.club.notifications.views import view_of
from turnpost.server.club.transaction import Event, Transaction
from turnpost.server.outgoing.notices import Notice, render
from turnpost.server.store import MailPriority, Player

MOST_BOARDS = 20
_MOST_EVENTS = 30
#: A digest that an outage has made late stands for the next one too, if that is so near.
_LEAST_APART = timedelta(hours=12)


@dataclass(frozen=True)
class DigestDue(Event):
    player: Player
    since: datetime


def note_due(tx: Transaction, player_id: int) -> None:
    player = tx.session.get_one(Player, player_id)
    assert player.digest_since
    tx.events.append(DigestDue(player, player.digest_since))
    player.digest_since, player.digest_due = tx.now, next_digest(player, tx.now + _LEAST_APART)


def digest_for(tx: Transaction, player: Player, since: datetime) -> Notice | None:
    """The boards that need the player or have news for them. None if empty."""
    boards = [
        *listings.unfinished_boards(tx, player),
        *listings.boards_ended_since(tx, player, since),
    ]
    views, stories = [], {}
    for board in installed_only([board for board in boards if player in board.players_shown_to]):
        view = view_of(tx, board, player).brief()
        seats = [seat for seat in board.seats if seat.player is player]
        stories[board.id] = story = [
            event
            for event in log.since(tx, board, since, after=seats[0].digested, most=_MOST_EVENTS)
            if event.is_seen_by(player) and not isinstance(event, Reminded | Warned)
        ]
        for seat in seats:
            seat.digested = board.logged
        has_news = board.offer or any(event.player is not player for event in story)
        if view.is_my_move or (has_news and view.still_follows(story)):
            views.append(view)
    if not views:
        return None
    # A reply can move only if it is clear where.
    waiting = [view for view in views if view.is_my_move or view.board.offer]
    only = waiting[0] if len(waiting) == 1 and waiting[0].is_my_move else None
    facts = {"views": views[:MOST_BOARDS], "total": len(views), "stories": stories, "only": only}
    notice = render("boards", title="your daily digest", **facts)
    priority = MailPriority.TURN if waiting else MailPriority.MEMBER
    return replace(notice, is_bulk=True, priority=priority, token=only.token if only else None)
