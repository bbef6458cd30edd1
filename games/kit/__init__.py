"""A kit for board games, with which a game is its rules and little else.

Those of the names below that docs/writing-a-game.md describes are public.
"""

from turnpost.games.drawing import Viewer
from turnpost.games.kit.bits import Bits
from turnpost.games.kit.engine import EngineGame
from turnpost.games.kit.game import GridGame
from turnpost.games.kit.grid import Cell, Grid, Label, Place
from turnpost.games.kit.hexagons import Hexagon, Rhombus, Triangle
from turnpost.games.kit.pits import Pits
from turnpost.games.kit.position import GridPosition, Move
from turnpost.games.kit.reading import steps_in
from turnpost.games.kit.scene import CHECK, PLAYABLE, TAKEN, Held, Mark, Piece, Scene, Tray, pair
from turnpost.games.kit.squares import DIAGONAL, STRAIGHT, Crossings, Graph, Squares
from turnpost.games.kit.state import PASS, Path, State
from turnpost.games.kit.taps import Tap, taps_along
from turnpost.games.kit.view import View
from turnpost.games.tree_search import Playout

__all__ = [
    "CHECK",
    "DIAGONAL",
    "PASS",
    "PLAYABLE",
    "STRAIGHT",
    "TAKEN",
    "Bits",
    "Cell",
    "Crossings",
    "EngineGame",
    "Graph",
    "Grid",
    "GridGame",
    "GridPosition",
    "Held",
    "Hexagon",
    "Label",
    "Mark",
    "Move",
    "Path",
    "Piece",
    "Pits",
    "Place",
    "Playout",
    "Rhombus",
    "Scene",
    "Squares",
    "State",
    "Tap",
    "Tray",
    "Triangle",
    "View",
    "Viewer",
    "pair",
    "steps_in",
    "taps_along",
]
