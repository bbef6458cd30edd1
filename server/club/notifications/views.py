"""A board as one reader sees it: the facts that the templates lay out."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from turnpost.games import Game, Verdict, dice, drawing
from turnpost.games.drawing import EVERYTHING, Viewer
from turnpost.games.interface import has_secrets, leaving, overrides
from turnpost.server.club.boards import autoroll, deadlines, queue
from turnpost.server.club.boards.deadlines import Deadline
from turnpost.server.club.boards.events import (
    BoardEvent,
    DroppedOut,
    Forced,
    Moved,
    Ply,
    Routine,
    Said,
)
from turnpost.server.club.boards.options import may_swap, read_terms
from turnpost.server.club.boards.positions import game_of, keeps_secrets, moves_seen, names_at
from turnpost.server.club.boards.seat_tokens import play_token, reply_token
from turnpost.server.club.boards.seats import seat_of
from turnpost.server.club.boards.time_budgets import Clock, clocks_of
from turnpost.server.club.boards.vacations import is_on_vacation
from turnpost.server.club.members.players import timezone_of_sender
from turnpost.server.club.notifications.move_lists import rows_of
from turnpost.server.club.notifications.post import Answer
from turnpost.server.club.transaction import Transaction
from turnpost.server.club.transaction.refusal import Refusal
from turnpost.server.identity.tokens import Token
from turnpost.server.outgoing.notices import Notice, Picture, render
from turnpost.server.outgoing.outbox import mailto
from turnpost.server.outgoing.phrases import counted, headline
from turnpost.server.referee import GameFault, Lane, Position, move_in_words
from turnpost.server.referee.shown import (
    NumberedMove,
    in_a_line,
    moves_in,
    show_move,
    show_texts,
    show_verdicts,
    shown_moves,
)
from turnpost.server.store import Board, Player, Seat

_LISTED_MOVES = 120


@dataclass(frozen=True)
class BoardView:
    """Made by `view_of`. A template cannot reach the transaction through it."""

    board: Board
    on_vacation: tuple[Player, ...]
    public_link: str | None
    clocks: Mapping[Seat, Clock]
    #: That of whoever will read it, who need not play here.
    timezone: str
    #: Set only for this player's own address or page, since it brings their tokens and chat.
    reader: Player | None = None
    token: Token | None = None
    play_link: str | None = None
    #: A link that starts a mail in which the reader can move.
    mailto: str | None = None
    #: Other moves than the board's own: its past, or a preview.
    other_moves: tuple[str, ...] | None = None
    #: It was not asked for, so it leaves out what its reader knows by now.
    is_brief: bool = False
    #: The admin has asked for the secrets.
    reveals: bool = False
    lane: Lane = Lane.MOVES

    def after(self, count: int | None) -> "BoardView":
        """The board after so many moves. Its past has no tokens, so a reply cannot move."""
        board = self.board
        if count is None or count == len(board.moves):
            return self
        if count > len(board.moves):
            had = counted(len(board.moves), "move")
            both = ", counting both sides'" if self.game.numbers_pairs else ""
            raise Refusal(f"Board {board.id} has had only {had}{both}.")
        moves = board.moves[:count]
        past = BoardView(board, self.on_vacation, self.public_link, {}, self.timezone, self.reader)
        return replace(past, other_moves=moves)

    def brief(self) -> "BoardView":
        return replace(self, is_brief=True)

    def previewing(self, moves: tuple[str, ...]) -> "BoardView":
        return replace(self, other_moves=moves, lane=Lane.PREVIEWS)

    @cached_property
    def game(self) -> Game:
        return game_of(self.board)

    @cached_property
    def title(self) -> str:
        return f"{self.game.title} board {self.board.id}"

    @property
    def is_current(self) -> bool:
        return self.other_moves is None

    @cached_property
    def viewer(self) -> Viewer:
        if has_secrets(self.game) and (self.reveals or self.board.ended_at):
            return EVERYTHING
        # Where all see the same, they share one drawing.
        is_personal = has_secrets(self.game) or overrides(self.game, "view_for")
        return self.seat.side if self.seat and is_personal else None

    @property
    def keeps_secrets(self) -> bool:
        return keeps_secrets(self.board)

    @property
    def true_moves(self) -> tuple[str, ...]:
        """With their secrets, so only to draw from."""
        return self.board.moves if self.other_moves is None else self.other_moves

    @cached_property
    def record(self) -> tuple[str, ...]:
        """All of the board's moves, as the reader may see them."""
        return moves_seen(self.board, self.viewer)

    @cached_property
    def moves(self) -> tuple[str, ...]:
        """Those that led to this position, as the reader may see them."""
        return self.record[: len(self.true_moves)] if self.keeps_secrets else self.true_moves

    def shown(self, since: int = 0) -> list[NumberedMove]:
        """`moves` as people write them, but for the first `since`."""
        return shown_moves(self.position, since, self.record)

    @cached_property
    def shown_record(self) -> list[NumberedMove]:
        """`record` as people write it."""
        return shown_moves(replace(self.position, moves=self.board.moves), seen=self.record)

    @cached_property
    def last_move(self) -> NumberedMove | None:
        return self.shown(len(self.moves) - 1)[0] if self.moves else None

    @property
    def moment(self) -> str:
        """Which position it is: `after move 7`, or `after 4. Ba4`."""
        return f"after {self.last_move.name if self.last_move else 'move 0'}"

    @property
    def previewed(self) -> str:
        return in_a_line(self.shown(len(self.board.moves)))

    @property
    def move_rows(self) -> list[str]:
        return list(rows_of(self.shown(self.unlisted)))

    def next_move(self, move: str) -> NumberedMove:
        """A move that the reader could make here."""
        return show_move(self.position, move)

    def written(self, move: str) -> str:
        """A move or a run as people write it, wherever it is made."""
        return show_texts(self.position, (move,))[0].text

    def value_of(self, verdict: Verdict) -> str:
        """The verdict on a move that could be made here."""
        return show_verdicts(self.position, ((verdict, self.position.turn or 0),))[0]

    @cached_property
    def lines(self) -> list[str]:
        """What the reader has queued."""
        return queue.listed(self.seat) if self.seat and self.is_current else []

    def still_follows(self, events: Sequence[BoardEvent]) -> bool:
        """One who is out is told only that, the chat and the end, unless they watch."""
        is_watching = any(watcher.player is self.reader for watcher in self.board.watchers)
        if self.seat is None or not self.seat.is_out or is_watching:
            return True
        seen = (event for event in events if event.is_seen_by(self.reader))
        return any(event.player is self.reader or isinstance(event, Said) for event in seen)

    def text_of(self, ply: Ply) -> str:
        return ply.seen.get(str(self.viewer), ply.move)

    def in_words(self, ply: Ply, text: str, shown: str = "") -> str:
        """A sentence for a move or a roll that the reader sees as `text`, with no full stop."""
        shown = shown or ply.shown or self.written(text)
        who = "The server" if ply.player is None else self.name_of(ply.player, ply.side)
        if isinstance(ply, DroppedOut):
            return f"{who} dropped out"
        if isinstance(ply, Forced):
            if ply.side is not None and leaving(ply.side) in self.board.moves:
                return f"The server played {shown} for {who}, who has left"
            return f"{who} had no choice, so the server played {shown}"
        own_name = self.reader and self.reader.userid
        names = tuple("You" if name == own_name else name for name in self.names)
        if own := move_in_words(self.game, text, who, names):
            return own
        if isinstance(ply, Moved):
            deed = "answered with the queued move" if ply.was_queued else "played"
            return f"{who} {deed} {shown}"
        is_roll = text.startswith("roll:")
        return f"{who} rolled {text.removeprefix('roll:')}" if is_roll else f"Chance chose {text}"

    def name_of(self, player: Player, side: int | None) -> str:
        """At a large table, no one has the sides by heart."""
        if player is self.reader:
            return "You"
        is_table = side is not None and self.board.size > 2
        return f"{player.userid} ({self.game.sides[side or 0]})" if is_table else player.userid

    def sees(self, ply: Ply) -> bool:
        """Whether it tells the reader more than that a secret or routine move was made."""
        return not isinstance(ply, Routine) and (not ply.is_secret or str(self.viewer) in ply.seen)

    @cached_property
    def names(self) -> tuple[str, ...]:
        return names_at(self.board)

    @property
    def reason(self) -> str:
        """Why the board has ended."""
        return self.position.named(self.board.reason or "")

    @property
    def score(self) -> str:
        return self.position.score() if self.drawing else ""

    @property
    def resignations(self) -> tuple[str, ...]:
        return self.position.resignations if self.is_my_move else ()

    @property
    def may_autoroll(self) -> bool:
        """Whether to show the reader that switch. A single game is taken to need none."""
        if not (self.seat and self.is_current and self.board.to_move and self.drawing):
            return False
        return autoroll.is_offered(self.game) and self.position.is_match

    @property
    def seed_sha256(self) -> str | None:
        return self.board.seed and dice.sha256(self.board.seed)

    @property
    def earlier_seeds(self) -> dict[str, str]:
        """The seeds that restores have replaced, oldest first, each with its SHA-256."""
        return {seed: dice.sha256(seed) for seed in self.board.earlier_seeds}

    @cached_property
    def position(self) -> Position:
        board = self.board
        return Position(
            self.game, board.options, self.true_moves, board.id, self.viewer, self.lane, self.names
        )

    @cached_property
    def drawing(self) -> str | None:
        """None while the game's code fails here. Nothing else is then asked of it."""
        is_on = self.board.ended_at is None or not self.is_current
        choosing = is_on and (
            self._is_my_turn or not (self.is_brief or (self.reader and self.is_current))
        )
        with suppress(GameFault):
            if not self.board.set_aside_at:
                self.position.check()
                return self.position.drawn(teaching=self.is_teaching, choosing=choosing)
        return None

    @cached_property
    def seat(self) -> Seat | None:
        return seat_of(self.board, self.reader)

    @cached_property
    def is_teaching(self) -> bool:
        """Whether to give the rules and the whole command: if asked, or before a first move."""
        if self.board.ended_at and self.is_current:
            return False
        return not self.is_brief or (self.seat is not None and not self.seat.has_moved)

    @property
    def _is_my_turn(self) -> bool:
        return self.is_current and self.seat is not None and self.seat is self.board.to_move

    @cached_property
    def is_my_move(self) -> bool:
        return self._is_my_turn and self.drawing is not None

    @property
    def headline(self) -> str:
        return "your move" if self.is_my_move else headline(self.board)

    @property
    def unlisted(self) -> int:
        """How many early moves a mail leaves out, so that it does not grow with the game."""
        return max(len(self.moves) - _LISTED_MOVES, 0) // 8 * 8

    @property
    def options(self) -> tuple[str, ...]:
        return self.board.options + read_terms(self.board.terms).unusual

    @property
    def example_move(self) -> str:
        return self.position.example_move

    @property
    def may_swap(self) -> bool:
        return may_swap(self.board)

    @cached_property
    def deadline(self) -> Deadline | None:
        return deadlines.deadline_of(self.board)

    def notice(
        self, template: str = "board", *, events: Sequence[BoardEvent] = (), **facts: object
    ) -> Notice:
        """A mail about the board, with those of the events that the reader may see."""
        board, seen = self.board, [event for event in events if event.is_seen_by(self.reader)]
        count = moves_in(len(self.moves), board.game)
        alt = f"{self.title} after {counted(count, 'move')}. The same board follows as text."
        notice = render(template, view=self, events=seen, **facts)
        has_picture = notice.shows_picture and self.drawing and drawing.has_picture(self.game)
        picture = Picture(board.game, board.options, self.true_moves, alt, self.viewer, self.names)
        return replace(
            notice,
            picture=picture if has_picture else None,
            thread=board.id,
            token=self.token,
            is_for_a_move=bool(self.token and self.seat is board.to_move),
        )

    def answer(
        self, template: str = "board", *, events: Sequence[BoardEvent] = (), **facts: object
    ) -> Answer:
        return Answer(self.notice(template, events=events, **facts), self.reader)

    def sentences(self, events: Sequence[BoardEvent]) -> list[str]:
        """The events in the words of their mail."""
        blocks = self.notice("story", events=events).blocks if events else ()
        return [block.text for block in blocks]


def view_of(tx: Transaction, board: Board, reader: Player | None = None) -> BoardView:
    """The board as one of its players sees it, or as anyone does."""
    url, seat = tx.settings.web_url, seat_of(board, reader)
    away = tuple(p for p in board.players if is_on_vacation(tx, p))
    link, timezone = url and f"{url}/boards/{board.id}", reader.timezone if reader else "UTC"
    public = BoardView(board, away, link, clocks_of(board, tx.now), timezone)
    if seat is None:
        return public
    token = reply_token(tx, seat)
    return replace(
        public,
        reader=reader,
        token=token,
        play_link=url and f"{url}/play/{play_token(tx, seat)}",
        mailto=mailto(tx.settings, token, str(board.id)),
    )


def view_for_sender(tx: Transaction, board: Board, prefer: Player | None = None) -> BoardView:
    """The board as the sender may see it: as one of its players, if the address is theirs."""
    candidates = [prefer, board.to_move and board.to_move.player, *board.players]
    from_own_address = (
        p for p in candidates if p and p in board.players and tx.sender.is_from_own_address(p)
    )
    if reader := next(from_own_address, None):
        return view_of(tx, board, reader)
    return replace(view_of(tx, board), timezone=timezone_of_sender(tx))
