"""What a board's page tells of the last moves, from the board's events."""

from dataclasses import dataclass, replace

from turnpost.server.club.boards import events, log
from turnpost.server.club.boards.events import Moved, Offered, Ply, Undone
from turnpost.server.club.notifications.views import BoardView
from turnpost.server.club.transaction import Transaction
from turnpost.server.web import pictures

#: Standing offers, chat and the result have places of their own.
_NEWS = (
    events.ChallengedOnLadder,
    events.Climbed,
    events.KnockedOut,
    events.NotSaid,
    events.OfferWithdrawn,
    events.QueueDropped,
    events.Rejected,
    events.Restored,
    events.Resumed,
    events.SidesDrawn,
    events.SignedOff,
    events.Swapped,
    events.Undone,
    events.Withdrew,
)
_MOST_READ = 12
_ANSWERS = (events.DrawAccepted, events.OfferWithdrawn, events.Rejected, events.Undone)


@dataclass(frozen=True)
class Chapter:
    """A move, and what then happened in its position."""

    number: int
    #: None before the first move.
    ply: Ply | None
    #: As the reader sees it.
    text: str
    #: As people write it.
    shown: str
    effect: str
    news: list[str]
    #: The reader's own offer here, if the next move was its only answer.
    lapsed: Offered | None
    is_undone: bool

    @property
    def is_played(self) -> bool:
        return isinstance(self.ply, Moved)


def story_of(tx: Transaction, view: BoardView) -> list[Chapter]:
    """The move shown. Of the latest position, also what led to it from the reader's last move."""
    shown = [_chapter(tx, view, len(view.moves))]
    while view.is_current and _needs_more(view, shown):
        shown.insert(0, _chapter(tx, view, shown[0].number - 1))
    if view.is_current:  # A roll that is another's secret is no news.
        shown = [c if c.is_played or _sees(view, c) else replace(c, ply=None) for c in shown]
    shown = [replace(c, ply=None) if _is_retold(view, c) else c for c in shown[:-1]] + shown[-1:]
    return [c for c in shown if c.ply or c.news or c.lapsed] or shown[-1:]


def _sees(view: BoardView, move: Chapter) -> bool:
    return move.ply is not None and view.sees(move.ply)


def _is_retold(view: BoardView, roll: Chapter) -> bool:
    """Whether it is a roll that the next move's text holds, as in `65: 24/13`."""
    if not isinstance(roll.ply, events.Rolled) or roll.effect or view.keeps_secrets:
        return False
    own, following = view.shown_record[roll.number - 1 : roll.number + 1]
    return following.is_listed and not own.is_listed


def _needs_more(view: BoardView, shown: list[Chapter]) -> bool:
    first, ply = shown[0], shown[0].ply
    is_new_start = first.is_undone or isinstance(ply, events.DroppedOut)
    # Where the server plays forced turns, a player may have missed any number of them.
    tells_all = view.game.plays_forced_moves
    if ply is None or is_new_start or (len(shown) == _MOST_READ and not tells_all):
        return False
    if not isinstance(ply, Moved):
        return True
    is_unseen = view.reader is not None and (ply.player is not view.reader or ply.was_queued)
    return is_unseen and (tells_all or sum(move.is_played for move in shown) < 2)


def _chapter(tx: Transaction, view: BoardView, number: int) -> Chapter:
    happened = log.at_move(tx, view.board, number)
    ply = next((event for event in happened if isinstance(event, Ply)), None)
    effect = ""
    if ply and view.drawing:
        effect = pictures.effect(
            view.game, view.board.options, view.true_moves[:number], view.viewer, view.names
        )
    # What came before an undo is stale, though it was in this position. Only a swap is final.
    undos = [place for place, event in enumerate(happened) if isinstance(event, Undone)]
    start = max(undos, default=0)
    happened = [e for e in happened[:start] if isinstance(e, events.Swapped)] + happened[start:]
    if effect:  # The game has said it.
        happened = [event for event in happened if not isinstance(event, events.KnockedOut)]
    news = view.sentences([event for event in happened if isinstance(event, _NEWS)][-2:])
    lapsed = None
    for event in happened if number < len(view.moves) else ():
        if isinstance(event, Offered) and event.player is view.reader:
            lapsed = event
        elif isinstance(event, _ANSWERS):
            lapsed = None
    text, shown = (view.record[number - 1], view.shown_record[number - 1]) if ply else ("", "")
    return Chapter(number, ply, text, str(shown), effect, news, lapsed, is_undone=bool(undos))
