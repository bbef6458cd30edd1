"""What mail and pages say of a ladder, and the part of `tell` for one."""

from turnpost.games import Game
from turnpost.server.club.boards.vacations import is_on_vacation
from turnpost.server.club.competition import ladders
from turnpost.server.club.competition.ladder_idleness import LONGEST_IDLE, NOTICE, FoundIdle
from turnpost.server.club.competition.ladder_play import DAYS_FOR_A_MOVE
from turnpost.server.club.notifications.post import MailBatch, Urgency, to_players
from turnpost.server.club.transaction import Transaction
from turnpost.server.outgoing.notices import render
from turnpost.server.store import Player


def ladder_facts(tx: Transaction, game: Game, reader: Player | None) -> dict[str, object]:
    ladder, url = ladders.ladder_of(tx, game), tx.settings.web_url
    return {
        "game": game,
        "ladder": ladder,
        "reader": reader,
        "away": {player for player in ladder.players if is_on_vacation(tx, player)},
        "link": url and f"{url}/games/{game.name}/ladder",
        "reach": ladders.REACH,
        "days": {"move": DAYS_FOR_A_MOVE, "idle": LONGEST_IDLE.days, "notice": NOTICE.days},
    }


def tell(tx: Transaction, event: FoundIdle) -> MailBatch:
    facts = ladder_facts(tx, event.game, event.player)
    notice = render("ladder_idle", is_dropped=event.is_dropped, **facts)
    # Like the warning of a deadline, this goes even to one who has turned mail off.
    urgency = Urgency.PERSONAL if event.is_dropped else Urgency.VITAL
    return to_players(tx, [event.player], notice, urgency)
