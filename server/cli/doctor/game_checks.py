"""Doctor's checks of the installed games, their engines and their boards."""

from collections.abc import Iterator
from itertools import islice

from turnpost.games.interface import Game, overrides
from turnpost.games.registry import offered, registry
from turnpost.server.cli.doctor.findings import Check, Finding
from turnpost.server.club.background import inspection
from turnpost.server.club.computer.engines import engine_for
from turnpost.server.club.opening import choose_games
from turnpost.server.club.transaction import Club
from turnpost.server.config.settings import Settings, SetupError
from turnpost.server.referee import workers
from turnpost.server.store import Board

# The search stops after this many, since each failing board may run to its time limit.
_MOST_NAMED = 10


def check_games(settings: Settings) -> Iterator[Finding]:
    workers.leave_out_stuck_plugins()
    try:
        choose_games(settings)
    except SetupError as error:
        yield Check("games").failed(error, "Take that name out of games, or install the game.")
    for name, reason in registry().refused.items():
        yield Check("games").failed(f"{name} does not load: {reason}.", "Mend or uninstall it.")
    for name in settings.computer.engines:
        game = registry().games.get(name)
        if game is None or not overrides(game, "with_engine"):
            yield Check("engines").failed(
                f"{name} is no installed game that can use an engine.",
                f"Remove {name} under computer.engines.",
            )
    for game in offered():
        if overrides(game, "with_engine"):
            yield _engine(game, engine_for(settings, game), game.name in settings.computer.engines)


def _engine(game: Game, command: str | None, is_set: bool) -> Finding:
    check = Check("engines")
    if command is None:
        better = "" if is_set else "".join(game.engine_programs[:1])
        tip = better and f" Once {better} is installed, that plays instead."
        return check.ok(f"The built-in player plays {game.title}.{tip}")
    position = game.replay((), ())
    while chances := game.chances(position):
        position = position.play(chances[0][0])
    try:
        game.with_engine(command).choose(position, 0.1)
    except Exception as error:
        return check.failed(
            f"{command} makes no move in {game.title}: {error}. The built-in player stands in.",
            f'Mend it, or set {game.name} under computer.engines to another program or to "".',
        )
    return check.ok(f"{command} plays {game.title}.")


def check_boards(club: Club) -> Finding:
    in_play = Board.set_aside_at.is_(None)
    failing = filter(inspection.fails, inspection.positions(club, in_play))
    broken = [*inspection.positions(club, ~in_play), *islice(failing, _MOST_NAMED)]
    named = [f"{position.board} ({position.game.name})" for position in broken]
    named += [f"{n} ({game}, not loaded)" for n, game in inspection.of_missing_games(club)]
    if not named:
        return Check("boards").ok("Each unfinished board replays.")
    names = ", ".join(named[:_MOST_NAMED])
    return Check("boards").failed(
        f"The game's code fails on these boards: {names}.",
        "`turnpost faults` says where. Mend the game and restart, or cancel the boards.",
    )
