"""Shogi, the chess of Japan, in which a piece that is taken changes sides."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from operator import itemgetter

from turnpost.games import Outcome
from turnpost.games.classics.mating import Man, MatingGame, MatingState, man_of, side_of
from turnpost.games.classics.shogi.army import ARMY, CAMP, DROPS, PROMOTE, STAY
from turnpost.games.classics.shogi.evaluation import standing
from turnpost.games.classics.shogi.notation import meanings
from turnpost.games.kit import Cell, Held, Path, Piece, Scene, Tray, Viewer, pair
from turnpost.games.notation import fold

#: With both sides' moves counted, a game is drawn after so many.
_LONGEST_GAME = 500
#: What a king in the other camp needs to win: pieces there with it, and points for each side.
_ESCORT, _POINTS = 10, (28, 27)


class Shogi(MatingGame):
    name, title, aliases = "shogi", "Shogi", ("japanesechess",)
    summary = "Attack the other king so that it has no way out. What you take is yours to drop."
    pieces = pair("piece", "black", "white", shape="blank", signs="Kk")
    notation = "A move is from and to, as in 7g7f, with + to promote. A drop is as in P*5e."
    showcase = (
        "7g7f 3c3d 2g2f 8c8d 2f2e 8d8e 6i7h 4a3b 2e2d 2c2d 2h2d 8e8f 8g8f 8b8f 2d3d 2b3c"
        " 3d3f 3a2b P*8g 8f8e 3f2f 5a4a 5i5h 7a6b"
    )
    army = ARMY
    first_position = "lnsgkgsnl/1r5b1/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL[] w"
    repetitions = 4
    perpetual = "kept on checking"
    capture_swing = 2
    legend = (
        "Black: capitals   White: small letters",
        "Key: King Rook Bishop Gold Silver kNight",
        "     Lance Pawn, and + if promoted",
    )
    primer = (
        "* King: one square, any direction",
        "* Rook: any straight line",
        "* Bishop: any diagonal",
        "* Gold: one, but not diagonally back",
        "* Silver: one ahead or diagonally",
        "* Knight: jumps two ahead, one aside",
        "* Lance: any distance ahead",
        "* Pawn: one ahead",
        "* Promoted: as a gold; +R and +B keep",
        "  their moves and gain the king's",
    )

    def candidates(self, state: MatingState, source: str = "") -> Iterator[Path]:
        for path in super().candidates(state, source):
            man = state.men[path[0]]
            if _may_promote(man, path):
                yield (*path, PROMOTE)
                if ARMY.ways[man][path[1]]:
                    yield (*path, STAY)
            else:
                yield path
        for drop in DROPS:
            man = man_of(drop[0], state.turn)
            if source in ("", drop) and man in state.hands:
                closed = _pawn_files(state) if drop == "P*" else ()
                for cell in state.grid.cells:
                    if cell not in state.men and ARMY.ways[man][cell] and cell[0] not in closed:
                        yield drop, cell

    def paths(self, state: MatingState, source: str = "") -> Iterator[Path]:
        """A hand can have hundreds of drops, and few moves need a look at the king's safety."""
        is_check = self.is_check(state)
        for start, paths in groupby(self.candidates(state, source), key=itemgetter(0)):
            if is_check or _may_expose_king(state, start):
                yield from (path for path in paths if self.is_legal(state, path))
            else:
                yield from (path for path in paths if not self._is_pawn_mate(state, path))

    def men_after(self, state: MatingState, path: Path) -> dict[Cell, Man]:
        if path[0] in DROPS:
            return {**state.men, path[1]: man_of(path[0][0], state.turn)}
        men = super().men_after(state, path)
        if path[-1] == PROMOTE:
            men[path[1]] = "+" + men[path[1]]
        return men

    def is_legal(self, state: MatingState, candidate: Path) -> bool:
        return super().is_legal(state, candidate) and not self._is_pawn_mate(state, candidate)

    def _is_pawn_mate(self, state: MatingState, path: Path) -> bool:
        if path[0] != "P*":
            return False
        (ahead,) = ARMY.ways[man_of("P", state.turn)][path[1]]
        is_check = state.men.get(ahead) == man_of("K", 1 - state.turn)
        return is_check and not any(self.paths(self.apply(state, path)))

    def apply(self, state: MatingState, path: Path) -> MatingState:
        hands, men, played = state.hands, self.men_after(state, path), (*state.played, path)
        if path[0] in DROPS:
            hands = hands.replace(men[path[1]], "", 1)
        elif victim := state.men.get(path[1]):
            hands = "".join(sorted(hands + victim[-1].swapcase()))
        # Whatever is taken can come back, so no move rules a repetition out.
        return state.after(path, reversible=True, men=men, hands=hands, played=played)

    def result(self, state: MatingState) -> Outcome | None:
        if outcome := super().result(state):
            return outcome
        if _has_entered(state) and not self.is_check(state):
            side = self.sides[state.turn]
            return Outcome(state.turn, f"{side}'s king has entered the camp with enough points")
        if len(state.played) >= _LONGEST_GAME and not self.is_check(state):
            return Outcome(None, f"{_LONGEST_GAME} moves have been made")
        return None

    def in_uci(self, path: Path) -> str:
        if path[0] in DROPS:
            return f"{path[0][0]}@{super().in_uci(path[1:])}"
        return super().in_uci(path[:2]) + "+" * (path[-1] == PROMOTE)

    def why_not(self, state: MatingState, path: Path) -> str:
        if path[0] in DROPS:
            return self._why_no_drop(state, path) or super().why_not(state, path)
        if path[2:] and _may_promote(state.men[path[0]], path):
            return f"It could never move again from {path[1]}, so it must be promoted."
        if path[2:]:
            return (
                "A piece is promoted once, on a move into, within or out of the far three ranks."
                " A king or a gold never is."
            )
        return super().why_not(state, path)

    def _why_no_drop(self, state: MatingState, path: Path) -> str:
        man, cell = man_of(path[0][0], state.turn), path[-1]
        name = ARMY.kind[man].name
        if man not in state.hands:
            return f"You have no {name} in hand."
        if len(path) == 1:
            is_check = self.is_check(state)
            return f"No drop of a {name} {'gets you out of check' if is_check else 'is legal now'}."
        if cell in state.men:
            return f"A piece is dropped on an empty square, and {cell} is taken."
        if not ARMY.ways[man][cell]:
            return f"A {name} on {cell} could never move, so it may not be dropped there."
        if path[0] == "P*" and cell[0] in _pawn_files(state):
            return f"You already have an unpromoted pawn on file {cell[0]}."
        if super().is_legal(state, path):
            return "A pawn may not be dropped to give checkmate."
        return ""

    def read(self, state: MatingState, text: str) -> Path | None:
        meant = meanings(state, fold(text))
        return self.only(state, meant) if meant else None

    def write(self, state: MatingState, path: Path) -> str:
        return path[0] + path[1] + "+" * (path[-1] == PROMOTE)

    def piece(self, man: Man, viewer: Viewer) -> Piece:
        side, letters = side_of(man), man.upper()
        colour, is_turned = "red" if man[0] == "+" else "black", side != (viewer == 1)
        return Piece(ARMY.kind[man].name, man, side, letters, colour, letters, is_turned)

    def scene(self, state: MatingState, viewer: Viewer) -> Scene:
        trays = []
        for side in (0, 1):
            counts = ((drop, state.hands.count(man_of(drop[0], side))) for drop in DROPS)
            held = [Held(self.piece(man_of(d[0], side), viewer), n, d) for d, n in counts if n]
            trays.append(Tray("holds" if held else "", held))
        return replace(super().scene(state, viewer), trays=trays)

    def draft_scene(self, state: MatingState, begun: Path) -> Scene:
        if begun[0] not in state.men:
            return self.scene(state, state.turn)
        scene, man = super().draft_scene(state, begun), state.men[begun[0]]
        choices = {PROMOTE: f"+{man}", STAY: man}.items()
        buttons = {step: self.piece(m, state.turn) for step, m in choices if m in ARMY.kind}
        return replace(scene, buttons=buttons)

    def prompt(self, state: MatingState, begun: Path) -> str:
        return "Choose whether it is promoted." if begun[1:] else super().prompt(state, begun)

    def standing(self, state: MatingState) -> int:
        return standing(state)


def _may_promote(man: Man, path: Path) -> bool:
    side = side_of(man)
    return f"+{man}" in ARMY.kind and any(ARMY.rank(cell, side) >= CAMP for cell in path[:2])


def _may_expose_king(state: MatingState, source: str) -> bool:
    if source in DROPS:
        return False
    others = dict(state.men)
    return others.pop(source) in "Kk" or bool(ARMY.checkers(others, state.turn))


def _pawn_files(state: MatingState) -> set[str]:
    pawn = man_of("P", state.turn)
    return {cell[0] for cell, man in state.men.items() if man == pawn}


def _has_entered(state: MatingState) -> bool:
    """Whether the mover has what the 27-point rule asks of a player who declares a win."""
    side, king = state.turn, ARMY.king(state.men, state.turn)
    if ARMY.rank(king, side) < CAMP:
        return False
    escort = [
        man
        for cell, man in state.men.items()
        if side_of(man) == side and cell != king and ARMY.rank(cell, side) >= CAMP
    ]
    counted = [*escort, *(man for man in state.hands if side_of(man) == side)]
    points = sum(5 if man[-1] in "RBrb" else 1 for man in counted)
    return len(escort) >= _ESCORT and points >= _POINTS[side]
