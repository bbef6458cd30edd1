"""Renders a game's own templates."""

from functools import cache

from jinja2 import select_autoescape

from turnpost.games.interface import Game, Position
from turnpost.templates.loading import BUILT_IN, Templates

#: The built-in games' template folders, and the macros that any game may import.
BUILT_IN_TEMPLATES = BUILT_IN / "games"
_UNCHANGED = (1, 0, 0, 0, 1, 0)  # The identity, as an affine transform.


def board_text(
    game: Game, position: Position, *, teaching: bool = True, choosing: bool = True
) -> str:
    """The ASCII board. It may leave out the rules, and what a player needs to choose a move."""
    return _render(
        game, "board.txt", view=game.view(position), teaching=teaching, choosing=choosing
    )


def goal_text(game: Game, position: Position, side: int | None) -> str:
    """How that side wins on this board, or how anyone does; empty if the game does not say."""
    name = None if side is None else game.sides[side]
    return " ".join(_optional(game, "goal.txt", view=game.view(position), side=name).split())


def effect_text(game: Game, position: Position) -> str:
    """What the last move did besides the obvious, as a phrase that can follow it; often empty."""
    return " ".join(_optional(game, "effect.txt", view=game.view(position)).split())


def has_template(game: Game, name: str) -> bool:
    return name in _template_names(game)


def has_picture(game: Game) -> bool:
    return has_template(game, "picture.svg")


def picture_svg(
    game: Game,
    position: Position,
    *,
    picking: bool = False,
    bare: bool = False,
    before: Position | None = None,
) -> str:
    """The picture. docs/writing-a-game.md says what each of its variants is for."""
    earlier = None if before is None else game.view(before)
    view = game.view(position)
    return _render(game, "picture.svg", view=view, picking=picking, bare=bare, before=earlier)


def picture_png(game: Game, position: Position) -> bytes:
    """Raises ValueError if it cannot be painted. It holds the interpreter lock meanwhile."""
    import resvg  # Only a process that paints pays for it.

    svg = picture_svg(game, position)
    try:
        tree = resvg.usvg.Tree.from_str(svg, resvg.usvg.Options.default())  # It loads no fonts.
        return resvg.render(tree, _UNCHANGED)
    except KeyboardInterrupt:
        raise
    except BaseException as error:  # Bad SVG is a Rust panic, which is no Exception.
        raise ValueError(str(error)) from None


@cache
def badge_svg(game: Game, side: int) -> str:
    """What marks a side beside its player's name; empty if the game has nothing."""
    return _optional(game, "badge.svg", side=game.sides[side])


@cache
def lessons_html(game: Game) -> str:
    """The rules in pictures; empty if the game has none."""

    def picture(moves: str = "", options: str = "") -> str:
        return picture_svg(game, game.replay(options.split(), moves.split()), bare=True)

    return _optional(game, "lessons.html", picture=picture, start=game.view(game.replay((), ())))


def help_text(game: Game) -> str:
    """The game's rules, options and notation, in the markup of docs/writing-a-game.md."""

    def board(moves: str = "", options: str = "") -> str:
        return board_text(game, game.replay(options.split(), moves.split()))

    return _render(game, "help.txt", board=board)


def _optional(game: Game, name: str, **facts: object) -> str:
    return _render(game, name, **facts) if has_template(game, name) else ""


def _render(game: Game, name: str, **facts: object) -> str:
    text = _templates(game).render(name, facts)
    return "\n".join(line.rstrip() for line in text.splitlines()).strip("\n")


@cache
def _template_names(game: Game) -> frozenset[str]:
    return frozenset(file.name for file in game.templates.iterdir())


@cache
def _templates(game: Game) -> Templates:
    return Templates(
        [game.templates, BUILT_IN_TEMPLATES],
        overridden_in=[f"games/{game.name}", "games"],
        autoescape=select_autoescape(["svg", "html"]),
    )
