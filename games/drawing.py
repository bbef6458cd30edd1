"""Renders a game's own templates."""

import base64
from collections.abc import Sequence
from functools import cache, partial
from itertools import takewhile
from typing import Final, Literal

from jinja2 import select_autoescape

from turnpost.games.interface import Game, Position, overrides
from turnpost.games.naming import names_of, with_names
from turnpost.templates.loading import BUILT_IN, CompiledTemplates, Templates

#: The built-in games' template folders, and the macros that any game may import.
BUILT_IN_TEMPLATES = BUILT_IN / "games"
#: The font of `write()` in lettering.svg. A page that holds a picture must load it as Inter.
FONT = BUILT_IN / "fonts" / "inter-medium.otf"
#: Games share templates, such as the kit's, and each is compiled only once.
_COMPILED = CompiledTemplates()
_IDENTITY_TRANSFORM = (1, 0, 0, 0, 1, 0)

#: Whom a drawing is for: a side, None for the public, or one who may see the secrets too.
Viewer = int | Literal["everything"] | None
EVERYTHING: Final = "everything"


def seen(game: Game, position: Position, viewer: Viewer) -> object:
    """What this viewer may see of the position, as a template's `view`."""
    if not isinstance(viewer, str):
        return game.view_for(position, viewer)
    # Without a `view` of its own, the game's templates know only what `view_for` gives.
    return game.view(position) if overrides(game, "view") else game.view_for(position, None)


def board_text(
    game: Game,
    position: Position,
    *,
    teaching: bool = True,
    choosing: bool = True,
    viewer: Viewer = None,
    players: Sequence[str] = (),
) -> str:
    """The ASCII board. It may leave out the rules, and what a player needs to choose a move."""
    facts = {"view": seen(game, position, viewer), "teaching": teaching, "choosing": choosing}
    sentence = partial(move_text, game, players=players)
    return _render(game, "board.txt", **facts, **_naming(game, players), sentence=sentence)


def score_text(game: Game, position: Position, viewer: Viewer, players: Sequence[str]) -> str:
    """How a match stands, in sentences; empty if the game does not say."""
    view = seen(game, position, viewer)
    return " ".join(_optional(game, "score.txt", view=view, **_naming(game, players)).split())


def goal_text(game: Game, position: Position, side: int | None) -> str:
    """How that side wins on this board, or how anyone does; empty if the game does not say."""
    name = None if side is None else game.sides[side]
    return " ".join(_optional(game, "goal.txt", view=seen(game, position, side), side=name).split())


def effect_text(
    game: Game, position: Position, viewer: Viewer = None, players: Sequence[str] = ()
) -> str:
    """What the last move did besides the obvious, as a phrase that can follow it; often empty."""
    effect = " ".join(_optional(game, "effect.txt", view=seen(game, position, viewer)).split())
    return with_names(effect, names_of(game.sides, players))


def move_text(game: Game, move: str, player: str, players: Sequence[str] = ()) -> str:
    """A sentence for a move or a roll, with no full stop; empty if the server's will do."""
    names = names_of(game.sides, players)
    return " ".join(_optional(game, "move.txt", move=move, player=player, names=names).split())


def _naming(game: Game, players: Sequence[str]) -> dict[str, object]:
    names = names_of(game.sides, players)
    return {"names": names, "named": partial(with_names, names=names)}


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
    viewer: Viewer = None,
    draft: str = "",
    players: Sequence[str] = (),
    is_turned: bool = False,
) -> str:
    """The picture. docs/game-interface.md says what each of its variants is for."""
    earlier = None if before is None else seen(game, before, viewer)
    if is_turned:
        view = game.turned_view(position, draft)
    else:
        view = game.view_of_draft(position, draft) if draft else seen(game, position, viewer)
    facts = {"view": view, "picking": picking, "bare": bare, "before": earlier}
    return _render(game, "picture.svg", **facts, **_naming(game, players))


def showcase_svg(game: Game) -> str:
    """A bare picture of a typical board."""
    words = game.showcase.split()
    options = list(takewhile(lambda word: word.startswith("-"), words))
    return picture_svg(game, game.replay(options, words[len(options) :]), bare=True)


def with_font(svg: str) -> str:
    """The picture with the font inside it, for a file that is opened on its own."""
    source = f"url(data:font/otf;base64,{base64.b64encode(FONT.read_bytes()).decode()})"
    style = f"<style>@font-face {{ font-family: Inter; font-weight: 500; src: {source} }}</style>"
    picture, end, rest = svg.rpartition("</svg>")
    return picture + style + end + rest


def picture_png(game: Game, position: Position, viewer: Viewer = None) -> bytes:
    return paint(picture_svg(game, position, viewer=viewer))


def paint(svg: str) -> bytes:
    """Raises ValueError if it cannot be painted. It holds the interpreter lock meanwhile."""
    import resvg  # Only a process that paints pays for it.

    options = resvg.usvg.Options.default()  # These hold none of the system's fonts.
    options.load_font_file(str(FONT))
    try:
        tree = resvg.usvg.Tree.from_str(svg, options)
        return resvg.render(tree, _IDENTITY_TRANSFORM)
    except KeyboardInterrupt:
        raise
    except BaseException as error:  # Bad SVG is a Rust panic, which is no Exception.
        raise ValueError(str(error)) from None


@cache
def badge_svg(game: Game, side: int) -> str:
    """What marks a side beside its player's name; empty if the game has nothing."""
    return _optional(game, "badge.svg", game=game, side=game.sides[side])


@cache
def lessons_html(game: Game) -> str:
    """The rules in pictures; empty if the game has none."""

    def picture(moves: str = "", options: str = "", side: int | None = None) -> str:
        return picture_svg(
            game, game.replay(options.split(), moves.split()), bare=True, viewer=side
        )

    start = seen(game, game.replay((), ()), None)
    showcase = partial(showcase_svg, game)
    return _optional(
        game, "lessons.html", game=game, picture=picture, start=start, showcase=showcase
    )


def help_text(game: Game) -> str:
    """The game's rules, options and notation, in the markup of docs/game-interface.md."""

    def board(moves: str = "", options: str = "", side: int | None = None) -> str:
        return board_text(game, game.replay(options.split(), moves.split()), viewer=side)

    return _render(game, "help.txt", board=board)


def _optional(game: Game, name: str, /, **facts: object) -> str:
    return _render(game, name, **facts) if has_template(game, name) else ""


def _render(game: Game, name: str, /, **facts: object) -> str:
    text = _templates(game).render(name, facts)
    return "\n".join(line.rstrip() for line in text.splitlines()).strip("\n")


@cache
def _template_names(game: Game) -> frozenset[str]:
    return frozenset(file.name for folder in game.template_folders for file in folder.iterdir())


@cache
def _templates(game: Game) -> Templates:
    shared = [f"games/{folder.name}" for folder in game.template_folders[1:]]
    return Templates(
        [*game.template_folders, BUILT_IN_TEMPLATES],
        overridden_in=[f"games/{game.name}", *shared, "games"],
        autoescape=select_autoescape(["svg", "html"]),
        compiled=_COMPILED,
    )
