"""Liar's Dice for two to six, with wild ones. help.txt has our house rules."""

from collections.abc import Sequence

from turnpost.games.drawing import BUILT_IN_TEMPLATES
from turnpost.games.interface import Game, ShownMove
from turnpost.games.liarsdice import player
from turnpost.games.liarsdice.notation import LIAR, Move, Roll
from turnpost.games.liarsdice.position import LiarsDicePosition
from turnpost.games.liarsdice.rules import MOST_DICE, SIDES, rolls
from turnpost.games.liarsdice.view import LiarsDiceView, view_of
from turnpost.games.options import Number, Options
from turnpost.games.verdicts import Level, Verdict


class LiarsDice(Game[LiarsDicePosition]):
    name = "liarsdice"
    aliases = ("liars-dice", "liars_dice", "liardice", "liar-dice")
    title = "Liar's Dice"
    summary = "Bid on everyone's dice while you see only your own, and catch the others bluffing."
    family = "Dice and secrets"
    showcase = "-players=4 roll:24566 roll:13456 roll:11235 roll:23366 4x3 5x6 liar"
    sides = SIDES
    templates = BUILT_IN_TEMPLATES / "liarsdice"
    options = (
        Number("players", default=2, low=2, high=len(SIDES)),
        Number(
            "dice",
            default=MOST_DICE,
            low=1,
            high=MOST_DICE,
            label="Dice for each player",
            phrase="{} dice each",
            phrase_for_one="1 die each",
        ),
    )

    def start(self, options: Options) -> LiarsDicePosition:
        return LiarsDicePosition.start(options.number("players"), options.number("dice"))

    def view(self, position: LiarsDicePosition) -> LiarsDiceView:
        return view_of(position, reader=None, reveals_all=True)

    def view_for(self, position: LiarsDicePosition, side: int | None) -> LiarsDiceView:
        return view_of(position, reader=side)

    def move_for(self, position: LiarsDicePosition, move: Move, side: int | None) -> str:
        return move.masked if isinstance(move, Roll) and side != position.turn else str(move)

    def show_text(self, text: str) -> ShownMove:
        kind, _, faces = text.partition(":")
        return super().show_text(f"{kind}:{' '.join(faces)}" if faces else text)

    def revealed_by(self, position: LiarsDicePosition, move: Move, side: int | None) -> object:
        return position.hands if move is LIAR else None

    def chances(self, position: LiarsDicePosition) -> Sequence[tuple[Roll, int]] | None:
        return rolls(position.counts[position.turn]) if position.is_rolling else None

    def sides_out(self, position: LiarsDicePosition) -> tuple[int, ...]:
        return position.out

    def drop_out(self, position: LiarsDicePosition, side: int) -> LiarsDicePosition:
        return position.without(side)

    def choose_from_view(
        self, view: LiarsDiceView, moves: Sequence[Move], seconds: float, level: Level
    ) -> Move:
        return player.choose(view, level)

    def analyse_from_view(
        self, view: LiarsDiceView, moves: Sequence[Move], seconds: float
    ) -> list[Verdict]:
        return player.verdicts(view)
