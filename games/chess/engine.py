"""Chess as a UCI program is told it."""

from turnpost.games.chess.evaluation import estimate_of
from turnpost.games.chess.state import ChessPosition
from turnpost.games.engines.uci import Uci
from turnpost.games.kit.engine import by_our_rules
from turnpost.games.verdicts import Verdict


class ChessEngine:
    def __init__(self, command: str) -> None:
        self._uci = Uci(command, estimate_of)

    def verdicts(self, position: ChessPosition, seconds: float) -> list[Verdict]:
        state = position.state
        board, quiet = state.chessboard, state.quiet
        self._uci.set_option("UCI_Chess960", "true" if board.chess960 else "false")
        # It needs the moves since the last capture or pawn move, to see a repetition coming.
        start = quiet[0].board if quiet else board
        played = " ".join(move.board.uci(move.step) for move in quiet)
        moves = {board.uci(state.move(move).step): move for move in position.moves()}
        verdicts = self._uci.verdicts(f"fen {start.fen()} moves {played}", moves, seconds)
        return by_our_rules(position, verdicts)
