"""The part of `tell` for a board: one notice for each reader, with what they may see."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import timedelta

from turnpost.server.club.boards import log
from turnpost.server.club.boards.events import (
    Adjudicated,
    Audience,
    BoardEvent,
    CalledOff,
    Challenged,
    DroppedOut,
    Forced,
    KnockedOut,
    Moved,
    Paired,
    Ply,
    QueueDropped,
    Reminded,
    Restored,
    Resumed,
    Rolled,
    Routine,
    Ruling,
    Said,
    SetAside,
    SignedOff,
    Swapped,
    TimeAdded,
    Undone,
    Warned,
    Withdrew,
)
from turnpost.server.club.boards.positions import game_of, is_installed
from turnpost.server.club.boards.seats import seat_of
from turnpost.server.club.computer import jobs
from turnpost.server.club.notifications.post import (
    Answer,
    MailBatch,
    Urgency,
    addresses_for,
    to_player,
    to_players,
)
from turnpost.server.club.notifications.views import BoardView, view_for_sender, view_of
from turnpost.server.club.transaction import Transaction
from turnpost.server.outgoing import postponing
from turnpost.server.outgoing.notices import Notice, render
from turnpost.server.store import Board, MailPriority, Player

#: With one of these, the sender has not asked for this board, and has another answer.
_SIDE_EFFECTS = (Paired, SignedOff, SetAside, Withdrew, CalledOff)
#: For so long after a move on the web, its player is taken to be on the board's page.
_ON_THE_PAGE_FOR = timedelta(minutes=10)
#: A mail that tells only of these can be dropped, since any later one shows what came of them.
_PLAIN_PLAY = (Moved, Rolled, Forced, Routine, Undone)


def tell(tx: Transaction, board: Board, events: Sequence[BoardEvent]) -> MailBatch:
    if board.ended_at or any(isinstance(e, Ply | Undone | Swapped | TimeAdded) for e in events):
        postponing.drop(tx.session, board.id)  # It shows a position or a deadline that has passed.
    if not is_installed(board.game):
        rulings = [event for event in events if isinstance(event, Ruling)]
        notice = render("game_missing", board=board, rulings=rulings)
        return to_players(tx, board.players_shown_to, notice, Urgency.PERSONAL)
    if not any(event.changes_board for event in events):
        return _tell_asides(tx, board, events)
    more_follows = jobs.is_to_move(board) or _is_tapping_a_run(tx, board, events)
    if more_follows and not (board.set_aside_at or _last_person_is_out(board, events)):
        # One mail will tell of this and of what follows.
        board.untold_from = board.untold_from or board.logged - len(events) + 1
        return MailBatch()
    if board.untold_from:
        events, board.untold_from = log.from_number(tx, board, board.untold_from), None
    return _tell_change(tx, board, events)


def _is_tapping_a_run(tx: Transaction, board: Board, events: Sequence[BoardEvent]) -> bool:
    """A player on the web who is to move again already sees the board."""
    mover = board.to_move.player if board.to_move else None
    seen = (event for event in events if not isinstance(event, QueueDropped))
    is_own_move = all(isinstance(event, Moved) and event.player is mover for event in seen)
    return is_own_move and tx.sender.is_on_web and game_of(board).moves_again


def _last_person_is_out(board: Board, events: Sequence[BoardEvent]) -> bool:
    """The computers then play to the end among themselves, which is too long to wait."""
    return all(seat.player.is_computer for seat in board.remaining) and any(
        isinstance(event, DroppedOut | KnockedOut) for event in events
    )


def show(tx: Transaction, board: Board, player: Player) -> MailBatch:
    view = view_of(tx, board, player)
    verdict = [event for _, event in log.rulings(tx, board) if isinstance(event, Adjudicated)]
    words = [*log.recent_chat(tx, board, player), *verdict]
    if tx.sender.is_from_own_address(player):
        return MailBatch([view.answer(events=words)])
    return to_player(tx, player, addresses_for(player, Urgency.VITAL), view.notice(events=words))


def _tell_change(tx: Transaction, board: Board, events: Sequence[BoardEvent]) -> MailBatch:
    """The sender is answered with the board, and its other players and watchers are told."""
    parts, answered = [], None
    is_trouble = any(isinstance(event, SetAside | Resumed | Restored | Ruling) for event in events)
    urgency = Urgency.PERSONAL if is_trouble else Urgency.NEWS
    if tx.sender.email and not any(isinstance(event, _SIDE_EFFECTS) for event in events):
        view = view_for_sender(tx, board, prefer=events[0].player)
        answered = view.reader
        if notice := _notice_of_change(view, events):
            parts.append(MailBatch([Answer(notice, answered)]))
    roller = _who_only_rolled(board, events)
    for player in [roller] if roller else board.players_shown_to:
        except_at = tx.sender.email if player is answered else ""
        addresses = addresses_for(player, urgency, except_at)
        if addresses and (notice := _notice_of_change(view_of(tx, board, player), events)):
            notice = replace(notice, is_postponed=_can_wait(tx, board, events, player))
            parts.append(to_player(tx, player, addresses, notice))
    if not roller:
        parts.extend(_tell_watchers(tx, board, events))
    return MailBatch.together(parts)


def _can_wait(tx: Transaction, board: Board, events: Sequence[BoardEvent], reader: Player) -> bool:
    """Whether it is just their turn, or the copy of their move, for one who is on the page."""
    seat = seat_of(board, reader)
    moved_at = seat.moved_on_web_at if seat else None
    if moved_at is None or abs(tx.now - moved_at) > _ON_THE_PAGE_FOR:
        return False
    is_plain = all(isinstance(e, _PLAIN_PLAY) for e in events if _is_addressed_to(e, reader))
    return is_plain and (seat is board.to_move or _is_copy(board, events, reader))


def _tell_watchers(
    tx: Transaction, board: Board, events: Sequence[BoardEvent]
) -> Iterator[MailBatch]:
    """Those of one time zone share a notice."""
    watchers = [each.player for each in board.watchers if each.player not in board.players]
    priority = MailPriority.MEMBER if board.ended_at else MailPriority.COPY
    for zone in dict.fromkeys(watcher.timezone for watcher in watchers):
        readers = [watcher for watcher in watchers if watcher.timezone == zone]
        notice = replace(view_of(tx, board), timezone=zone).brief().notice(events=events)
        notice = replace(notice, is_bulk=True, priority=priority)
        yield to_players(tx, readers, notice, Urgency.PERSONAL)


def _who_only_rolled(board: Board, events: Sequence[BoardEvent]) -> Player | None:
    """One who chose to roll, and now plays the roll. The others hear of both with that move."""
    player = board.to_move.player if board.to_move else None
    is_own = all(event.player is player for event in events)
    is_open = not board.masks and [type(event) for event in events] == [Moved, Rolled]
    return player if is_own and is_open else None


def _notice_of_change(view: BoardView, events: Sequence[BoardEvent]) -> Notice | None:
    """None for a copy, if its reader has set copies=off."""
    board, reader = view.board, view.reader
    if not view.still_follows(events):
        return None
    is_copy = _is_copy(board, events, reader)
    if is_copy and reader and reader.copies == "off":
        return None
    notice = view.brief().notice(events=events)
    if isinstance(events[0], Challenged):  # It needs no password, so it must not eat the reserve.
        return replace(
            notice, priority=MailPriority.MEMBER if events[0].player else MailPriority.STRANGER
        )
    return replace(
        notice, priority=MailPriority.COPY if is_copy or reader is None else MailPriority.TURN
    )


def _is_copy(board: Board, events: Sequence[BoardEvent], reader: Player | None) -> bool:
    """Whether they tell a player what they have just played and said, and no more."""
    if not (reader and board.to_move):
        return False
    return board.to_move.player is not reader and all(
        event.player is reader
        and (isinstance(event, Said) or (isinstance(event, Moved) and not event.was_queued))
        for event in events
        if event.is_seen_by(reader)
        and (event.player is reader or not isinstance(event, Rolled | Routine))
    )


def _tell_asides(tx: Transaction, board: Board, events: Sequence[BoardEvent]) -> MailBatch:
    """Chat, reminders and their like go only to the players whom they are for."""
    parts = []
    for player in board.players_shown_to:
        news = [event for event in events if _is_addressed_to(event, player)]
        if not news:
            continue
        is_ruling = any(isinstance(event, Ruling) for event in news)
        is_nudge = is_ruling or any(isinstance(event, Reminded | Warned) for event in news)
        view = view_of(tx, board, player).brief()
        notice = view.notice("board" if is_nudge else "board/aside", events=news)
        # No digest has old boards, and a new deadline cannot wait for one.
        urgency = Urgency.PERSONAL if board.ended_at or is_ruling else Urgency.NEWS
        notice = replace(notice, priority=MailPriority.TURN if is_nudge else MailPriority.MEMBER)
        if any(isinstance(event, Warned) for event in news):
            notice, urgency = replace(notice, warning_for=board.id), Urgency.WARNING
        parts.append(to_player(tx, player, addresses_for(player, urgency), notice))
    return MailBatch.together(parts)


def _is_addressed_to(event: BoardEvent, player: Player) -> bool:
    is_own_deed = event.player is player and event.audience is not Audience.ITS_PLAYER
    return event.is_seen_by(player) and (isinstance(event, Ruling) or not is_own_deed)
