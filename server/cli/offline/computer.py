"""turnpost solve and turnpost analyse: the computer, with no server and no database."""

import re
from dataclasses import asdict
from typing import Annotated

import typer
from rich.console import Console
from rich.progress import Progress

from turnpost import games
from turnpost.games import Game, IllegalMove, Options, fold
from turnpost.games.engines.finding import installed_engine
from turnpost.games.engines.program import EngineFault
from turnpost.server.cli.options import Json, print_done, print_json, print_table
from turnpost.server.config.settings import SetupError

GameName = Annotated[str, typer.Argument(metavar="GAME")]


def solve(name: GameName, as_json: Json = False) -> None:
    """Build the table that a game's perfect player needs, or mend a damaged one."""
    game = games.find(name)
    was_built = _prepare(game, game.parse_options(()))
    sentence = "Its table is built." if was_built else "There is nothing to build."
    print_done(
        f"{game.title} is ready. {sentence}",
        {"game": game.name, "built": was_built},
        as_json=as_json,
    )


def analyse(
    name: GameName,
    words: Annotated[list[str] | None, typer.Argument(metavar="[-options] [MOVE...]")] = None,
    seconds: Annotated[float, typer.Option(min=0.001, help="How long to search.")] = 2,
    engine: Annotated[
        str | None,
        typer.Option(
            help='A program to think with, or "" for none. By default, one that is found.'
        ),
    ] = None,
    as_json: Json = False,
) -> None:
    """Value each legal move after the given ones, the best first."""
    game = games.find(name)
    given = " ".join(words or ()).split()
    if game.numbers_pairs:  # A game that is copied from a mail has its numbers, as in `1. e4`.
        given = [word for word in given if not re.fullmatch(r"[0-9]+\.+", word)]
    options = game.parse_options(word for word in given if fold(word).startswith("-"))
    position = game.replay(
        options.words, (word for word in given if not fold(word).startswith("-"))
    )
    if position.outcome:
        raise IllegalMove(f"The game is over: {position.outcome.reason}.")
    if chances := game.chances(position):
        raise IllegalMove(f"A roll comes next. Give it too, as in {chances[0][0]}.")
    _prepare(game, options)
    engine = installed_engine(game) if engine is None else engine
    try:
        verdicts = (game.with_engine(engine) if engine else game).analyse(position, seconds)
    except EngineFault as fault:
        raise SetupError(f'{engine} failed: {fault}. To do without it, add --engine "".') from None
    if as_json:
        print_json([asdict(verdict) for verdict in verdicts])
    else:
        scale = game.verdict_scale or "Distances are in plies, the move counted."
        print(f"{game.sides[position.turn]} to move. {scale}\n")
        rows = [
            {
                "move": game.show_move(position, position.parse(verdict.move)).text,
                "value": game.show_verdict(verdict, position.turn),
            }
            for verdict in verdicts
        ]
        print_table(rows)


def _prepare(game: Game, options: Options) -> bool:
    if not game.needs_preparing(options):
        return False
    with Progress(console=Console(stderr=True)) as bar:
        task = bar.add_task(f"Solving {game.title}", total=1)
        try:
            game.prepare(options, lambda done: bar.update(task, completed=done))
        except OSError as error:
            raise SetupError(
                f"Cannot write the table: {error}. XDG_CACHE_HOME names another folder for it."
            ) from None
    return True
