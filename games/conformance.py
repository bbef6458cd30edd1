"""Checks that a game keeps the promises that the server relies on. It needs no test framework."""

import pickle
import random
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from xml.etree import ElementTree

from turnpost.games.drawing import (
    badge_svg,
    board_text,
    effect_text,
    goal_text,
    has_picture,
    help_text,
    lessons_html,
    picture_png,
    picture_svg,
)
from turnpost.games.errors import IllegalMove, UnreadableMove
from turnpost.games.interface import Game, Position
from turnpost.games.options import Options

#: A playout that is longer than this is taken to be endless.
MOST_MOVES = 5000
_PASSWORD = "Tr0ub4dor&3"
# Parsing can take as long as listing the moves, so trying them all would be quadratic.
_MOVES_TRIED = 8


class ConformanceError(AssertionError):
    """A game broke a promise. The message names it, with the options and moves that show it."""


def check(game: Game, options: Iterable[str] = (), *, playouts: int = 5, seed: int = 0) -> None:
    """Play seeded random games with these options, and raise ConformanceError at a fault."""
    words = list(options)
    played: list[str] = []
    with _naming_the_place(game, words, played):
        _check_description(game)
        chosen = game.parse_options(words)
        _require(game.parse_options(chosen.words) == chosen, "canonical options must read back")
        _require(isinstance(game.variant(chosen), str), "variant() must give a string")
        _require(help_page := help_text(game), "help.txt must not be empty")
        _check_lines("help.txt", help_page, game, game.start(chosen))
        for badge in filter(None, (badge_svg(game, 0), badge_svg(game, 1))):
            _read_svg("badge.svg", badge)
        lessons_html(game)
        chance = random.Random(seed)
        for _ in range(playouts):
            played.clear()
            _check_playout(game, chosen, chance, played)


@contextmanager
def _naming_the_place(game: Game, options: list[str], played: list[str]) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        own = isinstance(error, ConformanceError)
        cause = str(error) if own else f"it raised {type(error).__name__}: {error}"
        moves = " ".join(played if len(played) < MOST_MOVES else [*played[:20], "..."])
        raise ConformanceError(
            f"{type(game).__name__}: {cause}\n"
            f"options: {' '.join(options) or 'none'}\nmoves: {moves or 'none'}"
        ) from error


def _require(holds: object, promise: str) -> None:
    if not holds:
        raise ConformanceError(promise)


def _check_description(game: Game) -> None:
    for name in (game.name, *game.aliases):
        _require(re.fullmatch(r"[a-z][a-z0-9_-]*", name), "a name must be one lower-case word")
    _require(game.title and game.summary, "title and summary must not be empty")
    _require(len(set(game.sides)) == len(game.sides) == 2, "sides must be two different names")


def _check_playout(game: Game, options: Options, chance: random.Random, played: list[str]) -> None:
    # The rules come first, so that an endless game is found without drawing thousands of boards.
    positions = [game.start(options)]
    while moves := _checked_moves(position := positions[-1], chance):
        _require(len(played) < MOST_MOVES, f"a random game must end within {MOST_MOVES} moves")
        move = chance.choice(moves)
        state, pickled = _state(position), pickle.dumps(position)
        positions.append(position.play(move))
        played.append(str(move))
        _require(
            _state(position) == state and _alike(game, position, pickled),
            "play() must leave the old position alone",
        )

    replayed = game.replay(options.words, played)
    _require(
        _state(replayed) == _state(position)
        and board_text(game, replayed) == board_text(game, position),
        "the stored moves must replay to the same position",
    )
    unpickled = pickle.loads(pickle.dumps(position))
    _require(_state(unpickled) == _state(position), "a position must survive pickling")
    if played:
        _require(_refusal(position, played[-1]), "a finished game must refuse every move")

    record = played.copy()
    for count, position in enumerate(positions):
        played[:] = record[:count]
        board = board_text(game, position)
        _require(board and board.isascii(), "board.txt must render as ASCII text")
        _check_lines("board.txt", board, game, position)
        brief = board_text(game, position, teaching=False, choosing=False)
        _require(brief, "board.txt must draw the board even without teaching and choosing")
        for side in (None, *range(len(game.sides))):
            goal_text(game, position, side)
        if count:
            effect_text(game, position)
        if has_picture(game):
            _check_picture(game, position, positions[count - 1] if count else None)
    if has_picture(game):
        picture_png(game, position)  # Painting is slow, so only the last position is painted.


def _check_picture(game: Game, position: Position, before: Position | None) -> None:
    _read_svg("picture.svg", picture_svg(game, position, bare=True))
    _read_svg("picture.svg", picture_svg(game, position, before=before))
    if position.outcome:
        return
    svg = _read_svg("picture.svg", picture_svg(game, position, picking=True))
    if svg.find(".//*[@data-move]") is not None:
        _require(
            _clickable_moves(svg) == {str(move) for move in position.moves()},
            "clicks on picture.svg must lead to all the legal moves, and to no others",
        )
        for spot in (*svg.iterfind(".//*[@data-pick]"), *svg.iterfind(".//*[@data-move]")):
            _require(spot.get("aria-label"), "what can be clicked must have an aria-label")


def _clickable_moves(svg: ElementTree.Element) -> set[str | None]:
    """All moves but those in a group that no pick brings out."""
    picks = {spot.get("data-pick") for spot in svg.iterfind(".//*[@data-pick]")}
    groups = [g for g in svg.iterfind(".//*[@data-after]") if g.get("data-after") not in picks]
    out_of_reach = {spot for group in groups for spot in group.iter()}
    spots = set(svg.iterfind(".//*[@data-move]")) - out_of_reach
    return {spot.get("data-move") for spot in spots}


def _read_svg(template: str, text: str) -> ElementTree.Element:
    svg = ElementTree.fromstring(text)
    for element in svg.iter():
        tag = element.tag.rpartition("}")[2]
        _require(tag != "text", f"{template} must draw its letters as paths: mail has no fonts")
        _require(
            tag not in ("style", "script") and element.get("style") is None,
            f"{template} must hold no style or script: the web board's policy blocks them",
        )
    return svg


def _checked_moves(position: Position, chance: random.Random) -> list[object]:
    moves, outcome = list(position.moves()), position.outcome
    _require(position.turn in (0, 1), "turn must be 0 or 1")
    _require(bool(moves) == (outcome is None), "there must be moves until the end, and none after")
    if outcome:
        _require(outcome.winner in (0, 1, None), "the winner must be 0, 1 or None")
        _require(outcome.reason, "an outcome must give its reason")
    _require(len(set(moves)) == len(set(map(str, moves))) == len(moves), "moves must all differ")
    for move in chance.sample(moves, min(len(moves), _MOVES_TRIED)):
        text = str(move)
        _require(re.fullmatch(r"[^\s#]+", text), f"the move {text!r} must be one word, without #")
        _require(position.parse(text) == move, f"parse({text!r}) must give that move back")
    refusal = _refusal(position, _PASSWORD)
    _require(isinstance(refusal, UnreadableMove), "text that is no move must be an UnreadableMove")
    _require(
        _PASSWORD.lower() not in str(refusal).lower(),
        "UnreadableMove must not repeat the text, which may be a password",
    )
    return moves


def _check_lines(template: str, text: str, game: Game, position: Position) -> None:
    """A reply may quote our mail without quote marks, and then none of its lines may run."""
    for line in filter(None, map(str.strip, text.splitlines())):
        _require(
            line.split()[0].lower() not in (game.name, *game.aliases)
            and isinstance(_refusal(position, line), UnreadableMove),
            f"the line {line!r} of {template} reads as a move or a command: give it a label",
        )


def _refusal(position: Position, text: str) -> UnreadableMove | IllegalMove | None:
    try:
        position.parse(text)
    except (UnreadableMove, IllegalMove) as refusal:
        return refusal
    return None


def _state(position: Position) -> object:
    return position.turn, position.outcome, [str(move) for move in position.moves()]


def _alike(game: Game, position: Position, pickled: bytes) -> bool:
    # A position may fill a cache, so a changed pickle is a fault only if it shows on the board.
    return pickle.dumps(position) == pickled or (
        board_text(game, position) == board_text(game, pickle.loads(pickled))
    )
