"""One moment of a match: whose move it is, of what kind, and what follows it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum, auto

from turnpost.games.backgammon import news
from turnpost.games.backgammon.checkers import (
    CHECKERS,
    OFF,
    SIDES,
    START,
    Layout,
    moved,
    multiplier,
    plays,
)
from turnpost.games.backgammon.match import Match
from turnpost.games.backgammon.moves import (
    OPENERS,
    OPENING_ROLLS,
    ROLLS,
    WINS,
    Answer,
    Call,
    Move,
    Opener,
    Play,
    Resignation,
    Roll,
)
from turnpost.games.backgammon.notation import Said, Written, read
from turnpost.games.backgammon.reading import advice, legal_play
from turnpost.games.errors import IllegalMove, UnreadableMove
from turnpost.games.interface import Outcome


class Phase(StrEnum):
    """What comes next."""

    OPENER = auto()
    OPENING_ROLL = auto()
    ROLL = auto()
    CUBE = auto()
    #: The answer to a double.
    ANSWER = auto()
    PLAY = auto()
    #: The answer to a resignation.
    RESIGNATION = auto()
    OVER = auto()


_CHANCES: dict[Phase, Sequence[tuple[Move, int]]] = {
    Phase.OPENER: OPENERS,
    Phase.OPENING_ROLL: OPENING_ROLLS,
    Phase.ROLL: ROLLS,
}
_DECISIONS: dict[Phase, Sequence[Call | Answer]] = {
    Phase.CUBE: (Call.ROLL, Call.DOUBLE),
    Phase.ANSWER: (Call.TAKE, Call.DROP),
    Phase.RESIGNATION: (Answer.ACCEPT, Answer.REJECT),
}


@dataclass(frozen=True)
class Offer:
    """A resignation that waits for its answer."""

    times: int
    #: The dice that its player still has to play; None if they had not rolled.
    roll: Roll | None


@dataclass(frozen=True)
class BackgammonPosition:
    match: Match
    #: As the side to move sees it. Between games, it is the board on which the last one ended.
    layout: Layout = START
    turn: int = 0
    phase: Phase = Phase.OPENING_ROLL
    #: The dice to be played, in the phase PLAY.
    roll: Roll | None = None
    last_move: Move | None = None
    events: tuple[news.Event, ...] = ()
    outcome: Outcome | None = None
    #: It is set in the phase RESIGNATION.
    offer: Offer | None = None
    #: For each side, the most that it has been refused. It must offer more, so it cannot stall.
    refused: tuple[int, int] = (0, 0)
    games_finished: int = 0

    @property
    def chances(self) -> Sequence[tuple[Move, int]] | None:
        return _CHANCES.get(self.phase)

    @property
    def resignations(self) -> Sequence[Resignation]:
        """These are legal too, but they are no way to play on, so `moves` leaves them out."""
        if self.match.points == 1 or self.phase not in (Phase.CUBE, Phase.PLAY):
            return ()
        return [Resignation(times) for times in WINS if times > self.refused[self.turn]]

    def moves(self) -> Sequence[Move]:
        if self.roll:
            return [Play(steps) for steps in plays(self.layout, self.roll.dice).values()]
        return _DECISIONS.get(self.phase, ())

    def parse(self, text: str) -> Move:
        decisions = _DECISIONS.get(self.phase, ())
        said = read(text, decisions)
        if said is None:
            lesson = "A move names each step from point to point, as in 13/8 13/11."
            raise UnreadableMove(f"That is not a backgammon move. {self._wanted() or lesson}")
        if isinstance(said, Written):
            if self.roll:
                return legal_play(self.layout, self.roll, said)
        elif said in (*decisions, *self.resignations) or said in dict(self.chances or ()):
            return said
        raise IllegalMove(f"{self._why_not(said)} {self._wanted()}".strip())

    def play(self, move: Move) -> "BackgammonPosition":
        now = replace(self, last_move=move)
        match move:
            case Opener(side):
                return replace(now, layout=START, turn=side, phase=Phase.OPENING_ROLL)
            case Roll():
                return replace(now, phase=Phase.PLAY, roll=move)
            case Play():
                return now._after_play(move)
            case Call.ROLL:
                return replace(now, phase=Phase.ROLL)
            case Resignation(times):
                now = now._noting(news.Resigning(self.turn, None, times, times * self.match.cube))
                offer = Offer(times, self.roll)
                return replace(now._handed_over(), phase=Phase.RESIGNATION, roll=None, offer=offer)
            case Answer():
                return now._after_answer(move)
        now = now._noting(news.CubeAction(self.turn, move, 2 * self.match.cube))._handed_over()
        if move is Call.DOUBLE:
            return replace(now, phase=Phase.ANSWER)
        if move is Call.TAKE:
            return replace(now, phase=Phase.ROLL, match=self.match.taken_by(self.turn))
        return now._after_win(1)

    def _after_play(self, play: Play) -> "BackgammonPosition":
        assert self.roll
        layout = self.layout
        for step in play.steps:
            layout = moved(layout, step)
        landings = dict.fromkeys(step.target for step in play.steps)
        hits = tuple(filter(self.layout.is_hit, landings))
        was_forced = len(plays(self.layout, self.roll.dice)) == 1
        turn = news.Turn(self.turn, self.roll, play.steps, hits, was_forced)
        now = replace(self._noting(turn), layout=layout, roll=None)
        if layout.mine[OFF] == CHECKERS:
            times = multiplier(layout.theirs) if self.match.points > 1 else 1
            return now._after_win(times)
        if layout.mine[OFF] and not self.layout.mine[OFF]:
            # The gammon is saved, so a single game is worth offering again.
            now = now._having_been_refused(0)
        may_double = self.match.may_double(1 - self.turn)
        return replace(now._handed_over(), phase=Phase.CUBE if may_double else Phase.ROLL)

    def _after_answer(self, answer: Answer) -> "BackgammonPosition":
        assert self.offer
        times, roll = self.offer.times, self.offer.roll
        event = news.Resigning(self.turn, answer, times, times * self.match.cube)
        now = replace(self._noting(event), offer=None)
        if answer is Answer.ACCEPT:
            return now._after_win(times)
        now = now._handed_over()._having_been_refused(times)
        return replace(now, phase=Phase.PLAY if roll else Phase.CUBE, roll=roll)

    def _having_been_refused(self, times: int) -> "BackgammonPosition":
        white, black = self.refused
        return replace(self, refused=(times, black) if self.turn == 0 else (white, times))

    def _after_win(self, times: int) -> "BackgammonPosition":
        """The side to move has won a game."""
        side, points = self.turn, times * self.match.cube
        match = self.match.after_game(side, points)
        now = self._noting(news.Win(side, points, times))
        now = replace(now, match=match, refused=(0, 0), games_finished=self.games_finished + 1)
        if match.needs(side) > 0:
            return replace(now, phase=Phase.OPENER)
        score = f"{match.score[side]}-{match.score[1 - side]}"
        how = f"took the match {score}" if match.points > 1 else "bore off the last checker"
        return replace(now, phase=Phase.OVER, outcome=Outcome(side, f"{SIDES[side]} {how}"))

    def _noting(self, event: news.Event) -> "BackgammonPosition":
        return replace(self, events=news.still_needed((*self.events, event)))

    def _handed_over(self) -> "BackgammonPosition":
        return replace(self, turn=1 - self.turn, layout=self.layout.turned())

    def _wanted(self) -> str:
        """What the player to move can send."""
        if self.roll:
            return advice(self.layout, self.roll)
        cube = self.match.cube
        if self.phase is Phase.CUBE:
            return f"Send roll to roll the dice, or double to offer to play for {2 * cube}."
        if self.phase is Phase.ANSWER:
            return f"Send take to play on for {2 * cube} points, or drop to give up {cube}."
        if self.offer:
            won = f"a {WINS[self.offer.times]}"
            return f"Send accept to end this game and win {won}, or reject to play on."
        return ""

    def _why_not(self, said: Said) -> str:
        if self.outcome:
            return f"The game is over: {self.outcome.reason}."
        if self.phase is Phase.OPENING_ROLL and isinstance(said, Roll):
            return "A game opens with a roll that is no double."
        if self.chances:
            return "The server has yet to roll the dice."
        if isinstance(said, Roll | Opener):
            return "The server rolls the dice: a player cannot choose them."
        if isinstance(said, Resignation) and self.match.points == 1:
            return "A single game has no gammons. To give it up, send only the word resign."
        if self.phase is Phase.ANSWER:
            return "You have been doubled, and must answer that first."
        if self.offer:
            return "Your opponent has offered to resign, and you must answer that first."
        if isinstance(said, Resignation):
            refused = WINS[self.refused[self.turn]]
            return f"Your opponent has refused a {refused}, and a new offer must be for more."
        if isinstance(said, Written):
            return "You have not rolled yet."
        if said is Call.ROLL:
            return "The server has already rolled for you."
        return self._why_no_double() if said is Call.DOUBLE else "There is no double to answer."

    def _why_no_double(self) -> str:
        if self.match.points == 1:
            return "A single game has no cube: that needs a match, such as -points=5."
        if self.match.is_crawford:
            return "This is the Crawford game, in which nobody may double."
        if self.match.owner == 1 - self.turn:
            return "Your opponent owns the cube, so you cannot double."
        if not self.match.may_double(self.turn):
            return "A double would gain you nothing: this game already wins you the match."
        return "You may double only before you roll."
