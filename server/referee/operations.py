"""What the server needs from a game. Each function runs in a child process, on plain data."""

from dataclasses import dataclass

from turnpost.games import (
    BadOption,
    Game,
    GameError,
    IllegalMove,
    Outcome,
    ShownMove,
    UnreadableMove,
    Verdict,
    dice,
    drawing,
    either,
)
from turnpost.games.drawing import Viewer
from turnpost.games.interface import advance, is_plain, leaving, side_leaving, table_size
from turnpost.server.referee import runs
from turnpost.server.referee.replay import replay

#: Options, moves or other texts, in a form that can be the key of a cache.
Texts = tuple[str, ...]


@dataclass(frozen=True)
class State:
    #: The sides that are out, by the rules or by leaving.
    out: frozenset[int]
    outcome: Outcome | None = None
    #: While a side is to move, these hold it, a legal move, and any move that is made for it.
    turn: int | None = None
    example: str = ""
    forced_move: str | None = None
    #: What `autoroll` would play, and the mover's offers to give up one game of a match.
    routine_move: str | None = None
    resignations: Texts = ()
    #: The sides that no series of moves lets win.
    cannot_win: frozenset[int] = frozenset()
    #: These are set while chance is to move.
    chances: dice.Chances = ()
    rolls_for: int | None = None


@dataclass(frozen=True)
class Refused:
    """The game's own answer to bad input, which is no fault of the game."""

    reason: str
    is_unreadable: bool = False

    @property
    def error(self) -> GameError:
        return (UnreadableMove if self.is_unreadable else IllegalMove)(self.reason)


def state(game: Game, options: Texts, moves: Texts) -> State:
    position, sides = replay(game, options, moves), _sides(game, options)
    left = {side for side in sides if len(sides) > 2 and leaving(side) in moves}
    out = frozenset(side for side in sides if side in left or side in game.sides_out(position))
    if outcome := position.outcome:
        places = tuple(map(int, outcome.places or ()))
        if outcome.winner not in (None, *sides) or len(places) not in (0, len(sides)):
            raise IndexError("the outcome names a side that is not at the table")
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
    example = either(legal) if is_either else str(game.example_move(position) or first)
    cannot_win = frozenset(side for side in sides if not game.can_win(position, side))
    routine = game.routine_move(position)
    return State(
        out,
        turn=turn,
        example=example,
        forced_move=forced,
        routine_move=None if routine is None else str(routine),
        resignations=tuple(map(str, game.resignations(position))),
        cannot_win=cannot_win,
    )


def is_roll_due(game: Game, options: Texts, moves: Texts) -> bool:
    position = replay(game, options, moves)
    return all(p.outcome or game.chances(p) for p in map(position.play, position.moves()))


def seen_as(game: Game, options: Texts, moves: Texts, text: str) -> Texts:
    position = replay(game, options, moves)
    move, readers = position.parse(text), (None, *_sides(game, options))
    return tuple(str(game.move_for(position, move, side)) for side in readers)


def show_moves(game: Game, options: Texts, moves: Texts, start: int) -> list[ShownMove]:
    position, found = replay(game, options, moves[:start]), []
    for text in moves[start:]:
        if side_leaving(game, text) is None:
            move = position.parse(text)
            shown, position = game.show_move(position, move), position.play(move)
        else:
            shown, position = ShownMove(text), advance(game, position, text)
        found.append(ShownMove(str(shown.text), bool(shown.is_listed)))
    return found


def show_texts(game: Game, texts: Texts) -> list[ShownMove]:
    return [ShownMove(str(each.text), bool(each.is_listed)) for each in map(game.show_text, texts)]


def show_verdicts(game: Game, verdicts: tuple[tuple[Verdict, int], ...]) -> Texts:
    return tuple(str(game.show_verdict(verdict, side)) for verdict, side in verdicts)


def parse(game: Game, options: Texts, moves: Texts, text: str, as_run: bool) -> Texts | Refused:
    position = replay(game, options, moves)
    try:
        return runs.read(game, position, text) if as_run else (str(position.parse(text)),)
    except GameError as error:
        return Refused(str(error), isinstance(error, UnreadableMove))


def follow(game: Game, options: Texts, moves: Texts, texts: Texts) -> list[tuple[str, int | None]]:
    position, found = replay(game, options, moves), list[tuple[str, int | None]]()
    for text in texts:
        if position.outcome:
            break
        try:
            move = position.parse(text)
        except GameError:
            break
        found.append((str(move), None if game.chances(position) else int(position.turn)))
        position = position.play(move)
    return found


def reveals(game: Game, options: Texts, moves: Texts, text: str) -> bool:
    position = replay(game, options, moves)
    move, readers = position.parse(text), (None, *_sides(game, options))
    return any(game.revealed_by(position, move, side) is not None for side in readers)


def legal_among(game: Game, options: Texts, moves: Texts, texts: Texts) -> dict[str, str | None]:
    """Of these texts, those in the notation: each with its canonical text, or None if illegal."""
    position, found = replay(game, options, moves), dict[str, str | None]()
    for text in texts:
        try:
            found[text] = runs.written(runs.read(game, position, text))
        except IllegalMove:
            found[text] = None
        except Exception:  # A game may also trip over a piece of chat, which was no move.
            continue
    return found


def legal_moves(game: Game, options: Texts, moves: Texts) -> Texts:
    return tuple(map(str, replay(game, options, moves).moves()))


def board_text(
    game: Game,
    options: Texts,
    moves: Texts,
    viewer: Viewer,
    teaching: bool,
    choosing: bool,
    players: Texts,
) -> str:
    position = replay(game, options, moves)
    return drawing.board_text(
        game, position, teaching=teaching, choosing=choosing, viewer=viewer, players=players
    )


def score_text(game: Game, options: Texts, moves: Texts, viewer: Viewer, players: Texts) -> str:
    return drawing.score_text(game, replay(game, options, moves), viewer, players)


def goal_text(game: Game, options: Texts, moves: Texts, side: int | None) -> str:
    return drawing.goal_text(game, replay(game, options, moves), side)


def effect_text(game: Game, options: Texts, moves: Texts, viewer: Viewer, players: Texts) -> str:
    return drawing.effect_text(game, replay(game, options, moves), viewer, players)


def picture_svg(
    game: Game,
    options: Texts,
    moves: Texts,
    viewer: Viewer,
    players: Texts,
    picking: bool = False,
    bare: bool = False,
    preview: bool = False,
) -> str:
    before = replay(game, options, moves[:-1]) if preview else None
    position = replay(game, options, moves)
    return drawing.picture_svg(
        game, position, picking=picking, bare=bare, before=before, viewer=viewer, players=players
    )


def draft_svg(
    game: Game, options: Texts, moves: Texts, players: Texts, draft: str, near: int | None
) -> str | Refused:
    position = replay(game, options, moves)
    is_turned = game.faces_reader and near not in (None, position.turn)
    try:
        return drawing.picture_svg(
            game,
            position,
            picking=True,
            viewer=position.turn,
            players=players,
            draft=draft,
            is_turned=is_turned,
        )
    except GameError as error:
        return Refused(str(error))


def verify(game: Game, options: Texts, moves: Texts, seeds: Texts) -> Refused | None:
    try:
        dice.verify(game, options, moves, *seeds)
    except GameError as error:
        return Refused(str(error))
    return None


def canonical_options(game: Game, words: Texts) -> Texts | Refused:
    try:
        return game.parse_options(words).words
    except BadOption as error:
        return Refused(str(error))


def variant(game: Game, options: Texts) -> str:
    return str(game.variant(game.parse_options(options)))


def is_match(game: Game, options: Texts) -> bool:
    return bool(game.is_match(game.parse_options(options)))


def _sides(game: Game, options: Texts) -> range:
    return range(table_size(game, game.parse_options(options)) if len(game.sides) > 2 else 2)
