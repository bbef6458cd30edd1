"""What can be asked of a game. Arguments and answers are plain data, to pass between processes."""

import threading
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from turnpost.games import (
    BadOption,
    Game,
    GameError,
    IllegalMove,
    Outcome,
    Position,
    UnreadableMove,
    drawing,
)
from turnpost.server.traces import trace_of

Words = tuple[str, ...]

_KEPT = 1000
#: A replay keeps each so many positions, so that the next one can start near its goal.
_STRIDE = 64
_positions: OrderedDict[tuple[Game, Words, Words], Position] = OrderedDict()
_lock = threading.Lock()


@dataclass(frozen=True)
class State:
    turn: int
    outcome: Outcome | None
    #: A legal move, while the game goes on.
    example: str


@dataclass(frozen=True)
class Refused:
    """The game's own answer to bad input, which is no fault of the game."""

    reason: str
    is_unreadable: bool = False


@dataclass(frozen=True)
class Failed:
    trace: str


def answer(game: Game, question: Callable[..., object], *arguments: Any) -> object:
    try:
        return question(game, *arguments)
    except (Exception, SystemExit) as error:
        return Failed(trace_of(error))


def state(game: Game, options: Words, moves: Words) -> State:
    position = _position(game, options, moves)
    if outcome := position.outcome:
        if outcome.winner not in (None, *range(len(game.sides))):
            raise IndexError
        return State(position.turn, Outcome(outcome.winner, str(outcome.reason)), "")
    return State(range(len(game.sides)).index(position.turn), None, str(position.moves()[0]))


def parse(game: Game, options: Words, moves: Words, text: str) -> str | Refused:
    position = _position(game, options, moves)
    try:
        return str(position.parse(text))
    except GameError as error:
        return Refused(str(error), isinstance(error, UnreadableMove))


def legal_among(game: Game, options: Words, moves: Words, texts: Words) -> dict[str, str | None]:
    """Of these texts, those in the notation: each with its canonical text, or None if illegal."""
    position, found = _position(game, options, moves), dict[str, str | None]()
    for text in texts:
        try:
            found[text] = str(position.parse(text))
        except IllegalMove:
            found[text] = None
        except Exception:  # Also a game that trips over a piece of chat: no move was meant.
            continue
    return found


def board_text(game: Game, options: Words, moves: Words, teaching: bool, choosing: bool) -> str:
    position = _position(game, options, moves)
    return drawing.board_text(game, position, teaching=teaching, choosing=choosing)


def goal_text(game: Game, options: Words, moves: Words, side: int | None) -> str:
    return drawing.goal_text(game, _position(game, options, moves), side)


def effect_text(game: Game, options: Words, moves: Words) -> str:
    return drawing.effect_text(game, _position(game, options, moves))


def picture_svg(
    game: Game, options: Words, moves: Words, picking: bool, bare: bool, preview: bool
) -> str:
    before = _position(game, options, moves[:-1]) if preview else None
    position = _position(game, options, moves)
    return drawing.picture_svg(game, position, picking=picking, bare=bare, before=before)


def picture_png(game: Game, options: Words, moves: Words) -> bytes:
    return drawing.picture_png(game, _position(game, options, moves))


def canonical_options(game: Game, words: Words) -> Words | Refused:
    try:
        return game.parse_options(words).words
    except BadOption as error:
        return Refused(str(error))


def variant(game: Game, options: Words) -> str:
    return str(game.variant(game.parse_options(options)))


def _position(game: Game, options: Words, moves: Words) -> Position:
    """Replayed from the nearest that is kept. The key is the whole text, so none goes stale."""
    total = len(moves)
    for count in (total, max(total - 1, 0), *range(total - total % _STRIDE, 0, -_STRIDE)):
        with _lock:
            position = _positions.get((game, options, moves[:count]))
        if position is not None:
            break
    else:
        position, count = game.replay(options, ()), 0
    for played, move in enumerate(moves[count:], start=count + 1):
        position = position.play(position.parse(move))
        if played % _STRIDE == 0:
            _keep((game, options, moves[:played]), position)
    _keep((game, options, moves), position)
    return position


def _keep(key: tuple[Game, Words, Words], position: Position) -> None:
    with _lock:
        _positions[key] = position
        _positions.move_to_end(key)
        if len(_positions) > _KEPT:
            _positions.popitem(last=False)
