"""GNU Go, which speaks the Go Text Protocol (GTP).

It decides the computer's moves, which stones the computer takes for dead, and whether it agrees to
a count. It plays at its best level if it is given a second or more, and at a lower level with less.
The values rest on its rough estimate of the score, so an analysis finds only large mistakes.
"""

from turnpost.games import Verdict
from turnpost.games.classics.go import counting
from turnpost.games.classics.go.playouts import dead_stones
from turnpost.games.classics.go.state import MOST_RESUMPTIONS, GoState
from turnpost.games.engines.program import EngineFault, Program
from turnpost.games.kit import PASS, GridPosition, Path
from turnpost.games.verdicts import best_first

_ARGUMENTS = ("--mode", "gtp", "--chinese-rules", "--never-resign")
_COLOURS = ("black", "white")
#: It keeps to no clock. Its best level takes about a second a move, and its worst far less.
_BEST_LEVEL = 10
#: No move is worth more than this share of the board's points, though its opening book says more.
_LARGEST_MOVE = 1 / 14


class GnuGo:
    def __init__(self, command: str) -> None:
        self._program = Program(command, *_ARGUMENTS)

    def verdicts(self, position: GridPosition[GoState], seconds: float) -> list[Verdict]:
        state = position.state
        self._ask(f"level {min(max(round(_BEST_LEVEL * seconds), 1), _BEST_LEVEL)}")
        self._set_up(*position.recent[-1] if position.recent else (state, ()))
        best, estimates = self._count(state) if state.passes == 2 else self._think(state)
        moves, least = position.moves(), min(estimates.values())
        if state.passes == 2:  # Its own choice of dead stones need not be the one that is listed.
            moves += position.as_moves([best])
        # Among equals a pass comes early, since a point that it has not weighed may do harm.
        moves = sorted(dict.fromkeys(moves), key=lambda move: (move != best, move != PASS))
        return best_first(Verdict(str(move), None, 0, estimates.get(move, least)) for move in moves)

    def _set_up(self, before: GoState, last: Path) -> None:
        """The last move is really played, so that it knows of a ko or a pass."""
        self._ask(f"boardsize {before.grid.rows}")
        self._ask("clear_board")
        self._ask(f"komi {before.komi:g}")
        for cell, side in before.board.items():
            self._ask(f"play {_COLOURS[side]} {cell}")
        if last and (last == PASS or last[0] in before.grid.places):
            self._ask(f"play {_COLOURS[before.turn]} {last[0]}")

    def _think(self, state: GoState) -> tuple[Path, dict[Path, float]]:
        """Its choice, and an estimate for each move that it has weighed."""
        winner, _, margin = self._ask("estimate_score")[0].partition("+")
        lead = float(margin) * (1 if winner == "bw"[state.turn] else -1)
        # Once every stone will count as alive, the dead ones must be captured.
        order = "kgs-genmove_cleanup" if state.resumptions == MOST_RESUMPTIONS else "genmove"
        best = tuple(self._ask(f"{order} {_COLOURS[state.turn]}"))
        words = self._ask("top_moves")
        values = dict(zip(zip(words[::2]), map(float, words[1::2]), strict=True)) | {PASS: 0.0}
        top = values[best] = max(values.values())
        stake = min(top, _LARGEST_MOVE * len(state.grid.cells))
        # Its estimate ignores whose turn it is, and the turn is worth half of what is at stake.
        shares = {move: value / top if top else 0 for move, value in values.items()}
        return best, {m: _estimate(lead + stake * (s - 0.5), stake) for m, s in shares.items()}

    def _count(self, state: GoState) -> tuple[Path, dict[Path, float]]:
        # To find what is dead it plays the game out, which takes minutes on an unfinished board.
        if any(self._ask(f"reg_genmove {colour}") == ["pass"] for colour in _COLOURS):
            dead = state.groups_of(tuple(self._ask("final_status_list dead")))
        else:
            dead = dead_stones(state)
        scores, answer = state.scores(dead), counting.computers_answer(state, dead)
        return answer, {answer: _estimate(scores[state.turn] - scores[1 - state.turn], 0)}

    def _ask(self, command: str) -> list[str]:
        """The words of its answer, which ends with an empty line."""
        status, *words = " ".join(self._program.ask([command], until="\n")).lower().split() or [""]
        if status != "=":
            raise EngineFault(f"it refused the command {command}")
        return words


def _estimate(lead: float, stake: float) -> float:
    """A lead of so many points is the surer, the less the largest move is still worth."""
    return lead / (abs(lead) + 2 * stake + 0.1)
