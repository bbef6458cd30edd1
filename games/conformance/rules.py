"""Checks a game's rules, by playing one game at random."""

import pickle
import random
import re

from turnpost.games import dice
from turnpost.games.conformance.kit import check_state
from turnpost.games.conformance.promises import refusal_of, require
from turnpost.games.drawing import board_text, move_text
from turnpost.games.errors import UnreadableMove
from turnpost.games.interface import Game, Outcome, Position, is_resignation, leaving, table_size
from turnpost.games.kit import GridPosition
from turnpost.games.options import Options
from turnpost.games.playouts import any_move

#: A playout that is longer than this is taken to be endless.
MOST_MOVES = 5000
_PASSWORD = "Tr0ub4dor&3"
# Parsing can take as long as listing the moves, so trying them all would be quadratic.
_MOVES_TRIED = 8


def play_out(
    game: Game, options: Options, choices: random.Random, played: list[str], *, one_leaves: bool
) -> list[Position]:
    """Every position of a game, whose moves go into `played`."""
    size, positions = table_size(game, options), [game.start(options)]
    leaves_at, last_roll = choices.randrange(4 * size) if one_leaves else MOST_MOVES, None
    while _check_position(game, position := positions[-1], size, choices):
        require(len(played) < MOST_MOVES, f"a random game must end within {MOST_MOVES} moves")
        is_chance = bool(game.chances(position))
        if last_roll and not is_chance:
            require(refusal_of(position, last_roll), "a player must not be able to send a roll")
        state, pickled = _state(game, position), pickle.dumps(position)
        if len(played) >= leaves_at and not is_chance:
            side = choices.choice([s for s in range(size) if s not in game.sides_out(position)])
            positions.append(game.drop_out(position, side))
            played.append(leaving(side))
            leaves_at = MOST_MOVES
        else:
            move = any_move(game, position, choices)
            positions.append(position.play(move))
            played.append(str(move))
        last_roll = played[-1] if is_chance and played[-1].startswith("roll:") else None
        require(
            _state(game, position) == state and _is_as_pickled(game, position, pickled),
            "play() must leave the old position alone",
        )
    if position.outcome and (winner := position.outcome.winner) is not None:
        could_win = all(game.can_win(earlier, winner) for earlier in positions[:-1])
        require(could_win, "can_win() must be true of a side that goes on to win")
    _check_end(game, options, position, played)
    return positions


def _check_position(game: Game, position: Position, size: int, choices: random.Random) -> bool:
    """Whether the game goes on."""
    if isinstance(position, GridPosition):
        check_state(position)
    outcome = position.outcome
    if chances := None if outcome else game.chances(position):
        require(all(w > 0 for _, w in dice.in_order(chances)), "each weight must be above zero")
        moves = [move for move, _ in chances]
    else:
        moves = list(position.moves())
        require(position.turn in range(size), f"turn must be a side, from 0 to {size - 1}")
        require(bool(moves) != bool(outcome), "there must be moves until the end, and none after")
    out = set(game.sides_out(position))
    require(out <= set(range(size)), "sides_out() must give sides of this board")
    if outcome:
        _check_outcome(outcome, size)
    elif not chances:
        require(position.turn not in out, "a side that is out must get no turn")
        require(refusal_of(position, "resign"), "resign is the server's word, and must be no move")
        require(game.routine_move(position) in (None, *moves), "routine_move() must be legal")
        for offer in game.resignations(position):
            require(is_resignation(str(offer)), "a resignation must be written as in resign:game")
            _check_move(game, position, offer, size)
    require(len(set(moves)) == len(set(map(str, moves))) == len(moves), "moves must all differ")
    for move in choices.sample(moves, min(len(moves), _MOVES_TRIED)):
        _check_move(game, position, move, size)
    refusal = refusal_of(position, _PASSWORD)
    require(isinstance(refusal, UnreadableMove), "text that is no move must be an UnreadableMove")
    require(
        _PASSWORD.lower() not in str(refusal).lower(),
        "UnreadableMove must not repeat the text, which may be a password",
    )
    return not outcome


def _check_move(game: Game, position: Position, move: object, size: int) -> None:
    text = str(move)
    for seen in {text, *(game.move_for(position, move, side) for side in (None, *range(size)))}:
        require(re.fullmatch(r"[^\s#]+", seen), f"the move {seen!r} must be one word, without #")
        move_text(game, seen, "You")
    require(position.parse(text) == move, f"parse({text!r}) must give that move back")


def _check_outcome(outcome: Outcome, size: int) -> None:
    require(outcome.winner in (None, *range(size)), "the winner must be a side, or None")
    require(outcome.reason, "an outcome must give its reason")
    if places := outcome.places:
        require(len(places) == size, "places must have one for each side of the board")
        firsts = [side for side, place in enumerate(places) if place == min(places)]
        winner = None if firsts[1:] else firsts[0]
        require(outcome.winner == winner, "the winner must be the side that is first alone")


def _check_end(game: Game, options: Options, position: Position, played: list[str]) -> None:
    replayed = game.replay(options.words, played)
    require(
        _state(game, replayed) == _state(game, position)
        and board_text(game, replayed) == board_text(game, position),
        "the stored moves must replay to the same position",
    )
    unpickled = pickle.loads(pickle.dumps(position))
    require(_state(game, unpickled) == _state(game, position), "a position must survive pickling")
    if played:
        require(refusal_of(position, played[-1]), "a finished game must refuse every move")


def _state(game: Game, position: Position) -> object:
    chances = None if position.outcome else game.chances(position)
    moves = [move for move, _ in chances] if chances else position.moves()
    return position.turn, position.outcome, [str(move) for move in moves]


def _is_as_pickled(game: Game, position: Position, pickled: bytes) -> bool:
    # A position may fill a cache, so a changed pickle is a fault only if it shows on the board.
    return pickle.dumps(position) == pickled or (
        board_text(game, position) == board_text(game, pickle.loads(pickled))
    )
