"""GNU Backgammon, through the commands of its text mode.

It keeps to no clock. It looks two plies ahead, however long that takes, unless it is given hardly
any time.
"""

import re
from tempfile import TemporaryDirectory

from turnpost.games.backgammon.checkers import BAR, Layout
from turnpost.games.backgammon.match import Match
from turnpost.games.backgammon.moves import Call, Move, Roll
from turnpost.games.backgammon.position import BackgammonPosition, Phase
from turnpost.games.engines.program import EngineFault, Program
from turnpost.games.errors import GameError

#: With less time than this, it looks no plies ahead instead of two.
_SECONDS_FOR_TWO_PLIES = 0.1
_SET_UP = (
    "set display off",
    "set player 0 human",
    "set confirm new off",
    "set output digits 4",
)
#: Nothing marks the end of an answer, so each question ends with a command whose answer is known.
_END, _END_SEEN = "set output mwc on", "Match evaluations will be shown"
_PLAY = re.compile(r"\d+\. Cubeful \d-ply +(.+?) +MWC: +(-?[\d.]+)%")
_CUBE_ACTION = re.compile(r"\d\. (No double|Double, take|Double, pass) +(-?[\d.]+)%")


class Gnubg:
    def __init__(self, command: str) -> None:
        # It exits if it has no folder for its settings, and a service may have no home.
        self._folder = TemporaryDirectory()
        options = ("--tty", "--quiet", "--no-rc", "--lang=C", f"--prefsdir={self._folder.name}")
        self._program = Program(command, *options)
        self._ask(*_SET_UP)

    def worths(self, position: BackgammonPosition, seconds: float) -> dict[Move, float]:
        """The mover's chance to win the match after each legal move."""
        plies = 2 if seconds >= _SECONDS_FOR_TWO_PLIES else 0
        self._ask(
            f"set evaluation chequerplay evaluation plies {plies}",
            f"set evaluation cubedecision evaluation plies {plies}",
        )
        return self._plays(position, position.roll) if position.roll else self._calls(position)

    def _plays(self, position: BackgammonPosition, roll: Roll) -> dict[Move, float]:
        legal = position.moves()
        self._set_up(position.match, position.turn, position.layout)
        answer = self._ask(f"set dice {roll.high} {roll.low}", f"hint {len(legal)}")
        worths, ceiling = dict[Move, float](), 1.0
        for text, percent in _PLAY.findall(answer):
            # It looks ahead only from the best plays, and lists those first.
            ceiling = min(ceiling, float(percent) / 100)
            try:
                worths[position.parse(text)] = ceiling
            except GameError:
                raise EngineFault(f"it gave the play {text}, which is not legal") from None
        if len(worths) != len(legal):
            raise EngineFault("it did not judge every play")
        return worths

    def _calls(self, position: BackgammonPosition) -> dict[Move, float]:
        is_asked = position.phase is Phase.ANSWER
        doubler = 1 - position.turn if is_asked else position.turn
        layout = position.layout.turned() if is_asked else position.layout
        self._set_up(position.match, doubler, layout)
        found = {action: float(n) / 100 for action, n in _CUBE_ACTION.findall(self._ask("hint"))}
        if len(found) < 3:
            raise EngineFault("it did not judge the cube")
        taken, dropped = found["Double, take"], found["Double, pass"]
        if is_asked:
            return {Call.TAKE: 1 - taken, Call.DROP: 1 - dropped}
        return {Call.ROLL: found["No double"], Call.DOUBLE: min(taken, dropped)}

    def _set_up(self, match: Match, side: int, layout: Layout) -> None:
        """That side is on roll, as its player 1."""
        mine, theirs = layout
        points = " ".join(str(mine[point] - theirs[BAR - point]) for point in range(1, BAR))
        owner = "center" if match.owner is None else f"owner {int(match.owner == side)}"
        self._ask(
            f"new match {match.points}",
            "set turn 1",
            f"set score {match.score[1 - side]} {match.score[side]}",
            f"set crawford {'on' if match.is_crawford else 'off'}",
            f"set cube value {match.cube}",
            f"set cube {owner}",
            f"set board simple {mine[BAR]} {points} {theirs[BAR]}",
        )

    def _ask(self, *commands: str) -> str:
        return "\n".join(self._program.ask([*commands, _END], until=_END_SEEN))
