"""The part of `tell` for a tournament."""

from turnpost.server.club.competition.rounds import RoundEnded
from turnpost.server.club.competition.tables import tournament_facts
from turnpost.server.club.competition.tournaments import TournamentRenamed
from turnpost.server.club.competition.withdrawals import (
    Cause,
    EntrantWithdrawn,
    TournamentCancelled,
)
from turnpost.server.club.notifications.post import MailBatch, Urgency, to_players
from turnpost.server.club.transaction import Transaction
from turnpost.server.outgoing.notices import Notice, render
from turnpost.server.store import Player, Status, Tournament

TournamentEvent = RoundEnded | EntrantWithdrawn | TournamentCancelled | TournamentRenamed


def table_facts(tx: Transaction, tournament: Tournament) -> dict[str, object]:
    url = tx.settings.web_url
    link = url and f"{url}/tournaments/{tournament.name}"
    return tournament_facts(tournament) | {"link": link, "after": None}


def _table(
    tx: Transaction, tournament: Tournament, template: str = "tournament", **more: object
) -> Notice:
    return render(template, **table_facts(tx, tournament) | more)


def _readers_after(tournament: Tournament, number: int) -> list[Player]:
    if tournament.status is Status.FINISHED:
        return [*tournament.players, tournament.creator]
    if number == 0:  # The others hear of the start from their boards, and the creator is answered.
        busy = {tournament.creator, *(p for board in tournament.boards for p in board.players)}
        return [player for player in tournament.staying if player not in busy]
    # One who is out of a knockout hears of that round, and then only of the end.
    pairings = (pairing for pairing in tournament.pairings if pairing.round >= number)
    paired = {entrant for pairing in pairings for entrant in (pairing.first, pairing.second)}
    readers = (e.player for e in tournament.entrants if e in paired and not e.withdrawal)
    return [*readers, tournament.creator]


def tell(tx: Transaction, event: TournamentEvent) -> MailBatch:
    tournament, readers = event.tournament, event.tournament.staying
    match event:
        case RoundEnded(_, number):
            notice = _table(tx, tournament, after=number)
            readers = _readers_after(tournament, number)
        case EntrantWithdrawn(_, player, cause):
            if cause is Cause.LEFT:  # They have had an answer.
                return MailBatch()
            notice = _table(tx, tournament, "withdrawn", player=player, cause=cause)
            readers = [player]
        case TournamentRenamed():
            notice = _table(tx, tournament, "tournament_renamed")
        case TournamentCancelled():
            notice = _table(tx, tournament)
            readers = [p for p in (*readers, tournament.creator) if p is not tx.authenticated]
    return to_players(tx, dict.fromkeys(readers), notice, Urgency.PERSONAL)
