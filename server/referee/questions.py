"""What can be asked of a game. Arguments and answers are plain data, to pass between processes."""

import json
import re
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
    dice,
    drawing,
    either,
)
from turnpost.games.drawing import Viewer
from turnpost.games.interface import advance, is_plain, side_leaving, table_size
from turnpost.server.isolation.traces import trace_of

Words = tuple[str, ...]

_KEPT = 1000
#: A replay keeps each so many positions, so that the next one can start near its goal.
_STRIDE = 64
_positions: OrderedDict[tuple[Game, Words, Words], Position] = OrderedDict()
_lock = threading.Lock()


@dataclass(frozen=True)
class State:
    #: The sides that are out, by the rules or by leaving.
    out: frozenset[int]
    outcome: Outcome | None = None
    #: While a side is to move: which, a legal move, and the move that the server makes for it.
    turn: int | None = None
    example: str = ""
    forced_move: str | None = None
    #: While chance is to move.
    chances: dice.Chances = ()
    rolls_for: int | None = None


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
    position, sides = _position(game, options, moves), _sides(game, options)
    left = {side_leaving(game, move) for move in moves} if len(sides) > 2 else set()
    out = frozenset(side for side in sides if side in left or side in game.sides_out(position))
    if outcome := position.outcome:
        places = tuple(map(int, outcome.places or ()))
        if outcome.winner not in (None, *sides) or len(places) not in (0, len(sides)):
            raise IndexError
        return State(out, Outcome(outcome.winner, str(outcome.reason), places))
    if chances := dice.in_order(game.chances(position)):
        return State(
            out, chances=chances, rolls_for=position.turn if position.turn in sides else None
        )
    turn, legal = sides.index(position.turn), position.moves()
    first, forced = str(legal[0]), None
    if turn in left:
        forced = "pass" if "pass" in map(str, legal) else first
    elif game.plays_forced_moves and len(legal) == 1:
        forced = first
    # A choice between two words, as `take or drop`, is best named whole.
    is_either = not is_plain(game) and len(legal) == 2 and "".join(map(str, legal)).isalpha()
    return State(out, turn=turn, example=either(legal) if is_either else first, forced_move=forced)


def is_roll_due(game: Game, options: Words, moves: Words) -> bool:
    position = _position(game, options, moves)
    return all(p.outcome or game.chances(p) for p in map(position.play, position.moves()))


def seen_as(game: Game, options: Words, moves: Words, text: str) -> Words:
    position = _position(game, options, moves)
    move, readers = position.parse(text), (None, *_sides(game, options))
    return tuple(str(game.move_for(position, move, side)) for side in readers)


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


def board_text(
    game: Game, options: Words, moves: Words, viewer: Viewer, teaching: bool, choosing: bool
) -> str:
    position = _position(game, options, moves)
    return drawing.board_text(game, position, teaching=teaching, choosing=choosing, viewer=viewer)


def goal_text(game: Game, options: Words, moves: Words, side: int | None) -> str:
    return drawing.goal_text(game, _position(game, options, moves), side)


def effect_text(game: Game, options: Words, moves: Words, viewer: Viewer) -> str:
    return drawing.effect_text(game, _position(game, options, moves), viewer)


def picture_svg(
    game: Game,
    options: Words,
    moves: Words,
    viewer: Viewer,
    picking: bool,
    bare: bool,
    preview: bool,
) -> str:
    before = _position(game, options, moves[:-1]) if preview else None
    position = _position(game, options, moves)
    return drawing.picture_svg(
        game, position, picking=picking, bare=bare, before=before, viewer=viewer
    )


def draft_svg(game: Game, options: Words, moves: Words, draft: str) -> str | Refused:
    position = _position(game, options, moves)
    try:
        return drawing.picture_svg(game, position, picking=True, viewer=position.turn, draft=draft)
    except GameError as error:
        return Refused(str(error))


def picture_png(game: Game, options: Words, moves: Words, viewer: Viewer) -> bytes:
    return drawing.picture_png(game, _position(game, options, moves), viewer)


def verify(game: Game, options: Words, moves: Words, seed: str) -> Refused | None:
    try:
        dice.verify(game, options, moves, seed)
    except GameError as error:
        return Refused(str(error))
    return None


def record_file(game: Game, record: str) -> tuple[str, str] | None:
    found = game.record_file(json.loads(record))
    return (re.sub(r"\W", "", found[0], flags=re.ASCII), str(found[1])) if found else None


def canonical_options(game: Game, words: Words) -> Words | Refused:
    try:
        return game.parse_options(words).words
    except BadOption as error:
        return Refused(str(error))


def variant(game: Game, options: Words) -> str:
    return str(game.variant(game.parse_options(options)))


def is_match(game: Game, options: Words) -> bool:
    return bool(game.is_match(game.parse_options(options)))


def _sides(game: Game, options: Words) -> range:
    return range(table_size(game, game.parse_options(options)) if len(game.sides) > 2 else 2)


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
        position = advance(game, position, move)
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
