"""Takes off a ladder those who could have played on it for a long time, and have not."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import bindparam, select

from turnpost.games import Game
from turnpost.server.club.boards.positions import installed_game, is_installed
from turnpost.server.club.boards.vacations import is_on_vacation
from turnpost.server.club.competition import ladders
from turnpost.server.club.competition.ladders import Ladder
from turnpost.server.club.transaction import Event, Transaction
from turnpost.server.club.transaction.uptime import running_time
from turnpost.server.store import Player, Rung

LONGEST_IDLE = timedelta(days=60)
#: A player is warned this long before.
NOTICE = timedelta(days=7)
_COUNT_EVERY = timedelta(hours=1)
_DUE = select(Rung.game).where(Rung.counted_to <= bindparam("before")).distinct()


@dataclass(frozen=True)
class FoundIdle(Event):
    game: Game
    player: Player
    #: If not, this is their warning.
    is_dropped: bool


def games_due(tx: Transaction) -> Sequence[str]:
    before = running_time(tx) - _COUNT_EVERY.total_seconds()
    return tx.session.scalars(_DUE, {"before": before}).all()


def count(tx: Transaction, game: str) -> None:
    """Add the running time since the last count to each idle player's, and warn or drop them."""
    uptime = running_time(tx)
    ladder = ladders.ladder_of(tx, installed_game(game)) if is_installed(game) else None
    for rung in ladders.stored_rungs(tx, game):
        if ladder and _is_idle(tx, ladder, rung.player):
            _add_idle_time(tx, ladder.game, rung, uptime - rung.counted_to)
        rung.counted_to = uptime


def _is_idle(tx: Transaction, ladder: Ladder, player: Player) -> bool:
    """No one is idle who has no one to challenge, as at the top or in a game not on offer."""
    is_excused = ladder.boards_of(player) or is_on_vacation(tx, player)
    return not is_excused and bool(ladder.opponents_for(player))


def _add_idle_time(tx: Transaction, game: Game, rung: Rung, seconds: float) -> None:
    warn_at = (LONGEST_IDLE - NOTICE).total_seconds()
    was_warned = rung.idle_seconds >= warn_at
    rung.idle_seconds += seconds
    if rung.idle_seconds >= warn_at and not was_warned:
        rung.idle_seconds = warn_at  # The notice is whole, however late it comes.
        tx.events.append(FoundIdle(game, rung.player, is_dropped=False))
    elif rung.idle_seconds >= LONGEST_IDLE.total_seconds():
        tx.session.delete(rung)
        tx.events.append(FoundIdle(game, rung.player, is_dropped=True))
