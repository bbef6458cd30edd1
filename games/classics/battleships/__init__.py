"""Battleships: hide a fleet, and sink the other's first.

The move `random` leaves a fleet to the server's dice, one secret roll for each ship. So its text
means the same whenever it is read, and the fleet is as hard to foretell as any other roll.
"""

import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from turnpost.games import Level, Options, Outcome, ShownMove, Verdict, fold
from turnpost.games.classics.battleships import fleets
from turnpost.games.classics.battleships.chart import Chart, Sea
from turnpost.games.classics.battleships.fleets import LENGTHS, NAMES, SEA, Ship
from turnpost.games.classics.battleships.hunting import chances_to_hit
from turnpost.games.drawing import EVERYTHING, Viewer
from turnpost.games.kit import (
    Cell,
    GridGame,
    GridPosition,
    Mark,
    Path,
    Piece,
    Scene,
    Squares,
    State,
    Tap,
    View,
    pair,
)
from turnpost.games.levels import pick
from turnpost.games.search import SUREST
from turnpost.games.verdicts import best_first

RANDOM: Path = ("random",)
_ROLL = "roll:"
_LAST = Mark("Last shot", "frame", brackets="[]")
_SHIP = Piece("ship", "#")
_ANSWERS = {"miss": Piece("miss", "+"), "hit": Piece("hit", "x"), "sunk": Piece("sunk", "X")}
#: The weaker levels draw lots among the squares, each weighted by its chance to this power.
_CARE = {Level.MEDIUM: 2.0, Level.EASY: 0.5}
#: The easy level also fires this share of its shots anywhere.
_WILD_SHOTS = 0.25
_ORDER = "Red places a fleet first, and then Blue."
_PLACING = (
    "To have your fleet hidden, send: random",
    "Or name the two ends of each ship, as in",
    "c2-c6, and send all five in one line.",
    "They are 5, 4, 3, 3 and 2 squares long.",
)


@dataclass(frozen=True, kw_only=True)
class Battle(State[Squares]):
    fleets: tuple[tuple[Ship, ...], ...] = ((), ())
    #: For each side, the shots that have fallen in its sea, in order, each with its answer.
    answers: tuple[dict[Cell, str], ...] = ({}, {})

    @property
    def is_placing(self) -> bool:
        return len(self.fleets[self.turn]) < len(LENGTHS)

    @property
    def is_rolling(self) -> bool:
        return self.is_placing and (self.last == RANDOM or bool(self.fleets[self.turn]))

    def with_fleet(self, path: Path, fleet: tuple[Ship, ...]) -> "Battle":
        """The turn passes once the mover's fleet is whole."""
        both = tuple(fleet if side == self.turn else self.fleets[side] for side in (0, 1))
        turn = 1 - self.turn if len(fleet) == len(LENGTHS) else self.turn
        return self.after(path, fleets=both, turn=turn)

    def answer_to(self, shot: Cell) -> str:
        ship = next((ship for ship in self.fleets[1 - self.turn] if shot in ship), None)
        if ship is None:
            return "miss"
        return "sunk" if set(ship) - self.answers[1 - self.turn].keys() == {shot} else "hit"

    def afloat(self, side: int) -> int:
        return len(LENGTHS) - list(self.answers[side].values()).count("sunk")


class Battleships(GridGame[Battle]):
    """A path is a shot, `random`, the ends of five ships, or those of the one that is rolled."""

    name, title, family = "battleships", "Battleships", "Dice and secrets"
    aliases = ("battleship", "warship")
    summary = "Find and sink all five ships of a hidden fleet."
    sides = ("Red", "Blue")
    pieces = pair("fleet", "red", "blue", shape="disc")
    notation = "A fleet is the two ends of each ship, or random. A shot is a column and a row."
    showcase = (
        "b2-f2,h4-h7,b5-b7,d9-f9,e5-e6 c3-c7,e9-h9,g2-i2,f5-h5,a9-a10"
        " e5 e5 g7 e4 c5 e6 d5 g3 c4 c8 c3 h6 c2 g6 c6 h5 c7 d3 f3 h4 h2 a4 i8 j9 g2 f7"
    )

    def setup(self, options: Options) -> Battle:
        return Battle(grid=SEA)

    def paths(self, state: Battle) -> Iterable[Path]:
        """Fleets are too many to list, and one that stood as the example would be no secret."""
        if state.is_rolling:
            return (fleets.ends_of([ship]) for ship in fleets.next_berths(state.fleets[state.turn]))
        if state.is_placing:
            return [RANDOM]
        return ((cell,) for cell in SEA.cells if cell not in state.answers[1 - state.turn])

    def allows(self, state: Battle, path: Path) -> bool:
        is_fleet = len(path) == 2 * len(LENGTHS) and not state.is_rolling
        return is_fleet or super().allows(state, path)  # A fleet is checked as it is read.

    def chances(self, position: GridPosition[Battle]) -> Sequence[tuple[Any, float]] | None:
        return [(move, 1) for move in position.moves()] if position.state.is_rolling else None

    def apply(self, state: Battle, path: Path) -> Battle:
        if state.is_placing:
            return state.with_fleet(path, state.fleets[state.turn] + fleets.ships_of(path))
        answers = list(state.answers)
        answers[1 - state.turn] = {**answers[1 - state.turn], path[0]: state.answer_to(path[0])}
        return state.after(path, answers=tuple(answers))

    def result(self, state: Battle) -> Outcome | None:
        if state.afloat(state.turn):
            return None
        return Outcome(1 - state.turn, f"all of {self.sides[state.turn]}'s ships are sunk")

    def why_not(self, state: Battle, path: Path) -> str:
        if state.is_placing:
            return "Your fleet must be placed before you shoot."
        return f"You have already fired at {path[0]}."

    def read(self, state: Battle, text: str) -> Path | None:
        text = fold(text)
        if state.is_rolling:
            return tuple(text.removeprefix(_ROLL).split("-")) if text.startswith(_ROLL) else None
        if state.is_placing and text in ("random", "random fleet", "randomly", "at random"):
            return RANDOM
        return (fleets.read_fleet(text) if state.is_placing else None) or super().read(state, text)

    def write(self, state: Battle, path: Path) -> str:
        ships = ",".join(map("-".join, fleets.pairs(path)))
        return _ROLL + ships if state.is_rolling else ships or path[0]

    def move_for(self, position: GridPosition[Battle], move: Any, side: int | None) -> str:
        state = position.state
        if not state.is_placing:
            return f"{move}:{state.answer_to(move[0])}"
        if side == state.turn or move == RANDOM:
            return str(move)
        return _ROLL + "?" if state.is_rolling else "fleet:?"

    def show_text(self, text: str) -> ShownMove:
        if text.startswith(_ROLL):
            return ShownMove("a random ship", is_listed=False)
        fleets_in_words = {"random": "random fleet", "fleet:?": "a hidden fleet"}
        return ShownMove(fleets_in_words.get(text) or text.replace(":", " ").replace(",", ", "))

    def revealed_by(self, position: GridPosition[Battle], move: Any, side: int | None) -> object:
        return None if position.state.is_placing else position.state.answer_to(move[0])

    def scene(self, state: Battle, viewer: Viewer) -> Scene:
        """A player's first sea is the one to play on: their own, until their fleet is placed."""
        if not isinstance(viewer, int):
            shown = {side: f"{self.sides[side]}'s " for side in (0, 1)}
        elif len(state.fleets[viewer]) < len(LENGTHS):
            shown = {viewer: ""}
        else:
            shown = {1 - viewer: "", viewer: "your "}
        seas = tuple(
            Sea(
                title="Your sea" if side == viewer else f"{self.sides[side]}'s sea",
                prefix=prefix,
                ships=state.fleets[side] if viewer in (side, EVERYTHING) else (),
                afloat=state.afloat(side),
                answers=state.answers[side],
            )
            for side, prefix in shown.items()
        )
        pieces = {sea.prefix + cell: _SHIP for sea in seas for ship in sea.ships for cell in ship}
        pieces |= {sea.prefix + c: _ANSWERS[a] for sea in seas for c, a in sea.answers.items()}
        afloat = ", ".join(f"{self.sides[side]} {state.afloat(side)}" for side in (0, 1))
        return Scene(
            Chart(seas),
            pieces,
            marks={sea.prefix + list(sea.answers)[-1]: _LAST for sea in seas if sea.answers},
            captions=[_ORDER] if state.is_placing else [],
            advice=_PLACING if state.is_placing else (),
            legend=["Ship: #   Miss: +   Hit: x   Sunk: X", f"Ships afloat: {afloat}"],
        )

    def draft_scene(self, state: Battle, begun: Path) -> Scene:
        return self.scene(state.with_fleet(begun, fleets.ships_of(begun)), state.turn)

    def taps(self, state: Battle, begun: Path) -> Iterator[Tap]:
        """A fleet takes two taps for each ship, on its ends."""
        if not state.is_placing:
            yield from super().taps(state, begun)
        elif not state.is_rolling:
            yield from () if begun else [Tap(RANDOM[0], RANDOM, "move")]
            is_last = len(begun) == 2 * len(LENGTHS) - 1
            for end in fleets.next_ends(begun):
                if len(begun) % 2:
                    yield Tap(end, (*begun, end), "move" if is_last else "draft", "the other end")
                else:
                    yield Tap(end, (*begun, end), "pick")

    def prompt(self, state: Battle, begun: Path) -> str:
        if not state.is_placing:
            return "Choose a square to fire at, or type one."
        count, has_one_end = divmod(len(begun), 2)
        if has_one_end:
            return "Choose its other end."
        ship = f"Choose one end of your {NAMES[count]}, which is {LENGTHS[count]} squares long"
        return f"{ship}." if begun else f"{ship}, or Random for a whole fleet."

    def analyse_from_view(self, view: View, moves: Sequence[Any], seconds: float) -> list[Verdict]:
        """A shot's estimate is its chance to hit."""
        chart = view.scene.grid
        assert isinstance(chart, Chart)
        chances = chances_to_hit(chart.seas[0].answers)
        return best_first(
            Verdict(str(move), None, 0, round(min(chances.get(move[0], 0), SUREST), 2))
            for move in moves
        )

    def choose_from_view(
        self, view: View, moves: Sequence[Any], seconds: float, level: Level
    ) -> Any:
        if level is Level.EASY and random.random() < _WILD_SHOTS:
            return random.choice(moves)
        verdicts = self.analyse_from_view(view, moves, seconds)
        if level is Level.STRONG or not verdicts[0].estimate:
            return pick(verdicts, Level.STRONG).move
        return random.choices(verdicts, [v.estimate ** _CARE[level] for v in verdicts])[0].move
