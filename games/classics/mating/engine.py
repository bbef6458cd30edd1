"""Xiangqi and shogi as Fairy-Stockfish is told them."""

from typing import TYPE_CHECKING, Any

from turnpost.games import Verdict
from turnpost.games.engines.uci import Uci
from turnpost.games.kit import GridPosition
from turnpost.games.kit.engine import by_our_rules

if TYPE_CHECKING:
    from turnpost.games.classics.mating.game import MatingGame


class FairyStockfish:
    def __init__(self, game: "MatingGame", command: str) -> None:
        self._write, self._uci = game.in_uci, Uci(command, game.estimate_of)
        self._uci.require_variant(game.name)

    def verdicts(self, position: GridPosition[Any], seconds: float) -> list[Verdict]:
        state = position.state
        played = " ".join(map(self._write, state.played))
        moves = {self._write(move): move for move in position.moves()}
        verdicts = self._uci.verdicts(f"fen {state.origin} moves {played}", moves, seconds)
        return by_our_rules(position, verdicts)
