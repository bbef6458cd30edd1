"""Backgammon: a single game, or a match with the doubling cube."""

from collections.abc import Mapping, Sequence
from copy import copy
from typing import Any, Self

from turnpost.games.backgammon.checkers import SIDES
from turnpost.games.backgammon.engine import Gnubg
from turnpost.games.backgammon.equity import at_stake
from turnpost.games.backgammon.mat import mat_of
from turnpost.games.backgammon.match import Match
from turnpost.games.backgammon.moves import Call, Move
from turnpost.games.backgammon.position import BackgammonPosition, Phase
from turnpost.games.backgammon.shown import shown
from turnpost.games.backgammon.thinking import Thinker
from turnpost.games.backgammon.view import BackgammonView, view_of, view_of_mover
from turnpost.games.drawing import BUILT_IN_TEMPLATES
from turnpost.games.interface import Game, ShownMove
from turnpost.games.options import Number, OneOf, Options
from turnpost.games.verdicts import Level, Verdict

#: Players call a play bad if it loses this share of what a plain win would bring.
_BAD_PLAY = 0.08


class Backgammon(Game[BackgammonPosition]):
    name = "backgammon"
    title = "Backgammon"
    summary = "Race your checkers home by the dice, and hit your opponent's on the way."
    family = "Dice and secrets"
    showcase = "roll:31 8/5,6/5 roll:42"
    sides = SIDES
    templates = BUILT_IN_TEMPLATES / "backgammon"
    options = (
        Number(
            "points", default=1, low=1, high=25, label="Points to win", phrase="match to {} points"
        ),
        OneOf(
            "opening",
            ("force", "rolloff"),
            label="Who starts",
            labels=("The first player", "The higher die"),
        ),
    )
    plays_forced_moves = True
    faces_reader = True
    verdict_scale = "Each value is an estimate of the mover's chance to win the whole match."
    engine_programs = ("gnubg",)
    _engine: Gnubg | None = None

    def start(self, options: Options) -> BackgammonPosition:
        phase = Phase.OPENER if options.choice("opening") == "rolloff" else Phase.OPENING_ROLL
        return BackgammonPosition(Match(options.number("points")), phase=phase)

    def is_match(self, options: Options) -> bool:
        return options.number("points") > 1

    def record_file(self, record: Mapping[str, Any]) -> tuple[str, str]:
        return "mat", mat_of(record, self.replay(record["options"], ()))

    def routine_move(self, position: BackgammonPosition) -> Move | None:
        return Call.ROLL if position.phase is Phase.CUBE else None

    def resignations(self, position: BackgammonPosition) -> Sequence[Move]:
        return position.resignations

    def chances(self, position: BackgammonPosition) -> Sequence[tuple[Move, float]] | None:
        return position.chances

    def show_move(self, position: BackgammonPosition, move: Move) -> ShownMove:
        return shown(position, move)

    def show_text(self, text: str) -> ShownMove:
        kind, _, what = text.partition(":")
        if kind == "opens":
            return ShownMove(f"{what.capitalize()} opens")
        return super().show_text(f"roll:{'-'.join(what)}" if kind == "roll" and what else text)

    def show_verdict(self, verdict: Verdict, side: int) -> str:
        return f"{(verdict.estimate + 1) / 2:.1%}"

    def view_for(self, position: BackgammonPosition, side: int | None) -> BackgammonView:
        return view_of(position, side)

    def view_of_draft(self, position: BackgammonPosition, draft: str) -> BackgammonView:
        return view_of_mover(position, position.turn, draft)

    def turned_view(self, position: BackgammonPosition, draft: str) -> BackgammonView:
        return view_of_mover(position, 1 - position.turn, draft)

    def choose(
        self, position: BackgammonPosition, seconds: float = 1.0, level: Level = Level.STRONG
    ) -> Move:
        return position.parse(Thinker(position, seconds, level, self._engine).verdicts()[0].move)

    def analyse(self, position: BackgammonPosition, seconds: float = 1.0) -> list[Verdict]:
        return Thinker(position, seconds, engine=self._engine).verdicts()

    def least_mistake(self, position: BackgammonPosition) -> float:
        return _BAD_PLAY * at_stake(position.match)

    def with_engine(self, command: str) -> Self:
        game = copy(self)
        game._engine = Gnubg(command)
        return game
