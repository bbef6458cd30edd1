"""Moves as people read them: numbered and written in their game's way.

If the game's own way fails, the default text is shown, since the stored moves are still sound.
"""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

from turnpost.games import Game, ShownMove, Verdict
from turnpost.games.interface import has_secrets, overrides, side_leaving
from turnpost.games.registry import registry
from turnpost.server.referee import operations
from turnpost.server.referee.calls import GameFault, Lane, ask
from turnpost.server.referee.operations import Texts
from turnpost.server.referee.position import Position
from turnpost.server.referee.replay import SNAPSHOT_EVERY


@dataclass(frozen=True)
class NumberedMove:
    """It prints as in a sentence: `12... Nc6`, or just `d3` in a game that numbers every move."""

    #: Its place among the stored moves, from 1. Routes, JSON and a command's `#7` count so.
    ply: int
    text: str
    is_listed: bool = True
    is_in_pair: bool = False

    @property
    def number(self) -> int:
        return (self.ply + 1) // 2 if self.is_in_pair else self.ply

    @property
    def ends_pair(self) -> bool:
        return self.is_in_pair and self.ply % 2 == 0

    @property
    def label(self) -> str:
        """Its number as it is written: `12.` or `12...` in a pair, and otherwise `7`."""
        dots = "..." if self.ends_pair else "." if self.is_in_pair else ""
        return f"{self.number}{dots}"

    @property
    def name(self) -> str:
        """What tells it from the board's other moves: `12... Nc6`, or `move 7`."""
        return str(self) if self.is_in_pair else f"move {self.ply}"

    def __str__(self) -> str:
        return f"{self.label} {self.text}" if self.is_in_pair else self.text


def moves_in(plies: int, game_name: str) -> int:
    """How many moves the players of that game would say that so many stored ones are."""
    game = registry().games.get(game_name)  # The admin may have removed it.
    return NumberedMove(plies, "", is_in_pair=bool(game and game.numbers_pairs)).number


def in_a_line(moves: Iterable[NumberedMove]) -> str:
    """Moves that follow each other, as in `12... Nc6 13. Bb5 a6`."""
    moves = list(moves)
    link = "; " if any(" " in move.text for move in moves) else " "
    return link.join(m.text if at and m.ends_pair else str(m) for at, m in enumerate(moves))


def shown_moves(position: Position, since: int = 0, seen: Texts = ()) -> list[NumberedMove]:
    """The moves that led to the position, but for the first `since`.

    In a game with secrets they come from `seen`, which holds them as the reader may see them.
    """
    game = position.game
    texts = (seen[: len(position.moves)] if has_secrets(game) else position.moves)[since:]
    shown = [ShownMove(text) for text in texts]
    if overrides(game, "show_move") and not has_secrets(game):
        with suppress(GameFault):
            shown = _ask_in_blocks(position, since)
    pairs = zip(shown, texts, show_texts(position, texts), strict=True)
    shown = [plain if own == ShownMove(text) else own for own, text, plain in pairs]
    return [
        NumberedMove(ply, move.text, move.is_listed, game.numbers_pairs)
        for ply, move in enumerate(shown, start=since + 1)
    ]


def show_move(position: Position, move: str) -> NumberedMove:
    """A move that could be made here. It is not masked, so it is for those who may know it."""
    after = position.play(move)
    return shown_moves(after, len(position.moves), after.moves)[0]


def show_texts(position: Position, texts: Texts) -> list[ShownMove]:
    """What can be made of stored or masked moves by their text alone."""
    game = position.game
    shown = [Game.show_text(game, text) for text in texts]
    if overrides(game, "show_text"):
        with suppress(GameFault):
            shown = ask(game, operations.show_texts, texts, lane=position.lane)
    leavers = (side_leaving(game, text) for text in texts)
    return [
        move if side is None else ShownMove(position.named(f"{game.sides[side]} dropped out"))
        for move, side in zip(shown, leavers, strict=True)
    ]


def show_rolls(position: Position, rolls: Iterable[str]) -> dict[str, str]:
    """Each roll as it stands alone, such as `5-1`. They stay as stored if two would read alike."""
    stored = tuple(dict.fromkeys(rolls))
    shown = [roll.text.removeprefix("rolled ") for roll in show_texts(position, stored)]
    return dict(zip(stored, shown if len(set(shown)) == len(stored) else stored, strict=True))


def show_verdicts(position: Position, verdicts: tuple[tuple[Verdict, int], ...]) -> Texts:
    """Each verdict, which comes with the side that makes its move."""
    if overrides(game := position.game, "show_verdict"):
        with suppress(GameFault):
            return tuple(map(position.named, ask(game, operations.show_verdicts, verdicts)))
    return tuple(str(verdict) for verdict, _ in verdicts)


def _ask_in_blocks(position: Position, since: int) -> list[ShownMove]:
    """A block starts at a snapshot, so no call is long. Only the last changes as play goes on."""
    game, options, moves = position.game, position.options, position.moves
    shown = list[ShownMove]()
    while (start := since + len(shown)) < len(moves):
        end = start - start % SNAPSHOT_EVERY + SNAPSHOT_EVERY
        read = _kept_block if end <= len(moves) else _block
        shown += read(game, options, moves[:end], start, position.lane)
    return shown


def _block(game: Game, options: Texts, moves: Texts, start: int, lane: Lane) -> list[ShownMove]:
    return ask(game, operations.show_moves, options, moves, start, lane=lane)


#: `ask` forgets a result within a few dozen moves on other boards, and these serve a whole game.
_kept_block = lru_cache(maxsize=2048)(_block)
