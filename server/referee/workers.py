"""The child processes in which the games' code runs."""

from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from importlib.metadata import EntryPoint
from pathlib import Path
from typing import TypeVar

from turnpost import games
from turnpost.games import Game, registry
from turnpost.games.description import faults_of
from turnpost.server.isolation.processes import CallFailed, ProcessPool
from turnpost.server.referee import snapshots
from turnpost.templates.loading import club_folder, use_club_folder

ResultT = TypeVar("ResultT")
#: The limits for one call into a game, and for importing a plugin.
CALL_SECONDS = 5.0
IMPORT_SECONDS = 30.0


class GamePool(ProcessPool):
    """Its processes have loaded the games, and use this club's templates and snapshots."""

    def __init__(self, size: int, *, niceness: int = 0) -> None:
        super().__init__(size, initializer=_load_games, niceness=niceness)

    def submit(
        self, function: Callable[..., ResultT], *arguments: object, seconds: float
    ) -> Future[ResultT]:
        club = (club_folder(), snapshots.signing_key)
        return super().submit(_call_for_club, *club, function, *arguments, seconds=seconds)

    def call_game(
        self, game: Game, operation: Callable[..., ResultT], *arguments: object
    ) -> Future[ResultT]:
        """Call `operation(game, *arguments)`, within the limit for one call."""
        return self.submit(_call_game, game.name, operation, *arguments, seconds=CALL_SECONDS)


def leave_out_stuck_plugins() -> None:
    """Import each plugin in a child first, since nothing could stop it in this process."""
    pool, stuck = ProcessPool(1), {}
    for entry in registry.plugin_entries():
        try:
            pool.submit(_try_plugin, entry.value, seconds=IMPORT_SECONDS).result()
        except CallFailed as failure:
            stuck[entry.value] = f"its import did not finish: {failure}"
    pool.stop()
    registry.leave_out(stuck)


# The functions below run in a child process.


def _try_plugin(target: str) -> None:
    # An error does no harm in the server, where the registry gives its cause.
    with suppress(Exception, SystemExit):
        next(faults_of(EntryPoint("", target, "").load()()), None)


def _load_games() -> None:
    games.installed()
    snapshots.code_version()  # It is taken now, when every process has the same modules.


def _call_for_club(
    templates: Path | None, signing_key: bytes, function: Callable[..., ResultT], *arguments: object
) -> ResultT:
    use_club_folder(templates)
    snapshots.signing_key = signing_key
    return function(*arguments)


def _call_game(name: str, operation: Callable[..., ResultT], *arguments: object) -> ResultT:
    return operation(games.find(name), *arguments)
