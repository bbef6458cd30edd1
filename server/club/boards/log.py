"""A board's stored events. Mail, digests and pages all tell their story from these."""

from collections.abc import Collection
from dataclasses import fields
from datetime import datetime
from functools import cache
from typing import Any, get_type_hints

from pydantic import TypeAdapter
from sqlalchemy import ColumnElement, delete, exists, insert, select
from sqlalchemy.orm import aliased

from turnpost.server.club.boards.events import (
    KINDS,
    BoardEvent,
    Moved,
    Offered,
    Ply,
    Rejected,
    Rolled,
    Ruling,
    Said,
    Undone,
)
from turnpost.server.club.transaction import Transaction
from turnpost.server.store import Board, LogEntry, Player, Seat

RULINGS = [kind.kind for kind in Ruling.__subclasses__()]
_INSERT = insert(LogEntry)
_IS_PLY = LogEntry.kind.in_([kind.kind for kind in Ply.__subclasses__()])


def record(tx: Transaction, event: BoardEvent) -> None:
    """Store what has just happened, and have it told at the end of this step."""
    store(tx, event, ply=len(event.board.moves), at=tx.now)
    tx.events.append(event)


def store(tx: Transaction, event: BoardEvent, *, ply: int, at: datetime) -> None:
    """Store an event and tell no one."""
    event.board.logged += 1
    row = {
        "board_id": event.board.id,
        "number": event.board.logged,
        "kind": event.kind,
        "player_id": event.player and event.player.id,
        "ply": ply,
        "at": at,
        "facts": {name: getattr(event, name) for name in _facts_of(event.kind)},
    }
    tx.session.connection().execute(_INSERT, row)


def from_number(tx: Transaction, board: Board, number: int) -> list[BoardEvent]:
    return _events(tx, board, _entries(tx, board, LogEntry.number >= number))


def since(
    tx: Transaction, board: Board, time: datetime, *, after: int, most: int
) -> list[BoardEvent]:
    wanted = (LogEntry.at >= time, LogEntry.number > after)
    return _events(tx, board, _entries(tx, board, *wanted, most=most))


def recent_chat(tx: Transaction, board: Board, reader: Player, most: int = 10) -> list[Said]:
    return [said for _, said in whole_chat(tx, board, most) if said.is_seen_by(reader)]


def last_words_since_move(tx: Transaction, board: Board, author: Player) -> str | None:
    theirs = (LogEntry.kind == Said.kind, LogEntry.player_id == author.id)
    entries = _entries(tx, board, *theirs, LogEntry.ply == len(board.moves), most=1)
    return str(entries[0].facts["text"]) if entries else None


def new_chat(tx: Transaction, boards: Collection[Board], reader: Player) -> dict[Board, Said]:
    """Each board's last line that the reader has neither seen on its page nor answered."""
    by_number, later = {board.id: board for board in boards}, aliased(LogEntry)
    is_answered = exists().where(
        later.board_id == LogEntry.board_id,
        later.number > LogEntry.number,
        later.player_id == reader.id,
        later.kind.in_([Moved.kind, Said.kind]),
    )
    unread = (
        select(LogEntry)
        .join(Seat, (Seat.board_id == LogEntry.board_id) & (LogEntry.number > Seat.chat_read))
        .where(Seat.player_id == reader.id, Seat.board_id.in_(by_number))
        .where(LogEntry.kind == Said.kind, LogEntry.player_id != reader.id, ~is_answered)
    )
    return {
        said.board: said
        for entry in tx.session.scalars(unread.order_by(LogEntry.number))
        for said in _events(tx, by_number[entry.board_id], [entry])
        if isinstance(said, Said) and said.is_seen_by(reader)
    }


def whole_chat(
    tx: Transaction, board: Board, most: int | None = None
) -> list[tuple[datetime, Said]]:
    entries = _entries(tx, board, LogEntry.kind == Said.kind, most=most)
    timed = zip(entries, _events(tx, board, entries), strict=True)
    return [(entry.at, event) for entry, event in timed if isinstance(event, Said)]


def rulings(tx: Transaction, board: Board) -> list[tuple[datetime, Ruling]]:
    entries = _entries(tx, board, LogEntry.kind.in_(RULINGS))
    timed = zip(entries, _events(tx, board, entries), strict=True)
    return [(entry.at, event) for entry, event in timed if isinstance(event, Ruling)]


def last_time_of(tx: Transaction, board: Board, kind: type[BoardEvent]) -> datetime | None:
    entries = _entries(tx, board, LogEntry.kind == kind.kind, most=1)
    return entries[0].at if entries else None


def unanswered_offers(tx: Transaction, board: Board, player: Player, most: int) -> list[Offered]:
    """The player's last offers, standing or not, since anyone has answered one or moved."""
    is_own = LogEntry.player_id == player.id
    is_offer = (LogEntry.kind == Offered.kind) & is_own
    is_others_move = (LogEntry.kind == Moved.kind) & ~is_own
    is_answer = LogEntry.kind.in_([Rejected.kind, Undone.kind])
    last = _events(tx, board, _entries(tx, board, is_offer | is_others_move | is_answer, most=most))
    offers: list[Offered] = []
    for event in last:
        offers = [*offers, event] if isinstance(event, Offered) else []
    return offers


def at_move(tx: Transaction, board: Board, count: int) -> list[BoardEvent]:
    """The move that stands as number `count`, and what then happened in that position."""
    here = LogEntry.ply == count
    # An undo leaves earlier moves of the same number in the log.
    move = _entries(tx, board, here, _IS_PLY, most=1)
    is_later = LogEntry.number > (move[0].number if move else 0)
    later = _entries(tx, board, here, is_later, LogEntry.kind != Said.kind, most=10)
    return _events(tx, board, move + later)


def was_taken_back(tx: Transaction, board: Board, count: int) -> bool:
    """Whether the board once had so many moves, and now has fewer."""
    return count > len(board.moves) and bool(_entries(tx, board, LogEntry.ply == count, most=1))


def movers(tx: Transaction, board: Board) -> list[Player | None]:
    """Who played each of the board's moves; None for a roll."""
    entries = _entries(tx, board, _IS_PLY)
    by_number = {e.ply: None if e.kind == Rolled.kind else e.player_id for e in entries}
    ids = (by_number[number] for number in range(1, len(board.moves) + 1))
    return [tx.session.get_one(Player, id_) if id_ else None for id_ in ids]


def erase_chat_of(tx: Transaction, player: Player, board: Board | None = None) -> None:
    boards = [board.id] if board else select(Seat.board_id).where(Seat.player_id == player.id)
    theirs = delete(LogEntry).filter_by(kind=Said.kind, player_id=player.id)
    tx.session.execute(theirs.where(LogEntry.board_id.in_(boards)))


def _entries(
    tx: Transaction, board: Board, *wanted: ColumnElement[bool], most: int | None = None
) -> list[LogEntry]:
    """The last so many, oldest first."""
    query = select(LogEntry).where(LogEntry.board_id == board.id, *wanted)
    return list(tx.session.scalars(query.order_by(LogEntry.number.desc()).limit(most)))[::-1]


def _events(tx: Transaction, board: Board, entries: list[LogEntry]) -> list[BoardEvent]:
    events = []
    for entry in entries:
        player = tx.session.get(Player, entry.player_id) if entry.player_id else None
        types = _facts_of(entry.kind)
        facts = {name: types[name].validate_python(value) for name, value in entry.facts.items()}
        events.append(KINDS[entry.kind](board, player, **facts))
    return events


@cache
def _facts_of(kind: str) -> dict[str, TypeAdapter[Any]]:
    """An event's own fields, each with what turns its JSON back into its type."""
    own, types = fields(KINDS[kind])[len(fields(BoardEvent)) :], get_type_hints(KINDS[kind])
    return {field.name: TypeAdapter(types[field.name]) for field in own}
