"""The games' pictures and remarks, ready to stand in a page. A page does without one that fails."""

import logging
from collections.abc import Callable
from functools import lru_cache

from markupsafe import Markup, escape

from turnpost.games import Game, drawing
from turnpost.games.drawing import Viewer
from turnpost.server.referee import GameFault, Position, ask, questions
from turnpost.server.referee.painter import Painter
from turnpost.server.referee.questions import Words

log = logging.getLogger(__name__)
# Not the painter that mail uses, so that no crawler can keep mail waiting for it.
_PAINTER = Painter(at_once=1)


def inline(
    game: Game, options: Words, moves: Words, viewer: Viewer = None, **variant: bool
) -> Markup:
    """Empty if the game cannot draw it. A page then shows the board as text."""
    if not drawing.has_picture(game):
        return Markup()
    return _or_nothing(game, lambda: _svg(Position(game, options, moves, viewer=viewer), **variant))


async def png(position: Position) -> bytes | None:
    return await _PAINTER.png(position) if drawing.has_picture(position.game) else None


def badge(game: Game, side: int) -> Markup:
    return _or_nothing(game, lambda: ask(game, drawing.badge_svg, side))


def lessons(game: Game) -> Markup:
    return _or_nothing(game, lambda: ask(game, drawing.lessons_html))


def goal(game: Game, options: Words, moves: Words, side: int | None) -> Markup:
    return _remark(game, "goal.txt", questions.goal_text, options, moves, side)


def effect(game: Game, options: Words, moves: Words, viewer: Viewer = None) -> Markup:
    return _remark(game, "effect.txt", questions.effect_text, options, moves, viewer)


def _remark(game: Game, template: str, question: Callable[..., str], *about: object) -> Markup:
    if not drawing.has_template(game, template):  # Spares a plugin's process the question.
        return Markup()
    return _or_nothing(game, lambda: escape(ask(game, question, *about)))


_svg = lru_cache(maxsize=256)(Position.svg)


def _or_nothing(game: Game, draw: Callable[[], str]) -> Markup:
    try:
        return Markup(draw())
    except GameFault as fault:
        log.error("A picture of %s cannot be drawn: %s", game.name, fault.trace)
        return Markup()
