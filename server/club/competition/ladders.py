"""A game's ladder as it stands: its rungs, its boards, and who may challenge whom."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from math import ceil

from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import contains_eager

from turnpost.games import Game
from turnpost.games.interface import table_sizes
from turnpost.games.registry import offered
from turnpost.server.club.boards.positions import installed_game, is_installed
from turnpost.server.club.transaction import Transaction
from turnpost.server.store import Board, LadderChallenge, Player, Rung, Status

#: How many rungs above their own a player may challenge.
REACH = 3
#: With fewer than are within reach, friends could fill them all and so shield a rung.
MOST_DEFENCES = REACH
#: How long two players wait after a board before they meet again.
REST = timedelta(days=7)


@dataclass(frozen=True)
class Ladder:
    game: Game
    #: From the top. A blocked player is left out, and has their place again once unblocked.
    players: list[Player]
    running: list[LadderChallenge]
    #: For each pair that has just played, when it may meet again.
    rests: dict[frozenset[Player], datetime]
    now: datetime

    @cached_property
    def rungs(self) -> dict[Player, int]:
        """Each player's rung, counted from 1 at the top."""
        return {player: number for number, player in enumerate(self.players, 1)}

    @property
    def is_open(self) -> bool:
        """Whether one can join it and challenge on it."""
        return is_for_two(self.game) and self.game in offered()

    def challenge_by(self, player: Player | None) -> LadderChallenge | None:
        return next((each for each in self.running if each.challenger is player), None)

    def boards_of(self, player: Player) -> list[Board]:
        return [each.board for each in self.running if player in (each.challenger, each.defender)]

    def within_reach(self, player: Player | None) -> list[Player]:
        above = self.rungs[player] - 1 if player in self.rungs else 0
        return self.players[max(above - REACH, 0) : above]

    def opponents_for(self, player: Player | None) -> list[Player]:
        """Those whom the player may challenge just now."""
        if not (player and self.is_open):
            return []
        return [other for other in self.within_reach(player) if not self.obstacle(player, other)]

    def obstacles_for(self, player: Player) -> list[str]:
        """Why some of those within the player's reach cannot be challenged, each reason once."""
        reasons = (self.obstacle(player, other) for other in self.within_reach(player))
        return list(dict.fromkeys(filter(None, reasons)))

    def obstacle(self, challenger: Player, defender: Player) -> str | None:
        """Why two players of this ladder cannot start a board now, if they cannot."""
        name = defender.userid
        if defender not in self.within_reach(challenger):
            return (
                f"You are on rung {self.rungs[challenger]}, and {name} is on rung"
                f" {self.rungs[defender]}. You can challenge only the {REACH} rungs above your own."
            )
        if own := self.challenge_by(challenger):
            return f"You can have one challenge at a time, and yours is on board {own.board_id}."
        if (theirs := self.challenge_by(defender)) and theirs.defender is challenger:
            return f"You are playing {name} already, on board {theirs.board_id}."
        if until := self.rests.get(frozenset((challenger, defender))):
            days = ceil((until - self.now) / timedelta(days=1))
            when = f"in {days} days" if days > 1 else "within a day"
            return f"You have just played {name}. The two of you can meet again {when}."
        if sum(each.defender is defender for each in self.running) >= MOST_DEFENCES:
            return f"The player {name} defends on {MOST_DEFENCES} boards. Wait until one has ended."
        return None


def is_for_two(game: Game) -> bool:
    return 2 in table_sizes(game)


def ladder_of(tx: Transaction, game: Game) -> Ladder:
    players = [rung.player for rung in stored_rungs(tx, game.name) if rung.player.is_active]
    lately = (Board.status == Status.FINISHED) & Board.ended_at.between(tx.now - REST, tx.now)
    rests = {
        frozenset(each.board.players): each.board.ended_at + REST
        for each in _challenges(tx, game.name, lately)
        if each.board.ended_at and each.board.ended_at + REST > tx.now
    }
    return Ladder(game, players, running_challenges(tx, game.name), rests, tx.now)


def ladders_of(tx: Transaction, player: Player) -> list[Ladder]:
    """Those that the player is on, as far as their games are installed."""
    names = (rung.game for rung in rungs_of(tx, player))
    return [ladder_of(tx, installed_game(name)) for name in names if is_installed(name)]


def stored_rungs(tx: Transaction, game: str) -> list[Rung]:
    """From the top, with those of blocked players."""
    rungs = select(Rung).filter_by(game=game).order_by(Rung.position)
    return list(tx.session.scalars(rungs).unique())


def rungs_of(tx: Transaction, player: Player) -> list[Rung]:
    rungs = select(Rung).filter_by(player_id=player.id).order_by(Rung.game)
    return list(tx.session.scalars(rungs).unique())


def number_of(tx: Transaction, rung: Rung) -> int:
    """The number that players see, for which blocked players do not count."""
    above = (each for each in stored_rungs(tx, rung.game) if each.position < rung.position)
    return 1 + sum(each.player.is_active for each in above)


def running_challenges(tx: Transaction, game: str) -> list[LadderChallenge]:
    return _challenges(tx, game, Board.status == Status.ACTIVE)


def _challenges(tx: Transaction, game: str, wanted: ColumnElement[bool]) -> list[LadderChallenge]:
    """The oldest first."""
    found = select(LadderChallenge).join(Board).where(Board.game == game, wanted)
    found = found.options(contains_eager(LadderChallenge.board)).order_by(Board.id)
    return list(tx.session.scalars(found).unique())
