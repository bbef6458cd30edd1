"""How the pieces move and attack, as tables that are built at first use.

pyffish knows this too, and the tests compare its moves with ours. We do not use its moves for two
reasons. Each call to it takes as long as dozens of a search's positions. And in shogi it lists a
pawn's drop that gives checkmate as legal, and then scores it as a loss, where we refuse the drop.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from turnpost.games.kit import Cell, Grid, Place

#: A piece's letters, such as "R" or "+p". The first side's are capitals.
Man = str
Men = Mapping[Cell, Man]


def side_of(man: Man) -> int:
    return int(man.islower())


def man_of(letter: str, side: int) -> Man:
    return letter.lower() if side else letter.upper()


@dataclass(frozen=True)
class Kind:
    name: str
    #: In hundredths of a pawn.
    worth: int
    #: How it moves, as the end of a sentence that starts with its name.
    gait: str
    #: Its single steps, and the directions in which it goes any distance. Ahead is (0, 1).
    steps: tuple[Place, ...] = ()
    slides: tuple[Place, ...] = ()
    #: A piece on the first point of its step blocks it.
    is_lame: bool = False
    #: It takes only by jumping over one piece.
    hops: bool = False


class Army:
    grid: Grid
    #: By their capital letters. The king is K.
    kinds: Mapping[str, Kind]

    def may_go(self, man: Man, source: Cell, target: Cell) -> bool:
        """False where a part of the board forbids a move that the piece's kind allows."""
        return True

    def rank(self, cell: Cell, side: int) -> int:
        """Counted from 0, at that side's own end."""
        row = self.grid.places[cell][1]
        return self._last_row - row if side else row

    @cached_property
    def _last_row(self) -> int:
        return len(self.grid.column(0)) - 1

    @cached_property
    def kind(self) -> Mapping[Man, Kind]:
        return {man_of(k, side): kind for k, kind in self.kinds.items() for side in (0, 1)}

    @cached_property
    def bit(self) -> Mapping[Cell, int]:
        return {cell: 1 << number for number, cell in enumerate(self.grid.cells)}

    @cached_property
    def ways(self) -> Mapping[Man, Mapping[Cell, Mapping[Cell, int]]]:
        """For a piece on a cell: where it could go, each with the bits of the cells on the way."""
        return {
            man: {
                source: {
                    t: way for t, way in self._ways(man, source) if self.may_go(man, source, t)
                }
                for source in self.grid.cells
            }
            for man in self.kind
        }

    def _ways(self, man: Man, source: Cell) -> Iterator[tuple[Cell, int]]:
        kind, grid, ahead = self.kind[man], self.grid, -1 if side_of(man) else 1
        x, y = grid.places[source]
        for across, up in kind.steps:
            if target := grid.at.get((x + across, y + ahead * up)):
                leg = grid.at[x + int(across / 2), y + int(ahead * up / 2)]
                yield target, self.bit[leg] if kind.is_lame else 0
        for across, up in kind.slides:
            way = 0
            for target in grid.rays[source][across, ahead * up]:
                yield target, way
                way |= self.bit[target]

    def occupied(self, men: Men) -> int:
        return sum(map(self.bit.__getitem__, men))

    def targets(self, men: Men, source: Cell, occupied: int) -> Iterator[Cell]:
        """Where that piece can go, if its king's safety is left aside."""
        man = men[source]
        hops, is_second = self.kind[man].hops, man.islower()
        for target, way in self.ways[man][source].items():
            if target not in men:
                if not way & occupied:
                    yield target
            elif men[target].islower() != is_second and (way & occupied).bit_count() == hops:
                yield target

    def attackers(self, men: Men, target: Cell, side: int, occupied: int) -> list[Cell]:
        """The pieces of that side which could take on the target."""
        ways, kind = self.ways, self.kind
        return [
            source
            for source, man in men.items()
            if target in ways[man][source]
            and man.islower() == side
            and (ways[man][source][target] & occupied).bit_count() == kind[man].hops
        ]

    def king(self, men: Men, side: int) -> Cell:
        return list(men)[list(men.values()).index("Kk"[side])]

    def checkers(self, men: Men, side: int) -> list[Cell]:
        """The pieces that attack that side's king."""
        return self.attackers(men, self.king(men, side), 1 - side, self.occupied(men))
