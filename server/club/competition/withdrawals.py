"""Leaving a tournament before its end, and calling it off.

A board on which both have moved is its players' own, so nothing that others do here ends it.
"""

from dataclasses import dataclass
from enum import StrEnum, auto

from turnpost.server.club.boards import endings, leaving, log
from turnpost.server.club.boards.events import CalledOff, Withdrew
from turnpost.server.club.boards.seats import own_seat, two_have_moved
from turnpost.server.club.boards.setting_aside import is_playable
from turnpost.server.club.competition import removals
from turnpost.server.club.competition.formats import read_format
from turnpost.server.club.competition.rounds import so_far
from turnpost.server.club.competition.tournaments import tournaments_of
from turnpost.server.club.transaction import Event, Transaction
from turnpost.server.club.transaction.refusal import Refusal
from turnpost.server.store import Entrant, Player, Seat, Status, Tournament

#: An entrant is withdrawn after losing this many boards on time without a move.
MOST_ABSENCES = 2


class Cause(StrEnum):
    LEFT = auto()
    REMOVED = auto()
    ABSENT = auto()


@dataclass(frozen=True)
class EntrantWithdrawn(Event):
    tournament: Tournament
    player: Player
    cause: Cause


@dataclass(frozen=True)
class TournamentCancelled(Event):
    tournament: Tournament


def leave(tx: Transaction, tournament: Tournament, player: Player) -> None:
    _require_unfinished(tournament)
    if player not in tournament.staying:
        raise Refusal(f"You are not in {tournament.title}.")
    _withdraw(tx, tournament, player, Cause.LEFT)


def remove(tx: Transaction, tournament: Tournament, player: Player, *, by: Player | None) -> None:
    """`by` is the creator, or None for the admin."""
    _require_unfinished(tournament)
    if player not in tournament.staying:
        raise Refusal(f"The player {player.userid} is not in {tournament.title}.")
    has_moved = any(seat.has_moved for seat in _seats_of(tournament, player))
    _require_no_stake(tournament, by, f"remove {player.userid}", has_begun=has_moved)
    removals.record(tx, tournament, player)
    _withdraw(tx, tournament, player, Cause.REMOVED)


def cancel(tx: Transaction, tournament: Tournament, *, by: Player | None = None) -> None:
    """`by` is the creator, or None for the admin."""
    _require_unfinished(tournament)
    _require_no_stake(tournament, by, "cancel it")
    tournament.status = Status.CANCELLED
    for board in tournament.boards:
        if not (board.ended_at or two_have_moved(board)):
            log.record(tx, CalledOff(board, None))
            endings.cancel(tx, board, "its tournament is cancelled")
    tx.events.append(TournamentCancelled(tournament))


def leave_all(tx: Transaction, player: Player) -> None:
    """Withdraw a player who signs off, and cancel the tournaments that only they could start."""
    for tournament in tournaments_of(tx, player):
        if tournament.status in (Status.OPEN, Status.ACTIVE) and player in tournament.staying:
            _withdraw(tx, tournament, player, Cause.LEFT)
        if tournament.status is Status.OPEN and player is tournament.creator:
            cancel(tx, tournament)


def note_absence(tx: Transaction, tournament: Tournament, seat: Seat) -> None:
    entrant = _entrant(tournament, seat.player)
    entrant.absences += 1
    if entrant.absences >= MOST_ABSENCES and not entrant.withdrawal:
        _withdraw(tx, tournament, seat.player, Cause.ABSENT)


def _withdraw(tx: Transaction, tournament: Tournament, player: Player, cause: Cause) -> None:
    entrant = _entrant(tournament, player)
    tx.events.append(EntrantWithdrawn(tournament, player, cause))
    if tournament.status is Status.OPEN:
        tournament.entrants.remove(entrant)
        return
    entrant.withdrawal = len(tournament.entrants) - len(tournament.staying) + 1
    if read_format(tournament.format_options).annuls(so_far(tournament), entrant):
        entrant.is_annulled, entrant.is_ranked = True, False
    for seat in _seats_of(tournament, player):
        board = seat.board
        if board.ended_at or (two_have_moved(board) and cause is not Cause.LEFT):
            continue
        log.record(tx, Withdrew(board, player))
        if cause is Cause.LEFT and is_playable(tx, board):
            leaving.resign(tx, seat)
        else:
            seat.defaulted = True
            endings.cancel(tx, board, f"{player.userid} is out of its tournament")


def _seats_of(tournament: Tournament, player: Player) -> list[Seat]:
    return [own_seat(board, player) for board in tournament.boards if player in board.players]


def _entrant(tournament: Tournament, player: Player) -> Entrant:
    return tournament.entrants[tournament.players.index(player)]


def _require_no_stake(
    tournament: Tournament, creator: Player | None, deed: str, *, has_begun: bool = False
) -> None:
    """Once there are results, a creator who plays could choose the winner."""
    has_results = any(board.status is Status.FINISHED for board in tournament.boards)
    if creator in tournament.players and (has_results or has_begun):
        raise Refusal(
            f"You are in the table of {tournament.title} yourself, and play has begun, so only the"
            f" admin can {deed} now."
        )


def _require_unfinished(tournament: Tournament) -> None:
    if tournament.status in (Status.FINISHED, Status.CANCELLED):
        raise Refusal(f"The tournament {tournament.title} is {tournament.status}.")
