"""Adding to a board's moves: a player's, and then those that the server makes.

All are worked out before any is stored, so a fault in the game leaves the board as it was.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from turnpost.games import dice
from turnpost.games.interface import is_resignation, side_leaving
from turnpost.server.club.boards import endings, log, places
from turnpost.server.club.boards.events import (
    DroppedOut,
    Forced,
    KnockedOut,
    Moved,
    Ply,
    Rolled,
    Routine,
)
from turnpost.server.club.boards.positions import position_of
from turnpost.server.club.boards.turns import pass_turn
from turnpost.server.club.transaction import Transaction
from turnpost.server.referee import GameFault, Position
from turnpost.server.referee.shown import show_move
from turnpost.server.store import PUBLIC, Board, Player

#: Past this, the game is taken never to come back to a player.
_MOST_IN_A_ROW = 1000


@dataclass(frozen=True)
class Planned:
    kind: type[Ply]
    #: This side makes it, or has it made for them. It is None for a roll that is no one's.
    side: int | None
    after: Position
    #: This is its entry for `Board.masks`. It is empty if all see the move as it is.
    mask: dict[str, str]
    #: As people write it, where that differs from the stored text.
    shown: str = ""

    def event(self, board: Board, player: Player | None, *, was_queued: bool = False) -> Ply:
        others = dict(self.mask)
        public = others.pop(PUBLIC, self.after.moves[-1])
        facts = (board, player, public, self.side, bool(self.mask), others)
        if was_queued:
            return Moved(*facts, was_queued=True, shown=self.shown)
        return self.kind(*facts, shown=self.shown)


def planned(position: Position, move: str) -> Planned:
    after = position.play(move)
    if (side := side_leaving(position.game, move)) is not None:
        return Planned(DroppedOut, side, after, {})
    public, *own = position.seen_as(move) or (move,)
    mask = {str(side): text for side, text in enumerate(own) if text != public}
    if mask or public != move:
        mask[PUBLIC] = public
    if position.chances:
        return Planned(Rolled, position.rolls_for, after, mask)
    kind, shown = Forced if position.forced_move else Moved, str(show_move(position, move))
    return Planned(kind, position.turn, after, mask, "" if mask or shown == move else shown)


def plan(board: Board, *run: str) -> list[Planned]:
    """These moves, and all that follows until a player has a choice."""
    position, rolls, plies = position_of(board), board.rolls, list[Planned]()
    given = iter(run)
    while True:
        move = next(given, None)
        if move is None and position.chances:
            assert board.seed
            rolls += 1
            move = dice.roll(board.seed, rolls, position.chances)
        move, routine = move or position.forced_move, None
        if move is None and position.turn is not None and board.seats[position.turn].autoroll:
            move = routine = position.routine_move
        if move is None:
            position.check()
            return plies
        if len(plies) == _MOST_IN_A_ROW:
            cause = f"no player had a choice in {_MOST_IN_A_ROW} moves"
            raise GameFault(position.game, cause, board.id, board.moves)
        ply = planned(position, move)
        plies.append(replace(ply, kind=Routine) if routine else ply)
        position = plies[-1].after


def carry_out(
    tx: Transaction, board: Board, plies: Sequence[Planned], *, was_queued: bool = False
) -> None:
    """Store and tell them, and then pass the turn or end the board."""
    for ply in plies:
        store(board, ply, int(tx.now.timestamp()))
        player = None if ply.side is None else board.seats[ply.side].player
        log.record(tx, ply.event(board, player, was_queued=was_queued and ply.kind is Moved))
        if is_resignation(board.moves[-1]):  # Its `accept` must have one meaning.
            board.offer = board.offered_by = None
        for seat in places.note_who_is_out(board, ply.after.out):
            board.offer = board.offered_by = None
            if ply.kind is not DroppedOut or seat.side != ply.side:
                log.record(tx, KnockedOut(board, seat.player, seat.side))
    if plies:
        board.moved_at = tx.now
    position = position_of(board)
    if outcome := position.outcome:
        endings.finish(tx, board, outcome)
    else:
        pass_turn(tx, board, position.turn, ends_turn=_ends_turn(plies))


def _ends_turn(plies: Sequence[Planned]) -> bool:
    """Whether they start with a player's move, and then come to another side, even a forced one."""
    if not plies or plies[0].kind is not Moved:
        return False
    # Neither an offer to resign nor its answer earns time, or a player could gain time by offering.
    if any(map(is_resignation, plies[0].after.moves[-2:])):
        return False
    return any(ply.after.turn not in (None, plies[0].side) for ply in plies)


def store(board: Board, ply: Planned, seconds: int) -> None:
    board.moves, board.move_times = ply.after.moves, [*board.move_times, seconds]
    if ply.mask:
        board.masks = {**board.masks, str(len(board.moves)): ply.mask}
    if ply.kind is Rolled:
        board.rolls += 1
    if ply.kind is Moved and ply.side is not None:
        board.seats[ply.side].has_moved = True


def cut_back(board: Board, kept: int) -> None:
    """No roll may be among the moves that go."""
    board.moves, board.move_times = board.moves[:kept], board.move_times[:kept]
    board.masks = {ply: mask for ply, mask in board.masks.items() if int(ply) <= kept}
    places.note_who_is_out(board, position_of(board).out)
