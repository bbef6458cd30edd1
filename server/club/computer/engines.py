"""Which program the computer thinks with for a game, and what follows when it fails."""

from datetime import timedelta

from turnpost.games import Game
from turnpost.games.engines.finding import installed_engine
from turnpost.server.club.transaction import Transaction
from turnpost.server.club.transaction.faults import note_fault
from turnpost.server.config.settings import Settings
from turnpost.server.store import Fault

#: After a failure the game's own player stands in for so long, lest a hang delay every move.
REST = timedelta(minutes=10)


def engine_for(settings: Settings, game: Game) -> str | None:
    """The command that the settings give, where an empty one means none, or what is installed."""
    named = settings.computer.engines.get(game.name)
    return installed_engine(game) if named is None else named or None


def engine_in_use(tx: Transaction, game: Game) -> str | None:
    command = engine_for(tx.settings, game)
    failure = tx.session.get(Fault, _key(tx, game.name, command)) if command else None
    is_resting = failure and failure.last_at <= tx.now < failure.last_at + REST
    return None if is_resting else command


def note_failure(tx: Transaction, game: str, command: str) -> None:
    note_fault(tx, _key(tx, game, command), f"The engine for {game} failed. Run `turnpost doctor`.")


def _key(tx: Transaction, game: str, command: str) -> str:
    """A changed setting is tried at once."""
    return f"engine {game} {tx.signer.digest('engine', command)}"
