"""Renders a game's own templates."""

from functools import cache
from importlib.resources import files
from pathlib import Path

import resvg_py
from jinja2 import Environment, FileSystemLoader, StrictUndefined, select_autoescape

from turnpost.games.interface import Game, Position

#: The built-in games' template folders, and the macros that any game may import.
BUILT_IN_TEMPLATES = Path(str(files("turnpost.templates") / "games"))


def board_text(game: Game, position: Position) -> str:
    """The ASCII board, with all that a player needs to choose a move."""
    return _tidy(_templates(game).get_template("board.txt").render(view=game.view(position)))


def has_picture(game: Game) -> bool:
    return "picture.svg" in _template_names(game)


def picture_png(game: Game, position: Position) -> bytes:
    svg = _templates(game).get_template("picture.svg").render(view=game.view(position))
    return bytes(resvg_py.svg_to_bytes(svg_string=svg, skip_system_fonts=True))


@cache
def _template_names(game: Game) -> frozenset[str]:
    return frozenset(file.name for file in game.templates.iterdir())


def help_text(game: Game) -> str:
    """The game's rules, options and notation, in the markup of docs/writing-a-game.md."""

    def board(moves: str = "", options: str = "") -> str:
        return board_text(game, game.replay(options.split(), moves.split()))

    return _tidy(_templates(game).get_template("help.txt").render(board=board))


@cache
def _templates(game: Game) -> Environment:
    return Environment(
        loader=FileSystemLoader([game.templates, BUILT_IN_TEMPLATES]),
        undefined=StrictUndefined,
        autoescape=select_autoescape(["svg"]),
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )


def _tidy(text: str) -> str:
    return "\n".join(line.rstrip() for line in text.splitlines()).strip("\n")
