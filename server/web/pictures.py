"""The games' pictures and remarks, ready to stand in a page. A page does without one that fails."""

import logging
from collections.abc import Callable

from markupsafe import Markup, escape

from turnpost.games import Game, drawing
from turnpost.games.drawing import Viewer
from turnpost.server.referee import GameFault, Lane, Position, ask, operations
from turnpost.server.referee.operations import Texts
from turnpost.server.referee.painter import Painter

log = logging.getLogger(__name__)
# Mail has a painter of its own, so that no crawler can keep it waiting.
_PAINTER = Painter(at_once=1)


def inline(
    game: Game,
    options: Texts,
    moves: Texts,
    viewer: Viewer = None,
    players: Texts = (),
    **variant: bool,
) -> Markup:
    """Empty if the game cannot draw it. A page then shows the board as text."""
    if not drawing.has_picture(game):
        return Markup()
    position = Position(game, options, moves, viewer=viewer, lane=Lane.PAGES, players=players)
    return _or_nothing(game, lambda: position.svg(**variant))


async def png(position: Position) -> bytes | None:
    return await _PAINTER.png(position) if drawing.has_picture(position.game) else None


def badge(game: Game, side: int) -> Markup:
    return _or_nothing(game, lambda: ask(game, drawing.badge_svg, side, lane=Lane.PAGES))


def showcase(game: Game) -> Markup:
    if not drawing.has_picture(game):
        return Markup()
    return _or_nothing(game, lambda: ask(game, drawing.showcase_svg, lane=Lane.PAGES))


def lessons(game: Game) -> Markup:
    return _or_nothing(game, lambda: ask(game, drawing.lessons_html, lane=Lane.PAGES))


def goal(game: Game, options: Texts, moves: Texts, side: int | None) -> Markup:
    return _remark(game, "goal.txt", operations.goal_text, options, moves, side)


def effect(game: Game, options: Texts, moves: Texts, viewer: Viewer, players: Texts) -> Markup:
    return _remark(game, "effect.txt", operations.effect_text, options, moves, viewer, players)


def _remark(game: Game, template: str, operation: Callable[..., str], *about: object) -> Markup:
    if not drawing.has_template(game, template):  # This spares a call.
        return Markup()
    return _or_nothing(game, lambda: escape(ask(game, operation, *about, lane=Lane.PAGES)))


def _or_nothing(game: Game, draw: Callable[[], str]) -> Markup:
    try:
        return Markup(draw())
    except GameFault as fault:
        log.error("A picture of %s cannot be drawn: %s", game.name, fault.trace)
        return Markup()
