"""What a board's page tells of the last moves, from the board's events."""

from dataclasses import dataclass

from turnpost.server.club.boards import events, log
from turnpost.server.club.boards.events import BoardEvent, Moved, Offered, Undone
from turnpost.server.club.telling.views import BoardView
from turnpost.server.club.transaction.visit import Visit
from turnpost.server.web import pictures

#: Standing offers, chat and the result have places of their own.
_NEWS = (
    events.NotSaid,
    events.QueueDropped,
    events.Rejected,
    events.Restored,
    events.Resumed,
    events.SignedOff,
    events.Swapped,
    events.Undone,
    events.Withdrew,
)
_ANSWERS = (events.DrawAccepted, events.Rejected, events.Undone)


@dataclass(frozen=True)
class Chapter:
    """A move, and what then happened in its position."""

    number: int
    #: None before the first move.
    moved: Moved | None
    effect: str
    news: list[str]
    #: The reader's own offer here, if the next move was its only answer.
    lapsed: Offered | None


def story_of(visit: Visit, view: BoardView) -> list[Chapter]:
    """The move shown. A player who did not see it played also gets the one that it answers."""
    count, reader = len(view.moves), view.reader
    last = log.at_move(visit, view.board, count)
    chapters = [_chapter(view, count, last)]
    moved, is_undone = chapters[0].moved, any(isinstance(event, Undone) for event in last)
    is_unseen = moved and (moved.player is not reader or moved.was_queued)
    if reader and view.is_current and is_unseen and not is_undone:
        before = _chapter(view, count - 1, log.at_move(visit, view.board, count - 1))
        if before.moved or before.news or before.lapsed:
            chapters.insert(0, before)
    return chapters


def _chapter(view: BoardView, number: int, happened: list[BoardEvent]) -> Chapter:
    moved = next((event for event in happened if isinstance(event, Moved)), None)
    is_told = moved and view.drawing
    effect = pictures.effect(view.game, view.board.options, view.moves[:number]) if is_told else ""
    # What came before an undo is stale, though it was in this position. Only a swap is final.
    undos = [place for place, event in enumerate(happened) if isinstance(event, Undone)]
    start = max(undos, default=0)
    happened = [e for e in happened[:start] if isinstance(e, events.Swapped)] + happened[start:]
    news = view.sentences([event for event in happened if isinstance(event, _NEWS)][-2:])
    lapsed = None
    for event in happened if number < len(view.moves) else ():
        if isinstance(event, Offered) and event.player is view.reader:
            lapsed = event
        elif isinstance(event, _ANSWERS):
            lapsed = None
    return Chapter(number, moved, effect, news, lapsed)
