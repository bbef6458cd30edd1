"""The rules, the scene and the evaluation that xiangqi and shogi have in common.

The evaluation counts material, where the pieces stand, and the best capture that the side to move
has, so even a search of one ply sees a recapture. There is no opening book, and no search for long
mates.
"""

import re
from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import repeat
from string import ascii_lowercase
from typing import Any, ClassVar

from turnpost.games import IllegalMove, Options, Outcome
from turnpost.games.classics.mating.army import Army, Man, Men, side_of
from turnpost.games.classics.mating.engine import FairyStockfish
from turnpost.games.classics.mating.repetition import worth_of_repetition
from turnpost.games.kit import (
    CHECK,
    Cell,
    EngineGame,
    Path,
    Piece,
    Scene,
    State,
    Tap,
    Viewer,
    taps_along,
)
from turnpost.games.notation import all_of, either

#: The lead, in hundredths of a pawn, that reads as an estimate of a half.
_HALF_WON = 700


@dataclass(frozen=True, kw_only=True)
class MatingState(State[Any]):
    #: It stands in for `board`.
    men: Men
    #: The letters of the pieces that both sides have in hand, sorted.
    hands: str = ""
    #: The first position in FEN, and every move since.
    origin: str
    played: tuple[Path, ...] = ()

    @cached_property
    def key(self) -> str:
        return f"{''.join(map(self.men.get, self.grid.cells, repeat('.')))}{self.turn}{self.hands}"


class MatingGame(EngineGame[MatingState]):
    family = "Chess and its kin"
    faces_reader = True
    longest_path = 2
    engine_programs = ("fairy-stockfish",)
    army: ClassVar[Army]
    first_position: str
    #: A position that comes up so often ends the game.
    repetitions: int
    #: What loses at a repetition, as in "Red has ...".
    perpetual: str
    #: A capture changes the lead by so many times the piece's worth.
    capture_swing = 1
    legend: Sequence[str]
    primer: Sequence[str]

    def setup(self, options: Options) -> MatingState:
        return self.state_of(self.first_position)

    def state_of(self, fen: str) -> MatingState:
        placement, turn = fen.split()[:2]
        rows, _, hands = placement.rstrip("]").partition("[")
        grid, men = self.army.grid, dict[Cell, Man]()
        for row, text in enumerate(reversed(rows.split("/"))):
            spaced = re.sub("[1-9]", lambda gap: "." * int(gap[0]), text)
            cells = zip(grid.row(row), re.findall(r"\+?.", spaced), strict=True)
            men |= {cell: man for cell, man in cells if man != "."}
        hands = "".join(sorted(hands))
        return MatingState(grid=grid, men=men, hands=hands, turn="wb".index(turn), origin=fen)

    # The rules.

    def candidates(self, state: MatingState, source: str = "") -> Iterator[Path]:
        """The moves that the pieces can make, legal or not; perhaps only those from one source."""
        men, occupied = state.men, self.army.occupied(state.men)
        for cell in [source] if source else state.grid.cells:
            if cell in men and side_of(men[cell]) == state.turn:
                for target in self.army.targets(men, cell, occupied):
                    yield cell, target

    def men_after(self, state: MatingState, path: Path) -> dict[Cell, Man]:
        men = dict(state.men)
        men[path[1]] = men.pop(path[0])
        return men

    def is_legal(self, state: MatingState, candidate: Path) -> bool:
        return not self.army.checkers(self.men_after(state, candidate), state.turn)

    def is_check(self, state: MatingState) -> bool:
        return bool(self.army.checkers(state.men, state.turn))

    def paths(self, state: MatingState, source: str = "") -> Iterator[Path]:
        return (path for path in self.candidates(state, source) if self.is_legal(state, path))

    def allows(self, state: MatingState, path: Path) -> bool:
        return path in self.candidates(state, path[0]) and self.is_legal(state, path)

    def result(self, state: MatingState) -> Outcome | None:
        if not any(self.paths(state)):
            plight = "is checkmated" if self.is_check(state) else "has no legal move"
            return Outcome(1 - state.turn, f"{self.sides[state.turn]} {plight}")
        if state.occurrences < self.repetitions:
            return None
        moves = [self.in_uci(path) for path in state.played]
        if worth := worth_of_repetition(self.name, state.origin, moves):
            winner = state.turn if worth > 0 else 1 - state.turn
            return Outcome(winner, f"{self.sides[1 - winner]} has {self.perpetual}")
        return Outcome(None, f"the same position has come up {self.repetitions} times")

    def in_uci(self, path: Path) -> str:
        """The move as pyffish and Fairy-Stockfish write it."""
        places = (self.army.grid.places[cell] for cell in path)
        return "".join(f"{ascii_lowercase[column]}{row + 1}" for column, row in places)

    # Refusals.

    def why_not(self, state: MatingState, path: Path) -> str:
        men, source = state.men, path[0]
        fitting = [each for each in self.candidates(state, source) if each[: len(path)] == path]
        if fitting:
            return self._danger(state, fitting[0], is_only_example=len(path) == 1)
        if path[1:] and path[1] in men and side_of(men[path[1]]) == state.turn:
            return f"Your own {self.placed(men, path[1])} is in the way."
        where = f"get to {path[1]}" if path[1:] else "move"
        return f"Your {self.placed(men, source)} cannot {where}. {self.gait(men[source])}"

    def _danger(self, state: MatingState, path: Path, *, is_only_example: bool) -> str:
        men, king = self.men_after(state, path), self.army.kinds["K"].name
        checkers = all_of(
            [f"the {self.placed(men, c)}" for c in self.army.checkers(men, state.turn)]
        )
        danger = f"After {self.write(state, path)}, your {king} would be attacked by {checkers}."
        return f"That piece has no safe move. {danger}" if is_only_example else danger

    def placed(self, men: Men, cell: Cell) -> str:
        return f"{self.army.kind[men[cell]].name} on {cell}"

    def gait(self, man: Man) -> str:
        kind = self.army.kind[man]
        return f"The {kind.name} {kind.gait}."

    def only(self, state: MatingState, meant: Sequence[Path]) -> Path:
        """The one legal move among those that a text can mean, or else the first of them."""
        legal = [path for path in meant if self.allows(state, path)]
        if legal[1:]:
            choices = either(self.write(state, path) for path in legal)
            raise IllegalMove(f"More than one move fits. Say which: {choices}.")
        return (legal or meant)[0]

    # What is shown.

    @abstractmethod
    def piece(self, man: Man, viewer: Viewer) -> Piece:
        """How that reader sees it."""

    def scene(self, state: MatingState, viewer: Viewer) -> Scene:
        is_check, is_over, captions = self.is_check(state), self.result(state), []
        if is_check:
            plight = "in check" if any(self.paths(state)) else "checkmated"
            captions.append(f"{self.sides[state.turn]} is {plight}.")
        if state.occurrences == self.repetitions - 1 and not is_over:
            captions.append("If this position comes up once more, the game ends.")
        return Scene(
            state.grid,
            {cell: self.piece(man, viewer) for cell, man in state.men.items()},
            marks={self.army.king(state.men, state.turn): CHECK} if is_check else {},
            captions=captions,
            legend=self.legend,
            primer=self.primer,
        )

    def taps(self, state: MatingState, begun: Path) -> Iterable[Tap]:
        """The kit asks once for each piece, so only that piece's moves are listed."""
        return taps_along(self.paths(state, *begun[:1]), begun)

    def effect(self, before: MatingState, after: MatingState) -> str:
        (source, target), kind, deeds = after.last[:2], self.army.kind, []
        if victim := before.men.get(target):
            deeds.append(f"taking the {kind[victim].name}")
        if source in before.men and before.men[source] != after.men[target]:
            deeds.append("promoting")
        if self.is_check(after):
            deeds.append("giving check" if any(self.paths(after)) else "giving checkmate")
        return all_of(deeds)

    # The computer.

    @abstractmethod
    def standing(self, state: MatingState) -> int:
        """The first side's lead in material and position, in hundredths of a pawn."""

    def evaluate(self, state: MatingState) -> float:
        lead = self.standing(state) * (-1 if state.turn else 1)
        lead += self.capture_swing * self._best_capture(state)
        return self.estimate_of(lead)

    def estimate_of(self, lead: int) -> float:
        return lead / (abs(lead) + _HALF_WON)

    def start_engine(self, command: str) -> FairyStockfish:
        return FairyStockfish(self, command)

    def _best_capture(self, state: MatingState) -> int:
        """The most that the mover gains by a capture, less the captor if it can be taken back."""
        army, men, side, best = self.army, state.men, state.turn, 0
        occupied, kind = army.occupied(men), army.kind
        prey = {cell for cell, man in men.items() if man.islower() != side}
        for source in men.keys() - prey:
            captor, ways = kind[men[source]], army.ways[men[source]][source]
            for target in prey.intersection(ways):
                prize = kind[men[target]].worth
                if prize > best and (ways[target] & occupied).bit_count() == captor.hops:
                    if army.attackers(men, target, 1 - side, occupied ^ army.bit[source]):
                        prize -= captor.worth
                    best = max(best, prize)
        return best
