"""Leaving a tournament before its end, and calling it off."""

from dataclasses import dataclass
from datetime import timedelta
from enum import StrEnum, auto

from turnpost.server.club.boards import endings, leaving, log
from turnpost.server.club.boards.events import CalledOff, Withdrew
from turnpost.server.club.boards.seats import own_seat
from turnpost.server.club.boards.setting_aside import is_playable
from turnpost.server.club.competition.tournaments import REMOVED, tournaments_of
from turnpost.server.club.transaction.refusal import Refusal
from turnpost.server.club.transaction.seen import first_time
from turnpost.server.club.transaction.visit import Event, Visit
from turnpost.server.store import Entrant, Player, Seat, Status, Tournament

#: So many boards lost on time with no move withdraw an entrant.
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


def leave(visit: Visit, tournament: Tournament, player: Player) -> None:
    _require_unfinished(tournament)
    if player not in tournament.staying:
        raise Refusal(f"You are not in {tournament.name}.")
    _withdraw(visit, tournament, player, Cause.LEFT)
    if not tournament.entrants and player is tournament.creator:
        tournament.status = Status.CANCELLED


def remove(visit: Visit, tournament: Tournament, player: Player) -> None:
    _require_unfinished(tournament)
    if player not in tournament.staying:
        raise Refusal(f"The player {player.userid} is not in {tournament.name}.")
    first_time(visit, REMOVED, tournament.id, player.id, remember=timedelta(days=365))
    _withdraw(visit, tournament, player, Cause.REMOVED)


def cancel(visit: Visit, tournament: Tournament) -> None:
    _require_unfinished(tournament)
    tournament.status = Status.CANCELLED
    for board in tournament.boards:
        if not board.ended_at:
            log.record(visit, CalledOff(board, None))
            endings.cancel(visit, board, "its tournament is cancelled")
    visit.events.append(TournamentCancelled(tournament))


def leave_all(visit: Visit, player: Player) -> None:
    """For one who signs off. No one else could start a tournament of theirs."""
    for tournament in tournaments_of(visit, player):
        if tournament.status in (Status.OPEN, Status.ACTIVE) and player in tournament.staying:
            _withdraw(visit, tournament, player, Cause.LEFT)
        if tournament.status is Status.OPEN and player is tournament.creator:
            cancel(visit, tournament)


def note_absence(visit: Visit, tournament: Tournament, seat: Seat) -> None:
    entrant = _entrant(tournament, seat.player)
    entrant.absences += 1
    if entrant.absences >= MOST_ABSENCES and not entrant.withdrawal:
        _withdraw(visit, tournament, seat.player, Cause.ABSENT)


def _withdraw(visit: Visit, tournament: Tournament, player: Player, cause: Cause) -> None:
    entrant = _entrant(tournament, player)
    visit.events.append(EntrantWithdrawn(tournament, player, cause))
    if tournament.status is Status.OPEN:
        tournament.entrants.remove(entrant)
        return
    entrant.withdrawal = len(tournament.entrants) - len(tournament.staying) + 1
    for board in tournament.boards:
        if player in board.players and not board.ended_at:
            log.record(visit, Withdrew(board, player))
            if cause is Cause.LEFT and is_playable(visit, board):
                leaving.resign(visit, own_seat(board, player))
            else:  # It is not rated, or a creator could win rating by removing an opponent.
                own_seat(board, player).defaulted = True
                endings.cancel(visit, board, f"{player.userid} is out of its tournament")


def _entrant(tournament: Tournament, player: Player) -> Entrant:
    return tournament.entrants[tournament.players.index(player)]


def _require_unfinished(tournament: Tournament) -> None:
    if tournament.status in (Status.FINISHED, Status.CANCELLED):
        raise Refusal(f"The tournament {tournament.name} is {tournament.status}.")
